-- A GPU's division and square root fall back on these two functions, which a CPU's driver never needs.
local enki = require("enki")
local support = require("spec.support")

local list = support.list

-- With fast_math they start from the driver's own estimates, as they do in generated code.
local divide, root = enki.kernel(support.read_file("shaders/support/rounding.glsl") .. [=[
  kernel void divide_bits(in uint a, in uint b, out uint y) {
    y = floatBitsToUint(divide_by_bits(uintBitsToFloat(a), uintBitsToFloat(b)));
  }
  kernel void root_bits(in uint a, out uint y) { y = floatBitsToUint(root_by_bits(uintBitsToFloat(a))); }
]=], { fast_math = true })

local SIGN, INFINITE, NAN = 0x80000000, 0x7f800000, 0x7fc00000
-- The least number that rounds to infinity.
local OVERFLOW = 2.0 ^ 128 - 2.0 ^ 103

local function float_of(bits)
  return (("f"):unpack(("I4"):pack(bits)))
end

-- A double has over twice the bits of a float, so rounding a quotient or a root to both in turn is exact.
local function bits_of(value)
  if value ~= value then
    return NAN
  end
  return (("I4"):unpack(("f"):pack(math.abs(value) >= OVERFLOW and value * math.huge or value)))
end

-- stylua: ignore
local EDGES = {
  0, 1, 2, 3, 5, 0x400000, 0x7fffff, 0x800000, 0x800001, 0xffffff, 0x3effffff, 0x3f000000, 0x3f7fffff, 0x3f800000,
  0x3f800001, 0x3fffffff, 0x40000000, 0x40400000, 0x407fffff, 0x40800000, 0x4b000000, 0x7f000000, 0x7f7fffff,
  INFINITE, INFINITE + 1, NAN,
}
for i = 1, #EDGES do
  EDGES[#EDGES + 1] = EDGES[i] | SIGN
end

-- The same in each run. One in four is subnormal.
local function scattered(i)
  local bits = (i * 0x9e3779b97f4a7c15 ~ i * 0x9e3779b97f4a7c15 >> 29) * 0xbf58476d1ce4e5b9 >> 32
  return i % 4 == 0 and (bits & 0x7fffff) >> i // 4 % 23 or bits
end

local function assert_rounded(results, wanted, describe_case)
  for i, bits in ipairs(results:to_table()) do
    bits = bits & ~SIGN > INFINITE and NAN or bits
    if bits ~= wanted(i) then
      assert.equal(("%08x"):format(wanted(i)), ("%08x"):format(bits), describe_case(i))
    end
  end
end

describe("divide_by_bits", function()
  it("rounds correctly", function()
    local as, bs = {}, {}
    for _, a in ipairs(EDGES) do
      for _, b in ipairs(EDGES) do
        as[#as + 1], bs[#bs + 1] = a, b
      end
    end
    for i = 1, 50000 do
      as[#as + 1], bs[#bs + 1] = scattered(i), scattered(100000 + i * 3 // 2)
    end
    local ys = enki.GpuVec.new("uint", #as)
    divide(enki.GpuVec.new("uint", as), enki.GpuVec.new("uint", bs), ys)
    assert_rounded(ys, function(i)
      return bits_of(float_of(as[i]) / float_of(bs[i]))
    end, function(i)
      return ("%08x / %08x"):format(as[i], bs[i])
    end)
  end)
end)

describe("root_by_bits", function()
  it("rounds correctly", function()
    local as = list(50000, function(i)
      return EDGES[i] or scattered(i) & ~SIGN
    end)
    local ys = enki.GpuVec.new("uint", #as)
    root(enki.GpuVec.new("uint", as), ys)
    assert_rounded(ys, function(i)
      return bits_of(math.sqrt(float_of(as[i])))
    end, function(i)
      return ("the root of %08x"):format(as[i])
    end)
  end)
end)
