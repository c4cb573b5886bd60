-- Stores at the places that a counter gives, which may wait for their workgroup; and their near misses, which may not.
local checks = require("spec.support.checks")
local device = require("spec.support.device")
local enki = require("enki")
local support = require("spec.support")

local list, new, atomic = support.list, enki.GpuVec.new, enki.GpuAtomic.new

local N = device.MANY
local KEYS = list(N, function(i)
  return i * 7919 % 1009
end)

local SOURCE = [=[
  struct Item { uint key; vec3 at; };
  uint bonus = 0;
  kernel void keep(in uint key, in uint keys[], uniform uint edge, atomic COUNTER, out uint kept[], out uint mark) { %s }
]=]

local function compile(body, counter)
  return enki.kernel(SOURCE:format(body), { define = { COUNTER = counter or "uint n" } })
end

local function is_staged(kernel, ...)
  return kernel:explain(N, ...):find("what is stored at its results is staged") ~= nil
end

local function own_key(key)
  return key
end

-- `item` gives what a cell whose key is below 700 keeps, and `mark` what every cell ends with.
-- stylua: ignore
local CASES = {
  { "a value", "if (key < edge) kept[n.inc()] = key;" },
  { "after a return, and with code after it", "if (key >= edge) return; kept[n.inc()] = key; return;" },
  { "beside other work", "if (key < edge) kept[n.inc()] = key; mark = key + 1;", mark = function(key) return key + 1 end },
  { "in an else", "if (key >= edge) mark = 1; else kept[n.inc()] = key;", mark = function(key) return key < 700 and 0 or 1 end },
  { "the cell's index", "if (key < edge) kept[n.inc()] = space.index * 3;", item = function(_, i) return i * 3 end },
  { "a constant", "if (key < edge) kept[n.inc()] = 9;", item = function() return 9 end },
  { "a read", "if (key < edge) kept[n.inc()] = keys[key];", item = function(key) return KEYS[key + 1] end },
  { "under a guard", "if (key < edge) { uint at = n.inc(); if (at >= kept.length()) return; kept[at] = key; }" },
  { "a variable as it was then", "Item it; it.key = key; if (key < edge) kept[n.inc()] = it.key; it.key = 5; mark = it.key;",
    mark = function() return 5 end },
  { "through a variable of its own", "if (key < edge) { uint at = n.inc(), both[2] = {key, 0}; kept[at] = both[key / 2000]; }" },
  { "a vector and a bool", "vec3 v = vec3(key) + 1; bool odd = key % 2 == 1; if (key < edge) kept[n.inc()] = uint(v[key % 3]) - uint(odd);",
    item = function(key) return key + 1 - key % 2 end },
  { "by a 64-bit counter", "if (key < edge) kept[n.inc()] = key;", counter = "int64_t" },
  { "that counts down", "if (key < edge) kept[-n.fetch_sub(2) / 2] = key;", counter = "int", step = -2 },

  { "in a loop", "for (uint i = key; i < edge; i += 1000) kept[n.inc()] = key;", waits = false },
  { "and reads it back", "if (key < edge) { uint at = n.inc(); kept[at] = key; mark = kept[at]; }", waits = false,
    mark = function(key) return key < 700 and key or 0 end },
  { "and changes it later", "uint at = ~0u; if (key < edge) { at = n.inc(); kept[at] = 1; } if (at != ~0u) kept[at] = key;", waits = false },
  { "and sets a global", "if (key < edge) { kept[n.inc()] = key; bonus = 4; } mark = bonus;", waits = false,
    mark = function(key) return key < 700 and 4 or 0 end },
  { "or returns before other work", "if (key < edge) { uint at = n.inc(); kept[at] = key; if (key < 9) return; } mark = 1;", waits = false,
    mark = function(key) return key < 9 and 0 or 1 end },
}

