-- Runs a random kernel beside its twin in plain Lua. Whatever checks the compiler has proved away, hoisted or left
-- to the host, the two must agree on every result, and on the first fault of the cell that is reported.
local enki = require("enki")
local write_twins = require("spec.fuzz.twins")

local CELLS, CALLS, MOST_TURNS = 10, 10, 600
local EDGES = { -1, -2, 1 << 30, (1 << 31) - 2, (1 << 31) - 1, 1 - (1 << 31), -(1 << 31) }

local fault, turns

local function note(what)
  fault = fault or what
  return 0
end

local function divide(a, b)
  return b == 0 and note("by zero") or (a - math.fmod(a, b)) // b
end

local OPERATORS = {
  ["/"] = divide,
  ["%"] = function(a, b)
    return b == 0 and note("by zero") or math.fmod(a, b)
  end,
  [">>"] = function(a, b)
    return a // (1 << b)
  end,
}
for symbol in ("+ - * & | ^ <<"):gmatch("%S+") do
  OPERATORS[symbol] = load("local a, b = ... return a " .. symbol:gsub("%^", "~") .. " b")
end

-- What a twin can name, beside its arguments.
local world = { math = math, int64_t = math.tointeger }

function world.uint(value)
  return value & 0xffffffff
end

function world.int(value)
  return world.uint(value + (1 << 31)) - (1 << 31)
end

function world.apply(symbol, a, b)
  return OPERATORS[symbol](a, b)
end

function world.read(array, index)
  return array[index + 1] or note(("index %d "):format(index))
end

function world.write(array, index, value)
  world.read(array, index)
  array[index + 1] = array[index + 1] and value
end

function world.turn()
  turns = turns + 1
  assert(turns <= MOST_TURNS)
end

local function numbers(count)
  local list = {}
  for i = 1, count do
    list[i] = math.random(9) == 1 and EDGES[math.random(#EDGES)] or math.random(0, 9)
  end
  return list
end

-- Returns each cell's result and its first fault, or nothing if one takes too many turns.
local function predict(twin, inputs)
  local results, faults = {}, {}
  for i, x in ipairs(inputs) do
    world.cell, world.x, world.sum, fault, turns = i - 1, x, 0, nil, 0
    local has_ended, problem = pcall(twin)
    if not has_ended then
      assert(turns > MOST_TURNS, problem)
      return
    end
    results[i], faults[i - 1] = world.sum, fault
  end
  return results, faults
end

local function compare(kernel, twin, count)
  local inputs, ys = numbers(CELLS), enki.GpuVec.new("uint", CELLS)
  world.a, world.b, world.c = table.unpack(numbers(3))
  world.b, world.xs = world.uint(world.b), numbers(({ 1, 4, 10, 12, 40, 100, 100 })[math.random(7)])
  local results, faults = predict(twin, inputs)
  if not results then
    return
  end
  kernel(world.a, world.b, world.c, 0, enki.GpuVec.new("int", inputs), enki.GpuVec.new("int", world.xs), ys)
  local is_clean, message = pcall(enki.wait)
  count(is_clean and "clean" or "faulting")
  if is_clean then
    assert(next(faults) == nil, "a fault was missed")
  else
    local first = faults[tonumber(message:match("in cell (%d+)"))]
    assert(first and message:find(first, 1, true), ("%s\nwhere the twin has: %s"):format(message, first))
  end
  local got, wanted = table.concat(ys:to_table(), " "), table.concat(results, " ")
  assert(got == wanted, ("the kernel gives %s, and the twin %s"):format(got, wanted))
end

return function(count)
  local source, twin_source = write_twins()
  local kernel, twin = enki.kernel(source), assert(load(twin_source, "=twin", "t", world))
  for _ = 1, CALLS do
    local agrees, problem = pcall(compare, kernel, twin, count)
    assert(agrees, ("%s\n%s"):format(problem, source))
  end
end
