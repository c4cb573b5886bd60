local checks = require("spec.support.checks")
local data = require("spec.algorithms.data")
local device = require("spec.support.device")
local enki = require("enki")
local support = require("spec.support")

local NAN, INFINITY = 0 / 0, math.huge

local function check_top(name, values, ks)
  local less, vec = data.less(name), data.vec(name, values)
  local expected = support.list(#values, function(i)
    return i - 1
  end)
  table.sort(expected, function(i, j)
    local a, b = values[i + 1], values[j + 1]
    if a ~= a or b ~= b then
      return a == a or b ~= b and i < j
    end
    return less(b, a) or a == b and i < j
  end)
  local bytes, size = vec:to_bytes(), string.packsize(data.FORMATS[name])
  for _, k in ipairs(ks) do
    local greatest, indices = vec:top(k)
    local best, elements = table.move(expected, 1, k, 1, {}), {}
    for i, index in ipairs(best) do
      elements[i] = bytes:sub(index * size + 1, (index + 1) * size)
    end
    assert.same({ name, "int" }, { greatest:type(), indices:type() })
    checks.same_entries(best, indices:to_table())
    checks.same_bytes(table.concat(elements), greatest:to_bytes())
  end
end

local function check_quantiles(name, values, qs)
  local found = data.vec(name, values):quantile(qs)
  local sorted = table.move(values, 1, #values, 1, {})
  table.sort(sorted, data.less(name))
  local function at(place)
    local value = sorted[place + 1]
    return name == "uint64_t" and value < 0 and value + 2.0 ^ 64 or value + 0.0
  end
  assert.equal(#qs, #found)
  for i, q in ipairs(qs) do
    local place = q * (#values - 1)
    local low, high = at(math.floor(place)), at(math.ceil(place))
    local slack = 1e-12 * math.max(math.abs(low), math.abs(high))
    assert.near(low + (high - low) * (place % 1), found[i], slack)
  end
end

local function refuses(text, method, vec, argument)
  support.raises("argument", function()
    vec[method](vec, argument)
  end, text)
end

local function evenly(count)
  return support.list(count, function(i)
    return (i - 1) / (count - 1)
  end)
end

describe("top", function()
  it("takes few, many or all, with ties in order", function()
    math.randomseed(1)
    for _, length in ipairs({ 1, 70, 4096, 4097, 9001 }) do
      check_top("float", data.random("float", length), { 0, 1, 64, 65, 129, length // 2, length, length + 1 })
    end
  end)

  it("takes the least integer, which has the order that stands for none", function()
    check_top("int64_t", { math.mininteger, math.maxinteger, math.mininteger, -1 }, { 1, 4 })
  end)

  it("ranks NaN below everything and the two zeros alike, and keeps every bit", function()
    local specials = { NAN, -INFINITY, -0.0, 0.0, -NAN, 2 ^ -149, -2 ^ -149, NAN, NAN, NAN }
    local values = support.list(6000, function(i)
      return specials[i % #specials + 1]
    end)
    check_top("float", values, { 5, 700, 1500, 2700, 4000, 6000 })
    check_top("float", specials, { 3, 10 })
  end)

  it("finds the best when they share one heat, or one cell of a tile", function()
    for _, period in ipairs({ 1, 64, 256 }) do
      local values = support.list(20000, function(i)
        return i % period == 0 and i + 0.0 or 0.0
      end)
      check_top("float", values, { 16, 32, 128 })
    end
  end)

  it("plays several rounds, and gathers several blocks in a tile", function()
    local length = device.IS_FAST and 40000003 or 300007
    local vec = enki.GpuVec.new("float", length):fill(1)
    local places = { length, 1, length // 3, 65, length - 64 }
    for i, place in ipairs(places) do
      vec[place] = 10 - i
    end
    for _, k in ipairs({ 7, 16, 128, 300 }) do
      local expected = support.list(k, function(i)
        return places[i] and places[i] - 1 or i - #places + (i - #places >= 64 and 1 or 0)
      end)
      checks.same_entries(expected, select(2, vec:top(k)):to_table())
    end
  end)

  it("refuses a k that is no count, and a vec that has no numbers", function()
    local vec = enki.GpuVec.new("float", 3)
    for _, k in ipairs({ -1, 1.5, "2", NAN }) do
      refuses("top takes a whole number from 0 up", "top", vec, k)
    end
    refuses("not nil", "top", vec)
    refuses("integers or floats", "top", enki.GpuVec.new("vec2", 3), 1)
  end)
end)

describe("quantile", function()
  it("interpolates, for few, many or very many", function()
    math.randomseed(2)
    for _, length in ipairs({ 1, 2, 9001 }) do
      for _, qs in ipairs({ { 0.3, 1, 0, 0.3 }, evenly(62), evenly(1500) }) do
        check_quantiles("float", data.random("float", length), qs)
      end
    end
  end)

  it("searches through one digit, or many", function()
    for _, name in ipairs({ "int8_t", "uint64_t" }) do
      check_quantiles(name, data.random(name, 9001), { 0.7 })
    end
  end)

  it("gives a float for a number, and a list for a list", function()
    local vec = enki.GpuVec.new("int", { 4, 1, 2, 3 })
    assert.equal(2.5, vec:quantile(0.5))
    assert.equal("float", math.type(vec:quantile(1)))
    assert.same({ 1.75 }, vec:quantile({ 0.25 }))
    assert.same({}, vec:quantile({}))
  end)

  it("finds many in a long vec", function()
    local length, qs = device.IS_FAST and 10000019 or 100003, evenly(101)
    local vec = enki.GpuVec.new("float", length)
    enki.kernel("kernel void shuffle(out float x) { x = float(int64_t(space.index) * 7919 % space.size.x); }")(
      vec
    )
    for i, found in ipairs(vec:quantile(qs)) do
      assert.near(qs[i] * (length - 1), found, 1e-6)
    end
  end)

  it("is NaN if any element is", function()
    local vec = enki.GpuVec.new("float", data.random("float", 5000))
    vec[1234] = -NAN
    for _, q in ipairs({ vec:quantile(0), table.unpack(vec:quantile(evenly(1000))) }) do
      assert.is_true(q ~= q)
    end
  end)

  it("keeps infinities and subnormals, and spans the widest gap", function()
    local vec = enki.GpuVec.new("float", { INFINITY, 2 ^ -149, -INFINITY, 2 ^ -148, INFINITY })
    assert.same(
      { -INFINITY, -INFINITY, 2 ^ -149, 1.5 * 2 ^ -149, 2 ^ -148, INFINITY, INFINITY },
      vec:quantile({ 0, 0.2, 0.25, 0.375, 0.5, 0.7, 0.9 })
    )
    assert.equal(0, enki.GpuVec.new("double", { -1.7e308, 1.7e308 }):quantile(0.5))
  end)

  it("refuses an empty vec, and what is no quantile", function()
    local vec = enki.GpuVec.new("float", 3)
    refuses("an empty vec has no quantile", "quantile", vec:slice(1, 0), 0.5)
    for _, q in ipairs({ -0.1, NAN, "0.5", { 0.5, 2 }, { {} }, vec }) do
      refuses("must be a number from 0 to 1", "quantile", vec, q)
    end
    refuses("not nil", "quantile", vec)
    refuses("divide by 100", "quantile", vec, 95)
    refuses("holes or named keys", "quantile", vec, { q = 0.5 })
  end)
end)
