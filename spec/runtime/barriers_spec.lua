-- lavapipe gives right results without barriers, so these read the commands that enki records.
local child = require("spec.safety.child")
local device = require("spec.support.device")

-- The bits are those of VkPipelineStageFlagBits and VkAccessFlagBits.
local INDIRECT_STAGE = 0x2
local KERNEL = { stages = 0x800, reads = 0x20, writes = 0x40 }
local TRANSFER = { stages = 0x1000, reads = 0x800, writes = 0x1000 }
local USES = {
  vkCmdDispatch = KERNEL,
  vkCmdDispatchIndirect = { stages = KERNEL.stages | INDIRECT_STAGE, reads = 0x21, writes = KERNEL.writes },
  vkCmdFillBuffer = TRANSFER,
  vkCmdUpdateBuffer = TRANSFER,
  vkCmdCopyBuffer = TRANSFER,
  host = { stages = 0x4000, reads = 0x2000, writes = 0x4000 },
}

local SCRIPT = [=[
  local bump, scale, risk, say = enki.kernel([[
    kernel void bump(atomic uint n) { n.exchange(1u); }
    kernel void scale(inout uint x) { x *= 3u; }
    kernel void risk(inout uint x) { x = 7u / (x + 1u); }
    kernel void say(in uint x) { if (x == 9u) printf("nine"); }
  ]])
  local n, data = enki.GpuAtomic.new("uint", 1), enki.GpuVec.new("uint", 2000)
  local few, small = data:slice(1, 100), enki.GpuVec.new("uint", 10)
  local steps = {
    bump = function() bump:run(1, n) end,
    sized = function() bump:run(n, n) end,
    set = function() n:set(1) end,
    scale = function() scale(data) end,
    fill = function() data:fill(7) end,
    dab = function() few:fill(7) end,
    wipe = function() small:fill(7) end,
    risk = function() risk(data) end,
    say = function() say(data) end,
  }
  local function run()
    for name in ("%s"):gmatch("%%a+") do steps[name]() end
  end
  enki.wait()
  shim.take_commands()
  -- While work seems unfinished, the host writes nothing in the device's place.
  shim.stall(1)
  %s
  shim.stall(0)
  enki.wait()
  for _, c in ipairs(shim.take_commands()) do
    print(c.name, c.from_stages, c.to_stages, c.from_accesses, c.to_accesses)
  end
]=]

-- Returns the commands that do work, and the host last, each with the barriers since the one before it.
local function record(steps, call)
  local output = child.output(child.with_shim(SCRIPT:format(steps, call)))
  local work, barriers = {}, {}
  for name, from, to, written, used in output:gmatch("(%a+)\t(%d+)\t(%d+)\t(%d+)\t(%d+)") do
    if name == "vkCmdPipelineBarrier" then
      barriers[#barriers + 1] =
        { from = tonumber(from), to = tonumber(to), written = tonumber(written), used = tonumber(used) }
    elseif name ~= "vkCmdDispatchIndirect" or work[#work].name ~= name then -- else a further part of it
      work[#work + 1], barriers = { name = name, barriers = barriers }, {}
    end
  end
  work[#work + 1] = { name = "host", barriers = barriers }
  return work
end

local function is_ordered(earlier, later)
  local before, after = USES[earlier.name], USES[later.name]
  for _, barrier in ipairs(later.barriers) do
    -- Waiting for a kernel includes waiting for the read of its counts.
    local missing = before.stages & ~INDIRECT_STAGE & ~barrier.from
      | before.writes & ~barrier.written
      | after.stages & ~barrier.to
      | (after.reads | after.writes) & ~barrier.used
    if missing == 0 then
      return true
    end
  end
  return false
end

-- Each step uses what the one before it wrote, and each kind follows each kind. A sized step is two commands.
local CHAINS = {
  ["bump bump sized bump set sized sized set set bump"] = { commands = 13, indirect = 3 },
  ["scale fill fill scale scale dab dab scale dab fill"] = { commands = 10, indirect = 0 },
}

for where, call in pairs({ ["in a flow"] = "enki.flow(run)", ["outside a flow"] = "run()" }) do
  describe("barriers " .. where, function()
    for steps, expected in pairs(CHAINS) do
      it("order " .. steps .. ", and hold back indirect reads only for them", function()
        local work, reaching_indirect = record(steps, call), 0
        assert.equal(expected.commands, #work - 1)
        for i = 2, #work - 1 do
          assert.is_true(is_ordered(work[i - 1], work[i]), ("command %d, %s"):format(i, work[i].name))
          for _, barrier in ipairs(work[i].barriers) do
            reaching_indirect = reaching_indirect + (barrier.to & INDIRECT_STAGE ~= 0 and 1 or 0)
          end
        end
        assert.equal(expected.indirect, reaching_indirect)
      end)
    end
  end)
end

describe("a barrier between two kernels", function()
  it("does not stand in for the one that a later transfer needs", function()
    local work = record("scale bump bump fill", "enki.flow(run)")
    assert.equal("vkCmdFillBuffer", work[4].name)
    assert.is_true(is_ordered(work[1], work[4]))
  end)
end)

describe("the barrier that ends a batch", function()
  it("never parts an indirect dispatch from the kernel that works out its counts", function()
    -- The first batch has room for only one of the two.
    local fill = "enki.flow(function() for _ = 1, 1023 do steps.bump() end shim.take_commands() run() end)"
    local work = record("sized", fill)
    assert.equal("vkCmdDispatchIndirect", work[2].name)
    assert.equal(0, work[2].barriers[1].to & USES.host.stages)
    assert.is_true(is_ordered(work[1], work[2]))
  end)

  for step, what in pairs({ bump = "an atomic", wipe = "a small vec", risk = "a fault", say = "output" }) do
    it("shows the host " .. what, function()
      local work = record(step, "run()")
      assert.is_true(is_ordered(work[#work - 1], work[#work]))
    end)
  end

  if device.POSE == "nvidia" then
    it("leaves out the host if nothing mapped was written", function()
      local work = record("scale fill", "enki.flow(run)")
      assert.equal(0, work[#work].barriers[1].to & USES.host.stages)
    end)
  end
end)
