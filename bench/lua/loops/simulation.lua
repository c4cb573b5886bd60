--- Simulation. cuda/loops/simulation.cuh has the same kernels.
local device_data = require("bench.lua.device_data")
local enki = require("enki")
local inputs = require("bench.lua.inputs")
local loop_data = require("bench.lua.loop_data")

local fraction_at = inputs.fraction_at
local fractions, zeros = loop_data.fractions, loop_data.zeros
local side_of, square = loop_data.side_of, loop_data.square

---@type LoopKernel[]
return {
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
    work = "heat_3d",
    cells = { gpu = 512 * 512 * 512, cpu = 64 * 64 * 64 },
    tolerance = 1e-5,
    bytes = 8,
    source = [=[
      kernel void diffuse(uniform int n, uniform float rate, in float t[], out float next) {
        int x = space.x, y = space.y, z = space.z;
        int i = (z * n + y) * n + x;
        if (x == 0 || y == 0 || z == 0 || x == n - 1 || y == n - 1 || z == n - 1) {
          next = t[i];
          return;
        }
        float around = t[i - 1] + t[i + 1] + t[i - n] + t[i + n] + t[i - n * n] + t[i + n * n];
        next = t[i] + rate * (around - 6.0 * t[i]);
      }
    ]=],
    arguments = function(cells)
      local n = side_of(cells, 3)
      return enki.Space.gpu_xyz(n, n, n), n, 0.1, fractions(cells), zeros("float", cells)
    end,
    reference = function(cells)
      return loop_data.diffused(cells, 3, 0.1)
    end,
  },

  -- Gray-Scott on a torus. A step of 0.5 keeps every result well above zero, where a relative error means something.
  {
    work = "reaction_diffusion",
    cells = { gpu = 8192 * 8192, cpu = 512 * 512 },
    tolerance = 1e-5,
    bytes = 16,
    source = [=[
      vec2 wrapped(in vec2 field[], int n, int x, int y) {
        return field[(y + n) % n * n + (x + n) % n];
      }

      kernel void react(uniform int n, uniform float feed, uniform float kill, uniform float dt,
                        in vec2 field[], out vec2 next) {
        int x = space.x, y = space.y;
        vec2 c = field[y * n + x];
        vec2 left = wrapped(field, n, x - 1, y), right = wrapped(field, n, x + 1, y);
        vec2 up = wrapped(field, n, x, y - 1), down = wrapped(field, n, x, y + 1);
        vec2 laplacian = left + right + up + down - 4.0 * c;
        float reaction = c.x * c.y * c.y;
        float du = 0.16 * laplacian.x - reaction + feed * (1.0 - c.x);
        float dv = 0.08 * laplacian.y + reaction - (feed + kill) * c.y;
        next = vec2(c.x + dt * du, c.y + dt * dv);
      }
    ]=],
    scalar = "float",
    components = 2,
    arguments = function(cells)
      local field = device_data.own(fractions(2 * cells):view("vec2"))
      return square(cells), side_of(cells), 0.035, 0.065, 0.5, field, zeros("vec2", cells)
    end,
    reference = function(cells)
      local n = side_of(cells)
      return function(i)
        local cell, species = i // 2, i % 2
        local function near(dx, dy)
          return fraction_at(2 * ((cell // n + dy) % n * n + (cell + dx) % n) + species)
        end
        local laplacian = near(-1, 0) + near(1, 0) + near(0, -1) + near(0, 1) - 4 * near(0, 0)
        local u, v = fraction_at(2 * cell), fraction_at(2 * cell + 1)
        if species == 0 then
          return u + 0.5 * (0.16 * laplacian - u * v * v + 0.035 * (1 - u))
        end
        return v + 0.5 * (0.08 * laplacian + u * v * v - (0.035 + 0.065) * v)
      end
    end,
  },
}
