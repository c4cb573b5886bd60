local data = require("spec.algorithms.data")
local enki = require("enki")
local python = require("spec.support.python")
local support = require("spec.support")

local NAN = 0 / 0

describe("sum, min, max, argmin and argmax", function()
  data.for_each_type(it, "agree with plain Lua", function(name, values, vec)
    local less, sum, least, most = data.less(name), 0, 1, 1
    for i, value in ipairs(values) do
      sum = sum + value
      least, most = less(value, values[least]) and i or least, less(values[most], value) and i or most
    end
    assert.equal(sum, vec:sum())
    if #values > 0 then
      assert.same(
        { values[least], values[most], least, most },
        { vec:min(), vec:max(), vec:argmin(), vec:argmax() }
      )
    end
  end)

  it("sum floats past where a float stalls, and integers past 32 bits", function()
    assert.equal(2 ^ 24 + 3, enki.GpuVec.new("float", (1 << 24) + 3):fill(1):sum())
    assert.equal(3 * 0xffffffff, enki.GpuVec.new("uint", 3):fill(0xffffffff):sum())
  end)

  it("skip NaN, unless there is nothing else", function()
    local mixed, all =
      enki.GpuVec.new("float", { NAN, 2, -math.huge, NAN, 7, 7 }), enki.GpuVec.new("double", { NAN, NAN })
    assert.same({ -math.huge, 7, 3, 5 }, { mixed:min(), mixed:max(), mixed:argmin(), mixed:argmax() })
    assert.is_true(all:min() ~= all:min())
    assert.equal(1, all:argmax())
  end)

  it("name what they cannot work on", function()
    local empty, points = enki.GpuVec.new("int", 0), enki.GpuVec.new("vec2", 1)
    support.raises("argument", function()
      empty:argmin()
    end, "empty vec has no argmin", "reduce_spec.lua")
    support.raises("argument", function()
      points:sum()
    end, "not of vec2")
    support.raises("argument", empty.sum, "use a colon")
  end)
end)

describe("histogram", function()
  local function numpy_counts(vec, bins, low, high)
    local folder <close> = support.folder()
    local dtype = ({ float = "<f4", double = "<f8", int16_t = "<i2" })[vec:type()]
    local range = low and ("(%.17g, %.17g)"):format(low, high) or "None"
    local program = ("import numpy as n; print(*n.histogram(n.fromfile('%s', '%s'), %d, %s)[0])"):format(
      support.write_file(folder.path .. "/data", vec:to_bytes()),
      dtype,
      bins,
      range
    )
    local ran = support.shell(python.COMMAND .. " -c " .. support.quote(program))
    assert.equal("", ran.err)
    local counts = {}
    for count in ran.out:gmatch("%d+") do
      counts[#counts + 1] = tonumber(count)
    end
    return counts
  end

  for _, case in ipairs({
    { "float", 10, 0.1, 0.9 },
    { "float", 70, -0.7, 0.7 },
    { "double", 30, -0.3, 0.6 },
    { "double", 1, 0.5, 0.5 },
  }) do
    local name, bins, low, high = table.unpack(case)
    it(("gives NumPy's counts for %s values on the edges of %d bins"):format(name, bins), function()
      local values = support.list(4001, function(i)
        return (i - 2001) / 1000
      end)
      table.move({ NAN, math.huge, -math.huge }, 1, 3, #values + 1, values)
      local vec = enki.GpuVec.new(name, values)
      assert.same(numpy_counts(vec, bins, low, high), vec:histogram(bins, low, high):to_table())
    end)
  end

  it("takes the data's own range by default", function()
    math.randomseed(1)
    local vec = enki.GpuVec.new("int16_t", data.random("int16_t", 20011))
    assert.same(numpy_counts(vec, 5000), vec:histogram(5000):to_table())
  end)

  it("is right where bins are narrower, or wider, than a float can say, and past 2^63", function()
    local close = enki.GpuVec.new("float", { 2 ^ 24, 2 ^ 24 + 2, 2 ^ 24 + 4 })
    assert.same({ 1, 0, 0, 0, 1, 0, 0, 1 }, close:histogram(8):to_table())
    assert.same({ 0, 1, 1, 0 }, enki.GpuVec.new("float", { -1, 1 }):histogram(4, -1e39, 1e39):to_table())
    assert.same({ 2, 1 }, enki.GpuVec.new("uint64_t", { 1, 2, 1 << 63 }):histogram(2):to_table())
  end)

  it("counts nothing in an empty vec, and refuses a bad range", function()
    local empty = enki.GpuVec.new("float", 0)
    assert.same({ 0, 0 }, empty:histogram(2, 0, 1):to_table())
    for _, arguments in ipairs({
      { 0, 0, 1 },
      { 2.5, 0, 1 },
      { 2, 1, 0 },
      { 2, 0, math.huge },
      { 2, 0 },
      { 2, NAN, 1 },
    }) do
      support.raises("argument", function()
        empty:histogram(table.unpack(arguments))
      end, "a histogram")
    end
  end)
end)
