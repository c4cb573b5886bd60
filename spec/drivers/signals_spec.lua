-- Where a signal costs an interrupt, batches end with events. A program must see no difference.
local child = require("spec.safety.child")
local device = require("spec.support.device")

local function run(source)
  return child.output(child.with_shim([[
    local n = enki.GpuAtomic.new("uint")
    local function load_bump() return enki.kernel("kernel void bump(atomic uint n) { n.inc(); }") end
    local bump = load_bump()
    local function calls(name) return shim.calls()[name] or 0 end
    -- A wait that sleeps asks for a signal, and one of no length never sleeps.
    local function start(kernel) return enki.flow(function() kernel:run(1, n) end) end
    local function poll(flow) repeat until flow:wait(0) end
    poll(start(bump))
  ]] .. source))
end

describe("small batches", function()
  it("seldom signal where that is costly, and reuse their command buffers", function()
    local signals, buffers, count = run([[
      local before = calls("signals")
      for _ = 1, 650 do poll(start(bump)) end
      print(calls("signals") - before, calls("vkAllocateCommandBuffers"), n:get())
    ]]):match("(%d+)\t(%d+)\t(%d+)")
    assert.equal(device.HAS_QUIET_BATCHES and 10 or 650, tonumber(signals))
    assert.is_true(tonumber(buffers) <= (device.HAS_QUIET_BATCHES and 66 or 2), buffers)
    assert.equal("651", count)
  end)

  it("keep nothing alive on an idle device", function()
    local output = run([[
      local before = calls("vkDestroyPipeline")
      bump = nil
      collectgarbage()
      print(calls("vkDestroyPipeline") - before)
    ]])
    assert.equal("1\n", output)
  end)

  it("keep nothing alive past the work that was running", function()
    local output = run([[
      local other = load_bump()
      poll(start(other))
      shim.stall(1)
      local running, before = start(bump), calls("vkDestroyPipeline")
      other = nil
      collectgarbage()
      assert(shim.stall(0) == 1, "the finalizer waited")
      poll(running)
      print(calls("vkDestroyPipeline") - before, n:get())
    ]])
    assert.equal("1\t3\n", output)
  end)

  it("end a wait that sleeps, though others follow them or the driver has no memory left", function()
    local output = run([[
      shim.stall(1)
      local first = start(bump)
      start(bump)
      print(first:wait(), n:get())
      shim.stall(3)
      local last = start(bump)
      shim.fail("always", 1)
      print(last:wait(), n:get())
    ]])
    assert.equal("true\t3\ntrue\t4\n", output)
  end)
end)
