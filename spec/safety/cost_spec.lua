local child = require("spec.safety.child")
local enki = require("enki")

describe("the cost of a call", function()
  it("includes a barrier only between dispatches that conflict", function()
    local output = child.output(child.with_shim([=[
      local add, raise, scale, read, look = enki.kernel([[
        kernel void add(in uint x, atomic uint n) { n.fetch_add(x); }
        kernel void raise(in uint x, atomic uint n) { n.fetch_max(x); }
        kernel void scale(inout uint x) { x *= 3u; }
        kernel void read(atomic uint n, out uint x) { x = n.fetch_add(1); }
        kernel void look(atomic uint m[int], out uint x) { x = uint(m.contains(1)); m[1].inc(); }
      ]])
      local map = enki.GpuAtomicMap.new("int", "uint", 4)
      local n, vecs = enki.GpuAtomic.new("uint"), {}
      for i = 1, 10 do vecs[i] = enki.GpuVec.new("uint", 1000) end
      local function barriers(name, dispatch)
        enki.wait()
        enki.flow(function()
          local before = shim.calls().vkCmdPipelineBarrier or 0
          for i = 1, 10 do dispatch(i) end
          print(name, (shim.calls().vkCmdPipelineBarrier or 0) - before)
        end)
      end
      barriers("accumulating", function() add(vecs[1], n) end)
      barriers("independent", function(i) scale(vecs[i]) end)
      barriers("dependent", function() scale(vecs[1]) end)
      barriers("mixed operations", function(i) (i % 2 == 0 and add or raise)(vecs[1], n) end)
      barriers("results used", function(i) read(n, vecs[i]) end)
      barriers("map", function(i) look(map, vecs[i]) end)
    ]=]))
    assert.equal(
      "accumulating\t0\nindependent\t0\ndependent\t9\nmixed operations\t9\nresults used\t9\nmap\t9\n",
      output
    )
  end)

  it("includes no allocation by the driver for small resources", function()
    local output = child.output(child.with_shim([[
      local function make_and_free()
        do
          local _ <close> = enki.GpuVec.new("float", 100)
          local _ <close> = enki.GpuAtomic.new("uint")
          local _ <close> = enki.GpuQueue.new("int", 50)
          local _ <close> = enki.GpuAtomicMap.new("uint", "uint", 10)
        end
        enki.wait()
      end
      make_and_free()
      local before = shim.calls().vkAllocateMemory
      for _ = 1, 2000 do make_and_free() end
      print(before > 0, shim.calls().vkAllocateMemory - before)
    ]]))
    assert.equal("true\t0\n", output)
  end)

  it("includes none either for sizes that take turns, after others have been dropped", function()
    local output = child.output(child.with_shim([[
      local stale = {}
      for i = 1, 12 do stale[i] = enki.GpuVec.new("uint8_t", 4096 + 1100 * i) end
      for _, vec in ipairs(stale) do vec:free() end
      local before
      for turn = 1, 5 do
        before = turn == 2 and shim.calls().vkAllocateMemory or before
        for size = 300000, 900000, 300000 do
          enki.GpuVec.new("uint8_t", size):free()
          enki.wait()
        end
      end
      print(shim.calls().vkAllocateMemory - before)
    ]]))
    assert.equal("0\n", output)
  end)

  it("includes no allocation on the Lua heap for a dispatch", function()
    local shift =
      enki.kernel("kernel void shift(inout vec2 p, uniform vec2 by, atomic uint n) { p += by; n.inc(); }")
    local points, by, n = enki.GpuVec.new("vec2", 64), { 1, 2 }, enki.GpuAtomic.new("uint")
    local function growth()
      local before = collectgarbage("count")
      for _ = 1, 100 do
        shift(points, by, n)
        shift:run(64, points, by, n)
      end
      return collectgarbage("count") - before
    end
    collectgarbage("stop")
    finally(function()
      collectgarbage("restart")
    end)
    growth()
    assert.equal(0, growth())
    assert.equal(400 * 64, n:get())
  end)
end)
