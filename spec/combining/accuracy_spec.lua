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
  -- With no bound on the updates, this has the largest ledger, which is compact on a device with no double.
  check(sums.pair("a very long array", "long loops"), FLOAT, 0)
  -- Idle subgroups pass through loops that read the ledger at one address, which Mesa 26 can lose.
  check(sums.pair("a live scalar", "a loop of known length"), FLOAT, 0)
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

it("ten updates to a very long array need little memory, however the kernel makes them", function()
  -- A CPU's device memory is the process's own. A ledger for all of the long array would take 512 MiB.
  local SCRIPT = [=[
    local ONCE = "kernel void f(uniform int n, atomic float a[]) { a[space.index % 2].fetch_add(1.5); }"
    local LOOP = "kernel void f(uniform int n, atomic float a[]) { for (int i = 0; i < n; i++) a[i % 2].fetch_add(1.5); }"
    local once = enki.kernel(ONCE)
    local calls = {
      { once, 10 },
      { enki.kernel(ONCE, { reproducible = true }), 10 },
      { enki.kernel(LOOP), 1 },
    }
    local by_data = enki.kernel([[
      kernel void f(inout int n, atomic float a[], atomic int visits) {
        for (int i = 0; i < n % 11; i++) a[i % 2].fetch_add(1.5);
        n += 11;
        visits.inc();
      }
    ]])
    local counts, visits = enki.GpuVec.new("int", { 4, 0, 6 }), enki.GpuAtomic.new("int")
    local function peak()
      return tonumber(io.open("/proc/self/status"):read("a"):match("VmHWM:%s*(%d+)")) * 1024
    end
    local short, long = enki.GpuVec.new("float", 1 << 16), enki.GpuVec.new("float", 1 << 26)
    enki.wait()
    local start = peak()
    for _, bins in ipairs({ short, long }) do
      for _, call in ipairs(calls) do
        call[1]:run(call[2], 10, bins)
        assert(call[1]:explain(call[2], 10, bins):find("hashed ledger"))
      end
      once:run(enki.GpuAtomic.new("int", 10), 10, long)
      by_data(counts, long, visits)
    end
    print(long[1], long[3], counts[1], visits:get(), peak() - start < 256 << 20)
  ]=]
  assert.equal("52.5\t0.0\t26\t6\ttrue\n", child.output(child.run(SCRIPT)))
end)

describe("calls in a flow that add to the same floats", function()
  local scatter = enki.kernel([=[
    kernel void scatter(uniform int first, uniform float x, atomic float sums[]) {
      sums[(first + space.index) * 7 % sums.length()].fetch_add(x);
    }
  ]=])
  local LENGTH = 1 << 20

  it("keep every term, while their ledger fills and grows", function()
    local sums_of_halves = vec("float", LENGTH)
    enki.flow(function()
      for call = 0, 1499 do
        scatter:run(100, call * 50, 0.5, sums_of_halves)
      end
    end)
    local expected = string.pack("f", 0.5) .. ("\0"):rep(24)
    local twice = string.pack("f", 1) .. ("\0"):rep(24)
    local wanted = expected:rep(50) .. twice:rep(1499 * 50) .. expected:rep(50)
    assert.is_true(sums_of_halves:to_bytes() == wanted .. ("\0"):rep(4 * LENGTH - #wanted))
  end)

  it("keep program order with all that comes between them", function()
    local a, b, copies = vec("float", LENGTH), vec("float", LENGTH), {}
    enki.flow(function()
      for turn = 1, 3 do
        scatter:run(100, 0, 1, a)
        scatter:run(100, 0, 2, a)
        scatter:run(100, 0, 4, turn == 2 and a:slice(8, LENGTH) or b)
        copies[turn] = a:slice(1, 8):clone()
        scatter:run(100, 0, 8, a)
        a:set(1, 100)
      end
    end)
    assert.same({ 3, 3, 103, 18, 103, 29 }, {
      copies[1][1],
      copies[1][8],
      copies[2][1],
      copies[2][8],
      copies[3][1],
      copies[3][8],
    })
    assert.same({ 100, 37, 8 }, { a[1], a[8], b[1] })
  end)
end)
