-- host sweep_lua.lua require|script [STRIDE], with the shim preloaded
-- Fails each Lua allocation in turn: of `require("enki")` in a new state, or of the typical script in this one.
local shim = require("shim")

local what, stride = ...

-- Made before enki is loaded, so it is finalized after enki has shut down.
package.loaded.last_words = setmetatable({}, {
  __gc = function()
    print(("%d objects left"):format(shim.live_objects()))
  end,
})

-- Lua tries an allocation twice. Even turns fail just that one, and odd turns all that follow it too.
local function failures(turn)
  return turn % 2 == 0 and 2 or math.maxinteger
end

-- The loader passes the error of the parser on as text, and the auxiliary library adds the place.
local function check_error(message, n)
  assert(message:find("not enough memory", 1, true), ("at allocation %d: %s"):format(n, message))
end

local ATTEMPTS = {}

function ATTEMPTS.require(n, turn)
  local succeeded, result = host.run(([[
    local has_failed, succeeded, message = host.pcall_failing(%d, %d, function() require("enki") end)
    return not has_failed and "finished" or succeeded and "right" or message
  ]]):format(n, failures(turn)))
  assert(succeeded, result)
  return result ~= "finished", result == "right", result
end

local typical = require("spec.safety.scripts.typical")

function ATTEMPTS.script(n, turn)
  local has_failed, succeeded, message = host.pcall_failing(n, failures(turn), typical)
  collectgarbage()
  assert(require("enki").memory().used == 0, "device memory leaked at allocation " .. n)
  return has_failed, succeeded, message
end

local function live_pipelines()
  typical()
  collectgarbage()
  require("enki").wait()
  return shim.calls().vkCreateComputePipelines - (shim.calls().vkDestroyPipeline or 0)
end

local pipelines_before, turn, errors = live_pipelines(), 0, 0
repeat
  local n = 1 + turn * math.tointeger(stride or 1)
  local has_failed, succeeded, message = ATTEMPTS[what](n, turn)
  if has_failed and not succeeded then
    check_error(message, n)
    errors = errors + 1
  end
  turn = turn + 1
until not has_failed
assert(live_pipelines() == pipelines_before, "pipelines leaked")
print(("%d errors, %d recoveries"):format(errors, turn - 1 - errors))
