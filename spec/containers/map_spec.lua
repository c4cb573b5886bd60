local checks = require("spec.support.checks")
local device = require("spec.support.device")
local enki = require("enki")
local support = require("spec.support")

local raises = support.raises
local vec, map = enki.GpuVec.new, enki.GpuAtomicMap.new
local MANY = device.MANY

local SOURCE = [=[
  kernel void count(in K key, atomic uint counts[K]) { counts[key].fetch_add(1); }
  kernel void look_up(in K key, in uint counts[K], out ivec2 seen) { seen = ivec2(counts.contains(key), counts[key]); }
  kernel void peek(in K key, atomic uint counts[K], out ivec2 seen) { seen = ivec2(counts.contains(key), counts[key].load()); }
]=]

-- The keys that an implementation might have set aside.
local EDGES = {
  int = { 0, -1, 1, -(1 << 31), (1 << 31) - 1, -2 },
  uint = { 0, 0xffffffff, 1, 1 << 31, 0xfffffffe },
  int64_t = { 0, -1, 1, math.mininteger, math.maxinteger, 0xffffffff, 1 << 32, -(1 << 32) },
  uint64_t = { 0, -1, 1, math.mininteger, math.maxinteger, 0xffffffff, 1 << 32, -(1 << 32) },
}

local function zipped(entries)
  local keys, values, pairs_of = entries:keys():to_table(), entries:values():to_table(), {}
  assert.same({ #entries, #entries }, { #keys, #values })
  for i, key in ipairs(keys) do
    pairs_of[key] = values[i]
  end
  return pairs_of
end

for name, edges in pairs(EDGES) do
  describe("a GpuAtomicMap with " .. name .. " keys" .. device.tags(name), function()
    local count, look_up, peek
    -- Loading can raise `limit`, which belongs in each spec.
    local function load_kernels()
      if not count then
        count, look_up, peek = enki.kernel(SOURCE, { define = { K = name } })
      end
    end

    it("groups as plain Lua does, when filled exactly to its capacity", function()
      load_kernels()
      math.randomseed(#name)
      for _, distinct in ipairs({ 1, 2, 64, 1000, 4096 }) do
        local pool, keys, expected, size = {}, {}, {}, 0
        for i = 1, distinct do
          pool[i] = edges[i] or name:find("64") and math.random(0) << i % 2 * 32 or math.random(0, 1 << 30)
        end
        for i = 1, 3 * distinct + 500 do
          local key = pool[math.random(distinct)]
          keys[i], size, expected[key] = key, size + (expected[key] and 0 or 1), (expected[key] or 0) + 1
        end
        local counts = map(name, "uint", size)
        count(vec(name, keys), counts)
        assert.equal(size, #counts)
        checks.same_entries(expected, counts:to_table())
        assert.equal(expected[keys[1]], counts:get(keys[1]))
      end
    end)

    it("takes every key value, and a lookup never inserts", function()
      load_kernels()
      local counts, seen, keys = map(name, "uint", #edges, 40), vec("ivec2", #edges), vec(name, edges)
      for present = 0, #edges do
        for _, kernel in ipairs({ look_up, peek }) do
          kernel(keys, counts, seen:fill({ 9, 9 }))
          for i, key in ipairs(edges) do
            assert.same(i <= present and { 1, 41 } or { 0, 40 }, seen:get(i))
            assert.equal(i <= present and 41 or nil, counts:get(key))
          end
          assert.equal(present, #counts)
        end
        count(keys:slice(present + 1, math.min(present + 1, #edges)), counts)
      end
      counts:clear()
      assert.same({ 0, {} }, { #counts, counts:to_table() })
      count(keys:slice(2, 2), counts)
      assert.same({ [edges[2]] = 41 }, counts:to_table())
    end)

    it("is set from Lua, where kernels find it, until it is full", function()
      load_kernels()
      local counts, seen, expected = map(name, "uint", #edges, 40), vec("ivec2", #edges), {}
      for i, key in ipairs(edges) do
        counts:set(key, 0)
        counts:set(key, i)
        expected[key] = i + 1
      end
      count(vec(name, edges), counts)
      raises("overflow", function()
        counts:set(99, 1)
      end, "reserve", checks.here(-1))
      count(vec(name, { 99 }), counts)
      raises("overflow", enki.wait, "counts")
      look_up(vec(name, edges), counts, seen)
      assert.same({ 1, #edges + 1 }, seen:get(#edges))
      assert.same({ #edges, expected }, { #counts, counts:to_table() })
    end)

    it("comes from vecs, where a key's last value wins, and goes back to them", function()
      math.randomseed(#name)
      local keys, values, expected = { table.unpack(edges) }, {}, {}
      for i = 1, 5000 do
        keys[i] = keys[i] or i % 3 == 0 and keys[math.random(i - 1)] or math.random(0, 3000)
        values[i] = math.random(0, 1 << 30)
        expected[keys[i]] = values[i]
      end
      local made = enki.GpuAtomicMap.from(vec(name, keys), vec("uint", values))
      assert.same({ name, "uint" }, { made:type() })
      checks.same_entries(expected, made:to_table())
      checks.same_entries(expected, zipped(made))
      assert.same({ name, "uint" }, { made:keys():type(), made:values():type() })
    end)

    it("grows, and keeps its entries and its initial value", function()
      load_kernels()
      local counts, expected = map(name, "uint", #edges, 40), { [99] = 41 }
      count(vec(name, edges), counts)
      assert.equal(counts, counts:reserve(#edges + 1))
      assert.equal(2 * #edges, counts:capacity())
      count(vec(name, { 99, edges[2] }), counts)
      for i, key in ipairs(edges) do
        expected[key] = i == 2 and 42 or 41
      end
      assert.same({ #edges + 1, expected }, { #counts, counts:to_table() })
      counts:clear()
      count(vec(name, { 7 }), counts)
      assert.same({ [7] = 41 }, counts:to_table())
    end)

    it("overflows on one key too many, and keeps the others", function()
      load_kernels()
      for _, extra in ipairs({ edges[1], edges[2], 99 }) do
        local counts = map(name, "uint", 2)
        count(vec(name, { 5, 6 }), counts)
        count(vec(name, { 5, extra, 6 }), counts)
        raises("overflow", enki.wait, "counts", checks.here(-1))
        assert.same({ 2, { [5] = 2, [6] = 2 } }, { #counts, counts:to_table() })
      end
    end)
  end)
end

describe("a GpuAtomicMap", function()
  local spread = enki.kernel([=[
    kernel void spread(uniform int keys, atomic uint counts[int]) { counts[space.index % keys * 65536].inc(); }
  ]=])

  it("never overflows while many cells race to insert its last keys", function()
    for _, keys in ipairs({ 1, 3, 1024, 30011 }) do
      local counts, expected = map("int", "uint", keys), {}
      spread:run(MANY, keys, counts)
      for i = 0, keys - 1 do
        expected[i * 65536] = (MANY - i + keys - 1) // keys
      end
      checks.same_entries(expected, counts:to_table())
    end
  end)

  it("that is far too small raises overflow, and works again once cleared", function()
    for _, capacity in ipairs({ 0, 1, 100, 5000 }) do
      local counts, kept = map("int", "uint", capacity), 0
      spread:run(30011, 30011, counts)
      raises("overflow", enki.wait, "counts", tostring(capacity))
      for key, times in pairs(counts:to_table()) do
        kept = kept + (key % 65536 == 0 and times == 1 and 1 or math.huge)
      end
      assert.equal(kept, #counts)
      assert.is_true(kept >= capacity)
      assert.is_nil(counts:get(1))
      counts:clear()
      spread:run(capacity, 30011, counts)
      assert.equal(capacity, #counts)
    end
  end)

  it("holds values of other types, which start at `initial` #float64", function()
    local lowest, sums = map("uint", "double", 3, math.huge), map("int64_t", "vec3", 3, { 0, 0, 100 })
    enki
      .kernel([=[
        kernel void f(atomic double lowest[uint], atomic vec3 sums[i64]) {
          lowest[space.index % 3].fetch_min(double(space.index - 1));
          sums[-(space.index % 2)].fetch_add(vec3(1, space.index, 0));
        }
      ]=])
      :run(100, lowest, sums)
    assert.same({ [0] = -1, 0, 1 }, lowest:to_table())
    assert.same({ [0] = { 50, 2450, 100 }, [-1] = { 50, 2500, 100 } }, sums:to_table())
  end)

  it("moves values of any type bit for bit, with no feature of the device", function()
    local Wide = enki.struct("struct Wide { double weight; int counts[5]; };")
    for type, values in pairs({
      double = { 5e-324, -math.huge, 0.1 },
      bool = { true, false, true },
      vec3 = { { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 2 ^ -149 } },
      [Wide] = support.list(3, function(i)
        return { weight = i / 3, counts = { i, 2, 3, 4, -i } }
      end),
    }) do
      local made = enki.GpuAtomicMap.from(vec("int", { -1, 4 }), vec(type, { values[1], values[2] }))
      made:reserve(100):set(9, values[3])
      assert.same({ [-1] = values[1], [4] = values[2], [9] = values[3] }, zipped(made))
    end
  end)

  it("comes from vecs of narrow integers, which it widens, and from empty ones", function()
    local made = enki.GpuAtomicMap.from(vec("int8_t", { -1, 5 }), vec("uint16_t", { 65535, 1 }))
    assert.same({ { "int", "uint" }, { [-1] = 65535, [5] = 1 } }, { { made:type() }, made:to_table() })
    local empty = enki.GpuAtomicMap.from(vec("int", 0), vec("uint", 0))
    assert.same({ 0, {} }, { empty:capacity(), zipped(empty) })
    spread:run(3, 1, empty:reserve(1))
    assert.same({ [0] = 3 }, zipped(empty))
  end)

  it("never shrinks, grows seldom, and has room for every key that an overflow left", function()
    local counts, growths = map("int", "uint", 0), 0
    for key = 1, 100 do
      local before = counts:capacity()
      counts:reserve(key):set(key, key)
      growths = growths + (counts:capacity() > before and 1 or 0)
    end
    assert.same({ 8, 128 }, { growths, counts:reserve(0):capacity() })
    assert.same(support.list(100, math.abs), counts:to_table())

    local crowded = map("int", "uint", 1)
    spread:run(MANY, MANY, crowded)
    raises("overflow", enki.wait)
    local kept = crowded:to_table()
    assert.same(kept, zipped(crowded:reserve(2)))
    assert.is_true(crowded:capacity() >= #crowded)
  end)

  it("stays whole if there is no memory to grow", function()
    local result = support.run_script([[
      local enki = require("enki")
      enki.init({ memory_limit = 1 << 20 })
      local map = enki.GpuAtomicMap.new("int", "dvec4", 4)
      map:set(3, { 1, 2, 3, 4 })
      local used = enki.memory().used
      for _, capacity in ipairs({ 30000, 1 << 20 }) do
        print((select(2, pcall(map.reserve, map, capacity)):match("enki%[%a+%]")))
      end
      print(map:capacity(), #map, map:get(3)[4], enki.memory().used - used)
    ]])
    assert.equal("enki[memory]\nenki[memory]\n4\t1\t4.0\t0\n", result.out, result.err)
  end)

  it("names what is wrong with a call", function()
    local from, ints, counts = enki.GpuAtomicMap.from, vec("int", 2), map("int", "uint", 4)
    for _, case in ipairs({
      { "argument", "2 keys and 3 values", from, ints, vec("int", 3) },
      { "argument", "the keys of GpuAtomicMap.from must be a vec, not a table", from, { 1, 2 }, ints },
      { "argument", "the values of GpuAtomicMap.from must be a vec, not nil", from, ints },
      { "argument", "integers, not float", from, vec("float", 2), ints },
      { "argument", "u8vec4", from, ints, vec("u8vec4", 2) },
      { "argument", "the value", counts.set, counts, 1 },
      { "argument", "the key", counts.set, counts, 1.5, 1 },
      { "argument", "the capacity", counts.reserve, counts, -1 },
      { "limit", "2^29", counts.reserve, counts, 1 << 30 },
      { "argument", "'keys' must be called on a GpuAtomicMap", counts.keys },
      { "argument", "'reserve' must be called on a GpuAtomicMap", counts.reserve, 5 },
    }) do
      raises(case[1], function()
        case[3](table.unpack(case, 4))
      end, case[2])
    end
    assert.same({ 4, {} }, { counts:capacity(), counts:to_table() })
  end)

  it("refuses keys of the wrong type", function()
    for _, name in ipairs({ "float", "uint16_t", "ivec2" }) do
      raises("argument", function()
        map(name, "int", 4)
      end, name)
    end
    raises("argument", function()
      spread:run(1, 1, map("uint", "uint", 4))
    end, "keys of type int")
    raises("argument", function()
      map("uint", "uint", 4):get(-1)
    end, "key")
  end)
end)
