local child = require("spec.safety.child")

describe("a lost device", function()
  local calls = { "vkQueueSubmit", "vkGetSemaphoreCounterValue", "vkWaitSemaphores" }
  calls[#calls + 1] = child.has_quiet_batches() and "vkGetEventStatus" or nil
  for _, call in ipairs(calls) do
    it("that " .. call .. " reports fails every later call at once, and the process ends cleanly", function()
      local output = child.output(child.with_shim(([[
        local vec, n, queue = enki.GpuVec.new("int", 9), enki.GpuAtomic.new("int"), enki.GpuQueue.new("int", 4)
        local bump = enki.kernel("kernel void bump(inout int x) { x++; }")
        local flow = enki.flow(function() bump(vec) end)
        enki.wait()
        shim.fail("lose", 1, %q)
        shim.stall(1)
        print(pcall(function() bump(vec) enki.wait() end))
        local function driver_calls()
          local total = 0
          for _, count in pairs(shim.calls()) do total = total + count end
          return total
        end
        local before = driver_calls()
        for _, call in ipairs({
          "enki.wait()", "enki.flow(print)", "enki.GpuVec.new('int', 1)", "enki.kernel('kernel void f() {}')",
          "bump(vec)", "vec:get(1)", "vec:fill(1)", "vec:clone()", "n:get()", "n:set(1)", "queue:push(1)", "flow:wait()",
        }) do
          local names = { enki = enki, bump = bump, vec = vec, n = n, queue = queue, flow = flow, print = print }
          local _, message = pcall(load(call, call, "t", names))
          assert(tostring(message):find("enki[device]: the device was lost", 1, true), call)
        end
        print(driver_calls() - before, vec)
        vec:free()
      ]]):format(call)))
      assert.matches(
        "^false\t[^\n]*enki%[device%]: the device was lost.*\n0\tGpuVec %(the device was lost",
        output
      )
    end)
  end
end)

describe("with no driver", function()
  it("require works, the list is empty, and the first use says what to install", function()
    local output = child.output(
      child.run(
        'print(#enki.devices(), pcall(enki.GpuVec.new, "int", 1)) print(pcall(enki.device))',
        "VK_DRIVER_FILES=/dev/null VK_ICD_FILENAMES=/dev/null"
      )
    )
    assert.matches(
      "^0\tfalse\t[^\n]*enki%[device%].*mesa%-vulkan%-drivers.*\nfalse\t[^\n]*enki%[device%]",
      output
    )
  end)
end)

describe("the choice of device", function()
  local function chosen(listed, options)
    local source = ("shim.list_devices(%s) print(enki.init(%s).name)"):format(listed, options or "")
    return child.output(child.with_shim(source, "ENKI_DEVICE=")):match("Listed Device (%u)")
  end

  it("is a discrete GPU, then an integrated one, then the CPU", function()
    assert.equal("C", chosen('"cpu", "integrated", "discrete", "cpu"'))
    assert.equal("B", chosen('"cpu", "integrated"'))
  end)

  it("can be the CPU all the same", function()
    assert.equal("B", chosen('"discrete", "cpu"', '{ device = "cpu" }'))
  end)

  it("includes a portability driver", function()
    assert.equal(
      "true\n",
      child.output(child.with_shim("shim.be_portability_driver() print(#enki.devices() > 0)"))
    )
  end)

  it("leaves out a device that lacks what enki requires", function()
    local output = child.output(child.with_shim('shim.hide("bufferDeviceAddress") print(pcall(enki.device))'))
    assert.matches("enki[device]: no Vulkan 1.2 driver with buffer addresses", output, 1, true)
  end)
end)

describe("a missing feature", function()
  -- Vulkan's name, enki's name, and a kernel that needs it.
  for _, case in ipairs({
    { "shaderFloat64", "float64", "kernel void f(inout double x) { x *= x; }" },
    { "shaderInt8", "int8", "kernel void f(inout uint8_t x) { x++; }" },
    { "shaderInt16", "int16", "kernel void f(inout int16_t x) { x++; }" },
    {
      "subgroupSupportedOperations",
      "subgroup_arithmetic",
      "kernel void f(inout int x) { x = subgroupAdd(x); }",
    },
  }) do
    it("raises limit naming " .. case[2] .. ", and other kernels still work", function()
      local output = child.output(child.with_shim(([[
        shim.hide(%q)
        print(enki.device().%s, pcall(enki.kernel, %q))
        local sum = enki.GpuAtomic.new("uint")
        enki.kernel("kernel void add(atomic uint sum) { sum.fetch_add(2); }"):run(50000, sum)
        print(sum:get())
      ]]):format(table.unpack(case))))
      assert.matches(
        ("^false\tfalse\t[^\n]*enki%%[limit%%][^\n]* needs %s, .*\n100000\n$"):format(case[2]),
        output
      )
    end)
  end
end)
