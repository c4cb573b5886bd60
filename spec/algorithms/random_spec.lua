local device = require("spec.support.device")
local enki = require("enki")
local philox = require("spec.library.philox")
local support = require("spec.support")

local random, raises = enki.GpuVec.random, support.raises
local word, long_word, float, double = philox.word, philox.long_word, philox.float, philox.double

-- Random123's tests/kat_vectors: the counter, the key, and the block.
local KNOWN_ANSWERS = {
  "00000000 00000000 00000000 00000000 00000000 00000000 6627e8d5 e169c58d bc57ac4c 9b00dbd8",
  "ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 408f276d 41c83b0e a20bc7c6 6d5451fd",
  "243f6a88 85a308d3 13198a2e 03707344 a4093822 299f31d0 d16cfe09 94fdcceb 5001e420 24126ea1",
}

local function narrow(format)
  return function(...)
    return (format:unpack(("<I4"):pack(word(...))))
  end
end

local function half(...)
  return (word(...) >> 21) / 2 ^ 11
end

local function bool(...)
  return word(...) >> 31 == 1
end

describe("the generator", function()
  it("gives Random123's known answers, and doubles at both ends of their range", function()
    local block, unit = enki.kernel(support.read_file("shaders/library/philox.glsl") .. [=[
      kernel void block(uniform uvec2 key, inout uvec4 words) { words = philox(words, key); }
      kernel void unit(inout uint64_t bits) { bits = unit_double_bits(bits); }
    ]=])
    for _, line in ipairs(KNOWN_ANSWERS) do
      local n = {}
      for digits in line:gmatch("%x+") do
        n[#n + 1] = tonumber(digits, 16)
      end
      local words, expected = enki.GpuVec.new("uvec4", { { table.unpack(n, 1, 4) } }), { table.unpack(n, 7) }
      block({ n[5], n[6] }, words)
      assert.same(expected, words:get(1))
      assert.same(expected, philox.block(n[1], n[2], n[3], n[4], n[5] | n[6] << 32))
    end
    local bits = enki.GpuVec.new("uint64_t", { 0, 2047, 2048, 3 << 42, 1 << 63, -1 })
    unit(bits)
    assert.same({ 0, 0, 2 ^ -53, 3 * 2 ^ -22, 0.5, 1 - 2 ^ -53 }, bits:view("double"):to_table())
  end)
end)

describe("GpuVec.random", function()
  for _, case in ipairs({
    { "float", float },
    { "double", double },
    { "float16_t", half },
    { "f16vec3", half, 3 },
    { "uint", word },
    { "int8_t", narrow("<i1") },
    { "int64_t", long_word },
    { "bool", bool },
    { "vec3", float, 3 },
    { "u16vec2", narrow("<I2"), 2 },
    { "ivec4", narrow("<i4"), 4 },
    { "dvec3", double, 3 },
    { "u64vec4", long_word, 4 },
  }) do
    local name, component, count = table.unpack(case)
    it("makes " .. name .. " from the words of stream 0, in order", function()
      local seed, length = -0x123456789abcdef * #name, name == "float" and device.MANY or 303
      local drawn = random(name, length, seed)
      assert.same({ name, length }, { drawn:type(), #drawn })
      for index = length - 1, 0, -(length // 300) do
        local expected = support.list(count or 1, function(i)
          return component(seed, 0, index * (count or 1) + i - 1)
        end)
        assert.same(expected, count and drawn:get(index + 1) or { drawn:get(index + 1) })
      end
    end)
  end

  it("takes a seed from math.random if given none", function()
    math.randomseed(5)
    local first, second = random("uint", 9):to_bytes(), random("uint", 9):to_bytes()
    math.randomseed(5)
    assert.equal(first, random("uint", 9):to_bytes())
    assert.are_not.equal(first, second)
    assert.equal(random("uint", 9, 3):to_bytes(), random("uint", 9.0, 3.0):to_bytes())
    assert.equal(0, #random("uint", 0))
  end)

  it("names what is wrong with a call", function()
    for _, case in ipairs({
      { "scalars and vectors, not mat2", "mat2", 1 },
      { "flot", "flot", 1 },
      { "the length", "float", -1 },
      { "the length", "float" },
      { "the seed must be a whole number, not 0.5", "float", 1, 0.5 },
      { "the seed must be a whole number, not '1'", "float", 1, "1" },
    }) do
      raises("argument", function()
        random(table.unpack(case, 2))
      end, case[1])
    end
  end)
end)
