local child = require("spec.safety.child")
local enki = require("enki")
local long_work = require("spec.support.long_work")
local support = require("spec.support")

local vec, atomic = enki.GpuVec.new, enki.GpuAtomic.new
local add = enki.kernel("kernel void add(uniform int n, inout int x) { x += n; }")

describe("a snapshot", function()
  for _, length in ipairs({ 0, 3, 5000, 3000000 }) do
    it(("of %d elements has them as they were when it was taken"):format(length), function()
      local xs = enki.GpuVec.range(length):clone()
      add(1, xs)
      local first = xs:read_async()
      add(10, xs)
      local second = xs:read_async()
      xs:free()
      assert.same({ length, length, "int" }, { #first, #second, first:type() })
      for snapshot, added in pairs({ [first] = 1, [second] = 11 }) do
        local bytes = snapshot:to_bytes()
        assert.equal(4 * length, #bytes)
        for i = length, 1, -997 do
          assert.same(
            { i - 1 + added, i - 1 + added },
            { snapshot[i], (string.unpack("i4", bytes, 4 * i - 3)) }
          )
        end
      end
    end)
  end

  it("has the reading calls of a vec", function()
    local snapshot = vec("int", { 9, 1, 2, 3, 4, 5, 6, 9 }):slice(2, 7):reshape(3, 2):read_async()
    assert.same({ { 1, 2, 3, 4, 5, 6 }, 5, 3, 2 }, { snapshot:to_table(), snapshot:get(5), snapshot:shape() })
    for _, walk in ipairs({ pairs, ipairs }) do
      local seen = {}
      for i, x in walk(snapshot) do
        seen[i] = x
      end
      assert.same({ 1, 2, 3, 4, 5, 6 }, seen)
    end
    support.raises("bounds", function()
      snapshot:get(7)
    end)
    local folder <close> = support.folder()
    snapshot:save(folder.path .. "/a.npy")
    assert.equal("GpuVec<int>[3 x 2] {1, 2, 3, 4, 5, 6}", tostring(enki.GpuVec.load(folder.path .. "/a.npy")))
  end)

  it("takes a pending vec", function()
    local xs = vec("int", { 1, 2, 3 })
    assert.same({ 2, 4, 6 }, (xs * 2):read_async():to_table())
    assert.same({ 2, 3 }, xs:filter("x > 1"):read_async():to_table())
  end)

  it("has the reading calls of atomics, queues and maps", function()
    local note = enki.kernel([[
      kernel void note(in int x, atomic float total, atomic uint bins[], append int kept, atomic uint counts[int]) {
        total.fetch_add(float(x)); bins[x % 2].inc(); counts[x].inc();
        if (x > 5) kept.push(x);
      }
    ]])
    local resources = {
      atomic("float"),
      enki.GpuAtomicVec.new("uint", 2),
      enki.GpuQueue.new("int", 9),
      enki.GpuAtomicMap.new("int", "uint", 9),
    }
    note(vec("int", { 2, 2, 7 }), table.unpack(resources))
    local total, bins, kept, counts = table.unpack(support.list(4, function(i)
      return resources[i]:read_async()
    end))
    note(vec("int", { 8, 2 }), table.unpack(resources))
    assert.same({ 11, 11, 2, { 2, 1 } }, { total:get(), total:load(), bins:load(1), bins:to_table() })
    assert.same({ 1, 9, { 7 } }, { #kept, kept:capacity(), kept:to_table() })
    assert.same({ 2, 2, { [2] = 2, [7] = 1 } }, { #counts, counts:get(2), counts:to_table() })
    assert.is_nil(counts:get(8))
    assert.same({ 4, 5 }, resources[3]:write({ 4, 5 }):read_async():to_table())
  end)

  it("raises the faults before it, and leaves those after it", function()
    local pick = enki.kernel("kernel void pick(uniform int i, in int xs[], out int y) { y = xs[i]; }")
    local xs, ys = vec("int", { 6 }), vec("int", 1)
    pick(0, xs, ys)
    local before = ys:read_async()
    pick(4, xs, ys)
    local after = ys:read_async()
    assert.equal(6, before[1])
    support.raises("bounds", function()
      after:wait()
    end, "index 4")
    assert.equal(0, after[1])
  end)

  describe("beside long work", function()
    local slow = enki.kernel(long_work.source("finished.inc();"))
    local function block()
      slow:run(long_work.CELLS, long_work.TURNS, atomic("uint"))
    end
    after_each(enki.cancel)

    it("never waits for what comes later, in a flow too", function()
      local xs, n, taken = vec("int", 100000):fill(3), atomic("uint", 4), nil
      local queue, map = enki.GpuQueue.new("int", 2):write({ 5 }), enki.GpuAtomicMap.new("int", "int", 2)
      local flow = enki.flow(function()
        taken = { xs:read_async(), n:read_async(), queue:read_async(), map:read_async() }
        block()
      end)
      assert.is_true(taken[1]:wait())
      assert.same(
        { 3, 400000, 4, { 5 }, 0 },
        { taken[1][9], #taken[1]:to_bytes(), taken[2]:get(), taken[3]:to_table(), #taken[4] }
      )
      assert.is_false(flow:wait(0))
    end)

    it("lets a kernel be collected without waiting", function()
      local xs, dropped = vec("int", { 1 }), { enki.kernel("kernel void triple(inout int x) { x *= 3; }") }
      dropped[1](xs)
      assert.equal(3, xs[1])
      local flow = enki.flow(block)
      assert.is_false(flow:wait(0.02))
      dropped[1] = nil
      collectgarbage()
      collectgarbage()
      assert.is_false(flow:wait(0.02))
    end)

    it("does not block a coroutine that polls", function()
      local xs = vec("int", { 1, 2 })
      local poll = coroutine.wrap(function()
        block()
        local snapshot = xs:read_async()
        while not snapshot:wait(0) do
          coroutine.yield(tostring(snapshot))
        end
        return snapshot:to_table()
      end)
      for _ = 1, 3 do
        assert.equal("Snapshot of a GpuVec (running)", poll())
      end
      enki.cancel()
      assert.same({ 1, 2 }, poll())
    end)
  end)

  it("lets a loop keep two frames in flight, in bounded memory", function()
    local output = child.output(child.run([[
      local xs, frames, most = enki.GpuVec.new("int", 1 << 20), {}, 0
      local advance = enki.kernel("kernel void advance(inout int x) { x++; }")
      for frame = 1, 200 do
        advance(xs)
        frames[frame], frames[frame - 3] = xs:read_async(), nil
        assert(frame <= 2 or frames[frame - 2][#xs] == frame - 2)
        most = math.max(most, enki.memory().used)
      end
      print(most // (4 * #xs))
    ]]))
    assert.is_true(tonumber(output) < 40, output)
  end)

  it("is freed, and refuses what it cannot do", function()
    local snapshot, one = vec("int", 1000):read_async(), atomic("int"):read_async()
    for text, action in pairs({
      ["cannot be written"] = function()
        snapshot[1] = 2
      end,
      ["a snapshot of a GpuVec has no method 'capacity'"] = function()
        snapshot:capacity()
      end,
      ["has no length"] = function()
        return #one
      end,
      ["seconds to wait"] = function()
        snapshot:wait(-1)
      end,
      ["Snapshot"] = function()
        add(1, snapshot)
      end,
    }) do
      support.raises("argument", action, text)
    end
    collectgarbage()
    local used = enki.memory().used
    do
      local _ <close> = snapshot
    end
    assert.same({ used - 4000, "Snapshot (freed)" }, { enki.memory().used, tostring(snapshot) })
    support.raises("argument", function()
      return snapshot[1]
    end, "this Snapshot has been freed")
  end)
end)
