-- One case of the call fuzzer: a random program, whose results must be those of running each call at once.
local World = require("spec.fuzz.calls.model")
local device = require("spec.support.device")
local enki = require("enki")
local pick = require("spec.fuzz.calls.choose").one_of
local sorted_keys = require("spec.support").sorted_keys

local BLOCKS = device.IS_FAST and { 1, 4099, 65536, 65537 } or { 1, 1, 3, 256 }
local STEPS = 120
-- Each new chain of operations costs a compile. So only one case in this many has any, and the rest keep to a few.
local ANY_CHAIN_PERIOD = 50

-- The calls that need not wait; and those that do, with the rest.
local WORK, OTHERS = {}, {}
for _, name in ipairs({ "kernels", "expressions", "changes" }) do
  local calls = require("spec.fuzz.calls." .. name)
  for from, to in pairs({ [calls.work] = WORK, [calls.others] = OTHERS }) do
    for call_name, call in pairs(from) do
      assert(not WORK[call_name] and not OTHERS[call_name], call_name)
      to[call_name] = call
    end
  end
end

local step

function OTHERS.flow(world)
  local stops = math.random(5) == 1
  local succeeded, flow = pcall(enki.flow, function()
    for _ = 1, math.random(0, 25) do
      step(world)
    end
    assert(not stops, "stopped")
  end)
  assert(succeeded or stops and flow:find("stopped$"), flow)
  if succeeded and math.random(2) == 1 then
    flow:wait(pick({ 0, math.huge }))
  end
end

local WORK_NAMES, OTHER_NAMES = sorted_keys(WORK), sorted_keys(OTHERS)

function step(world)
  if #world.trace < STEPS then
    local name = math.random(4) == 1 and pick({ "compute", "compute", "compute", "reduce", "copy" })
      or math.random(6) > 1 and pick(WORK_NAMES)
      or math.random(3) == 1 and "flow"
      or pick(OTHER_NAMES)
    world.trace[#world.trace + 1] = name
    world.count("calls");
    (WORK[name] or OTHERS[name])(world)
  end
end

return function(count, case)
  local world = World.new(pick(BLOCKS))
  world.trace, world.count, world.has_any_chain = {}, count, case % ANY_CHAIN_PERIOD == 0
  local succeeded, problem = pcall(function()
    WORK.new(world)
    while #world.trace < STEPS do
      step(world)
    end
    world:check_all()
  end)
  assert(succeeded, ("%s\nafter %s"):format(problem, table.concat(world.trace, " ")))
end
