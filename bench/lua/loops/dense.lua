--- Dense algebra. cuda/loops/dense.cuh has the same kernels.
local inputs = require("bench.lua.inputs")
local loop_data = require("bench.lua.loop_data")

local fraction_at = inputs.fraction_at
local fractions, side_fractions, zeros = loop_data.fractions, loop_data.side_fractions, loop_data.zeros
local side_of, square = loop_data.side_of, loop_data.square

---@type LoopKernel[]
return {
  {
    work = "matrix_product",
    cells = { gpu = 2048 * 2048, cpu = 128 * 128 },
    limit = 1.1,
    tolerance = 1e-5,
    source = [=[
      kernel void multiply(uniform int n, in float a[], in float b[], out float c) {
        float sum = 0.0;
        for (int k = 0; k < n; k++) sum += a[space.y * n + k] * b[k * n + space.x];
        c = sum;
      }
    ]=],
    arguments = function(cells)
      return square(cells), side_of(cells), fractions(cells), side_fractions(cells), zeros("float", cells)
    end,
    reference = loop_data.product,
  },

  {
    work = "transpose",
    cells = { gpu = 8192 * 8192, cpu = 1024 * 1024 },
    limit = 0.7,
    bytes = 8,
    source = [=[
      kernel void flip(uniform int n, in float a[], out float b) {
        b = a[space.x * n + space.y];
      }
    ]=],
    arguments = function(cells)
      return square(cells), side_of(cells), fractions(cells), zeros("float", cells)
    end,
    reference = function(cells)
      local n = side_of(cells)
      return function(i)
        return fraction_at(i % n * n + i // n)
      end
    end,
  },
}
