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
