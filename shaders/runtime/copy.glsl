#version 460
// Copies 16-byte words. A GPU's copy engine is built for the bus, and moves a fifth of what its memory can.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(local_size_x = 128) in;
layout(buffer_reference, buffer_reference_align = 16) buffer Word { uvec4 value; };
layout(push_constant) uniform Arguments {
  uint64_t to, from, size;
};

// Each workgroup copies 4 KiB, as src/runtime/transfer.c expects.
void main() {
  uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
  uint64_t first = uint64_t(group) * 4096u + gl_LocalInvocationIndex * 16u, second = first + 2048u;
  if (first >= size) return;
  uvec4 a = Word(from + first).value, b = Word(from + min(second, size - 16u)).value;
  Word(to + first).value = a;
  if (second < size) Word(to + second).value = b;
}
