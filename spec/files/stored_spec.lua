-- A file that a release saved opens whole in every later one, by the call that the release documented.
local enki = require("enki")
local support = require("spec.support")

local FOLDER = "spec/files/stored/0.1.0/"

local Padded, Nested = enki.struct([[
  struct Padded { uint8_t tag; double weight; bool on; int16_t level; };
  struct Nested { Padded pair[2]; vec3 place; int grid[2][3]; mat2 turn; u8vec3 color; };
]])
local LIGHT = { tag = 1, weight = 0.25, on = true, level = -3 }
local HEAVY = { tag = 200, weight = 1e100, on = false, level = 9 }

-- Each is saved as NAME.npy and as NAME.bin: the name, the values, and the type unless that is the name.
local PAIRS = {
  { "int8_t", { -0x80, -1, 0, 0x7f } },
  { "uint8_t", { 0, 1, 0x80, 0xff } },
  { "int16_t", { -0x8000, -1, 0, 0x7fff } },
  { "uint16_t", { 0, 1, 0x8000, 0xffff } },
  { "int", { -0x80000000, -1, 0, 0x7fffffff } },
  { "uint", { 0, 1, 0x80000000, 0xffffffff } },
  { "int64_t", { 1 << 63, -1, 0, ~(1 << 63) } },
  { "uint64_t", { 0, 1, 1 << 63, ~0 } },
  { "float", { -1.5, 0x1p-149, 0x1p127, 1 / 0 } },
  { "double", { -0.1, 0x1p-1074, 1e308, -1 / 0 } },
  { "bool", { true, false, false, true } },
  { "bvec3", { { true, false, true }, { false, false, true } } },
  { "mat2", { { { 1, 2 }, { 3, 4 } }, { { 5, 6 }, { 7, 8 } } } },
  { "mat2x3", { { { 1, 2, 3 }, { 4, 5, 6 } } } },
  { "dmat3x2", { { { 1, 2 }, { 3, 4 }, { 5, 6 } } } },
  { "Padded", { LIGHT, HEAVY }, Padded },
  {
    "Nested",
    {
      {
        pair = { LIGHT, HEAVY },
        place = { 1, 2, 3 },
        grid = { { 4, 5, 6 }, { 7, 8, 9 } },
        turn = { { 0, 1 }, { -1, 0 } },
        color = { 10, 20, 30 },
      },
      {
        pair = { HEAVY, HEAVY },
        place = { -1, -2, -3 },
        grid = { { 0, 0, 1 }, { 2, 0, 0 } },
        turn = { { 2, 0 }, { 0, 2 } },
        color = { 255, 0, 7 },
      },
    },
    Nested,
  },
  { "empty_float", {}, "float" },
  { "empty_vec3", {}, "vec3" },
  { "empty_Padded", {}, Padded },
  { "atomic", { 3, 1, 4 }, "uint" },
  { "slice", { 2, 3 }, "int" },
}
for types, values in pairs({
  ["vec2 ivec2 i16vec2 u64vec2"] = { { 1, 2 }, { 3, 4 } },
  ["vec3 dvec3 i8vec3 u16vec3"] = { { 1, 2, 3 }, { 4, 5, 6 } },
  ["vec4 uvec4 u8vec4 i64vec4"] = { { 1, 2, 3, 4 }, { 5, 6, 7, 8 } },
}) do
  for type in types:gmatch("%S+") do
    PAIRS[#PAIRS + 1] = { type, values }
  end
end

-- The numbers of nested lists, in order.
local function flatten(value, flat)
  if type(value) ~= "table" then
    flat[#flat + 1] = value
    return flat
  end
  for _, part in ipairs(value) do
    flatten(part, flat)
  end
  return flat
end

local function assert_holds(name, type, values)
  local vec <close> = enki.GpuVec.load(FOLDER .. name, type)
  assert.same(values, vec:to_table())
end

describe("a file that 0.1.0 saved", function()
  for _, case in ipairs(PAIRS) do
    local name, values, element = case[1], case[2], case[3] or case[1]
    it("opens whole: " .. name, function()
      assert_holds(name .. ".bin", element, values)
      assert_holds(name .. ".npy", element, values)
      if type(element) == "string" then
        assert_holds(name .. ".npy", nil, flatten(values, {}))
      end
    end)
  end

  it("gives its own scalar type", function()
    for type in ("int8_t uint8_t int16_t uint16_t int uint int64_t uint64_t float double bool"):gmatch("%S+") do
      assert.equal(type, enki.GpuVec.load(FOLDER .. type .. ".npy"):type())
    end
  end)

  it("keeps the bits of a NaN and of -0", function()
    for _, name in ipairs({ "nan.npy", "nan.bin" }) do
      assert.same(
        { 0x7fc00001, 0x80000000 },
        enki.GpuVec.load(FOLDER .. name, "float"):view("uint"):to_table()
      )
    end
  end)

  it("opens as an atomic vec", function()
    for _, name in ipairs({ "atomic.npy", "atomic.bin" }) do
      local bins = enki.GpuAtomicVec.load(FOLDER .. name, "uint")
      assert.equal(4, bins:fetch_add(3, 1))
      assert.same({ 3, 1, 5 }, bins:to_table())
    end
  end)

  it("opens under any name", function()
    assert_holds("capitals.NPY", nil, { 5, 6 })
    assert_holds("no_extension", "float", { 1, 2.5, -3 })
    for extension in ("csv txt png npz gz h5"):gmatch("%S+") do
      assert_holds("misnamed." .. extension, "float", { 1, 2.5, -3 })
    end
  end)

  it("opens when its bytes are printable, or start as another format does", function()
    local low, high = ("<ff"):unpack("333?fff?")
    assert_holds("printable.txt", "float", { low, high, low, high })
    assert_holds(
      "zeros_as_text.bin",
      "uint16_t",
      support.list(40, function()
        return 2608
      end)
    )
    assert_holds("letters.txt", "uint8_t", { 120, 44, 121, 10, 49, 44, 50, 10 })
    assert_holds("gzip_number.bin", "uint", { 559903, 0, 7 })
  end)

  it("opens by the step that the error gives, when its bytes are those of another format", function()
    for name, saved in pairs({
      ["as_text.bin"] = { "uint", { 171060273, 171191347 } },
      ["as_text.csv"] = { "uint", { 171060273, 171191347 } },
      ["words.dat"] = { "u8vec4", { { 104, 101, 108, 108 }, { 111, 32, 119, 111 }, { 114, 108, 100, 10 } } },
      ["as_bitmap.bmp"] = { "uint16_t", { 19778, 19780, 19775 } },
      ["as_npy.raw"] = { "uint16_t", { 20115, 19797, 22864, 1 } },
    }) do
      local path = FOLDER .. name
      support.raises("file", function()
        enki.GpuVec.load(path, saved[1])
      end, 'load it as "uint8_t", then call :view(type)')
      assert.same(saved[2], enki.GpuVec.load(path, "uint8_t"):view(saved[1]):to_table())
    end
  end)
end)
