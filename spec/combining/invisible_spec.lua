local checks = require("spec.support.checks")
local device = require("spec.support.device")
local enki = require("enki")
local support = require("spec.support")

local vec, atomic = enki.GpuVec.new, enki.GpuAtomic.new
local CELLS = device.MANY

-- Runs the kernel, and returns how it ran.
local function run(source, ...)
  local kernel = enki.kernel(source)
  kernel:run(...)
  return kernel:explain(...)
end

-- How many cells have this remainder.
local function cells_with(remainder, divisor)
  return (CELLS - remainder + divisor - 1) // divisor
end

describe("combining is invisible:", function()
  it("a cell that returns early ends only itself", function()
    local before, after = atomic("uint"), vec("uint", 3)
    local how = run(
      [=[
        kernel void f(atomic uint before, atomic uint after[]) {
          before.inc();
          for (int i = 0; i < 2; i++) if (space.index % 3 == i) return;
          after[space.index % 3].inc();
        }
      ]=],
      CELLS,
      before,
      after
    )
    assert.matches("many cells.*before: combined.*after%[%]: combined", how)
    assert.same({ CELLS, { 0, 0, cells_with(2, 3) } }, { before:get(), after:to_table() })
  end)

  it("mutable globals restart for each cell", function()
    local sum = atomic("uint")
    local SOURCE = [=[
      uint calls = 5u, history[2] = {1u, 2u};
      uint parity = uint(space.index) & 1u;
      void call() { calls++; history[parity] += 10u; }
      kernel void f(atomic uint sum) { call(); sum.fetch_add(calls + history[0]); }
    ]=]
    assert.matches("many cells", run(SOURCE, CELLS, sum))
    assert.equal(17 * cells_with(0, 2) + 7 * cells_with(1, 2), sum:get())
  end)

  for feature, body in pairs({
    ["shared memory"] = "if (space.cell_index == 0) scratch = 1u; barrier(); n.fetch_add(scratch);",
    ["a barrier"] = "barrier(); n.inc();",
    ["a subgroup operation"] = "uint all = subgroupAdd(1u); if (subgroupElect()) n.fetch_add(all);",
    ["space.tile"] = "if (space.tile.x * 256 + space.cell.x == space.x) n.inc();",
    ["gl_GlobalInvocationID"] = "if (gl_GlobalInvocationID.x == uint(space.x)) n.inc();",
  }) do
    it(feature .. " keeps one cell for each invocation", function()
      local count, cells = atomic("uint"), CELLS // 256 * 256
      local source = ("shared uint scratch; kernel void f(atomic uint n) { %s }"):format(body)
      assert.matches("one cell for each invocation", run(source, cells, count))
      assert.equal(cells, count:get())
    end)
  end

  for _, case in ipairs({
    { "flag.fetch_or(1u, Ordering.Release);", "ordering" },
    { "memoryBarrierBuffer();", "fence" },
    { "for (int i = 0; i < 3 && flag.load() == 0u; i++) {}", "exit of the loop" },
    { "for (int i = 0; i < 3; i++) { uint seen = peek(flag); if (seen != 0u) break; }", "exit of the loop" },
    { "for (int i = 0; i < 3; i++) { bool go; look(flag, go); if (go) return; }", "exit of the loop" },
  }) do
    it("nothing is combined beside " .. case[1], function()
      local SOURCE = [=[
        uint peek(atomic uint flag) { return flag.load(); }
        void look(atomic uint flag, out bool go) { go = false; if (flag.load() != 0u) go = true; }
        kernel void f(atomic uint n, append int q, atomic uint flag) { n.inc(); q.push(1); %s }
      ]=]
      local count, queue = atomic("uint"), enki.GpuQueue.new("int", 5001)
      local how = run(SOURCE:format(case[1]), 5001, count, queue, atomic("uint"))
      assert.matches("plain plan.*n: not combined[^\n]*" .. case[2] .. ".*q: not combined", how)
      assert.same({ 5001, 5001 }, { count:get(), #queue })
    end)
  end

  it("a live atomic is not combined, and its neighbour is", function()
    local live, other = atomic("uint", 0, { live = true }), atomic("uint")
    local how = run("kernel void f(atomic uint a, atomic uint b) { a.inc(); b.inc(); }", 5001, live, other)
    assert.matches("a: not combined, because it is live.*b: combined", how)
    assert.same({ 5001, 5001 }, { live:get(), other:get() })
  end)

  it("a cell sees its own add through an overlapping argument", function()
    local bins, missed = vec("uint", 4), atomic("uint")
    local SOURCE = [=[
      kernel void f(atomic uint a[], atomic uint b[], atomic uint missed) {
        a[1].inc();
        if (b[0].fetch_or(0u) == 0u) missed.inc();
      }
    ]=]
    assert.matches(
      "a%[%]: not combined, because it overlaps",
      run(SOURCE, CELLS, bins, bins:slice(2, 4), missed)
    )
    assert.same({ { 0, CELLS, 0, 0 }, 0 }, { bins:to_table(), missed:get() })
  end)

  for _, operation in ipairs({ "add", "min", "max" }) do
    it("slots that fetch_" .. operation .. " never touches keep their NaN and -0", function()
      local UNTOUCHED = string.pack("I4I4I4", 0x7fc01234, 0x80000000, 0xffc00001)
      local bins = enki.GpuVec.from_bytes("float", UNTOUCHED .. string.pack("f", 0.5))
      local scalar = atomic("float", -0.0)
      local source = ([=[
        kernel void f(atomic float bins[], atomic float never) {
          bins[3].OPERATION(1.0);
          if (space.index < 0) never.OPERATION(1.0);
        }
      ]=]):gsub("OPERATION", "fetch_" .. operation)
      assert.matches("bins%[%]: combined.*never: combined", run(source, CELLS, bins, scalar))
      local touched = ({ add = CELLS + 0.5, min = 0.5, max = 1 })[operation]
      assert.equal(UNTOUCHED .. string.pack("f", touched), bins:to_bytes())
      assert.equal(-math.huge, 1 / scalar:get())
    end)
  end

  it("pushes that overflow the stage all arrive", function()
    local queue = enki.GpuQueue.new("int", 601 * 50)
    local SOURCE =
      "kernel void f(append int q) { for (int i = 1; i <= 50; i++) q.push(space.index * 50 + i); }"
    assert.matches("staged", run(SOURCE, 601, queue))
    checks.same_entries(support.list(601 * 50, math.tointeger), checks.sorted(queue:to_table()))
  end)

  it("bins, stages and the kernel's own shared memory keep to one budget", function()
    local words, cells = enki.device().shared_memory // 4 - 300, 256 * 40
    local a, b, queue = vec("uint", 256), vec("uint", 256), enki.GpuQueue.new("uvec4", cells)
    local source = ([=[
      shared uint own[%d];
      kernel void f(atomic uint a[], atomic uint b[], append uvec4 q) {
        own[own.length() - 1 - space.cell_index] = 2u;
        barrier();
        a[space.cell_index].fetch_add(own[own.length() - 256 + space.cell_index]);
        b[space.cell_index].inc();
        q.push(uvec4(3));
      }
    ]=]):format(words)
    local explained = run(source, cells, a, b, queue)
    assert.matches("a%[%]: combined in shared memory", explained)
    assert.is_truthy(
      explained:find("b%[%]: not combined[^\n]*too large") or explained:find("b%[%]: combined in runs"),
      explained
    )
    assert.equal(
      string.pack("I4", 80):rep(256) .. string.pack("I4", 40):rep(256),
      a:to_bytes() .. b:to_bytes()
    )
    checks.same_bytes(string.pack("I4", 3):rep(4 * cells), queue:to_vec():to_bytes())
  end)

  for name, format in pairs({ uint8_t = "I1", uint16_t = "I2", uint = "I4", double = "d" }) do
    it(
      "stores of " .. name .. " keep unassigned cells, the tail and a slice's neighbours" .. device.tags(name),
      function()
        local kernel =
          enki.kernel("kernel void f(out T x) { if (space.x % 3 == 1) x = T(1); }", { define = { T = name } })
        local old, new = string.pack(format, 9), string.pack(format, 1)
        for _, before in ipairs({ 16, 3 }) do
          local data = vec(name, before + CELLS + 40):fill(9)
          kernel:run(CELLS, data:slice(before + 1, before + CELLS + 20))
          local inside = (old .. new .. old):rep(CELLS // 3 + 1):sub(1, CELLS * #old)
          checks.same_bytes(old:rep(before) .. inside .. old:rep(40), data:to_bytes())
        end
      end
    )
  end

  for _, length in ipairs({ 1, 5, 256, 3001, 8192, 100003 }) do
    it(("%d bins, one of them hot, count exactly and report a bad index"):format(length), function()
      local bins = vec("uint", length + 2):fill(7)
      local count = enki.kernel([=[
        kernel void count(atomic uint bins[], uniform int stray) {
          bins[space.index == stray ? bins.length() : space.index % bins.length()].inc();
          bins[0].fetch_add(2u);
        }
      ]=])
      count:run(CELLS + 1, bins:slice(2, length + 1), CELLS)
      support.raises("bounds", enki.wait, "index " .. length, "cell " .. CELLS)
      local expected = support.list(length + 2, function(i)
        return 7
          + ((i == 1 or i == length + 2) and 0 or cells_with(i - 2, length))
          + (i == 2 and 2 * (CELLS + 1) or 0)
      end)
      checks.same_entries(expected, bins:to_table())
    end)
  end

  it("a kernel whose cells each loop a while stays exact over many cells", function()
    local sum = atomic("uint64_t")
    run(
      "kernel void f(atomic u64 sum) { for (int i = 0; i < 300; i++) sum.fetch_add(u64(i) << 20); }",
      CELLS,
      sum
    )
    assert.equal(CELLS * (299 * 150 << 20), sum:get())
  end)
end)
