--- Shaders with no atomics. enki and bare Vulkan take the same source.
local device_data = require("bench.lua.device_data")
local enki = require("enki")
local inputs = require("bench.lua.inputs")
local loop_data = require("bench.lua.loop_data")

local fraction_at, side_fraction_at = inputs.fraction_at, inputs.side_fraction_at
local fractions, side_fractions, zeros = loop_data.fractions, loop_data.side_fractions, loop_data.zeros
local side_of, own = loop_data.side_of, device_data.own

---A `string.pack` format, then the names of the arguments that it packs.
---@alias Packing string[]

---@class PlainShader
---@field work string
---@field sizes { gpu: integer[], cpu: integer[] } Cells: few, then many.
---@field tolerance? number
---@field source string
---@field arguments fun(cells: integer): integer[], table<string, any> The groups along x and y, and the arguments.
---@field bindings (string|Packing)[] In order, a vec's name or a uniform block. The last is the output, of floats.
---@field pushed? Packing
---@field components? integer Floats of output for each cell; 1 by default.
---@field reference fun(cells: integer): fun(i: integer): number The output's float `i`, from 0, in plain Lua.

---@param cells integer
---@return fun(i: integer): number
local function blurred(cells)
  local n = side_of(cells)
  return function(i)
    local sum = 0
    for dy = -1, 1 do
      for dx = -1, 1 do
        local x, y = math.min(math.max(i % n + dx, 0), n - 1), math.min(math.max(i // n + dy, 0), n - 1)
        sum = sum + fraction_at(y * n + x) * (2 - dx * dx) * (2 - dy * dy)
      end
    end
    return sum / 16
  end
end

local PICTURE_SIZES = { gpu = { 256 * 256, 8192 * 8192 }, cpu = { 32 * 32, 512 * 512 } }
local TIME_STEP, SOFTENING = 0.125, 0.01

---@type PlainShader[]
return {
  {
    work = "saxpy",
    sizes = { gpu = { 1 << 16, 1 << 26 }, cpu = { 1 << 10, 1 << 21 } },
    tolerance = 1e-6,
    source = [=[
      #version 450
      layout(local_size_x = 256) in;
      layout(std430, binding = 0) readonly buffer X { float x[]; };
      layout(std430, binding = 1) buffer Y { float y[]; };
      layout(push_constant) uniform Push { uint n; float a; };

      void main() {
        uint i = gl_GlobalInvocationID.x;
        if (i < n) y[i] = a * x[i] + y[i];
      }
    ]=],
    arguments = function(cells)
      return { cells // 256, 1 }, { x = fractions(cells), y = side_fractions(cells), n = cells, a = 3 }
    end,
    bindings = { "x", "y" },
    pushed = { "I4f", "n", "a" },
    reference = function()
      return function(i)
        return 3 * fraction_at(i) + side_fraction_at(i)
      end
    end,
  },

  {
    work = "tiled_product",
    sizes = { gpu = { 128 * 128, 2048 * 2048 }, cpu = { 32 * 32, 128 * 128 } },
    tolerance = 1e-5,
    source = [=[
      #version 450
      #define TILE 16
      layout(local_size_x = TILE, local_size_y = TILE) in;
      layout(std430, binding = 0) readonly buffer MatrixA { float a[]; };
      layout(std430, binding = 1) readonly buffer MatrixB { float b[]; };
      layout(std430, binding = 2) writeonly buffer MatrixC { float c[]; };
      layout(push_constant) uniform Sizes { uint M; uint N; uint K; } sizes;

      shared float tileA[TILE][TILE];
      shared float tileB[TILE][TILE];

      void main() {
        uint row = gl_GlobalInvocationID.y, col = gl_GlobalInvocationID.x;
        uint ly = gl_LocalInvocationID.y, lx = gl_LocalInvocationID.x;
        float sum = 0.0;
        for (uint t = 0; t < (sizes.K + TILE - 1) / TILE; t++) {
          uint aCol = t * TILE + lx, bRow = t * TILE + ly;
          tileA[ly][lx] = row < sizes.M && aCol < sizes.K ? a[row * sizes.K + aCol] : 0.0;
          tileB[ly][lx] = bRow < sizes.K && col < sizes.N ? b[bRow * sizes.N + col] : 0.0;
          barrier();
          for (uint k = 0; k < TILE; k++) sum += tileA[ly][k] * tileB[k][lx];
          barrier();
        }
        if (row < sizes.M && col < sizes.N) c[row * sizes.N + col] = sum;
      }
    ]=],
    arguments = function(cells)
      local n = side_of(cells)
      return { n // 16, n // 16 }, {
        a = fractions(cells),
        b = side_fractions(cells),
        c = zeros("float", cells),
        M = n,
        N = n,
        K = n,
      }
    end,
    bindings = { "a", "b", "c" },
    pushed = { "I4I4I4", "M", "N", "K" },
    reference = loop_data.product,
  },

  {
    work = "forces",
    sizes = { gpu = { 1024, 65536 }, cpu = { 256, 1024 } },
    -- Near the middle of the cloud the pulls almost cancel, which magnifies a float sum's relative error.
    tolerance = 2e-4,
    source = [=[
      #version 450
      layout(local_size_x = 256) in;

      struct Particle { vec4 position; vec4 velocity; };

      layout(binding = 0) uniform Settings { float dt; float softening; int count; } settings;
      layout(std140, binding = 1) buffer Particles { Particle particles[]; };

      void main() {
        uint i = gl_GlobalInvocationID.x;
        if (i >= settings.count) return;
        vec3 here = particles[i].position.xyz;
        vec3 acceleration = vec3(0.0);
        for (int j = 0; j < settings.count; j++) {
          vec4 other = particles[j].position;
          vec3 d = other.xyz - here;
          float inverse = inversesqrt(dot(d, d) + settings.softening);
          acceleration += d * (other.w * inverse * inverse * inverse);
        }
        particles[i].velocity.xyz += settings.dt * acceleration;
      }
    ]=],
    arguments = function(cells)
      local Particle = enki.struct("struct Particle { vec4 position; vec4 velocity; };")
      local particles = own(fractions(8 * cells):view(Particle))
      return { cells // 256, 1 }, {
        particles = particles,
        dt = TIME_STEP,
        softening = SOFTENING,
        count = cells,
      }
    end,
    bindings = { { "ffi4", "dt", "softening", "count" }, "particles" },
    components = 8,
    reference = function(cells)
      local floats = inputs.floats({ elements = 8 * cells, distribution = "uniform" })
      return function(i)
        local first, axis, sum = i // 8 * 8 + 1, i % 8 - 4, 0
        local x, y, z = table.unpack(floats, first, first + 2)
        for j = 1, axis >= 0 and axis < 3 and #floats or 0, 8 do
          local square_distance = (floats[j] - x) ^ 2 + (floats[j + 1] - y) ^ 2 + (floats[j + 2] - z) ^ 2
          sum = sum
            + (floats[j + axis] - floats[first + axis])
              * floats[j + 3]
              / (square_distance + SOFTENING) ^ 1.5
        end
        return floats[i + 1] + TIME_STEP * sum
      end
    end,
  },

  {
    work = "blur_buffer",
    sizes = PICTURE_SIZES,
    tolerance = 1e-5,
    source = [=[
      #version 450
      layout(local_size_x = 16, local_size_y = 16) in;
      layout(std430, binding = 0) readonly buffer Source { float source[]; };
      layout(std430, binding = 1) writeonly buffer Target { float target[]; };
      layout(push_constant) uniform Push { int width; int height; };

      const float weights[3] = float[](0.25, 0.5, 0.25);

      void main() {
        int x = int(gl_GlobalInvocationID.x), y = int(gl_GlobalInvocationID.y);
        if (x >= width || y >= height) return;
        float sum = 0.0;
        for (int dy = -1; dy <= 1; dy++) {
          for (int dx = -1; dx <= 1; dx++) {
            int at = clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1);
            sum += weights[dx + 1] * weights[dy + 1] * source[at];
          }
        }
        target[y * width + x] = sum;
      }
    ]=],
    arguments = function(cells)
      local n = side_of(cells)
      return { n // 16, n // 16 }, {
        source = fractions(cells),
        target = zeros("float", cells),
        width = n,
        height = n,
      }
    end,
    bindings = { "source", "target" },
    pushed = { "i4i4", "width", "height" },
    reference = blurred,
  },

  {
    work = "blur_image",
    sizes = PICTURE_SIZES,
    tolerance = 1e-5,
    source = [=[
      #version 450
      layout(local_size_x = 16, local_size_y = 16) in;
      layout(binding = 0, r32f) uniform readonly image2D source;
      layout(binding = 1, r32f) uniform writeonly image2D target;

      const float weights[3] = float[](0.25, 0.5, 0.25);

      void main() {
        ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(source);
        if (pixel.x >= size.x || pixel.y >= size.y) return;
        float sum = 0.0;
        for (int dy = -1; dy <= 1; dy++) {
          for (int dx = -1; dx <= 1; dx++) {
            ivec2 at = clamp(pixel + ivec2(dx, dy), ivec2(0), size - 1);
            sum += weights[dx + 1] * weights[dy + 1] * imageLoad(source, at).r;
          }
        }
        imageStore(target, pixel, vec4(sum));
      }
    ]=],
    arguments = function(cells)
      local n = side_of(cells)
      return { n // 16, n // 16 }, {
        source = own(fractions(cells):reshape(n, n)),
        target = own(zeros("float", cells):reshape(n, n)),
      }
    end,
    bindings = { "source", "target" },
    reference = blurred,
  },
}
