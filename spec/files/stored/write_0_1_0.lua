-- Wrote the files of the folder 0.1.0, and must be run with enki 0.1.0, in this folder. The files are a record of
-- what that release saved, so never write them again with a later one. A release that saves something new gets a
-- script and a folder of its own.
local enki = require("enki")
assert(enki._VERSION == "0.1.0", "this script needs enki 0.1.0")

local GpuVec = enki.GpuVec

local function save(name, vec)
  vec:save("0.1.0/" .. name)
end

local function save_both(name, vec)
  save(name .. ".npy", vec)
  save(name .. ".bin", vec)
end

for type, values in pairs({
  int8_t = { -128, -1, 0, 127 },
  uint8_t = { 0, 1, 128, 255 },
  int16_t = { -32768, -1, 0, 32767 },
  uint16_t = { 0, 1, 32768, 65535 },
  int = { -2147483648, -1, 0, 2147483647 },
  uint = { 0, 1, 2147483648, 4294967295 },
  int64_t = { math.mininteger, -1, 0, math.maxinteger },
  uint64_t = { 0, 1, math.mininteger, -1 },
  float = { -1.5, 2.0 ^ -149, 2.0 ^ 127, math.huge },
  double = { -0.1, 2.0 ^ -1074, 1e308, -math.huge },
  bool = { true, false, false, true },
}) do
  save_both(type, GpuVec.new(type, values))
end

-- Each kind of vector, and each size in turn. Its numbers count up from 1.
for _, type in ipairs({
  "vec2",
  "vec3",
  "vec4",
  "dvec3",
  "ivec2",
  "uvec4",
  "i8vec3",
  "u8vec4",
  "i16vec2",
  "u16vec3",
  "i64vec4",
  "u64vec2",
}) do
  local size, values = tonumber(type:sub(-1)), { {}, {} }
  for i = 1, size do
    values[1][i], values[2][i] = i, size + i
  end
  save_both(type, GpuVec.new(type, values))
end
save_both("bvec3", GpuVec.new("bvec3", { { true, false, true }, { false, false, true } }))

save_both("mat2", GpuVec.new("mat2", { { { 1, 2 }, { 3, 4 } }, { { 5, 6 }, { 7, 8 } } }))
save_both("mat2x3", GpuVec.new("mat2x3", { { { 1, 2, 3 }, { 4, 5, 6 } } }))
save_both("dmat3x2", GpuVec.new("dmat3x2", { { { 1, 2 }, { 3, 4 }, { 5, 6 } } }))

local Padded, Nested = enki.struct([[
  struct Padded { uint8_t tag; double weight; bool on; int16_t level; };
  struct Nested { Padded pair[2]; vec3 place; int grid[2][3]; mat2 turn; u8vec3 color; };
]])
local light, heavy =
  { tag = 1, weight = 0.25, on = true, level = -3 }, { tag = 200, weight = 1e100, on = false, level = 9 }
save_both("Padded", GpuVec.new(Padded, { light, heavy }))
save_both(
  "Nested",
  GpuVec.new(Nested, {
    {
      pair = { light, heavy },
      place = { 1, 2, 3 },
      grid = { { 4, 5, 6 }, { 7, 8, 9 } },
      turn = { { 0, 1 }, { -1, 0 } },
      color = { 10, 20, 30 },
    },
    {
      pair = { heavy, heavy },
      place = { -1, -2, -3 },
      grid = { { 0, 0, 1 }, { 2, 0, 0 } },
      turn = { { 2, 0 }, { 0, 2 } },
      color = { 255, 0, 7 },
    },
  })
)

save_both("empty_float", GpuVec.new("float", 0))
save_both("empty_vec3", GpuVec.new("vec3", 0))
save_both("empty_Padded", GpuVec.new(Padded, 0))
save_both("atomic", enki.GpuAtomicVec.new("uint", { 3, 1, 4 }))
save_both("slice", GpuVec.new("int", { 1, 2, 3, 4 }):slice(2, 3))
save_both("nan", GpuVec.from_bytes("float", "\1\0\xc0\x7f\0\0\0\x80"))
save("capitals.NPY", GpuVec.new("int", { 5, 6 }))

-- Any name but .npy gave raw bytes.
for _, name in ipairs({ "csv", "txt", "png", "npz", "gz", "h5" }) do
  save("misnamed." .. name, GpuVec.new("float", { 1, 2.5, -3 }))
end
save("no_extension", GpuVec.new("float", { 1, 2.5, -3 }))

-- Raw bytes that are printable, or start as another format does.
save("printable.txt", GpuVec.new("float", { 0.7, 0.9, 0.7, 0.9 }))
save("zeros_as_text.bin", GpuVec.new("uint16_t", 40):fill(2608))
save("letters.txt", GpuVec.from_bytes("uint8_t", "x,y\n1,2\n"))
save("gzip_number.bin", GpuVec.new("uint", { 0x00088b1f, 0, 7 }))

-- Raw bytes that no reader can tell from another format.
save("as_text.bin", GpuVec.new("uint", { 0x0a322c31, 0x0a342c33 }))
save("as_text.csv", GpuVec.new("uint", { 0x0a322c31, 0x0a342c33 }))
save("words.dat", GpuVec.from_bytes("u8vec4", "hello world\n"))
save("as_bitmap.bmp", GpuVec.new("uint16_t", { 19778, 19780, 19775 }))
save("as_npy.raw", GpuVec.new("uint16_t", { 0x4e93, 0x4d55, 0x5950, 1 }))
