#version 460
// Reads the size of a space that is held on the device, once, and works out the workgroups of each part.
// At least one runs, so that the kernel can report a size that is not legal; but none does after enki.cancel.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(buffer_reference, buffer_reference_align = 4) readonly buffer Words { uint at[2]; };
layout(buffer_reference, buffer_reference_align = 8) writeonly buffer Size { int64_t value; };
// Part of a FaultRecord: src/runtime/dispatch.c asserts the match.
layout(buffer_reference, buffer_reference_align = 4) buffer Gate { uint x, y, z, is_stopped; };

layout(push_constant) uniform Arguments {
  Words source;
  Size measured;
  Gate gate;
  uint source_size, source_is_signed, group_cells, max_groups, parts, wave_groups;
};

void main() {
  bool is_stopped = gate.is_stopped != 0u;
  uint low = source.at[0];
  int64_t size = source_is_signed != 0u ? int64_t(int(low)) : int64_t(low);
  if (source_size == 8u) size = int64_t(packUint2x32(uvec2(low, source.at[1])));
  uint cells = size > 0 && size <= 0x7fffffff ? uint(size) : 1u;
  uint groups = min((cells - 1u) / group_cells + 1u, max_groups);
  groups = max((groups - 1u) / parts + 1u, min(groups, wave_groups));
  uint rows = (groups - 1u) / 65535u + 1u;
  gate.x = is_stopped ? 0u : (groups - 1u) / rows + 1u;
  gate.y = rows;
  gate.z = 1u;
  measured.value = size;
}
