local data = require("spec.algorithms.data")
local enki = require("enki")
local support = require("spec.support")

local NAN = 0 / 0

describe("sum, min, max, argmin and argmax", function()
  data.for_each_type(it, "sum as plain Lua does", function(_, values, vec)
    local sum = 0
    for _, value in ipairs(values) do
      sum = sum + value
    end
    assert.equal(sum, vec:sum())
  end)

  data.for_each_type(it, "find what plain Lua does", function(name, values, vec)
    local less, least, most = data.less(name), 1, 1
    for i, value in ipairs(values) do
      least, most = less(value, values[least]) and i or least, less(values[most], value) and i or most
    end
    if #values > 0 then
      assert.same(
        { values[least], values[most], least, most },
        { vec:min(), vec:max(), vec:argmin(), vec:argmax() }
      )
    end
  end)

  it("sum floats past where a float stalls", function()
    assert.equal(2 ^ 24 + 3, enki.GpuVec.new("float", (1 << 24) + 3):fill(1):sum())
    local tenths = enki.GpuVec.new("float", 1000003):fill(-0.1)
    assert.near(1000003 * tenths[1], tenths:sum(), 0.02)
    assert.equal(-math.huge, enki.GpuVec.new("float", { 1, -math.huge }):sum())
    for _, values in ipairs({ { 1, NAN }, { math.huge, 0, -math.huge } }) do
      local sum = enki.GpuVec.new("float", values):sum()
      assert.is_true(sum ~= sum)
    end
  end)

  it("sum doubles that cancel, with no error of their own", function()
    for _, case in ipairs({
      { 0, { -0.6, 0.3, 0.3 } },
      { 0, { 1, -(1 - 2 ^ -53), -2 ^ -53 } },
      { 2 ^ -53, { 1, -(1 - 2 ^ -53) } },
      { -2 ^ -53, { -1, 1 - 2 ^ -53 } },
      { 0.1 + 0.2, { 0.1, 0.2 } },
      { -1e300, { -1e-300, -1e300 } },
    }) do
      assert.equal(case[1], enki.GpuVec.new("double", case[2]):sum())
    end
  end)

  it("sum integers past 32 bits", function()
    assert.equal(3 * 0xffffffff, enki.GpuVec.new("uint", 3):fill(0xffffffff):sum())
  end)

  for name, least in pairs({ float = 2 ^ -149, double = 2 ^ -1074 }) do
    it("skip NaN, unless there is nothing else: " .. name, function()
      local mixed, all =
        enki.GpuVec.new(name, { NAN, 2, -math.huge, NAN, 7, 7 }), enki.GpuVec.new(name, { NAN, -NAN })
      assert.same({ -math.huge, 7, 3, 5 }, { mixed:min(), mixed:max(), mixed:argmin(), mixed:argmax() })
      assert.is_true(all:min() ~= all:min())
      assert.same({ 1, 1 }, { all:argmin(), all:argmax() })
    end)

    it("tell subnormals apart, but not the zeros: " .. name, function()
      local vec = enki.GpuVec.new(name, { 0, 3 * least, -least, 700 * least, -2 * least })
      assert.same({ -2 * least, 700 * least, 5, 4 }, { vec:min(), vec:max(), vec:argmin(), vec:argmax() })
      assert.equal(2, enki.GpuVec.new(name, { 1, 0.0, -0.0 }):argmin())
    end)

    it("take -0 for the lesser value, as IEEE 754's minimum does: " .. name, function()
      for _, zeros in ipairs({ { 0.0, -0.0 }, { -0.0, 0.0 } }) do
        local vec = enki.GpuVec.new(name, zeros)
        assert.same({ -math.huge, math.huge }, { 1 / vec:min(), 1 / vec:max() })
      end
    end)

    it("sum subnormals: " .. name, function()
      assert.equal(
        700 * least,
        enki.GpuVec.new(name, { 0, 3 * least, -least, 700 * least, -2 * least }):sum()
      )
      assert.equal(70001 * least, enki.GpuVec.new(name, 70001):fill(least):sum())
    end)
  end

  it("sum the subnormals of a filter, and of one component", function()
    local points = enki.GpuVec.new("vec2", { { 1, 2 ^ -149 }, { 2, 2 ^ -148 }, { -5, 2 ^ -140 } })
    assert.same({ 3, 3 * 2 ^ -149 }, points:filter("x.x > 0"):sum())
  end)

  it("find a small spread beside a large mean", function()
    assert.near(1, enki.GpuVec.new("float", { 16777213, 16777215 }):std(), 1e-6)
    assert.near(1, enki.GpuVec.new("int64_t", { 1 << 50, (1 << 50) + 2 }):std(), 1e-6)
    assert.near(2 ^ 63, enki.GpuVec.new("uint64_t", { 0, -1, 1, -2 }):std(), 2 ^ 44)
    assert.near(2 ^ 63, enki.GpuVec.new("int64_t", { math.mininteger, math.maxinteger }):std(), 2 ^ 44)
    assert.equal(2 ^ 62, enki.GpuVec.new("int64_t", 5):fill(1 << 62):mean())
  end)

  it("name what they cannot work on", function()
    local empty, points = enki.GpuVec.new("int", 0), enki.GpuVec.new("vec2", 1)
    support.raises("argument", function()
      empty:argmin()
    end, "empty vec has no argmin", "reduce_spec.lua")
    support.raises("argument", function()
      points:argmin()
    end, "not of vec2")
    support.raises("argument", empty.sum, "use a colon")
  end)
end)
