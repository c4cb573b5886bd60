local device = require("spec.support.device")
local enki = require("enki")
local support = require("spec.support")

local list = support.list

describe("orderings", function()
  local STYLES = {
    ["Release and Acquire"] = {
      "ready[mine].store(true, Ordering.Release)",
      "ready[theirs].load(Ordering.Acquire)",
    },
    ["AcqRel"] = {
      "ready[mine].exchange(true, Ordering.AcqRel)",
      "ready[theirs].compare_exchange(true, true, Ordering.AcqRel)",
    },
    ["fences"] = { "memoryBarrierBuffer(); ready[mine].store(true)", "fenced(ready[theirs].load())" },
  }

  for style, steps in pairs(STYLES) do
    it("pass messages through ordinary memory with " .. style, function()
      local cells = device.IS_FAST and 1 << 20 or 1 << 15
      local pass = enki.kernel(
        [=[
          bool fenced(bool x) { memoryBarrierBuffer(); return x; }
          kernel void pass(uniform int round, uniform int distance, inout int mail[], atomic bool ready[],
                           atomic int received, atomic int stale) {
            int mine = space.index, theirs = (mine + distance) % mail.length();
            // This brings the neighbourhood of their message into the cache, perhaps before they write it.
            if (mail[theirs ^ 1] < 0) stale.inc();
            if (mine % 2 == 1) return;
            mail[mine] = round + mine;
            SEND;
            for (int tries = 0; tries < 8 + mine % 5; tries++) {
              if (RECEIVE) {
                received.inc();
                if (mail[theirs] != round + theirs) stale.inc();
                break;
              }
            }
          }
        ]=],
        { define = { SEND = steps[1], RECEIVE = steps[2] } }
      )
      local mail, ready = enki.GpuVec.new("int", cells), enki.GpuAtomicVec.new("bool", cells)
      local received, stale = enki.GpuAtomic.new("int"), enki.GpuAtomic.new("int")
      for round, distance in ipairs({ 2, 64, 256, cells - 256, cells - 4096, cells // 2 }) do
        pass:run_unchecked(cells, round, distance, mail, ready:fill(false), received, stale)
      end
      assert.equal(0, stale:get())
      assert.is_true(received:get() >= cells // 2)
    end)
  end

  it("let the last tile to finish sum what the others wrote", function()
    local reduce = enki.kernel([=[
      shared atomic int tile_sum, all_sum;
      shared bool is_last;
      kernel tile(64) void reduce(uniform int base, inout int parts[], atomic int finished, atomic int result) {
        tile_sum.fetch_add(base + space.index % 100);
        barrier();
        if (space.cell_index == 0) {
          parts[space.tile_index] = tile_sum.load();
          is_last = finished.inc(Ordering.AcqRel) == parts.length() - 1;
        }
        barrier();
        if (is_last) for (int i = space.cell_index; i < parts.length(); i += 64) all_sum.fetch_add(parts[i]);
        barrier();
        if (is_last && space.cell_index == 0) result.store(all_sum.load());
      }
    ]=])
    local tiles = device.IS_FAST and 10000 or 200
    local parts, result = enki.GpuVec.new("int", tiles), enki.GpuAtomic.new("int")
    for base = 1, 20 do
      local run = base == 1 and reduce.run_debug or reduce.run_unchecked
      run(reduce, tiles * 64, base, parts, enki.GpuAtomic.new("int"), result)
      assert.equal(tiles * 64 * base + tiles * 64 // 100 * 4950, result:get())
    end
  end)

  it("guard ordinary memory with a lock of the kernel's own", function()
    local counts, done = enki.GpuVec.new("int", 16), enki.GpuAtomic.new("int")
    enki
      .kernel([=[
        kernel void count(atomic uint locks[], inout int counts[], atomic int done) {
          int slot = space.index % counts.length();
          bool finished = false;
          for (int tries = 0; tries < 20000 && !finished; tries++) {
            if (locks[slot].compare_exchange(0u, 1u, Ordering.Acquire) == 0u) {
              counts[slot]++;
              locks[slot].store(0u, Ordering.Release);
              finished = true;
            }
          }
          if (finished) done.inc();
        }
      ]=])
      :run_unchecked(2048, enki.GpuAtomicVec.new("uint", 16), counts, done)
    local total = 0
    for _, count in ipairs(counts:to_table()) do
      total = total + count
    end
    assert.equal(done:get(), total)
    assert.is_true(total >= 16)
  end)

  it("stop a kernel from being combined, and explain says so", function()
    local n = enki.GpuAtomic.new("int")
    local kernel = enki.kernel("kernel void f(atomic int n) { n.inc(Ordering.Release); }")
    assert.matches("not combined, because the kernel has an ordering", kernel:explain(10000, n), 1, true)
  end)
end)

describe("a cell that waits for another", function()
  it("stops waiting when that one has faulted", function()
    local turns = enki.GpuVec.new("int", 2)
    enki.kernel([=[
      kernel void f(atomic int flags[], out int turns) {
        int i = 0;
        if (space.index == 0) flags[5].store(1);
        barrier();
        if (space.index == 1) while (flags[0].load() == 0 && i < 50000) i++;
        if (space.in_bounds()) turns = i;
      }
    ]=])(enki.GpuAtomicVec.new("int", 1), turns)
    support.raises("bounds", enki.wait, "'flags'", "index 5")
    assert.is_true(turns:get(2) < 10000)
  end)
end)

describe("no cell is lost in a divergent loop with", function()
  for _, fence in ipairs({
    "n.inc(Ordering.AcqRel)",
    "n.load(Ordering.Acquire)",
    "in_tile.store(1, Ordering.Release)",
    "memoryBarrier()",
    "memoryBarrierBuffer(), memoryBarrierShared(), groupMemoryBarrier()",
    "memoryBarrier(gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease)",
    "subgroupMemoryBarrier()",
    "subgroupBarrier()",
    "controlBarrier(gl_ScopeSubgroup, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease)",
  }) do
    it(fence, function()
      local steps = enki.GpuVec.new("int", 512)
      -- A subgroup's barrier needs all of its lanes, so there only whole subgroups differ.
      local period = fence:find("[pl]Barrier%(") and not fence:find("Memory") and 128 or 1
      enki.kernel(
        [=[
          shared atomic int in_tile;
          kernel void f(atomic int n, out int steps) {
            int taken = 0;
            for (int i = 0; i < space.index / PERIOD * 7 % 23; i++) { FENCE; taken++; }
            steps = taken + 1;
          }
        ]=],
        { define = { FENCE = fence, PERIOD = period } }
      )(enki.GpuAtomic.new("int"), steps)
      assert.same(
        list(512, function(i)
          return (i - 1) // period * 7 % 23 + 1
        end),
        steps:to_table()
      )
    end)
  end
end)
