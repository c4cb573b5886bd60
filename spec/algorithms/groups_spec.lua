local checks = require("spec.support.checks")
local data = require("spec.algorithms.data")
local device = require("spec.support.device")
local enki = require("enki")
local support = require("spec.support")

local NAN, INFINITY = 0 / 0, math.huge
local HAS_DOUBLES = enki.device().float64
-- Long enough for the keys to be sampled, on a GPU once that bound is lowered to it.
local LONG, BOUNDS = 10007, require("enki.algorithms.groups").LEAST_KEYS.gpu
local USUAL_BOUND = BOUNDS.sampled

setup(function()
  BOUNDS.sampled = LONG
end)

teardown(function()
  BOUNDS.sampled = USUAL_BOUND
end)

-- NaN cannot be a key of a table, nor equal itself.
local function named(number)
  return number ~= number and "NaN" or number
end

local function listed(vec)
  local list = vec:to_table()
  for i, number in ipairs(list) do
    list[i] = named(number)
  end
  return list
end

local function as_float(name, number)
  return name == "uint64_t" and number < 0 and number + 2.0 ^ 64 or number + 0.0
end

-- Each key's indices, by ascending key.
local function members_of(name, keys)
  local by_key, distinct, less = {}, {}, data.less(name)
  for i, key in ipairs(keys) do
    if not by_key[named(key)] then
      by_key[named(key)], distinct[#distinct + 1] = {}, key
    end
    table.insert(by_key[named(key)], i)
  end
  table.sort(distinct, function(a, b)
    return a == a and (b ~= b or less(a, b))
  end)
  return support.list(#distinct, function(i)
    return by_key[named(distinct[i])]
  end)
end

local function check(key_name, keys, value_name, values)
  local key_vec, value_vec = data.vec(key_name, keys), data.vec(value_name, values)
  local before = key_vec:to_bytes() .. value_vec:to_bytes()
  local found, distinct, counts = key_vec:group(value_vec), key_vec:unique()
  local expected, less = { keys = {}, count = {}, sum = {}, min = {}, max = {} }, data.less(value_name)
  local means, tolerance = found.mean:to_table(), found.mean:type() == "float" and 1e-6 or 1e-12
  for i, members in ipairs(members_of(key_name, keys)) do
    local sum, real_sum, scale, min, max = 0, 0, 0, values[members[1]], values[members[1]]
    for _, at in ipairs(members) do
      local value, real = values[at], as_float(value_name, values[at])
      sum, real_sum, scale = sum + value, real_sum + real, math.max(scale, math.abs(real))
      min, max = less(value, min) and value or min, less(max, value) and value or max
    end
    expected.keys[i], expected.count[i] = named(keys[members[1]]), #members
    expected.sum[i], expected.min[i], expected.max[i] = sum, min, max
    local is_near = math.abs(means[i] - real_sum / #members) <= scale * tolerance
    if not is_near then
      assert.equal(real_sum / #members, means[i])
    end
  end
  for column, list in pairs(expected) do
    checks.same_entries(list, listed(found[column]))
  end
  checks.same_entries(expected.keys, listed(distinct))
  checks.same_entries(expected.count, counts:to_table())
  checks.same_bytes(before, key_vec:to_bytes() .. value_vec:to_bytes())
end

local function drawn_from(pool, length)
  return support.list(length, function()
    return pool[math.random(#pool)]
  end)
end

-- Keys for each way of grouping, as integers that a float holds.
local WAYS = {
  ["that lie close together"] = function()
    return support.list(LONG, function()
      return 2 * math.random(-8000, -4100)
    end)
  end,
  ["that are few and far apart"] = function()
    return drawn_from({ -9000001, -1, 0, 5, 77777, 16000001 }, LONG)
  end,
  ["that are mostly distinct"] = function()
    return support.list(LONG, function(i)
      return i % 5 == 0 and 3 or math.random(-99999, 99999)
    end)
  end,
  ["that are sorted, in runs of every length"] = function()
    return support.list(LONG, function(i)
      return math.floor(math.sqrt(8 * i)) * 1001 - 9999
    end)
  end,
}

describe("unique and group", function()
  for _, way in ipairs(support.sorted_keys(WAYS)) do
    it("take keys " .. way, function()
      math.randomseed(#way)
      check("float", WAYS[way](), "float", data.random("float", LONG))
    end)
  end

  it("take more keys than a sample suggests", function()
    local keys, draws = data.random("float", LONG), math.floor(2 * math.sqrt(LONG))
    -- The places that shaders/algorithms/survey.glsl draws from.
    for i = 0, draws - 1 do
      local mixed, stretch = i * 2654435761 & 0xffffffff, LONG // draws
      mixed = (mixed ~ mixed >> 15) * 2246822519 & 0xffffffff
      keys[i * stretch + (mixed >> 8) % stretch + 1] = 2 ^ -100
    end
    check("float", keys, "float", data.random("float", LONG))
    -- The map then passes its trial, and overflows later.
    table.move(drawn_from({ 2 ^ -100 }, LONG // 4), 1, LONG // 4, 1, keys)
    check("float", keys, "float", data.random("float", LONG))
  end)

  it("take few keys, as many as a tile holds, and one more", function()
    for _, length in ipairs({ 0, 1, 2, 16, 17, 1024, 1025, 4096, 4097 }) do
      check("float", data.random("float", length), "float", data.random("float", length))
    end
  end)

  it("keep no more memory than their results need", function()
    for _, length in ipairs({ 100003, device.IS_FAST and 1700003 or nil }) do
      local keys <close> = enki.GpuVec.new("float", length):fill(0.1)
      keys[length] = 1e30
      collectgarbage()
      local before = enki.memory().used
      local distinct, counts = keys:unique()
      assert.same({ length - 1, 1 }, counts:to_table())
      assert.is_true(enki.memory().used - before <= 8 * #distinct)
    end
  end)

  it("take wide and narrow integers, and give the mean where a sum wraps", function()
    math.randomseed(3)
    local wide = drawn_from({ math.mininteger, -1, 0, 1 << 40, math.maxinteger }, LONG)
    check("int64_t", wide, "int64_t", data.random("int64_t", LONG))
    check("int8_t", data.random("int8_t", LONG), "int16_t", data.random("int16_t", LONG))
    check("int8_t", drawn_from({ -128 }, LONG), "uint64_t", data.random("uint64_t", LONG))
  end)

  it("have one NaN, last, and one zero", function()
    for _, pool in ipairs({
      { NAN, -NAN, 0.0, -0.0, INFINITY, -INFINITY, 2 ^ -149, -2 ^ -149 },
      { NAN },
      { -0.0, 0.0 },
    }) do
      for _, length in ipairs({ 100, LONG }) do
        check("float", drawn_from(pool, length), "float", data.random("float", length))
      end
    end
  end)

  it("take doubles as keys on any device", function()
    local distinct, counts = enki.GpuVec.new("double", { 1e300, -5e-324, 1e300 }):unique()
    assert.same({ { -5e-324, 1e300 }, { 1, 2 } }, { distinct:to_table(), counts:to_table() })
  end)
end)

describe("group", function()
  local function grouped(keys, values)
    return enki.GpuVec.new("float", keys):group(enki.GpuVec.new("float", values))
  end

  it("gives the types that NumPy would", function()
    local real = HAS_DOUBLES and "double" or "float"
    for value, results in pairs({
      int16_t = { sum = "int64_t", mean = real },
      uint64_t = { sum = "uint64_t", mean = real },
      float = { sum = "float", mean = "float" },
    }) do
      local key, found = value == "float" and "float" or "int8_t", {}
      for column, vec in pairs(enki.GpuVec.new(key, 0):group(enki.GpuVec.new(value, 0))) do
        found[column] = vec:type()
      end
      results.keys, results.count, results.min, results.max = key, "uint", value, value
      assert.same(results, found)
    end
  end)

  it("skips NaN in min and max only, and puts -0 below +0", function()
    local found = grouped({ 1, 1, 1, 2, 3, 3, 4, 4 }, { 5, NAN, -INFINITY, -NAN, 0.0, -0.0, INFINITY, 1 })
    assert.same({ "NaN", "NaN", 0, INFINITY }, listed(found.sum))
    assert.same({ -INFINITY, "NaN", 0, 1 }, listed(found.min))
    assert.same({ 5, "NaN", 0, INFINITY }, listed(found.max))
    assert.same({ -INFINITY, INFINITY }, { 1 / found.min[3], 1 / found.max[3] })
  end)

  it("loses no small term beside a large one", function()
    for _, far in ipairs({ 1, 1e30 }) do
      local keys, values = drawn_from({ 1 }, LONG), drawn_from({ 1 }, LONG)
      keys[LONG], values[1] = far, 2 ^ 24
      local exact = 2 ^ 24 + LONG - (far == 1 and 1 or 2)
      assert.near(exact, grouped(keys, values).sum[1], 1e-6 * exact)
    end
  end)

  it("sums doubles, and floats as doubles #float64", function()
    local doubles = enki.GpuVec.new("int8_t", LONG):group(enki.GpuVec.new("double", LONG):fill(2 ^ 1000))
    assert.same({ LONG * 2 ^ 1000, 2 ^ 1000, 2 ^ 1000 }, { doubles.sum[1], doubles.mean[1], doubles.max[1] })
    local floats = grouped({ 1, 1, 2, 2 }, { -2 ^ -149, -3 * 2 ^ -149, 2 ^ 127, 2 ^ 127 })
    assert.same({ -2 ^ -147, INFINITY }, floats.sum:to_table())
    assert.same({ -2 ^ -148, 2 ^ 127 }, floats.mean:to_table())
  end)

  it("refuses values that do not match the keys", function()
    local keys = enki.GpuVec.new("int", 3)
    for text, values in pairs({
      ["there are 3 keys and 4 values"] = enki.GpuVec.new("int", 4),
      ["must be a vec"] = { 1, 2, 3 },
      ["integers or floats, not of vec2"] = enki.GpuVec.new("vec2", 3),
    }) do
      support.raises("argument", function()
        keys:group(values)
      end, text)
    end
    support.raises("argument", function()
      keys:group()
    end, "must be a vec, not nil")
  end)
end)
