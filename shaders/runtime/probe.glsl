#version 460
// Counts the subgroups of one workgroup, and the turns that a loop really takes, for src/gpu/probe.c.
#extension GL_EXT_buffer_reference : require
#extension GL_KHR_shader_subgroup_basic : require

layout(local_size_x = 128) in;
layout(buffer_reference, buffer_reference_align = 8) buffer Findings { uint subgroups, turns; };
layout(push_constant) uniform Arguments {
  Findings found;
  uint wanted_turns;
};

void main() {
  if (subgroupElect()) atomicAdd(found.subgroups, 1u);
  uint turns = 0u;
  for (uint i = 0u; i < wanted_turns; i++) turns++;
  if (gl_LocalInvocationIndex == 0u) found.turns = turns;
}
