-- host sweep_vulkan.lua once|always|lose [STRIDE], with the shim preloaded
-- Runs the typical script in a new state for each Vulkan call that it makes, and fails that call.
local shim = require("shim")

local how, stride = ...
local EXPECTED =
  { once = "enki[memory]", always = "enki[memory]", lose = "enki[device]: the device was lost" }
local LOST = EXPECTED.lose

-- Unless the device is lost, the same state must work once the failures have ended.
local RUN = [[
  local shim, typical = require("shim"), require("spec.safety.scripts.typical")
  shim.fail(%q, %d)
  local succeeded, message = pcall(typical)
  local failed = shim.stop_failing()
  local works_again, problem = true, nil
  if not succeeded then works_again, problem = pcall(typical) end
  assert(works_again or problem:find("was lost") and %s, problem)
  return ("%%s %%s"):format(failed, message or "right")
]]

-- An open device keeps the driver loaded between the runs.
require("enki").device()
local objects_before, errors, recoveries = shim.live_objects(), 0, 0
for n = 1, math.maxinteger, math.tointeger(stride or 1) do
  local succeeded, result = host.run(RUN:format(how, n, how ~= "once" or 'failed == "vkEndCommandBuffer"'))
  local place = ("at call %d: %s"):format(n, result)
  assert(succeeded, place)
  assert(shim.live_objects() == objects_before, "objects leaked " .. place)
  local failed, outcome = result:match("^(%S+) (.*)$")
  if failed == "nil" then
    assert(outcome == "right", place)
    break
  elseif outcome == "right" then
    recoveries = recoveries + 1
  else
    -- Commands that could not be recorded cannot be replayed.
    local may_be_lost = failed == "vkEndCommandBuffer" or how == "always"
    assert(outcome:find(EXPECTED[how], 1, true) or may_be_lost and outcome:find(LOST, 1, true), place)
    errors = errors + 1
  end
end
print(("%d errors, %d recoveries"):format(errors, recoveries))
