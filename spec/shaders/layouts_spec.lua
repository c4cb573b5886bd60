-- The offsets here are worked out from the rules of the Vulkan specification, "Offset and Stride Assignment".
local enki = require("enki")
local shader = require("spec.shaders.shader")
local support = require("spec.support")

local new = enki.GpuVec.new

local BLOCK = [=[
  struct Part { float weight; vec3 at; };
  layout(LAYOUT, binding = 0) buffer Block {
    float first; vec3 point; float after; vec2 pairs[2]; mat2x3 turn; Part parts[2]; float tail[];
  };
  layout(binding = 1) buffer Seen { float seen[]; };
  #define EACH(f) f(0, first) f(1, point.z) f(2, after) f(3, pairs[1].y) f(4, turn[1][0]) f(5, turn[0][2]) \
                  f(6, parts[1].weight) f(7, parts[1].at.y) f(8, tail[1])
  #define SWAP(i, place) seen[i] = place; place = -1.0 - i;
  void main() { EACH(SWAP) seen[9] = tail.length(); }
]=]

-- In floats: the nine places, and the whole with three elements in its tail.
local PLACES = {
  std430 = { 0, 6, 7, 11, 16, 14, 28, 33, 37, size = 39 },
  std140 = { 0, 6, 7, 13, 20, 18, 32, 37, 44, size = 52 },
  scalar = { 0, 3, 4, 8, 12, 11, 19, 21, 24, size = 26 },
  ["std430, row_major"] = { 0, 6, 7, 11, 13, 16, 28, 33, 37, size = 39 },
  ["std140, row_major"] = { 0, 6, 7, 13, 17, 24, 36, 41, 48, size = 56 },
  ["scalar, row_major"] = { 0, 3, 4, 8, 10, 13, 19, 21, 24, size = 26 },
}

local function counting(size)
  return support.list(size, function(i)
    return i - 1
  end)
end

describe("a block's bytes", function()
  for layout, places in pairs(PLACES) do
    it("are read and written by the rules of " .. layout, function()
      local expected = counting(places.size)
      local block, seen = new("float", expected), new("float", 10)
      shader(BLOCK, { define = { LAYOUT = layout } }):dispatch(
        1,
        { Block = block:view("uint8_t"), seen = seen }
      )
      local read = { table.unpack(places) }
      read[10] = 3
      assert.same(read, seen:to_table())
      for i, place in ipairs(places) do
        expected[place + 1] = -i
      end
      assert.same(expected, block:to_table())
    end)
  end

  it("are std140 in a uniform block and std430 in push constants, and follow offset and align", function()
    local read = shader([=[
      layout(binding = 0) uniform Uniforms { float u[2]; layout(offset = 40) float late; };
      layout(push_constant) uniform Push { float p[2]; layout(align = 32) float aligned; };
      layout(binding = 1) buffer Seen { vec4 seen; };
      void main() { seen = vec4(u[1], late, p[1], aligned); }
    ]=])
    local seen = enki.GpuAtomic.new("vec4")
    read:dispatch(1, {
      Uniforms = new("float", counting(12)):view("uint8_t"),
      Push = new("float", counting(9)):view("uint8_t"),
      seen = seen,
    })
    assert.same({ 4, 10, 1, 8 }, seen:get())
  end)

  it("give whole structs and matrices, and keep their padding", function()
    local copy = shader([=[
      struct Body { mat2 turn; vec3 at; };
      layout(std140, binding = 0) buffer Bodies { Body bodies[]; };
      void main() { bodies[1] = bodies[0]; }
    ]=])
    local bodies = new("float", counting(24))
    copy:dispatch(1, { Bodies = bodies:view("uint8_t") })
    assert.same({ 0, 1, 14, 15, 4, 5, 18, 19, 8, 9, 10, 23 }, bodies:slice(13):to_table())
  end)

  it("hold narrow types #float16 #int8", function()
    local unpack_all = shader([=[
      #extension GL_EXT_shader_explicit_arithmetic_types : require
      struct Packed { float16_t scale; int8_t levels[4]; };
      layout(local_size_x = 8) in;
      layout(binding = 0) readonly buffer Source { Packed packs[]; };
      layout(binding = 1) writeonly buffer Target { float values[]; };
      void main() {
        uint i = gl_LocalInvocationIndex;
        values[i] = float(packs[i / 4].scale) * float(packs[i / 4].levels[i % 4]);
      }
    ]=])
    local HALF, TWO = 0x3800, 0x4000
    local bytes, values = string.pack("I2bbbbI2bbbb", HALF, 1, -2, 3, -4, TWO, 5, 6, -7, 8), new("float", 8)
    unpack_all:dispatch(1, { Source = enki.GpuVec.from_bytes("uint8_t", bytes), values = values })
    assert.same({ 0.5, -1, 1.5, -2, 10, 12, -14, 16 }, values:to_table())
  end)
end)

describe("a member's own vec", function()
  it("has no padding, whatever the block declares", function()
    local Part = enki.struct("struct Part { float weight; vec3 at; };")
    local weigh = shader([=[
      struct Part { float weight; vec3 at; };
      layout(local_size_x = 2) in;
      layout(std140, binding = 0) buffer Block { float table[2][3]; vec3 points[]; };
      layout(std140, binding = 1) buffer Parts { Part parts[]; };
      void main() {
        uint i = gl_LocalInvocationIndex;
        points[i] = parts[i].at * parts[i].weight + table[i][2];
      }
    ]=])
    local points = new("vec3", 2)
    weigh:dispatch(1, {
      table = new("float", { 0, 0, 100, 0, 0, 200 }),
      points = points,
      parts = new(Part, { { weight = 2, at = { 1, 2, 3 } }, { weight = 3, at = { 4, 5, 6 } } }),
    })
    assert.same({ { 102, 104, 106 }, { 212, 215, 218 } }, points:to_table())
  end)
end)
