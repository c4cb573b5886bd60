--- Recognizes counted loops, such as `for (int i = 0; i < n; i++)`.
local any = require("enki.compiler.analyse.any")
local constant = require("enki.compiler.constant")
local types = require("enki.types")
local words = require("enki.compiler.words")

local loops = {}

local COMPARISONS = words("< > <= >= !=")
-- A loop that is longer than this, and does not simply add, is treated as of unknown length.
local MOST_SIMULATED = 64

---@param node enki.Node|false|nil
---@return enki.Variable?
local function plain_variable(node)
  return node and node.tag == "access" and #node.steps == 0 and node.variable or nil
end

--- Whether the expression has one value throughout the loop.
---@param node enki.Node|false|nil
---@param written table<enki.Variable, true> by the loop
---@return boolean
local function is_invariant(node, written)
  return not any(node, function(inner)
    local variable = inner.variable
    return inner.callees
      or inner.tag == "atomic"
      or inner.tag == "contains"
      or inner.is_written
      or variable and not variable.is_const and (variable.is_global or variable.is_shared or written[variable])
      or inner.tag == "access" and inner.resource and inner.resource.mode == "array_out"
  end)
end

--- The counter of a loop whose own test depends on nothing that its body does.
---@param loop enki.Node
---@return enki.Variable?
function loops.counter(loop)
  local test, step, body = loop[2], loop[3], loop[4]
  local counter = test and test.tag == "binary" and COMPARISONS[test.operator] and plain_variable(test[1])
  if
    not counter
    or counter.is_global
    or counter.is_shared
    or not step
    or not step.operator
    or not step[1].is_written
  then
    return nil
  end
  local written = {}
  any(body, function(inner)
    if inner.is_written and inner.variable then
      written[inner.variable] = true
    end
  end)
  if plain_variable(step[1]) ~= counter or written[counter] then
    return nil
  end
  written[counter] = true
  return is_invariant(test[2], written) and is_invariant(step[2], written) and counter or nil
end

--- How many times a counted loop runs at most, if that is known.
---@param loop enki.Node
---@param counter enki.Variable
---@return integer?
function loops.trips(loop, counter)
  local start, test, step = loop[1] and loop[1][#loop[1]], loop[2], loop[3]
  local value = start
    and start.tag == "declare"
    and start.variable == counter
    and types.is_integer(counter.type)
    and constant.convert(constant.evaluate(start[1]), counter.type)
  local bound, amount =
    constant.evaluate(test[2]),
    step[2] and constant.evaluate(step[2]) or not step[2] and { type = types.named.int, value = 1 }
  if not (value and bound and amount and bound.value and amount.value) then
    return nil
  end
  local operator = step.tag == "step" and step.operator:sub(1, 1) or step.operator:sub(1, -2)
  local climbs = operator == "+" and test.operator:find("^<") and counter.type.size >= 4
  if
    climbs
    and value.value >= 0
    and amount.value >= 1
    and bound.value >= 0
    and bound.value < 2 ^ 30
    and amount.value < 2 ^ 30
  then
    return math.max(0, math.floor((bound.value - value.value) / math.floor(amount.value)) + 1)
  end
  for trips = 0, MOST_SIMULATED do
    local goes_on = constant.apply(test.operator, value or nil, bound)
    if not goes_on or goes_on.value == 0 then
      return goes_on and trips
    end
    value = constant.convert(constant.apply(operator, value or nil, amount), counter.type)
  end
end

return loops
