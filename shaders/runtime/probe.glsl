#version 460
// Counts the subgroups of one workgroup and the turns that a loop really takes, and tries fma, for src/gpu/probe.c.
#extension GL_EXT_buffer_reference : require
#extension GL_KHR_shader_subgroup_basic : require

layout(local_size_x = 128) in;
layout(buffer_reference, buffer_reference_align = 8) buffer Findings { uint subgroups, turns, fuses; };
layout(push_constant) uniform Arguments {
  Findings found;
  uint wanted_turns;
};

void main() {
  if (subgroupElect()) atomicAdd(found.subgroups, 1u);
  uint turns = 0u;
  for (uint i = 0u; i < wanted_turns; i++) turns++;
  // (1 + 2^-12)^2 - 1, where the driver cannot see it. Rounding the square would lose its last term.
  float factor = uintBitsToFloat(0x3f800800u + (wanted_turns >> 31));
  precise float excess = fma(factor, factor, -1.0);
  if (gl_LocalInvocationIndex == 0u) {
    found.turns = turns;
    found.fuses = uint(floatBitsToUint(excess) == 0x3a000400u);
  }
}
