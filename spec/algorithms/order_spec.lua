local checks = require("spec.support.checks")
local data = require("spec.algorithms.data")
local device = require("spec.support.device")
local enki = require("enki")
local support = require("spec.support")

-- Enough for two levels of tiles on any device, and on a GPU for workgroups that take several blocks.
local LARGE = device.IS_FAST and 70000003 or 1100003

local scramble = enki.kernel([=[
  kernel void scramble(out uint key, out uint origin, uniform uint mask) {
    key = uint(space.index) * 2654435761u & mask;
    origin = space.index;
  }
]=])

local function positions(length)
  return support.list(length, function(i)
    return i
  end)
end

describe("scan", function()
  data.for_each_type(it, "agrees with plain Lua", function(name, values, vec)
    local expected, sum = {}, 0
    for i, value in ipairs(values) do
      local wraps = name == "int" or name == "uint"
      expected[i], sum =
        wraps and string.unpack("<" .. data.FORMATS[name], string.pack("<i8", sum)) or sum, sum + value
    end
    assert.same(expected, vec:scan():to_table())
  end, device.tags)

  for _, name in ipairs({ "float", "double" }) do
    local tags = device.tags(name)

    it(("of %ss of one sign never steps back, and stays put at a zero%s"):format(name, tags), function()
      math.randomseed(7)
      for case, length in ipairs({ 41, 1025, 9001, 70001, 1100003, 5003, 70001 }) do
        local sign, share = case > 5 and -1 or 1, ({ 0.5, 0.05, 0.9 })[case % 3 + 1]
        local vec = enki.GpuVec.new(
          name,
          support.list(length, function()
            return math.random() > share and 0
              or sign * (case % 2 == 1 and 0.1 or 10 ^ (8 * math.random() - 6))
          end)
        )
        local values, sums, exact = vec:to_table(), vec:scan():to_table(), 0
        for i = 2, length do
          local step = (sums[i] - sums[i - 1]) * sign
          exact = exact + values[i - 1]
          if
            step < 0
            or step > 0 and values[i - 1] == 0
            or math.abs(sums[i] - exact) > 2e-6 * math.abs(exact)
          then
            error(("%d of %d: %a, then %a, for %a"):format(i, length, sums[i - 1], sums[i], exact))
          end
        end
      end
    end)

    it(("of %ss keeps subnormals, whatever follows them%s"):format(name, tags), function()
      local least = name == "float" and 2 ^ -149 or 2 ^ -1074
      local huge = name == "float" and 2 ^ 127 or 2 ^ 1023
      math.randomseed(8)
      for _, length in ipairs({ 1, 6, 4099, 20011 }) do
        local values, expected = {}, { 0 }
        for i = 1, length do
          values[i] = math.random(length == 6 and -300 or 0, 700) * least
          expected[i + 1] = expected[i] + values[i]
        end
        table.move({ 1, huge, 0 }, 1, 3, length + 1, values)
        table.move({ 1, huge }, 1, 2, length + 2, expected)
        checks.same_entries(expected, enki.GpuVec.new(name, values):scan():to_table())
      end
    end)
  end

  it("of floats is not spoilt by later ones that cancel", function()
    local values = enki.GpuVec.new("float", 20000):write({ 1, 2, 3, 1e30, -1e30 })
    assert.same({ 0, 1, 3, 6 }, values:scan():slice(1, 4):to_table())
  end)

  it("is right across several levels of tiles", function()
    assert.equal(LARGE, enki.GpuVec.new("uint", LARGE):fill(3):scan():count("x == 3 * space.index"))
  end)

  it("keeps an infinity from reaching the sums before it", function()
    assert.same({ 0, 1, 3, math.huge }, enki.GpuVec.new("float", { 1, 2, math.huge, 4 }):scan():to_table())
  end)

  it("keeps no memory", function()
    collectgarbage()
    local used = enki.memory().used
    do
      local vec <close> = enki.GpuVec.new("uint16_t", 50000)
      vec:sort():scan():free()
    end
    assert.equal(used, enki.memory().used)
  end)
end)

