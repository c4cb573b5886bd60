--- Sparse algebra. cuda/loops/sparse.cuh has the same kernels.
local enki = require("enki")
local inputs = require("bench.lua.inputs")
local loop_data = require("bench.lua.loop_data")
local row_patterns = require("bench.lua.row_patterns")

local fraction_at, side_fraction_at = inputs.fraction_at, inputs.side_fraction_at
local fractions, side_fractions, zeros = loop_data.fractions, loop_data.side_fractions, loop_data.zeros
local start_at = row_patterns.start_at

local DENSE_WIDTH = 64

---@type LoopKernel[]
return {
  {
    work = "sparse_times_vector",
    cells = { gpu = 1 << 22, cpu = 1 << 15 },
    tolerance = 1e-5,
    source = [=[
      kernel void spmv(in int starts[], in int columns[], in float values[], in float x[], out float y) {
        int row = space.index;
        float sum = 0.0;
        for (int e = starts[row]; e < starts[row + 1]; e++) sum += values[e] * x[columns[e]];
        y = sum;
      }
    ]=],
    arguments = function(rows)
      local starts, columns = row_patterns.starts(rows), row_patterns.banded_columns(rows)
      return rows, starts, columns, side_fractions(#columns), fractions(rows), zeros("float", rows)
    end,
    reference = function(rows)
      return function(row)
        local sum = 0
        for e = start_at(row), start_at(row + 1) - 1 do
          sum = sum + side_fraction_at(e) * fraction_at(row_patterns.banded_column_at(e, rows))
        end
        return sum
      end
    end,
  },

  {
    work = "sparse_times_dense",
    cells = { gpu = DENSE_WIDTH << 19, cpu = DENSE_WIDTH << 10 },
    tolerance = 1e-5,
    source = [=[
      kernel void spmm(uniform int width, in int starts[], in int columns[], in float values[], in float b[],
                       out float c) {
        int column = space.x, row = space.y;
        float sum = 0.0;
        for (int e = starts[row]; e < starts[row + 1]; e++) sum += values[e] * b[columns[e] * width + column];
        c = sum;
      }
    ]=],
    arguments = function(cells)
      local rows = cells // DENSE_WIDTH
      local space = enki.Space.gpu_xy(DENSE_WIDTH, rows)
      local starts, columns = row_patterns.starts(rows), row_patterns.scattered_columns(rows)
      return space,
        DENSE_WIDTH,
        starts,
        columns,
        side_fractions(#columns),
        fractions(cells),
        zeros("float", cells)
    end,
    reference = function(cells)
      local rows = cells // DENSE_WIDTH
      return function(i)
        local column, row, sum = i % DENSE_WIDTH, i // DENSE_WIDTH, 0
        for e = start_at(row), start_at(row + 1) - 1 do
          local k = row_patterns.scattered_column_at(e, rows)
          sum = sum + side_fraction_at(e) * fraction_at(k * DENSE_WIDTH + column)
        end
        return sum
      end
    end,
  },
}
