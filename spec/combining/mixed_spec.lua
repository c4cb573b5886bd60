-- Strategies that meet in one parameter or one kernel, and the edges of what is taken for a pattern.
local device = require("spec.support.device")
local enki = require("enki")
local support = require("spec.support")

local vec, atomic = enki.GpuVec.new, enki.GpuAtomic.new
local CELLS = device.MANY
local TIMES =
  "uint times(uint a, uint b) { return a * b; } uint64_t times(uint64_t a, uint64_t b) { return a * b; }"

local POWER_OF_3 = 1
for _ = 1, CELLS do
  POWER_OF_3 = POWER_OF_3 * 3
end

describe("a merged field", function()
  local Mixed = enki.struct("struct Mixed { uint narrow; uint least; uint64_t wide; float sum; };")
  for _, adds in ipairs({ "", "m.sum.fetch_add(1.0);" }) do
    it("keeps apart from fields of other sizes and families " .. adds, function()
      local mixed = atomic(Mixed, { narrow = 1, least = 99, wide = 1, sum = 0 })
      local source = [=[
        kernel void f(atomic Mixed m) {
          m.narrow.merge(times, 3u);
          m.least.fetch_min(uint(space.index) + 7u);
          m.wide.merge(times, 3ul);
          %s
        }
      ]=]
      enki.kernel(TIMES .. source:format(adds), { use = { Mixed } }):run(CELLS, mixed)
      assert.same(
        { narrow = POWER_OF_3 & 0xffffffff, least = 7, wide = POWER_OF_3, sum = adds == "" and 0 or CELLS },
        mixed:get()
      )
      -- The next call finds the ledger clean.
      local bins = vec("float", 64)
      enki
        .kernel("kernel void g(atomic float bins[]) { bins[space.index & 63].fetch_add(1.0); }")
        :run(6400, bins)
      assert.equal(string.pack("f", 100):rep(64), bins:to_bytes())
    end)
  end
end)

describe("a sum of floats", function()
  it("has room for a loop over numbers that a double cannot tell apart", function()
    local bins = vec("float", 100000)
    enki
      .kernel([=[
      kernel void f(uniform int64_t from, uniform int64_t to, atomic float bins[]) {
        for (int64_t t = from; t < to; t++) bins[int(t - from) * 1000].fetch_add(1.0);
      }
    ]=])
      :run(1, 1700000000000000000, 1700000000000000100, bins)
    assert.equal((string.pack("f", 1) .. ("\0"):rep(3996)):rep(100), bins:to_bytes())
  end)

  it("of many terms in each cell is right before a result that is used", function()
    local sum = atomic("float")
    enki
      .kernel(([=[
      kernel void f(atomic float sum, atomic uint cursors[], out uint at) {
        for (int i = 0; i < 15; i++) { %s }
        at = cursors[space.index & 63].inc();
      }
    ]=]):format(("sum.fetch_add(i == 0 ? 1.0 : 31.5);"):rep(12)))
      :run(CELLS, sum, vec("uint", 64), vec("uint", CELLS))
    local exact = CELLS * 12 * (1 + 14 * 31.5)
    assert.near(exact, sum:get(), 1e-6 * exact)
  end)

  it(
    "is accurate beside maxima at indices that cannot meet its own, and an argument that is not used",
    function()
      local SOURCE = [=[
      kernel void apart(atomic float a[]) { a[2 * (space.index & 1)].fetch_add(1.0); a[4 * (space.index & 1) + 1].fetch_max(3.0); }
      kernel void unused(atomic float a[], atomic float b[]) { a[space.index & 2].fetch_add(1.0); }
    ]=]
      local apart, unused = enki.kernel(SOURCE)
      local a = vec("float", { 2 ^ 24, 0, 2 ^ 24, 0, 0, 0 })
      apart:run(4000, a)
      unused:run(4000, a, a)
      assert.same({ 2 ^ 24 + 4000, 3, 2 ^ 24 + 4000, 0, 0, 3 }, a:to_table())
    end
  )

  it("into a few bins leaves a cell its loops' whole budget", function()
    local bins = vec("float", 3)
    enki
      .kernel(
        "kernel void f(uniform int n, atomic float a[]) { for (int i = 0; i < n; i++) a[i % 3].fetch_add(1.0); }"
      )
      :run(1, 60000, bins)
    assert.equal(20000, bins[3])
  end)

  it("in a flow starts from what the call before has left", function()
    local add, sum =
      enki.kernel("kernel void f(uniform float x, atomic float s) { s.fetch_add(x); }"),
      atomic("float", 2 ^ 30)
    enki.flow(function()
      add:run(256, -2 ^ 22, sum)
      for _ = 1, 100 do
        add:run(2, 0.5, sum)
      end
    end)
    assert.equal(100, sum:get())
  end)
end)

describe("fetch_update on a float", function()
  local function updated(body, old)
    local value = atomic("float", old)
    local source =
      "float f(float s, float x) { %s } kernel void k(atomic float a) { a.fetch_update(f, -1.0); }"
    enki.kernel(source:format(body)):run(1, value)
    return value:get()
  end

  it("keeps a NaN that its function leaves alone", function()
    local value = updated("if (x > 0.0) s = min(s, x); return s;", 0 / 0)
    assert.is_true(value ~= value)
  end)

  it("adds two terms in the order written", function()
    assert.equal(-1, updated("return s + 1e8 + x;", -1e8))
  end)
end)

it("a guard that never holds keeps its branch from faulting", function()
  local best = atomic("int", 100)
  enki.kernel([=[
    kernel void f(in int x, in int few[], atomic int best) {
      if (x > best.load()) { few[x]; best.fetch_max(x); }
    }
  ]=])(vec("int", { 50 }), vec("int", 1), best)
  assert.equal(100, best:get())
end)

describe("a reproducible kernel", function()
  local function load(source)
    return enki.kernel(source, { reproducible = true })
  end

  it("may read a shared atomic only across a barrier from its updates", function()
    local SOURCE =
      "shared atomic int t; kernel tile(64) void f(out int y) { for (int i = 0; i < 2; i++) { %s } }"
    for _, body in ipairs({ "t.inc(); y = t.load(); barrier();", "t.inc(); barrier(); y = t.load();" }) do
      support.raises("compile", function()
        load(SOURCE:format(body))
      end, "no barrier keeps")
    end
    local ys = vec("int", 64)
    load(SOURCE:format("t.inc(); barrier(); y = t.load(); barrier();"))(ys)
    assert.equal(string.pack("i4", 128):rep(64), ys:to_bytes())
  end)

  it("may read an element that it never updates", function()
    local a = vec("int", { 0, 5 })
    load("kernel void f(atomic int a[]) { a[0].fetch_add(a[1].load()); }"):run(10, a)
    assert.same({ 50, 5 }, a:to_table())
  end)
end)
