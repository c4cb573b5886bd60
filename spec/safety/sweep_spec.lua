-- To fail every call and allocation, run the scripts by hand with no stride.
local child = require("spec.safety.child")
local device = require("spec.support.device")
local support = require("spec.support")

-- Each turn opens a device, which is slow on a GPU.
local STRIDE = device.IS_FAST and 5 or 1

local function sweep(script, arguments)
  local command = ("%s %s spec/safety/scripts/%s %s"):format(child.SHIM, child.HOST, script, arguments)
  local output = child.output(support.shell(command))
  return tonumber(output:match("(%d+) errors")), output
end

describe("a typical script ends in an error or the right results, and leaks nothing,", function()
  it("whichever Vulkan call runs out of memory", function()
    assert.is_true(sweep("sweep_vulkan.lua", "once " .. STRIDE) > 15 // STRIDE)
  end)

  it("when Vulkan stays out of memory", function()
    assert.is_true(sweep("sweep_vulkan.lua", "always " .. 3 * STRIDE) > 5 // STRIDE)
  end)

  it("whichever submit loses the device", function()
    assert.is_true(sweep("sweep_vulkan.lua", "lose") > 1)
  end)

  for what, stride in pairs({ require = 401, script = 5 }) do
    it("when Lua runs out of memory in the " .. what, function()
      local errors, output = sweep("sweep_lua.lua", what .. " " .. stride)
      assert.is_true(errors > 20)
      assert.matches("\n0 objects left\n", output)
    end)
  end
end)

describe("a call that changes data in place does all its work or loses nothing,", function()
  for title, arguments in pairs({
    ["whichever Vulkan call runs out of memory"] = "once",
    ["when Vulkan stays out of memory"] = "always",
    ["when Lua runs out of memory"] = "lua 3",
    ["when it is interrupted"] = "interrupt 23",
  }) do
    it(title, function()
      assert.is_true(sweep("sweep_in_place.lua", arguments) > 15)
    end)
  end
end)
