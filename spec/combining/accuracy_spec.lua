-- A dispatch leaves each element within 1e-6 x (|old value| + the sum of |terms|) of the exact sum.
local child = require("spec.safety.child")
local device = require("spec.support.device")
local enki = require("enki")
local exact_sum = require("spec.support.sums.exact")
local sum_rows = require("spec.support.sums.rows")
local sums = require("spec.support.sums")
local variant = require("spec.support.variant")

local vec, atomic = enki.GpuVec.new, enki.GpuAtomic.new
local FLOAT, DOUBLE = exact_sum.FORMATS.float, exact_sum.FORMATS.double
local TENTH = string.unpack("f", string.pack("f", 0.1))

describe("a sum keeps to the accuracy bound", function()
  local function check(pair, format, seed)
    it(
      ("of %ss in %s, with %s%s"):format(
        format.name,
        pair.container.name,
        pair.plan.name,
        device.tags(format.name)
      ),
      function()
        math.randomseed(seed)
        local batches = sum_rows.bounded(format)
        -- Each argument's total is added by itself, and so can overflow by itself.
        batches[3] = not pair.container.is_rounded_twice and batches[3] or nil
        sums.check(pair.container, pair.plan, format, batches)
      end
    )
  end

  for i, pair in ipairs(sums.pairs(sums.CONTAINERS, device.IS_FAST and 4 or 1)) do
    check(pair, FLOAT, i)
    if i % 12 == variant + 1 then
      check(pair, DOUBLE, i)
    end
  end
end)

describe("a long sum of one term keeps to the accuracy bound:", function()
  local function cells(full)
    return device.IS_FAST and full or 1 << 17
  end

  local function assert_near(actual, old, term, times)
    local sum = exact_sum.new():add(old):add(term, times)
    assert.is_true(
      sum:is_near(actual, FLOAT),
      ("%.9g, and the sum is %.9g"):format(actual, sum:rounded(FLOAT))
    )
  end

  it("ones into two keys of a map", function()
    -- A float stops counting at 2^24, so a shorter run starts near there.
    local count, old = cells(1 << 26), device.IS_FAST and 0 or (1 << 24) - 1000
    local totals = enki.GpuAtomicMap.new("int", "float", 2, old)
    enki
      .kernel("kernel void f(atomic float m[int]) { m[space.index & 1].fetch_add(1.0); }")
      :run(count, totals)
    assert_near(totals:get(0), old, 1, count // 2)
    assert_near(totals:get(1), old, 1, count // 2)
  end)

  it("tenths into one key of a map", function()
    local count, totals = cells(10000000), enki.GpuAtomicMap.new("int", "float", 100)
    enki.kernel("kernel void f(atomic float m[int]) { m[7].fetch_add(0.1); }"):run(count, totals)
    assert_near(totals:get(7), 0, TENTH, count)
  end)

  it("tenths into one of 4,097 bins", function()
    local count, bins = cells(10000000), vec("float", 4097)
    enki
      .kernel("kernel void f(uniform int i, atomic float bins[]) { bins[i].fetch_add(0.1); }")
      :run(count, 4096, bins)
    assert_near(bins[4097], 0, TENTH, count)
  end)

  it("tenths beside an ordering on another atomic", function()
    local SOURCE =
      "kernel void f(atomic float sum, atomic uint n) { sum.fetch_add(0.1); n.inc(Ordering.AcqRel); }"
    local count, sum, n = cells(10000000), atomic("float"), atomic("uint")
    enki.kernel(SOURCE):run(count, sum, n)
    assert_near(sum:get(), 0, TENTH, count)
    assert.equal(count, n:get())
  end)

  it("tenths under run_debug", function()
    local count, sum = cells(10000000), atomic("float")
    enki.kernel("kernel void f(atomic float sum) { sum.fetch_add(0.1); }"):run_debug(count, sum)
    assert_near(sum:get(), 0, TENTH, count)
  end)

  it("tenths into elements 0 and 4,181 of 2^20", function()
    local SOURCE = "kernel void f(atomic float bins[]) { bins[(space.index & 1) * 4181].fetch_add(0.1); }"
    local count, bins = cells(1 << 26), vec("float", 1 << 20)
    enki.kernel(SOURCE):run(count, bins)
    assert_near(bins[1], 0, TENTH, count // 2)
    assert_near(bins[4182], 0, TENTH, count // 2)
  end)

  it("tenths in a kernel that names its tile", function()
    local SOURCE = "kernel void f(atomic float sum) { if (space.tile_index >= 0) sum.fetch_add(0.1); }"
    local count, sum = cells(1 << 28), atomic("float")
    enki.kernel(SOURCE):run(count, sum)
    assert_near(sum:get(), 0, TENTH, count)
  end)
end)

it("ten updates to a very long array need little memory, in a reproducible sum too", function()
  local SCRIPT = [=[
    local length = %d
    enki.init({ memory_limit = 4 * length + (2 << 20) })
    local bins = enki.GpuVec.new("float", length)
    local SOURCE = "kernel void f(atomic float a[]) { a[space.index / 2 * (a.length() / 4 - 1)].fetch_add(1.5); }"
    for _, options in ipairs({ {}, { reproducible = true } }) do
      enki.kernel(SOURCE, options):run(10, bins)
      print(bins[1], bins[2], bins[length - 3])
    end
  ]=]
  local output = child.output(child.run(SCRIPT:format(device.IS_FAST and 1 << 27 or 1 << 24)))
  assert.equal("3.0\t0.0\t3.0\n6.0\t0.0\t6.0\n", output)
end)
