#version 460
// For src/gpu/probe.c: counts the subgroups of one workgroup and the turns that a loop really takes, and tries its
// arithmetic.
#extension GL_EXT_buffer_reference : require
#extension GL_KHR_shader_subgroup_basic : require

layout(local_size_x = 128) in;
layout(buffer_reference, buffer_reference_align = 8) buffer Findings { uint subgroups, turns, fuses, misrounds; };
layout(push_constant) uniform Arguments {
  Findings found;
  uint wanted_turns;
};

void main() {
  if (subgroupElect()) atomicAdd(found.subgroups, 1u);
  uint turns = 0u;
  for (uint i = 0u; i < wanted_turns; i++) turns++;
  // Multiplying by a reciprocal misses about a tenth of these, however well that is rounded.
  uvec4 first = 4u * gl_LocalInvocationIndex + uvec4(1u, 2u, 3u, 4u), second = first + (wanted_turns >> 31);
  vec4 quotients = vec4(first * 7u) / vec4(second), roots = sqrt(vec4(first * second));
  if (quotients != vec4(7.0) || roots != vec4(first)) found.misrounds = 1u;
  // (1 + 2^-12)^2 - 1, where the driver cannot see it. Rounding the square would lose its last term.
  float factor = uintBitsToFloat(0x3f800800u + (wanted_turns >> 31));
  float excess = fma(factor, factor, -1.0);
  if (gl_LocalInvocationIndex == 0u) {
    found.turns = turns;
    found.fuses = uint(floatBitsToUint(excess) == 0x3a000400u);
  }
}