describe("sort", function()
  data.for_each_type(it, "is stable, and moves the values along", function(name, keys, vec)
    local less, order = data.less(name), positions(#keys)
    table.sort(order, function(a, b)
      return less(keys[a], keys[b]) or keys[a] == keys[b] and a < b
    end)
    local moved = enki.GpuVec.new("uint", positions(#keys))
    vec:sort(moved)
    assert.same(order, moved:to_table())
    assert.same(
      support.list(#keys, function(i)
        return keys[order[i]]
      end),
      vec:to_table()
    )
  end)

  it("keeps both zeros in their order, and puts every NaN last", function()
    local keys =
      enki.GpuVec.new("float", { 0 / 0, 0.0, math.huge, -0.0, -(0 / 0), -math.huge, 1e-45, 0.0, -1e-45 })
    local moved = enki.GpuVec.new("int", positions(#keys))
    keys:sort(moved)
    assert.same({ 6, 9, 2, 4, 8, 7, 3, 1, 5 }, moved:to_table())
    assert.equal(-math.huge, 1 / keys[4])
  end)

  it("sorts a slice in place, with or without values of any type", function()
    local keys, points =
      enki.GpuVec.new("int", { 9, 3, -1, 2, 0 }), enki.GpuVec.new("vec3", { { 3, 3, 3 }, { 1, 1, 1 } })
    keys:slice(2, 3):sort(points)
    assert.same({ { 1, 1, 1 }, { 3, 3, 3 } }, points:to_table())
    keys:slice(2, 4):sort()
    assert.same({ 9, -1, 2, 3, 0 }, keys:to_table())
    local weights = enki.GpuVec.new("double", { 0.1, 0.2, 0.3, 0.4, 0.5 })
    keys:sort(weights)
    assert.same({ 0.2, 0.5, 0.3, 0.4, 0.1 }, weights:to_table())
  end)

  for _, field in ipairs({ "float a[784]", "uint8_t a[17]", "double a[3]" }) do
    it(("moves large values, here of `%s`"):format(field), function()
      local Row = enki.struct(("struct Row { %s; };"):format(field))
      local size, count = #enki.GpuVec.new(Row, 1):to_bytes(), 300
      local keys, rows, order = {}, {}, positions(count)
      for i = 1, count do
        keys[i], rows[i] = i * 37 % 101 - 50.5, string.pack("<I2", i):rep(size):sub(1, size)
      end
      table.sort(order, function(a, b)
        return keys[a] < keys[b] or keys[a] == keys[b] and a < b
      end)
      local vec, moved = enki.GpuVec.new("float", keys), enki.GpuVec.from_bytes(Row, table.concat(rows))
      support.raises("borrow", function()
        moved:view("uint8_t"):slice(1, count):sort(moved)
      end, "overlap its keys")
      vec:sort(moved)
      for i, origin in ipairs(order) do
        assert.same({ keys[origin], rows[origin] }, { vec[i], moved:slice(i, i):to_bytes() })
      end
      assert.equal(0, #enki.GpuVec.new("int", 0):sort(enki.GpuVec.new(Row, 0)))
    end)
  end

  it("is right on many blocks", function()
    local count_wrong = enki.kernel([=[
      kernel void count_wrong(in uint keys[], in uint origins[], uniform uint mask, atomic uint wrong) {
        int i = space.index, before = max(i - 1, 0);
        bool ordered = i == 0 || keys[before] < keys[i] || keys[before] == keys[i] && origins[before] < origins[i];
        if (!ordered || origins[i] >= keys.length() || keys[i] != (origins[i] * 2654435761u & mask)) wrong.inc();
      }
    ]=])
    local keys <close> = enki.GpuVec.new("uint", LARGE)
    local origins <close> = enki.GpuVec.new("uint", LARGE)
    local wrong = enki.GpuAtomic.new("uint")
    scramble(keys, origins, 0xff00ff0f)
    count_wrong:run(keys:sort(origins), keys, origins, 0xff00ff0f, wrong)
    assert.equal(0, wrong:get())
  end)

  it("refuses values of another length, or the keys themselves, and changes nothing", function()
    local keys = enki.GpuVec.new("uint", { 2, 1 })
    support.raises("argument", function()
      keys:sort(enki.GpuVec.new("uint", 3))
    end, "2 elements, not one of 3")
    support.raises("borrow", function()
      keys:sort(keys)
    end, "overlap its keys")
    local bytes = enki.GpuVec.new("uint8_t", { 3, 1, 2, 0 })
    support.raises("borrow", function()
      bytes:slice(1, 3):sort(bytes:slice(2, 4))
    end)
    assert.same({ 3, 1, 2, 0 }, bytes:to_table())
    assert.same({ 2, 1 }, keys:to_table())
  end)
end)