describe("a counter's places keep", function()
  local keys = new("uint", KEYS)

  for _, case in ipairs(CASES) do
    it(case[1], function()
      local expected, marks = {}, {}
      for i, key in ipairs(KEYS) do
        expected[#expected + 1] = key < 700 and (case.item or own_key)(key, i - 1) or nil
        marks[i] = case.mark and case.mark(key) or 0
      end
      local counter = case.counter or "uint"
      local keep, n, kept, mark =
        compile(case[2], counter .. " n"), atomic(counter), new("uint", #expected), new("uint", N)
      assert.equal(case.waits ~= false, is_staged(keep, keys, keys, 700, n, kept, mark))
      keep:run_unchecked(N, keys, keys, 700, n, kept, mark)
      assert.equal(#expected * (case.step or 1), n:get())
      checks.same_entries(checks.sorted(expected), checks.sorted(kept:to_table()))
      checks.same_entries(marks, mark:to_table())
    end)
  end

  it("every cell's item, or none, in two arrays at once and beside other atomics", function()
    local Pair = enki.struct("struct Pair { uint key; int cell; };")
    local part = enki.kernel(
      [=[
      kernel void part(in uint key, uniform uint edge, atomic uint counts[], atomic uint64_t sum, atomic uint others,
                       out Pair low[], out int high[], out uint high_keys[]) {
        sum.fetch_add(key);
        if (key < edge) {
          low[counts[1].inc()] = Pair(key, space.x + space.size.x * space.y);
        } else {
          uint at = others.inc();
          high[at] = space.index;
          high_keys[at] = key;
        }
      }
    ]=],
      { use = { Pair } }
    )
    local cells = N // 7 * 7
    for _, edge in ipairs({ 0, 500, 2000 }) do
      local counts, sum, others = new("uint", 2), atomic("uint64_t"), atomic("uint")
      local low, high, high_keys = new(Pair, cells), new("int", cells), new("uint", cells)
      part:run_unchecked(
        enki.Space.gpu_xy(cells // 7, 7),
        keys,
        edge,
        counts,
        sum,
        others,
        low,
        high,
        high_keys
      )
      local seen, total = {}, 0
      local function note(count, places, kept, is_low)
        kept = kept:to_table()
        for i, cell in ipairs(places:slice(1, count):to_table()) do
          assert(not seen[cell] and kept[i] == KEYS[cell + 1] and (kept[i] < edge) == is_low, cell)
          seen[cell], total = true, total + kept[i]
        end
      end
      note(counts[2], low.cell, low.key, true)
      note(others:get(), high, high_keys, false)
      assert.same({ cells, total }, { counts[2] + others:get(), sum:get() })
    end
  end)

  it("what fits, and raise an error for the rest", function()
    local room = new("uint", 101)
    local keep, n = compile("kept[n.inc()] = key + 1;"), atomic("uint")
    keep:run_unchecked(N, keys, keys, 0, n, room:slice(1, 100), new("uint", N))
    support.raises("bounds", enki.wait, "is outside 'kept', of length 100")
    assert.same({ N, 100, 0 }, { n:get(), room:count("x > 0"), room[101] })
  end)

  it("the cell that a bad read names", function()
    local keep = compile("kept[n.inc()] = keys[space.index == 4321 ? -1 : 0];")
    keep:run_unchecked(N, keys, keys, 0, atomic("uint"), new("uint", N), new("uint", N))
    support.raises("bounds", enki.wait, "index -1 is outside 'keys'", "in cell 4321")
  end)

  it("place 0, if the counter itself is out of bounds", function()
    local keep, kept = compile("kept[n[3].inc()] = 7;", "uint n[]"), new("uint", 2)
    keep:run_unchecked(N, keys, keys, 0, new("uint", 3), kept, new("uint", N))
    support.raises("bounds", enki.wait, "index 3 is outside 'n'")
    assert.same({ 7, 0 }, kept:to_table())
  end)
end)

describe("cells that return early", function()
  it("leave the others' updates whole, in every strategy", function()
    local survey = enki.kernel([=[
      kernel void survey(in uint key, atomic uint total, atomic uint bins[], atomic uint wide[], atomic uint next,
                         append uint found, out uint ticket) {
        if (key % 5 == 0) return;
        if (key < 60) total.fetch_add(key);
        if (key % 3 == 0) { bins[key % 16].inc(); return; }
        if (key > 900) wide[space.index / 64].inc();
        if (key > 950) ticket = next.inc() + 1;
        if (key == 7) found.push(key);
      }
    ]=])
    local function zero()
      return 0
    end
    local expected = { total = 0, bins = list(16, zero), wide = list(N // 64 + 1, zero), next = 0, found = 0 }
    for i, key in ipairs(KEYS) do
      local runs, goes_on, row = key % 5 ~= 0, key % 5 ~= 0 and key % 3 ~= 0, (i - 1) // 64 + 1
      expected.total = expected.total + (runs and key < 60 and key or 0)
      expected.bins[key % 16 + 1] = expected.bins[key % 16 + 1] + (runs and not goes_on and 1 or 0)
      expected.wide[row] = expected.wide[row] + (goes_on and key > 900 and 1 or 0)
      expected.next = expected.next + (goes_on and key > 950 and 1 or 0)
      expected.found = expected.found + (key == 7 and 1 or 0)
    end
    local total, bins, wide, next = atomic("uint"), new("uint", 16), new("uint", N // 64 + 1), atomic("uint")
    local found, tickets = enki.GpuQueue.new("uint", N), new("uint", N)
    survey(new("uint", KEYS), total, bins, wide, next, found, tickets)
    assert.same(expected, {
      total = total:get(),
      bins = bins:to_table(),
      wide = wide:to_table(),
      next = next:get(),
      found = #found,
    })
    checks.same_entries(list(expected.next, own_key), checks.sorted(tickets:filter("x > 0"):to_table()))
  end)
end)
