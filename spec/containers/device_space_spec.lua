local checks = require("spec.support.checks")
local device = require("spec.support.device")
local enki = require("enki")
local support = require("spec.support")

local raises = support.raises
local vec, queue, atomic = enki.GpuVec.new, enki.GpuQueue.new, enki.GpuAtomic.new
local MANY = device.MANY

describe("a space sized on the device", function()
  local count, mark, total = enki.kernel([=[
    kernel void count(atomic uint sum, atomic int size) { sum.fetch_add(space.index + 1); size.fetch_max(space.size.x); }
    kernel void mark(out int x) { x = 1; }
    kernel void total(in int x, atomic int sum) { sum.fetch_add(x); }
  ]=])

  for _, name in ipairs({ "int", "uint", "int64_t", "uint64_t" }) do
    it("runs as many cells as a GpuAtomic of " .. name .. " holds", function()
      for _, cells in ipairs({ 0, 1, 257, MANY }) do
        local sum, size = atomic("uint"), atomic("int")
        count:run(atomic(name, cells), sum, size)
        assert.same({ cells * (cells + 1) // 2 & 0xffffffff, cells }, { sum:get(), size:get() })
      end
    end)
  end

  it("leaves the rest of a per-cell vec alone", function()
    for _, cells in ipairs({ 0, 3, MANY - 7, MANY }) do
      local data = vec("int", MANY)
      mark:run(atomic("int", cells), data)
      checks.same_bytes(string.pack("i4", 1):rep(cells) .. ("\0"):rep(4 * (MANY - cells)), data:to_bytes())
    end
  end)

  it("is a queue's count, which k(...) takes too", function()
    local items, sum = queue("int", MANY):write({ 1, 2, 3, 4 }):write({ 10, 20 }), atomic("int")
    total:run(items, items, sum)
    total(items, sum)
    assert.equal(60, sum:get())
  end)

  describe("that k(...) takes from a queue", function()
    local pair, double = enki.kernel([=[
      kernel void pair(in int a, in int b, atomic int sum) { sum.fetch_add(a * b); }
      kernel void twice(in int a, out int b) { b = 2 * a; }
    ]=])
    local push = enki.kernel("kernel void push(append int q) { q.push(1); }")
    local function pushed(length)
      local items = queue("int", 9)
      push:run(length, items)
      return items
    end

    it("must be the length of every other input, whether or not the host knows the count", function()
      local sum = atomic("int")
      for _, three in ipairs({ queue("int", 9):write({ 1, 1, 1 }), pushed(3) }) do
        for _, other in ipairs({
          vec("int", 5):fill(1),
          vec("int", 2),
          vec("int", 0),
          pushed(4),
          queue("int", 9),
        }) do
          for _, order in ipairs({ { three, other }, { other, three } }) do
            raises("argument", function()
              pair(order[1], order[2], sum)
              enki.wait()
            end, "no common length", checks.here(-2))
          end
        end
        pair(vec("int", { 1, 2, 3 }), three, sum)
        pair(three, pushed(3), sum)
      end
      assert.equal(2 * (6 + 3), sum:get())
    end)

    it("is refused at the call when the host does know it", function()
      raises("argument", function()
        pair(queue("int", 9):write({ 1, 2, 3 }), vec("int", 5), atomic("int"))
      end, "'a' has 3 elements and 'b' has 5")
    end)

    it("may fall short of a vec for the results, or of any argument under `run`", function()
      local results, sum, items = vec("int", 4), atomic("int"), pushed(3)
      double(items, results)
      pair:run(items, items, results, sum)
      assert.same({ { 2, 2, 2, 0 }, 6 }, { results:to_table(), sum:get() })
    end)
  end)

  for _, combine in ipairs({ true, false }) do
    it(("is read once, though the kernel changes it, with combine = %s"):format(combine), function()
      local grow, push = enki.kernel(
        "kernel void grow(atomic int n) { n.inc(); } kernel void push(append int q) { q.push(1); }",
        { combine = combine }
      )
      local size, items = atomic("int", 3), queue("int", 3 << 13):write({ 1, 1, 1 })
      enki.flow(function()
        for _ = 1, 13 do
          grow:run(size, size)
          push:run(items, items)
        end
      end)
      assert.same({ 3 << 13, 3 << 13 }, { size:get(), #items })
    end)
  end

  for _, case in ipairs({
    { "int", -1 },
    { "uint", 1 << 31 },
    { "int64_t", (1 << 32) + 1 },
    { "int64_t", -(1 << 32) },
  }) do
    it(("is a fault, and runs nothing, at the %s %d"):format(case[1], case[2]), function()
      local sum = atomic("uint")
      count:run(atomic(case[1], case[2]), sum, atomic("int"))
      raises("bounds", enki.wait, tostring(case[2]), checks.here(-1))
      assert.equal(0, sum:get())
    end)
  end

  it("is a fault, and runs nothing, beyond a per-cell argument", function()
    for _, length in ipairs({ 0, 4 }) do
      for _, space in ipairs({ atomic("int", 5), queue("int", 9):write({ 1, 2, 3, 4, 5 }) }) do
        local data = vec("int", 6)
        mark:run(space, data:slice(1, length))
        raises("bounds", enki.wait, "'x'", "5")
        assert.same({ 0, 0, 0, 0, 0, 0 }, data:to_table())
      end
    end
    local sum = atomic("int")
    total:run(3, queue("int", 9):write({ 1, 2 }), sum)
    raises("bounds", enki.wait, "'x'")
    assert.equal(0, sum:get())
  end)

  it("carries a frontier through many steps of one flow, as plain Lua does", function()
    local step = enki.kernel([=[
      kernel void step(in uint x, append uint next, atomic uint steps) {
        if (x == 1u) return;
        next.push(x % 2u == 0u ? x / 2u : 3u * x + 1u);
        steps.inc();
      }
    ]=])
    math.randomseed(3)
    local starts, expected, steps = {}, 0, atomic("uint")
    local longest = 0
    for i = 1, 5000 do
      local x, before = math.random(10000), expected
      starts[i] = x
      while x ~= 1 do
        x, expected = x % 2 == 0 and x // 2 or 3 * x + 1, expected + 1
      end
      longest = math.max(longest, expected - before)
    end
    local current, following = queue("uint", #starts):write(starts), queue("uint", #starts)
    enki.flow(function()
      for _ = 1, longest + 5 do
        step(current, following, steps)
        current:clear()
        current, following = following, current
      end
    end)
    assert.same({ expected, 0 }, { steps:get(), #current })
  end)
end)
