-- The expressions of count, filter and map follow the same rules for numbers as kernels do.
local device = require("spec.support.device")
local enki = require("enki")
local model = require("spec.numbers.model")
local support = require("spec.support")

local vec = enki.GpuVec.new
local TENTH = model.to_float(0.1)

describe("count", function()
  for _, row in ipairs({
    { "int64_t", { 5, 4000000000 }, "x > 3000000000", 1 },
    { "int64_t", { 5, 1700000000000, 1700000000001 }, "x > 1700000000000", 1 },
    { "int64_t", { 1 << 40, 256 }, "x == 1 << 40", 1 },
    { "uint64_t", { 0, -1, -2 }, "x > -1 && x < 18446744073709551615", 2 },
    { "uint", { 0, 7, 0xffffffff }, "x > -1", 3 },
    { "int", { -1, 0x7fffffff }, "x < 3000000000 && x < 0x80000000u", 2 },
    { "int", { 1700000000, 1700000001 }, "x > 1.7e9", 1 },
    { "int", { -7, -1, 2, 5 }, "x % 3 == -1", 2 },
    { "uint8_t", { 100, 200, 255 }, "x + 100 > 255", 2 },
    { "float", { 0.1, 0.2 }, "x == 0.1", 1 },
    { "float", { 1, 0 / 0, math.huge }, "x * 0.0 == 0.0", 1 },
    { "double", { 0.1, TENTH, TENTH }, "x == 0.1", 1 },
  }) do
    local type, elements, test, expected = table.unpack(row)
    it(("finds %d of %s for %s%s"):format(expected, type, test, device.tags(type)), function()
      assert.equal(expected, vec(type, elements):count(test))
    end)
  end
end)

describe("filter", function()
  it("compares by value", function()
    local kept = vec("uint", { 1, 4000000000, 0xffffffff }):filter("x > -1 && x != -1 && x * 1l > 3000000000")
    assert.same({ 4000000000, 0xffffffff }, kept:to_table())
  end)
end)

describe("map", function()
  -- The vec's type and elements, the expression, then the result's type and elements.
  for _, row in ipairs({
    { "uint", { 1 << 31 }, "float(x) / float(0xFFFFFFFF)", "float", { 0.5 } },
    { "u8vec3", { { 200, 200, 200 } }, "(x.r + x.g + x.b) / 3.0", "float", { 200 } },
    { "uint8_t", { 200, 1 }, "x + 100", "uint8_t", { 44, 101 } },
    { "uint8_t", { 200, 1 }, "(x + x) / 2", "uint8_t", { 200, 1 } },
    { "int16_t", { -32768, 300 }, "-x * 300", "int", { 32768 * 300, -90000 } },
    { "int", { -7, 7 }, "ivec3(x % 3, x % 4, x / 4)", "ivec3", { { -1, -3, -1 }, { 1, 3, 1 } } },
    { "int", { 31, 32, -1 }, "1u << x", "uint", { 1 << 31, 0, 0 } },
    { "uint", { 5 }, "x * 2654435761", "uint", { 5 * 2654435761 & 0xffffffff } },
    { "float", { 3e9, -3e9, 0 / 0, -1.5 }, "x", "int", { 0x7fffffff, -1 << 31, -1 << 31, -1 } },
    { "float", { 300, -5, 0 / 0 }, "x", "uint8_t", { 255, 0, 255 } },
    { "int", { 100000, -1 << 31 }, "x * x", "int64_t", { 10000000000, 1 << 62 } },
    { "int", { 100000 }, "x * x", "int", { 10000000000 % (1 << 32) } },
    { "uint", { 0xffffffff }, "x * x", "uint64_t", { 0xffffffff * 0xffffffff } },
    { "uint", { 1 }, "x - 2", "int64_t", { -1 } },
    { "int8_t", { -3 }, "x << 40", "int64_t", { -3 << 40 } },
    { "int", { 123456789 }, "x / 100.0", "double", { 1234567.89 } },
    { "int", { 100001 }, "x * x / 2", "double", { 100001 * 100001 // 2 } },
    { "float", { 0.1 }, "x * x", "double", { TENTH * TENTH } },
    { "double", { 3 }, "x * 0.1", "double", { 3 * 0.1 } },
  }) do
    local type, elements, expression, result_type, expected = table.unpack(row)
    it(("takes %s to %s by %s%s"):format(type, result_type, expression, device.tags(result_type)), function()
      assert.same(expected, vec(type, elements):map(expression, result_type):to_table())
    end)
  end

  it("takes floats to double through a function that has only a float form #float64", function()
    local sines = vec("float", { 0.5, 1 }):map("sin(x)", "double")
    assert.near(math.sin(0.5), sines[1], 1e-3)
    assert.near(math.sin(1), sines[2], 1e-3)
  end)

  it("raises `arithmetic` for a zero divisor", function()
    support.raises("arithmetic", function()
      return vec("int", { 5, 0 }):map("10 / x"):to_table()
    end, "expressions_spec.lua", "cell 1")
  end)
end)
