--- The kernels that loop or index. Each is one entry here, and one of the same name in cuda/loop_kernels.cuh.
local device_data = require("bench.lua.device_data")
local enki = require("enki")
local inputs = require("bench.lua.inputs")

---@class LoopKernel
---@field work string
---@field cells { gpu: integer, cpu: integer } By profile; powers of two.
---@field limit? number Against CUDA. A kernel without one has the common limit, and counts in the geometric mean.
---@field tolerance? number
---@field bytes? integer Device memory traffic per cell.
---@field source string
---@field arguments fun(cells: integer): ... Those of `run`. The last is the output.
---@field scalar? string The type of the output's components, if it holds vectors.
---@field components? integer Scalars of output for each cell; 1 by default.
---@field reference fun(cells: integer): fun(i: integer): number The output's scalar `i`, from 0, in plain Lua.

local fraction_at, side_fraction_at = inputs.fraction_at, inputs.side_fraction_at

---@param count integer
---@return table vec Of `fraction_at`.
local function fractions(count)
  return device_data.fractions({ elements = count, distribution = "uniform" })
end

---@param count integer
---@return table vec Of `side_fraction_at`.
local function side_fractions(count)
  return device_data.side_floats({ elements = count, distribution = "uniform" })
end

---@param element_type string
---@param count integer
---@return table vec
local function zeros(element_type, count)
  return device_data.own(enki.GpuVec.new(element_type, count))
end

---@param cells integer
---@return integer
local function side_of(cells)
  return math.floor(math.sqrt(cells))
end

---@param cells integer
---@return table space
local function square(cells)
  return enki.Space.gpu_xy(side_of(cells), side_of(cells))
end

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
    reference = function(cells)
      local n = side_of(cells)
      return function(i)
        local sum = 0
        for k = 0, n - 1 do
          sum = sum + fraction_at(i // n * n + k) * side_fraction_at(k * n + i % n)
        end
        return sum
      end
    end,
  },

  -- Near the set's edge, rounding decides the count. At these sizes no probe falls on such a point.
  {
    work = "mandelbrot",
    cells = { gpu = 4096 * 4096, cpu = 128 * 128 },
    limit = 1.1,
    source = [=[
      kernel void escape(uniform float pitch, uniform int most_turns, out int turns) {
        float cx = space.x * pitch - 2.0, cy = space.y * pitch - 1.5, x = 0.0, y = 0.0;
        int turn = 0;
        while (turn < most_turns && x * x + y * y <= 4.0) {
          float next_x = x * x - y * y + cx;
          y = 2.0 * x * y + cy;
          x = next_x;
          turn++;
        }
        turns = turn;
      }
    ]=],
    arguments = function(cells)
      return square(cells), 3 / side_of(cells), 500, zeros("int", cells)
    end,
    reference = function(cells)
      local n = side_of(cells)
      return function(i)
        local cx, cy, x, y, turn = i % n * 3 / n - 2, i // n * 3 / n - 1.5, 0, 0, 0
        while turn < 500 and x * x + y * y <= 4 do
          x, y, turn = x * x - y * y + cx, 2 * x * y + cy, turn + 1
        end
        return turn
      end
    end,
  },

  {
    work = "all_pairs_forces",
    cells = { gpu = 65536, cpu = 1024 },
    limit = 0.75,
    -- Near the middle of the cloud the pulls almost cancel, which magnifies a float sum's relative error.
    tolerance = 2e-4,
    source = [=[
      kernel void attract(in vec4 body, in vec4 bodies[], out vec3 acceleration) {
        vec3 sum = vec3(0.0);
        for (int j = 0; j < bodies.length(); j++) {
          vec4 other = bodies[j];
          vec3 d = other.xyz - body.xyz;
          float inverse = inversesqrt(dot(d, d) + 0.01);
          sum += d * (other.w * inverse * inverse * inverse);
        }
        acceleration = sum;
      }
    ]=],
    scalar = "float",
    components = 3,
    arguments = function(cells)
      local bodies = device_data.own(fractions(4 * cells):view("vec4"))
      return cells, bodies, bodies, zeros("vec3", cells)
    end,
    reference = function(cells)
      local scalars = inputs.floats({ elements = 4 * cells, distribution = "uniform" })
      return function(i)
        local own, axis, sum = i // 3 * 4 + 1, i % 3, 0
        local x, y, z = table.unpack(scalars, own, own + 2)
        for j = 1, #scalars, 4 do
          local square_distance = (scalars[j] - x) ^ 2 + (scalars[j + 1] - y) ^ 2 + (scalars[j + 2] - z) ^ 2
          sum = sum
            + (scalars[j + axis] - scalars[own + axis]) * scalars[j + 3] / (square_distance + 0.01) ^ 1.5
        end
        return sum
      end
    end,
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
