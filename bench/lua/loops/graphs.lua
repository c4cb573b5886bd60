--- Graphs. cuda/loops/graphs.cuh has the same kernels.
local inputs = require("bench.lua.inputs")
local loop_data = require("bench.lua.loop_data")
local row_patterns = require("bench.lua.row_patterns")

local fraction_at = inputs.fraction_at
local fractions, zeros = loop_data.fractions, loop_data.zeros
local start_at = row_patterns.start_at

---@type LoopKernel[]
return {
  -- One step, in which a vertex pulls along its incoming edges. The row lengths stand in for the out-degrees.
  {
    work = "pagerank",
    cells = { gpu = 1 << 21, cpu = 1 << 15 },
    tolerance = 1e-5,
    source = [=[
      kernel void pull_rank(uniform int n, uniform float damping, in int starts[], in int sources[],
                            in int out_degrees[], in float ranks[], out float next) {
        int v = space.index;
        float sum = 0.0;
        for (int e = starts[v]; e < starts[v + 1]; e++) {
          int u = sources[e];
          sum += ranks[u] / float(out_degrees[u]);
        }
        next = (1.0 - damping) / float(n) + damping * sum;
      }
    ]=],
    arguments = function(n)
      local starts, sources = row_patterns.starts(n), row_patterns.scattered_columns(n)
      return n, n, 0.85, starts, sources, row_patterns.lengths(n), fractions(n), zeros("float", n)
    end,
    reference = function(n)
      return function(v)
        local sum = 0
        for e = start_at(v), start_at(v + 1) - 1 do
          local u = row_patterns.scattered_column_at(e, n)
          sum = sum + fraction_at(u) / row_patterns.length_at(u)
        end
        return 0.15 / n + 0.85 * sum
      end
    end,
  },

  -- The edges are directed: a triangle of v is v -> u, v -> w and u -> w, where an edge may be a loop.
  {
    work = "triangle_count",
    cells = { gpu = 1 << 20, cpu = 1 << 12 },
    source = [=[
      int common_neighbours(in int starts[], in int neighbours[], int v, int u) {
        int i = starts[v], i_end = starts[v + 1], j = starts[u], j_end = starts[u + 1], count = 0;
        while (i < i_end && j < j_end) {
          int a = neighbours[i], b = neighbours[j];
          if (a < b) {
            i++;
          } else if (a > b) {
            j++;
          } else {
            count++;
            i++;
            j++;
          }
        }
        return count;
      }

      kernel void count_triangles(in int starts[], in int neighbours[], out int triangles) {
        int v = space.index, count = 0;
        for (int e = starts[v]; e < starts[v + 1]; e++)
          count += common_neighbours(starts, neighbours, v, neighbours[e]);
        triangles = count;
      }
    ]=],
    arguments = function(n)
      return n, row_patterns.starts(n), row_patterns.banded_columns(n), zeros("int", n)
    end,
    reference = function(n)
      local function neighbours_of(v)
        local set = {}
        for e = start_at(v), start_at(v + 1) - 1 do
          set[row_patterns.banded_column_at(e, n)] = true
        end
        return set
      end
      return function(v)
        local own, count = neighbours_of(v), 0
        for u in pairs(own) do
          for w in pairs(neighbours_of(u)) do
            count = count + (own[w] and 1 or 0)
          end
        end
        return count
      end
    end,
  },
}
