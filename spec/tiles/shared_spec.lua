local enki = require("enki")
local support = require("spec.support")

local list = support.list

local device = enki.device()

describe("shared memory", function()
  it("starts zeroed in every tile of every run #float64", function()
    local dirty = enki.kernel([=[
      struct Mixed { uint8_t small; vec3 v; double d; };
      shared int plain[3][50];
      shared Mixed mixed[7];
      shared bool flag;
      shared atomic float sums[70];
      shared atomic dvec2 locked;
      kernel tile(32) void dirty(atomic int stale, atomic int runs) {
        shared atomic uint64_t declared_inside;
        int i = space.cell_index;
        Mixed m = mixed[i % 7];
        if (plain[i % 3][49 - i] != 0 || m.small != 0 || m.v != vec3(0) || m.d != 0.0 || flag) stale.inc();
        if (sums[69 - i].load() != 0.0 || locked.load() != dvec2(0) || declared_inside.load() != 0u) stale.inc();
        barrier();
        plain[i % 3][49 - i] = 1;
        if (i < 7) mixed[i] = Mixed(uint8_t(1), vec3(1), 1.0);
        if (i == 0) flag = true;
        sums[69 - i].fetch_add(1.0);
        locked.store(dvec2(1));
        declared_inside.inc();
        barrier();
        if (flag && plain[0][49] == 1 && mixed[6].d == 1.0) runs.inc();
      }
    ]=])
    local stale, runs = enki.GpuAtomic.new("int"), enki.GpuAtomic.new("int")
    dirty:run(32 * 500, stale, runs)
    dirty:run(32 * 500, stale, runs)
    assert.same({ 0, 32 * 1000 }, { stale:get(), runs:get() })
  end)

  local FILL = [=[
    shared int words[N];
    kernel void fill(out int y, atomic int n) {
      words[N - 1 - space.cell_index] = space.index;
      barrier();
      y = words[N - 256 + space.cell_index] + words[0];
      n.inc();
    }
  ]=]

  it("can all be the kernel's own", function()
    local ys, n = enki.GpuVec.new("int", 512), enki.GpuAtomic.new("int")
    enki.kernel(FILL, { define = { N = device.shared_memory // 4 } })(ys, n)
    assert.same({ 255, 256, 512 }, { ys:get(1), ys:get(512), n:get() })
  end)

  it("raises `limit` one word past that, with both sizes", function()
    support.raises("limit", function()
      enki.kernel(FILL, { define = { N = device.shared_memory // 4 + 1 } })
    end, tostring(device.shared_memory + 4), tostring(device.shared_memory))
    support.raises("limit", function()
      enki.kernel("shared atomic int bins[1 << 18]; kernel void f() { bins[0].inc(); }")
    end, "shared memory")
  end)

  it("has its indices checked", function()
    local plain, counted = enki.kernel([=[
      shared int grid[4][4];
      shared atomic int bins[7];
      kernel tile(8) void plain(out int y) { y = grid[0][space.index / 7 * 4]; }
      kernel tile(8) void counted() { bins[space.index].inc(); }
    ]=])
    plain(enki.GpuVec.new("int", 8))
    support.raises("bounds", enki.wait, "'grid'", "index 4")
    counted:run(8)
    support.raises("bounds", enki.wait, "'bins'", "index 7")
  end)
end)

describe("barriers", function()
  for _, barrier in ipairs({
    "barrier()",
    "memoryBarrierShared(); barrier()",
    "controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease)",
    "controlBarrier(gl_ScopeWorkgroup, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease)",
  }) do
    it("order a scan, from a helper in a loop: " .. barrier, function()
      local values = enki.GpuVec.new(
        "int",
        list(1000, function(i)
          return i
        end)
      )
      enki.kernel(
        [=[
          shared int sums[200];
          void pass(int distance) {
            int i = space.cell_index, before = i >= distance ? sums[i - distance] : 0;
            BARRIER;
            sums[i] += before;
            BARRIER;
          }
          kernel tile(200) void scan(inout int x) {
            sums[space.cell_index] = x;
            BARRIER;
            for (int distance = 1; distance < space.tile_size.x; distance *= 2) pass(distance);
            x = sums[space.cell_index];
          }
        ]=],
        { define = { BARRIER = barrier } }
      )(values)
      local sum
      assert.same(
        list(1000, function(i)
          sum = (i % 200 == 1 and 0 or sum) + i
          return sum
        end),
        values:to_table()
      )
    end)
  end

  it("order a tile's writes to a vec", function()
    local scratch, ys = enki.GpuVec.new("int", 1024), enki.GpuVec.new("int", 1024)
    enki
      .kernel([=[
        kernel void f(inout int scratch[], out int y) {
          scratch[space.index] = space.index;
          barrier();
          y = scratch[space.index ^ 255];
        }
      ]=])
      :run_unchecked(1024, scratch, ys)
    assert.same(
      list(1024, function(i)
        return (i - 1) ~ 255
      end),
      ys:to_table()
    )
  end)

  for name, source in pairs({
    ["in the kernel"] = "kernel void f() { if (!space.in_bounds()) return; barrier(); }",
    ["in a helper that the kernel calls next"] = "void g() { barrier(); } kernel void f() { if (space.x > 1) return; g(); }",
    ["in the same helper"] = "void g() { if (space.x > 1) return; barrier(); } kernel void f() { g(); }",
    ["in a loop's next turn"] = "kernel void f() { for (int i = 0; i < 4; i++) { barrier(); if (space.x > i) return; } }",
    ["in a later case"] = "kernel void f() { switch (space.x) { case 0: return; } { barrier(); } }",
  }) do
    it("cannot follow a return: " .. name, function()
      support.raises("compile", function()
        enki.kernel(source)
      end, "`return` comes before a barrier")
    end)
  end

  it("may precede a return, or follow a helper's", function()
    local n = enki.GpuAtomic.new("int")
    enki
      .kernel([=[
        int weight() { if (space.index < 10) return 100; return 1; }
        kernel void f(atomic int n) {
          int w = weight();
          barrier();
          if (!space.in_bounds()) return;
          n.fetch_add(w);
        }
      ]=])
      :run(300, n)
    assert.equal(1290, n:get())
  end)

  it("in a loop that a bad read keeps going are left by the whole tile together", function()
    local turns = enki.GpuVec.new("int", 128)
    enki.kernel([=[
      shared bool found;
      kernel tile(64) void search(in int xs[], out int turns) {
        int i = 0;
        for (; i < 200000; i++) {
          if (space.cell_index == 37) found = xs[i] == 9;
          barrier();
          bool stop = found;
          barrier();
          if (stop) break;
        }
        turns = i;
      }
    ]=])(enki.GpuVec.new("int", 5), turns)
    support.raises("bounds", enki.wait, "'xs'", "index 5")
    local taken = turns:to_table()
    assert.is_true(taken[1] < 10000)
    assert.same(
      list(128, function()
        return taken[1]
      end),
      taken
    )
  end)
end)

describe("subgroup operations", function()
  it("see the subgroup's lanes, in order", function()
    local size = device.subgroup_size
    math.randomseed(5)
    local xs = list(512, function()
      return math.random(-99, 99)
    end)
    local Seen = enki.struct(
      "struct Seen { int sum, before, least, first, neighbour, positives, size; bool leads, any; };"
    )
    local seen = enki.GpuVec.new(Seen, #xs)
    enki.kernel(
      [=[
        kernel void f(in int x, out Seen seen) {
          seen = Seen(subgroupAdd(x), subgroupExclusiveAdd(x), subgroupMin(x), subgroupBroadcastFirst(x),
                      subgroupShuffleXor(x, 1u), int(subgroupBallotBitCount(subgroupBallot(x > 0))),
                      int(gl_SubgroupSize), subgroupElect(), subgroupAny(x > 90));
        }
      ]=],
      { use = { Seen } }
    )(enki.GpuVec.new("int", xs), seen)
    for i, got in ipairs(seen:to_table()) do
      local first = (i - 1) // size * size + 1
      local expected = { sum = 0, before = 0, least = 99, positives = 0, any = false, size = size }
      expected.first, expected.neighbour, expected.leads = xs[first], xs[(i - 1 ~ 1) + 1], i == first
      for j = first, first + size - 1 do
        expected.sum, expected.before = expected.sum + xs[j], expected.before + (j < i and xs[j] or 0)
        expected.least, expected.any = math.min(expected.least, xs[j]), expected.any or xs[j] > 90
        expected.positives = expected.positives + (xs[j] > 0 and 1 or 0)
      end
      assert.same(expected, got)
    end
  end)

  it("sum a ragged space, whose outside cells add zero", function()
    local total = enki.GpuAtomic.new("float")
    enki.kernel([=[
      kernel void f(in float x, atomic float total) {
        float sum = subgroupAdd(x);
        if (subgroupElect() && space.in_bounds()) total.fetch_add(sum);
      }
    ]=])(enki.GpuVec.new("float", 2000):fill(0.5):slice(1, 1001), total)
    assert.equal(500.5, total:get())
  end)

  it("work, or name the feature that the device lacks", function()
    local function run()
      local ys = enki.GpuVec.new("int", 256)
      enki.kernel("kernel void f(out int y) { y = subgroupClusteredAdd(space.index, 2u); }")(ys)
      assert.same({ 1, 1, 5 }, ys:slice(1, 3):to_table())
    end
    if device.subgroup_clustered then
      run()
    else
      support.raises("limit", run, "subgroup_clustered")
    end
  end)
end)
