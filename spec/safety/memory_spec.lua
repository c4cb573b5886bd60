local child = require("spec.safety.child")
local enki = require("enki")
local support = require("spec.support")

local MIB = 1 << 20

describe("under a memory limit", function()
  for _, mode in ipairs({ "incremental", "generational" }) do
    it("a script drops 20 times as much, with the " .. mode .. " collector", function()
      -- Each vec lives long enough to grow old, and is dropped with work in flight.
      local output = child.output(child.run(([[
        collectgarbage(%q)
        local limit = 8 << 20
        enki.init({ memory_limit = limit })
        local bump = enki.kernel("kernel void bump(inout uint x) { x++; }")
        local recent, most = {}, 0
        for i = 1, 160 do
          recent[i %% 4] = enki.GpuVec.new("uint", limit // 32):fill(i)
          bump:run(1000, recent[i %% 4])
          for _ = 1, 2000 do local _ = {} end
          most = math.max(most, enki.memory().reserved)
        end
        print(recent[0][1000], recent[1][1001], most <= limit)
      ]]):format(mode)))
      assert.equal("161\t157\ttrue\n", output)
    end)
  end

  it("running out is a memory error, and earlier data is intact", function()
    local output = child.output(child.run([[
      enki.init({ memory_limit = 1 << 20 })
      local kept = {}
      local _, message = pcall(function()
        for i = 1, 11 do kept[i] = enki.GpuVec.new("int", 25000):fill(i) end
      end)
      print(#kept, message:match("enki%[%a+%]"))
      for _, make in ipairs({
        function() return kept[1]:clone() end,
        function() return enki.GpuQueue.new("int", 25000) end,
        function() return enki.GpuAtomicMap.new("int", "int", 25000) end,
      }) do
        assert(select(2, pcall(make)):find("enki[memory]", 1, true))
      end
      for i, vec in ipairs(kept) do assert(vec:to_bytes() == string.pack("i4", i):rep(25000)) end
      kept[1]:free()
      print(kept[2]:clone()[25000])
    ]]))
    assert.equal("10\tenki[memory]\n2\n", output)
  end)
end)

describe("when the driver has no more memory", function()
  it("earlier data is intact, and work goes on once it has some", function()
    local output = child.output(child.with_shim([[
      local kept = enki.GpuVec.new("int", 25000):fill(7)
      shim.fail("always", 1, "vkAllocateMemory")
      print(pcall(enki.GpuVec.new, "int", 1 << 20))
      shim.stop_failing()
      print(kept[25000], #enki.GpuVec.new("int", 1 << 20))
    ]]))
    assert.matches("^false\t[^\n]*enki%[memory%].*\n7\t1048576\n$", output)
  end)
end)

describe("freeing", function()
  local add = enki.kernel("kernel void add(in uint x, atomic uint sum) { sum.fetch_add(x); }")

  it("what work still uses does not hand its memory to the next resource", function()
    local sum = enki.GpuAtomic.new("uint")
    enki.flow(function()
      for i = 1, 50 do
        local vec <close> = enki.GpuVec.from_bytes("uint", string.pack("I4", i):rep(1000))
        add(vec, sum)
      end
    end)
    assert.equal(1000 * 50 * 51 // 2, sum:get())
  end)

  it("a vec leaves its views working, and the last of them gives the memory back", function()
    collectgarbage()
    collectgarbage()
    local before = enki.memory().used
    local vec = enki.GpuVec.new("uint", { 1, 2, 3, 4 })
    local view = vec:slice(2, 3)
    vec:free()
    enki.GpuVec.new("uint", { 9, 9, 9, 9 }):free()
    assert.same({ 2, 3 }, view:to_table())
    support.raises("argument", function()
      vec:get(1)
    end, "freed")
    view:free()
    assert.equal(before, enki.memory().used)
  end)

  it("from a finalizer, at any allocation of a call, gives the right result or an error", function()
    local result = support.shell(child.HOST .. " spec/safety/scripts/free_in_finalizer.lua")
    local interrupted = tonumber(child.output(result):match("(%d+) calls were interrupted"))
    assert.is_true(interrupted > 20)
  end)
end)

describe("a flow of a million dispatches", function()
  it("runs in bounded memory", function()
    -- The layer and lavapipe's threads would slow this down, and the sanitizer's quarantine would count as growth.
    local output = child.output(child.run(
      [[
        local function kib() return tonumber(io.open("/proc/self/status"):read("a"):match("VmRSS:%s*(%d+)")) end
        local tick, n = enki.kernel("kernel void tick(atomic uint n) { n.inc(); }"), enki.GpuAtomic.new("uint")
        local sizes = {}
        enki.flow(function()
          for i = 1, 1000000 do
            tick:run(1, n)
            sizes[#sizes + 1] = i % 100000 == 0 and kib() or nil
          end
        end)
        print(n:get(), math.max(table.unpack(sizes)) - sizes[1])
      ]],
      "VK_INSTANCE_LAYERS= LP_NUM_THREADS=0 ASAN_OPTIONS=$ASAN_OPTIONS:quarantine_size_mb=1"
    ))
    local count, growth_kib = output:match("(%d+)\t(%d+)")
    assert.equal("1000000", count)
    assert.is_true(tonumber(growth_kib) * 1024 < 32 * MIB, output)
  end)
end)

describe("a vec of 5 GiB", function()
  local LENGTH = 5 * 256 * MIB

  it("is right to its last element, or is refused by a device that cannot hold it", function()
    local device = enki.device()
    if device.max_allocation < 4 * LENGTH then
      support.raises(device.kind == "gpu" and device.memory < 4 * LENGTH and "memory" or "limit", function()
        enki.GpuVec.new("uint", LENGTH)
      end, "one allocation")
      return
    end
    local number, check = enki.kernel([=[
      kernel void number(inout uint x) { x += uint(space.x); }
      kernel void check(in uint xs[], atomic uint right) { if (xs[space.x] == uint(space.x) + 7u) right.inc(); }
    ]=])
    local vec <close> = enki.GpuVec.new("uint", LENGTH)
    local right = enki.GpuAtomic.new("uint")
    assert.equal(0, vec[LENGTH])
    number(vec:fill(7))
    check:run(LENGTH, vec, right)
    assert.equal(LENGTH, right:get())
    vec[LENGTH - 1] = 1
    assert.same({ LENGTH + 4, 1, LENGTH + 6 }, vec:slice(LENGTH - 2, LENGTH):to_table())
    local copy <close> = vec:clone()
    assert.equal(LENGTH + 6, copy[LENGTH])
    assert.equal((1 << 30) + 7, copy[(1 << 30) + 1])
  end)
end)
