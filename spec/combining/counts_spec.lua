-- The lightest kernels that count, over enough cells that a workgroup's narrow counters overflow.
local checks = require("spec.support.checks")
local device = require("spec.support.device")
local enki = require("enki")
local support = require("spec.support")
local variant = require("spec.support.variant")

local vec = enki.GpuVec.new
-- The keys repeat with this period, which is prime.
local PERIOD = 30011

-- A vec of keys, and how often each comes, by its Lua index.
local function keys_for(cells, length, draw)
  local packed, counts = {}, support.list(length, function()
    return 0
  end)
  for i = 1, PERIOD do
    local key = draw(length, i)
    packed[i], counts[key + 1] = string.pack("<I4", key), counts[key + 1] + (cells - i + PERIOD) // PERIOD
  end
  return enki.GpuVec.from_bytes("uint", table.concat(packed):rep(cells // PERIOD + 1):sub(1, 4 * cells)),
    counts
end

local function even(length)
  return math.random(0, length - 1)
end

local function zipf(length)
  return math.floor(length ^ math.random()) - 1
end

-- Neighbours share a word, so one's overflow must not stay in the next.
local function hot_neighbours(length, i)
  return length - 1 - (i % 3 > 0 and 1 or i % 29 < 20 and i % 9 or even(length))
end

local function all_equal(length)
  return length // 16 * 8 + 7
end

describe("counts are exact", function()
  local CELLS = device.IS_FAST and (1 << 25) + 1 or device.POSE and 2500001 or 300001
  local LENGTHS = { 1 << 14, 20011, 1 << 15, 40009, 1 << 16, (1 << 16) - 3 }
  local SOURCE = "kernel void count(in uint key, atomic uint bins[]) { bins[key].inc(); }"

  for i, length in ipairs(LENGTHS) do
    if device.IS_FAST or (i + variant) % 3 == 0 then
      it(("in %d bins, with even and skewed keys"):format(length), function()
        math.randomseed(length)
        local count = enki.kernel(SOURCE)
        for _, draw in ipairs({ even, zipf, hot_neighbours, all_equal }) do
          local keys <close>, counts = keys_for(CELLS, length, draw)
          local OLD = 0xfffffff0
          local bins = vec("uint", length + 8):fill(OLD)
          count(keys, bins:slice(5, length + 4))
          local expected = support.list(length + 8, function(at)
            return OLD + (counts[at - 4] or 0) & 0xffffffff
          end)
          checks.same_entries(expected, bins:to_table())
        end
      end)
    end
  end
end)

describe("cursors give each place of a counting sort to one cell of its bin:", function()
  local CELLS = device.IS_FAST and (1 << 24) + 1 or device.MANY
  local PLACE =
    "kernel void place(in uint key, atomic uint cursor[], out uint at) { at = cursor[key].inc(); }"
  local AUDIT = [=[
    kernel void audit(in uint key, in uint at, in uint starts[], atomic uint takers[]) {
      assert(at >= starts[key] && at < starts[key + 1u], "the place is in another bin");
      takers[at].inc();
    }
  ]=]
  local audit = enki.kernel(AUDIT, { combine = false })

  for i, length in ipairs({ 4, 256, 4096 }) do
    if device.IS_FAST or (i + variant) % 3 == 0 then
      it(length .. " bins", function()
        math.randomseed(length)
        local place = enki.kernel(PLACE)
        for _, draw in ipairs({ even, zipf }) do
          local keys <close>, counts = keys_for(CELLS, length, draw)
          local starts = { 0 }
          for bin, count in ipairs(counts) do
            starts[bin + 1] = starts[bin] + count
          end
          local cursors = vec("uint", table.move(starts, 1, length, 1, {}))
          local places <close> = vec("uint", CELLS)
          local takers <close> = vec("uint", CELLS)
          place(keys, cursors, places)
          audit(keys, places, vec("uint", starts), takers)
          checks.same_entries(table.move(starts, 2, length + 1, 1, {}), cursors:to_table())
          assert.is_true(takers:to_bytes() == string.pack("<I4", 1):rep(CELLS), "a place was given twice")
        end
      end)
    end
  end
end)

describe("counts are exact where only some subgroups gain from a cache:", function()
  local CELLS, LENGTH = device.IS_FAST and (1 << 23) + 5 or 400005, 1 << 18
  -- Stretches of cells have one hot key, or each their own. The second loop's length is not known.
  for _, turns in ipairs({ "2", "turns" }) do
    it("in a loop of " .. turns, function()
      local bins = vec("uint", LENGTH)
      enki.kernel(([=[
        kernel void count(uniform int turns, in int i, atomic uint bins[]) {
          for (int turn = 0; turn < %s; turn++) bins[(i & 384) == 0 ? 7 : 2 * i + turn & 0x3ffff].inc();
        }
      ]=]):format(turns))(2, vec("int", CELLS):map("space.index"), bins)
      local expected = support.list(LENGTH, function()
        return 0
      end)
      for update = 0, 2 * CELLS - 1 do
        local at = 1 + (update // 2 & 384 == 0 and 7 or update % LENGTH)
        expected[at] = expected[at] + 1
      end
      checks.same_entries(expected, bins:to_table())
    end)
  end
end)

describe("a large map, whose new keys a workgroup counts together,", function()
  local CAPACITY, RUN = 100003, device.IS_FAST and 30 or 3
  local count =
    enki.kernel("kernel void count(uniform int run, atomic uint m[int]) { m[space.index / run - 5].inc(); }")

  it("fills to its capacity, and then still finds its keys", function()
    local map = enki.GpuAtomicMap.new("int", "uint", CAPACITY)
    for _ = 1, 2 do
      count:run(CAPACITY * RUN, RUN, map)
    end
    local entries = map:to_table()
    assert.equal(CAPACITY, #map)
    for key = -5, CAPACITY - 6 do
      assert(entries[key] == 2 * RUN, key)
    end
  end)

  it("raises overflow for one key more", function()
    count:run(CAPACITY * RUN + 1, RUN, enki.GpuAtomicMap.new("int", "uint", CAPACITY))
    support.raises("overflow", enki.wait, "holds " .. CAPACITY .. " keys")
  end)
end)
