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
