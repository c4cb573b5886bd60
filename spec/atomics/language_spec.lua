local enki = require("enki")
local support = require("spec.support")

local list = support.list

describe("fetch_update", function()
  local Stats = enki.struct("struct Stats { int count; int low; int high; uint seen; int64_t sum; };")
  local record = enki.kernel(
    [=[
      Stats with(Stats old, int x, uint bit) {
        return Stats(old.count + 1, min(old.low, x), max(old.high, x), old.seen | bit, old.sum + x);
      }
      kernel void record(in int x, atomic Stats stats[], out int turn) {
        turn = stats[space.index % stats.length()].fetch_update(with, x, 1u << (x & 31)).count;
      }
    ]=],
    { use = { Stats } }
  )

  for _, elements in ipairs({ 1, 3, 5000 }) do
    it(("takes turns under a lock, with 20,000 cells on %d elements"):format(elements), function()
      math.randomseed(4)
      local expected = list(elements, function()
        return { count = 0, low = 0, high = 0, seen = 0, sum = 0 }
      end)
      local xs = list(20000, function(i)
        local x, stats = math.random(-1e9, 1e9), expected[(i - 1) % elements + 1]
        stats.count, stats.sum, stats.seen = stats.count + 1, stats.sum + x, stats.seen | 1 << (x & 31)
        stats.low, stats.high = math.min(stats.low, x), math.max(stats.high, x)
        return x
      end)
      local stats, turns = enki.GpuAtomicVec.new(Stats, elements), enki.GpuVec.new("int", #xs)
      record(enki.GpuVec.new("int", xs), stats, turns)
      assert.same(expected, stats:to_table())
      local taken = {}
      for i, turn in ipairs(turns:to_table()) do
        taken[turn * elements + (i - 1) % elements + 1] = true
      end
      assert.same(
        list(#xs, function()
          return true
        end),
        taken
      )
    end)
  end

  it("applies every cell's step to one word", function()
    local state, expected = enki.GpuAtomic.new("uint", 1), 1
    enki
      .kernel([=[
        uint advance(uint old) { return old * 1664525u + 1013904223u; }
        kernel void f(atomic uint state) { state.fetch_update(advance); }
      ]=])
      :run(50001, state)
    for _ = 1, 50001 do
      expected = expected * 1664525 + 1013904223 & 0xffffffff
    end
    assert.equal(expected, state:get())
  end)

  it("works in divergent loops, on a word and under a lock", function()
    local word, wide = enki.GpuAtomic.new("ivec2"), enki.GpuAtomicVec.new("ivec4", 2)
    enki
      .kernel([=[
        ivec2 bump(ivec2 old) { return old + ivec2(1, 2); }
        ivec4 bump(ivec4 old, int by) { return old + ivec4(by); }
        kernel void f(atomic ivec2 word, atomic ivec4 wide[]) {
          for (int i = 0; i < space.index % 5; i++) {
            word.fetch_update(bump);
            wide[i % 2].fetch_update(bump, 3);
          }
        }
      ]=])
      :run(1000, word, wide)
    assert.same({ 2000, 4000 }, word:get())
    assert.same({ { 3600, 3600, 3600, 3600 }, { 2400, 2400, 2400, 2400 } }, wide:to_table())
  end)

  it("takes GLSL's own functions, the largest type, and a map's values #float64", function()
    local Large = enki.struct("struct Large { uint words[64]; };")
    local high, large = enki.GpuAtomic.new("vec3"), enki.GpuAtomic.new(Large)
    local products = enki.GpuAtomicMap.new("int", "double", 3, 1)
    enki
      .kernel(
        [=[
          Large count(Large old, int word) { old.words[word]++; return old; }
          double twice(double old) { return 2.0 * old; }
          kernel void f(atomic vec3 high, atomic Large large, atomic double products[int]) {
            high.fetch_update(max, vec3(space.index, -1, 2));
            large.fetch_update(count, space.index % 64);
            products[space.index % 2].fetch_update(twice);
          }
        ]=],
        { use = { Large } }
      )
      :run(192, high, large, products)
    assert.same({ 191, 0, 2 }, high:get())
    assert.equal(("<I4"):pack(3):rep(64), enki.GpuVec.new(Large, { large:get() }):to_bytes())
    assert.same({ [0] = 2.0 ^ 96, 2.0 ^ 96 }, products:to_table())
  end)
end)

describe("atomics in kernels", function()
  it("elect one cell through a bool", function()
    local taken, winners = enki.GpuAtomic.new("bool", false), enki.GpuAtomic.new("int")
    enki
      .kernel("kernel void f(atomic bool taken, atomic int winners) { if (!taken.exchange(true)) winners.inc(); }")
      :run(10000, taken, winners)
    assert.same({ true, 1 }, { taken:get(), winners:get() })
  end)

  it("add 64-bit integers exactly, under their aliases too", function()
    for _, combine in ipairs({ true, false }) do
      local up, down = enki.GpuAtomic.new("usize", (1 << 53) - 5), enki.GpuAtomic.new("isize", 7)
      enki
        .kernel(
          "kernel void f(atomic u64 up, atomic isize down) { up.fetch_add(0xffffffffu); down.fetch_sub(1l << 41); }",
          { combine = combine }
        )
        :run(10001, up, down)
      assert.same({ (1 << 53) - 5 + 10001 * 0xffffffff, 7 - (10001 << 41) }, { up:get(), down:get() })
    end
  end)

  it("pass to helpers, one source serving several types", function()
    for _, name in ipairs({ "int", "float" }) do
      local total, bins = enki.GpuAtomic.new(name), enki.GpuAtomicVec.new(name, 2)
      enki
        .kernel(
          [=[
            shared atomic T in_tile;
            void add(atomic T to, T x) { to.fetch_add(x); }
            void spread(atomic T over[], T x) { over[space.index % over.length()].fetch_add(x); }
            kernel tile(50) void f(atomic T total, atomic T bins[]) {
              add(in_tile, T(2));
              spread(bins, T(space.index));
              barrier();
              if (space.cell_index == 0) add(total, in_tile.load());
              add(bins[0], T(1));
            }
          ]=],
          { define = { T = name } }
        )
        :run(100, total, bins)
      assert.same({ 200, { 2450 + 100, 2500 } }, { total:get(), bins:to_table() })
    end
  end)

  it("sum vectors in shared memory, to be read after a barrier", function()
    local sums = enki.GpuVec.new("vec3", 8)
    enki.kernel([=[
      shared atomic vec3 sum;
      kernel tile(4) void f(out vec3 result) {
        sum.fetch_add(vec3(space.index, 1, -2));
        barrier();
        result = sum.load();
      }
    ]=])(sums)
    assert.same({ { 6, 4, -8 }, { 22, 4, -8 } }, { sums:get(1), sums:get(8) })
  end)

  it("have GLSL's spellings", function()
    local cells, olds = enki.GpuAtomicVec.new("int", 10):fill(12), enki.GpuVec.new("int", 10)
    enki.kernel([=[
        kernel void f(atomic int a[], out int old) {
          switch (space.index) {
            case 0: old = atomicAdd(a[0], 5); break;
            case 1: old = atomicMin(a[1], -5); break;
            case 2: old = atomicMax(a[2], 50); break;
            case 3: old = atomicAnd(a[3], 5); break;
            case 4: old = atomicOr(a[4], 5); break;
            case 5: old = atomicXor(a[5], 5); break;
            case 6: old = atomicExchange(a[6], 5); break;
            case 7: old = atomicCompSwap(a[7], 12, 6); break;
            case 8: old = atomicLoad(a[8], gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire); break;
            default: atomicStore(a[9], 3, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
          }
        }
      ]=])(cells, olds)
    assert.same({ 17, -5, 50, 12 & 5, 12 | 5, 12 ~ 5, 5, 6, 12, 3 }, cells:to_table())
    assert.same({ 12, 12, 12, 12, 12, 12, 12, 12, 12, 0 }, olds:to_table())
  end)

  it("raise on a bad index, and do the rest", function()
    for _, combine in ipairs({ true, false }) do
      local bins = enki.GpuAtomicVec.new("uint", 4)
      enki
        .kernel("kernel void f(atomic uint bins[]) { bins[space.index].inc(); }", { combine = combine })
        :run(5, bins)
      support.raises("bounds", enki.wait, "'bins'", "index 4")
      assert.same({ 1, 1, 1, 1 }, bins:to_table())
    end
  end)

  it("name the number of pushes that overflow a queue", function()
    local queue = enki.GpuQueue.new("int", 10)
    enki.kernel("kernel void f(append int found) { found.push(space.index); }"):run(100, queue)
    support.raises("overflow", enki.wait, "100", "'found'")
    assert.equal(10, #queue)
  end)

  for statement, texts in pairs({
    ["bins[0] = bins[0] + 1;"] = { "fetch_add" },
    ["bins[0]++;"] = { "fetch_add(1)" },
    ["bins[0] |= 2;"] = { "fetch_or" },
    ["n = 0;"] = { "n.store" },
    ["int copy = n;"] = { "n.load()" },
    ["n.fetch_ad(1);"] = { "fetch_add" },
    ["n.fetch_add(1.5);"] = { "float", "int" },
    ["n.fetch_add(1, Ordering.SeqCst);"] = { "Ordering.SeqCst" },
    ["n.load(Ordering.Release);"] = { "Acquire" },
    ["n.store(1, Ordering.Acquire);"] = { "Release" },
    ["int old = n.store(1);"] = { "exchange" },
    ["n.compare_exchange(1);"] = { "2 arguments" },
    ["n.fetch_update(missing, 1);"] = { "function" },
    ["atomicAdd(plain[0], 1);"] = { "'plain'", "atomic" },
    ["v.fetch_add(vec3(1)); v.exchange(vec3(0));"] = { "'v'", "fetch_add", "exchange" },
    ["v.x.fetch_add(1.0);"] = { "'v'", "atomic vector", "struct" },
  }) do
    it("refuse " .. statement, function()
      local message = support.raises("compile", function()
        enki.kernel(
          "kernel void f(atomic int bins[], atomic int n, inout int plain[], atomic vec3 v) {\n"
            .. statement
            .. "\n}"
        )
      end)
      -- The line that the error shows would match much of this by itself.
      local explanation = message:gsub("\n *%d+ |[^\n]*", "")
      for _, text in ipairs(texts) do
        assert.matches(text, explanation, 1, true)
      end
    end)
  end

  it("work on the fields of a shared struct, and of one that a helper is given", function()
    local Stats = enki.struct("struct Stats { int n; float top; int64_t sum; };")
    local totals = enki.GpuAtomicVec.new(Stats, 2)
    enki
      .kernel(
        [=[
      shared atomic Stats own[2];
      void note(atomic Stats stats, int n, float top, int64_t sum) {
        stats.n.fetch_add(n);
        stats.top.fetch_max(top);
        stats.sum.fetch_add(sum);
      }
      kernel tile(64) void f(atomic Stats totals[]) {
        note(own[space.index & 1], 1, float(space.index), int64_t(space.index) << 32);
        barrier();
        int i = space.cell_index;
        if (i < 2) note(totals[i], own[i].n.load(), own[i].top.load(), own[i].sum.load());
      }
    ]=],
        { use = { Stats } }
      )
      :run(640, totals)
    assert.same(
      { { n = 320, top = 638, sum = 319 * 320 << 32 }, { n = 320, top = 639, sum = 320 * 320 << 32 } },
      totals:to_table()
    )
  end)

  it("of 64 bits name what a device lacks to emulate them", function()
    support.raises("limit", function()
      require("spec.support.made_up").with_gpu({ int64_atomics = 0, fences = 0 }, function()
        enki.kernel("kernel void f(atomic int64_t n) { n.fetch_max(1); }")
      end)
    end, "needs fences")
  end)
end)
