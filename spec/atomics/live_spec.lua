local child = require("spec.safety.child")
local enki = require("enki")
local support = require("spec.support")

local device = enki.device()

local function live(name, value)
  return enki.GpuAtomic.new(name, value, { live = true })
end

-- Each cell reports in, and polls the flag for at most `polls` turns.
local watch = enki.kernel([=[
  kernel void watch(uniform int polls, atomic uint started, atomic uint stop, atomic uint stopped) {
    started.inc();
    for (int i = 0; i < polls; i++) {
      if (stop.load() != 0u) { stopped.inc(); return; }
    }
  }
]=])

describe("a live atomic", function()
  it("keeps program order through get and set, and is never combined", function()
    local count, n = enki.kernel("kernel void count(atomic int n) { n.inc(); }"), live("int", 1 << 30)
    assert.matches("because it is live", count:explain(5000, n), 1, true)
    count:run(5000, n)
    assert.equal((1 << 30) + 5000, n:get())
    count:run(5000, n)
    n:set(3)
    count:run(4, n)
    assert.equal(7, n:get())
  end)

  it("may be of 64 bits #int64_atomics", function()
    local n = live("int64_t", 1 << 40)
    enki.kernel("kernel void count(atomic int64_t n) { n.inc(); }"):run(5000, n)
    assert.equal((1 << 40) + 5000, n:get())
  end)

  it("holds 8 bytes at most", function()
    support.raises("argument", function()
      live("vec3")
    end, "8 bytes", "vec3")
  end)

  if device.live_atomics then
    it("is not kept from the host by vecs that are dropped while its kernel runs", function()
      local output = child.output(child.with_shim([[
        local watch = enki.kernel("kernel void watch(atomic uint stop, out uint x) { x = stop.load(); }")
        local stop = enki.GpuAtomic.new("uint", 0, { live = true })
        enki.wait()
        -- No work seems to finish until a wait has slept twice.
        shim.stall(2)
        for i = 1, 6 do
          local vec <close> = enki.GpuVec.new("uint", 1000000 * i)
          watch:run(1, stop, vec)
        end
        print(shim.stall(0))
      ]]))
      assert.equal("2\n", output)
    end)

    it("shows the host a running kernel's progress, and carries a stop flag to it", function()
      -- Unless stopped, either shape runs for many seconds. A CPU driver may cap each cell's loops.
      local cells, polls = 1 << 20, 20000
      if require("spec.support.device").IS_FAST then
        cells, polls = 64, 1 << 25
      end
      local started, stop, stopped = live("uint", 0), live("uint", 0), enki.GpuAtomic.new("uint")
      local flow = enki.flow(function()
        watch:run(cells, polls, started, stop, stopped)
      end)
      local seen
      repeat
        seen = started:load()
      until seen > 0 or flow:wait(0.001)
      local was_running = not flow:wait(0)
      stop:store(1)
      assert.is_true(flow:wait())
      assert.is_true(was_running)
      assert.is_true(seen > 0 and seen <= cells)
      assert.equal(cells, started:load())
      assert.is_true(stopped:get() > cells // 2)
    end)
  else
    it("names live_atomics where the device lacks them", function()
      support.raises("limit", function()
        live("uint", 0):load()
      end, "live_atomics")
    end)
  end

  if device.shared_atomics then
    it("takes adds from the host and the device at once", function()
      for _, name in ipairs({ "uint", "uint64_t", "float" }) do
        local add =
          enki.kernel("kernel void add(atomic T n) { n.fetch_add(T(1)); }", { define = { T = name } })
        local n, from_host = live(name, 0), 0
        local flow = enki.flow(function()
          add:run(1 << 20, n)
        end)
        repeat
          n:fetch_add(1)
          from_host = from_host + 1
        until flow:wait(0) or from_host == 1 << 23
        assert.equal((1 << 20) + from_host, n:get())
      end
    end)
  else
    it("names shared_atomics where the device lacks them", function()
      local n = live("uint", 4)
      support.raises("limit", function()
        n:fetch_add(1)
      end, "shared_atomics", "fetch_add")
      assert.equal(4, n:get())
    end)
  end
end)
