// The start of every kernel. The files of this folder are templates: lua/enki/compiler/template.lua
// describes their syntax.

@section extensions
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_null_initializer : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require

// Workgroups are flat whatever the tile, because some drivers form subgroups row by row.
layout(local_size_x = ${threads}) in;

@section arguments
@if spills
layout(buffer_reference, scalar, buffer_reference_align = 16) readonly buffer enki_Spilled {
  ${members}
};
#define enki_args enki_Spilled(enki_head.spilled)
@else
#define enki_args enki_head
@end
layout(push_constant, scalar) uniform enki_Head {
  uvec2 fault_record;
  uvec2 shadow;
  ivec3 size;
  uint origin;
@if spills
  uvec2 spilled;
@else
  ${members}
@end
} enki_head;

uint64_t enki_at(uvec2 start, uint index, uint size) {
  return packUint2x32(start) + uint64_t(index) * size;
}

@section specials
@if tests_bits
// This driver takes every float to be finite, so only the bits can tell.
#define enki_special(name, test, B, T, bits, U, infinity) \
  B name(T x) { return test(bits(x) << 1, U(infinity) << 1); }
#define enki_specials(B, F, D, U, W, above, same) \
  enki_special(enki_isnan, above, B, F, floatBitsToUint, U, 0x7f800000u) \
  enki_special(enki_isinf, same, B, F, floatBitsToUint, U, 0x7f800000u) \
  enki_special(enki_isnan, above, B, D, doubleBitsToUint64, W, 0x7ff0000000000000ul) \
  enki_special(enki_isinf, same, B, D, doubleBitsToUint64, W, 0x7ff0000000000000ul)
#define enki_above(a, b) (a > b)
#define enki_same(a, b) (a == b)
enki_specials(bool, float, double, uint, uint64_t, enki_above, enki_same)
enki_specials(bvec2, vec2, dvec2, uvec2, u64vec2, greaterThan, equal)
enki_specials(bvec3, vec3, dvec3, uvec3, u64vec3, greaterThan, equal)
enki_specials(bvec4, vec4, dvec4, uvec4, u64vec4, greaterThan, equal)
#define isnan enki_isnan
#define isinf enki_isinf
@end

@section reference
layout(buffer_reference, scalar, buffer_reference_align = ${alignment}) ${access} buffer ${name} { ${T} value; };

@section zero
${T} ${name}() {
  ${T} zero = {};
  return zero;
}

@section table
${T} ${name}(int index) {
  ${T} found = ${table}[0];
  ${others}
  return found;
}
