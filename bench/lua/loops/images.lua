--- Images. cuda/loops/images.cuh has the same kernels.
local device_data = require("bench.lua.device_data")
local inputs = require("bench.lua.inputs")
local loop_data = require("bench.lua.loop_data")

local fraction_at = inputs.fraction_at
local fractions, zeros = loop_data.fractions, loop_data.zeros
local side_of, square = loop_data.side_of, loop_data.square

---@type LoopKernel[]
return {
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
    work = "sobel",
    cells = { gpu = 16384 * 16384, cpu = 512 * 512 },
    tolerance = 1e-5,
    bytes = 5,
    source = [=[
      float pixel(in uint8_t image[], int n, int x, int y) {
        return float(image[clamp(y, 0, n - 1) * n + clamp(x, 0, n - 1)]);
      }

      kernel void find_edges(uniform int n, in uint8_t image[], out float magnitude) {
        int x = space.x, y = space.y;
        float nw = pixel(image, n, x - 1, y - 1), ne = pixel(image, n, x + 1, y - 1);
        float sw = pixel(image, n, x - 1, y + 1), se = pixel(image, n, x + 1, y + 1);
        float west = pixel(image, n, x - 1, y), east = pixel(image, n, x + 1, y);
        float north = pixel(image, n, x, y - 1), south = pixel(image, n, x, y + 1);
        float gx = (ne + 2.0 * east + se) - (nw + 2.0 * west + sw);
        float gy = (sw + 2.0 * south + se) - (nw + 2.0 * north + ne);
        magnitude = sqrt(gx * gx + gy * gy);
      }
    ]=],
    arguments = function(cells)
      local image =
        device_data.generate({ elements = cells, distribution = "uniform" }, "uint8_t", "byte_of(word)")
      return square(cells), side_of(cells), image, zeros("float", cells)
    end,
    reference = function(cells)
      local n = side_of(cells)
      local function clamped(position)
        return math.min(math.max(position, 0), n - 1)
      end
      return function(i)
        local gx, gy = 0, 0
        for dy = -1, 1 do
          for dx = -1, 1 do
            local pixel = inputs.scramble(clamped(i // n + dy) * n + clamped(i % n + dx)) >> 24
            gx, gy = gx + dx * (2 - dy * dy) * pixel, gy + dy * (2 - dx * dx) * pixel
          end
        end
        return math.sqrt(gx * gx + gy * gy)
      end
    end,
  },

  {
    work = "bilateral_filter",
    cells = { gpu = 4096 * 4096, cpu = 128 * 128 },
    tolerance = 1e-5,
    source = [=[
      float gaussian(float square_distance, float sigma) {
        return exp(-square_distance / (2.0 * sigma * sigma));
      }

      kernel void denoise(uniform int n, uniform int radius, uniform float sigma_space, uniform float sigma_range,
                          in float image[], out float smoothed) {
        float centre = image[space.y * n + space.x], sum = 0.0, weights = 0.0;
        for (int dy = -radius; dy <= radius; dy++) {
          for (int dx = -radius; dx <= radius; dx++) {
            int x = space.x + dx, y = space.y + dy;
            if (x < 0 || x >= n || y < 0 || y >= n) continue;
            float value = image[y * n + x], contrast = value - centre;
            float weight = gaussian(float(dx * dx + dy * dy), sigma_space) * gaussian(contrast * contrast, sigma_range);
            sum += weight * value;
            weights += weight;
          }
        }
        smoothed = sum / weights;
      }
    ]=],
    arguments = function(cells)
      return square(cells), side_of(cells), 3, 2, 0.25, fractions(cells), zeros("float", cells)
    end,
    reference = function(cells)
      local n = side_of(cells)
      return function(i)
        local column, row, sum, weights = i % n, i // n, 0, 0
        for y = math.max(row - 3, 0), math.min(row + 3, n - 1) do
          for x = math.max(column - 3, 0), math.min(column + 3, n - 1) do
            local value = fraction_at(y * n + x)
            local apart = ((x - column) ^ 2 + (y - row) ^ 2) / 2 ^ 2 + (value - fraction_at(i)) ^ 2 / 0.25 ^ 2
            local weight = math.exp(-apart / 2)
            sum, weights = sum + weight * value, weights + weight
          end
        end
        return sum / weights
      end
    end,
  },
}
