--- Steps of heat flow, each written on a grid and with flat indices.

---@class Stencil
---@field work string
---@field sizes { gpu: integer[], cpu: integer[] } Cells: few, then many.
---@field dimensions integer
---@field on_grid string Takes the rate, the temperatures and the output.
---@field flat string Takes the sides first.
---@field clamps? boolean An edge is its own neighbour. Otherwise it keeps its value.

local SQUARES = { gpu = { 256 * 256, 8192 * 8192 }, cpu = { 32 * 32, 512 * 512 } }

---@type Stencil[]
return {
  {
    work = "five_point_clamped",
    sizes = SQUARES,
    dimensions = 2,
    clamps = true,
    on_grid = [=[
      kernel void diffuse(uniform float rate, in float t[,], out float next) {
        int x = space.x, y = space.y;
        float around = t.clamped(x - 1, y) + t.clamped(x + 1, y) + t.clamped(x, y - 1) + t.clamped(x, y + 1);
        next = t[x, y] + rate * (around - 4.0 * t[x, y]);
      }
    ]=],
    flat = [=[
      kernel void diffuse(uniform int width, uniform int height, uniform float rate, in float t[], out float next) {
        int x = space.x, y = space.y, i = y * width + x;
        float around = t[y * width + max(x - 1, 0)] + t[y * width + min(x + 1, width - 1)]
                     + t[max(y - 1, 0) * width + x] + t[min(y + 1, height - 1) * width + x];
        next = t[i] + rate * (around - 4.0 * t[i]);
      }
    ]=],
  },

  {
    work = "five_point_interior",
    sizes = SQUARES,
    dimensions = 2,
    on_grid = [=[
      kernel void diffuse(uniform float rate, in float t[,], out float next) {
        int x = space.x, y = space.y;
        float here = t[x, y];
        if (x > 0 && y > 0 && x < t.size.x - 1 && y < t.size.y - 1)
          here += rate * (t[x - 1, y] + t[x + 1, y] + t[x, y - 1] + t[x, y + 1] - 4.0 * here);
        next = here;
      }
    ]=],
    flat = [=[
      kernel void diffuse(uniform int width, uniform int height, uniform float rate, in float t[], out float next) {
        int x = space.x, y = space.y, i = y * width + x;
        float here = t[i];
        if (x > 0 && y > 0 && x < width - 1 && y < height - 1)
          here += rate * (t[i - 1] + t[i + 1] + t[i - width] + t[i + width] - 4.0 * here);
        next = here;
      }
    ]=],
  },

  {
    work = "seven_point",
    sizes = { gpu = { 32 * 32 * 32, 512 * 512 * 512 }, cpu = { 8 * 8 * 8, 64 * 64 * 64 } },
    dimensions = 3,
    on_grid = [=[
      kernel void diffuse(uniform float rate, in float t[,,], out float next) {
        int x = space.x, y = space.y, z = space.z;
        if (x == 0 || y == 0 || z == 0 || x == t.size.x - 1 || y == t.size.y - 1 || z == t.size.z - 1) {
          next = t[space.xyz];
          return;
        }
        float around = t[x - 1, y, z] + t[x + 1, y, z] + t[x, y - 1, z] + t[x, y + 1, z] + t[x, y, z - 1] + t[x, y, z + 1];
        next = t[space.xyz] + rate * (around - 6.0 * t[space.xyz]);
      }
    ]=],
    flat = [=[
      kernel void diffuse(uniform int width, uniform int height, uniform int depth, uniform float rate,
                          in float t[], out float next) {
        int x = space.x, y = space.y, z = space.z;
        int i = (z * height + y) * width + x, layer = width * height;
        if (x == 0 || y == 0 || z == 0 || x == width - 1 || y == height - 1 || z == depth - 1) {
          next = t[i];
          return;
        }
        float around = t[i - 1] + t[i + 1] + t[i - width] + t[i + width] + t[i - layer] + t[i + layer];
        next = t[i] + rate * (around - 6.0 * t[i]);
      }
    ]=],
  },
}
