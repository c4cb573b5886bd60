local data = require("spec.algorithms.data")
local enki = require("enki")
local python = require("spec.support.python")
local support = require("spec.support")

local NAN = 0 / 0

describe("histogram", function()
  it("has edges, unless it is some other vec", function()
    local bins = enki.GpuVec.new("int", { 1, 9 }):histogram(4)
    assert.same({ 1, 3, 5, 7, 9 }, bins:edges())
    assert.same(
      { 1 << 60, (1 << 60) + 1, (1 << 60) + 2 },
      enki.GpuVec.new("int64_t", 1):histogram(2, 1 << 60, (1 << 60) + 2):edges()
    )
    support.raises("argument", function()
      bins:clone():edges()
    end, "only what histogram returns")
  end)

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

  it("is right where bins are narrower, or wider, than a float can say", function()
    local close = enki.GpuVec.new("float", { 2 ^ 24, 2 ^ 24 + 2, 2 ^ 24 + 4 })
    assert.same({ 1, 0, 0, 0, 1, 0, 0, 1 }, close:histogram(8):to_table())
    assert.same({ 0, 1, 1, 0 }, enki.GpuVec.new("float", { -1, 1 }):histogram(4, -1e39, 1e39):to_table())
  end)

  it("takes the range of a uint64_t vec as min and max give it", function()
    assert.same({ 2, 1 }, enki.GpuVec.new("uint64_t", { 1, 2, 1 << 63 }):histogram(2):to_table())
    local vec = enki.GpuVec.new("uint64_t", { 0, 5, -1 })
    assert.same({ 2, 0, 0, 1 }, vec:histogram(4, vec:min(), vec:max()):to_table())
  end)

  local MIN, MAX, LEAST = math.mininteger, math.maxinteger, 2 ^ -1074
  local NANOSECONDS = 1700000000000000000
  -- The type, the values, the range, and the counts.
  for title, case in pairs({
    ["the top of uint64_t"] = { "uint64_t", { -4, -3, -2, -1, -1, 7 }, -4, -1, { 2, 3 } },
    ["uint64_t from below zero"] = { "uint64_t", { 0, 3, 10, -1 }, -10, 10, { 0, 3 } },
    ["all of int64_t"] = { "int64_t", { MIN, -1, 0, MAX }, MIN, MAX, { 2, 2 } },
    ["close integers past 2^53"] = {
      "int64_t",
      support.list(102, function(i)
        return NANOSECONDS + i - 2
      end),
      NANOSECONDS,
      NANOSECONDS + 99,
      { 25, 25, 25, 25 },
    },
    ["one large integer"] = { "int64_t", { MAX - 1, MAX, MAX }, MAX, MAX, { 0, 2, 0 } },
    ["a range wider than the type"] = { "uint8_t", { 0, 199, 200, 255 }, -200, 600, { 0, 2, 2, 0 } },
    ["a range outside the type"] = { "int8_t", { -128, 127 }, 128, 1e30, { 0, 0 } },
    ["a range between two integers"] = { "int", { 0, 1 }, 0.25, 0.75, { 0, 0 } },
    ["all of double"] = { "double", { -1.7e308, -1, 1, 1.7e308 }, -1.7e308, 1.7e308, { 1, 2, 1 } },
    ["one large double"] = { "double", { 1e300, 1e300, 2e300 }, 1e300, 1e300, { 0, 0, 2, 0 } },
    ["one large float"] = { "float", { 2 ^ 100, 2 ^ 101 }, 2 ^ 100, 2 ^ 100, { 0, 1, 0 } },
    ["neighbouring doubles"] = { "double", { 1, 1 + 2 ^ -52 }, 1, 1 + 2 ^ -52, { 1, 0, 0, 1 } },
    ["subnormal floats"] = { "float", { 2 ^ -140, 2 ^ -139, 2 ^ -138, 0 }, 2 ^ -140, 2 ^ -138, { 2, 1 } },
    ["subnormal doubles"] = {
      "double",
      { 10 * LEAST, 19 * LEAST, 20 * LEAST },
      10 * LEAST,
      30 * LEAST,
      { 2, 1 },
    },
    ["the least double"] = { "double", { 0, LEAST }, 0, LEAST, { 1, 0, 0, 1 } },
    ["subnormals around an edge"] = { "float", { -2 ^ -149, -0.0, 0, 2 ^ -149 }, -1, 1, { 1, 3 } },
  }) do
    it("is exact on " .. title, function()
      local name, values, low, high, counts = table.unpack(case)
      assert.same(counts, enki.GpuVec.new(name, values):histogram(#counts, low, high):to_table())
    end)
  end

  it("finds its own range among subnormals", function()
    assert.same({ 1, 1 }, enki.GpuVec.new("float", { 1e-42, 3e-42 }):histogram(2):to_table())
  end)

  it("gives NumPy's counts for integers of every type, in few bins and in very many", function()
    math.randomseed(2)
    local folder <close> = support.folder()
    local program, counted = {}, {}
    for name, format in pairs(data.FORMATS) do
      for _, bins in ipairs(data.is_float(name) and {} or { 3, 7, 90, 1000, 3000001 }) do
        local low, high = math.random(-90, 20) / 3, math.random(70, 400) * (bins > 1000 and 1e4 or 1 / 3)
        local values = support.list(500, function()
          return math.random(
            name:find("^u") and 0 or -128,
            format:find("[48]") and math.floor(high) + 9 or 127
          )
        end)
        local vec, path = enki.GpuVec.new(name, values), ("%s-%d.npy"):format(name, bins)
        vec:save(folder.path .. "/" .. path)
        vec:histogram(bins, low, high):save(folder.path .. "/counts-" .. path)
        local line =
          "print('%s', (np.histogram(np.load('%s'), %d, (%.17g, %.17g))[0] == np.load('counts-%s')).all())"
        program[#program + 1], counted[#counted + 1] =
          line:format(path, path, bins, low, high, path), path .. " True\n"
      end
    end
    assert.equal(table.concat(counted), python.run(folder, table.concat(program, "\n")))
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
