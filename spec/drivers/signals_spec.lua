-- Where a signal costs an interrupt, batches end with events. A program must see no difference.
local child = require("spec.safety.child")
local device = require("spec.support.device")
local enki = require("enki")

local IS_QUIET = child.has_quiet_batches()

local function run(source)
  return child.output(child.with_shim([[
    local n = enki.GpuAtomic.new("uint")
    local function load_bump() return enki.kernel("kernel void bump(atomic uint n) { n.inc(); }") end
    local bump = load_bump()
    local function calls(name) return shim.calls()[name] or 0 end
    local function start(kernel) return enki.flow(function() kernel:run(1, n) end) end
    -- A wait that sleeps asks for a signal, and one of no length never sleeps.
    local function poll(flow) repeat until flow:wait(0) end
    poll(start(bump))
  ]] .. source))
end

describe("small batches", function()
  it("seldom signal where that is costly, and reuse their command buffers", function()
    if device.POSE then
      assert.equal(device.POSE == "nvidia", IS_QUIET)
    end
    local signals, buffers, count = run([[
      local before = calls("signals")
      for _ = 1, 650 do poll(start(bump)) end
      print(calls("signals") - before, calls("vkAllocateCommandBuffers"), n:get())
    ]]):match("(%d+)\t(%d+)\t(%d+)")
    assert.equal(IS_QUIET and 10 or 650, tonumber(signals))
    assert.is_true(tonumber(buffers) <= (IS_QUIET and 66 or 2), buffers)
    assert.equal("651", count)
  end)

  it("delay no destruction, whether the device is idle or has more of them", function()
    local output = run([[
      local kept = {}
      for _, is_busy in ipairs({ false, true }) do
        local other = load_bump()
        poll(start(other))
        local before = calls("vkDestroyPipeline")
        if is_busy then start(bump) end
        other = nil
        collectgarbage()
        local at_once = calls("vkDestroyPipeline") - before
        local negate = enki.kernel("kernel void negate(inout int x) { x = -x; }")
        negate(enki.GpuVec.new("int", 1))
        print(at_once, calls("vkDestroyPipeline") - before)
        kept[negate] = true
      end
      print(n:get())
    ]])
    -- A driver that would wait for the running work destroys it when the next one is built.
    local while_busy = require("enki.core").target().destroying_waits and 0 or 1
    assert.equal(("1\t1\n%d\t1\n4\n"):format(while_busy), output)
  end)

  if enki.device().live_atomics then
    it("make no finalizer wait for a kernel that is waiting for the host", function()
      -- Unless stopped, either shape runs for seconds. Its first run is short, and so is no guide to its second.
      local cells, polls = 1 << 16, 20000
      if device.IS_FAST then
        cells, polls = 64, 1 << 24
      end
      local output = run(([=[
        local watch = enki.kernel([[
          kernel void watch(uniform int polls, atomic uint started, atomic uint stop, atomic uint stopped) {
            started.store(1u);
            for (int i = 0; i < polls; i++) if (stop.load() != 0u) { stopped.store(1u); return; }
          }
        ]])
        local stop, stopped = enki.GpuAtomic.new("uint", 1, { live = true }), enki.GpuAtomic.new("uint")
        local started = enki.GpuAtomic.new("uint", 0, { live = true })
        local function start_watching() watch:run(%d, %d, started, stop, stopped) end
        for _ = 1, 2 do
          start_watching()
          enki.wait()
        end
        started:set(0)
        stop:set(0)
        stopped:set(0)
        poll(start(bump))
        local before = calls("vkDestroyPipeline")
        start_watching()
        local start_time = enki.clock()
        repeat until started:load() == 1 or enki.clock() > start_time + 10
        bump = nil
        collectgarbage()
        stop:store(1)
        print(stopped:get())
        watch = nil
        collectgarbage()
        print(calls("vkDestroyPipeline") - before)
      ]=]):format(cells, polls))
      assert.equal("1\n2\n", output)
    end)
  end

  it("get a signal for a wait that sleeps, which ends even if the driver has no memory for one", function()
    local output = run([[
      shim.stall(3)
      local before = calls("signals")
      print(start(bump):wait(), calls("signals") - before)
      shim.stall(3)
      local last = start(bump)
      shim.fail("always", 1, "vkQueueSubmit")
      print(last:wait(), n:get(), shim.stop_failing())
    ]])
    assert.equal(("true\t1\ntrue\t3\t%s\n"):format(IS_QUIET and "vkQueueSubmit" or nil), output)
  end)

  it("hold up no exit from another thread after a submission has failed", function()
    local result = child.in_host(
      [[
      local shim = require("shim")
      local n = enki.GpuAtomic.new("uint")
      local bump, other = enki.kernel("kernel void a(atomic uint n) { n.inc(); } kernel void b(atomic uint n) { n.dec(); }")
      other:run(1, n)
      other = nil
      local before = shim.calls().vkDestroyPipeline
      repeat collectgarbage() enki.memory() until shim.calls().vkDestroyPipeline > before
      shim.fail("always", 1, "vkQueueSubmit")
      bump:run(1, n)
      host.threads("os.exit(6)")
    ]],
      child.SHIM
    )
    assert.equal(6, result.status, result.err)
  end)
end)
