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
