-- Specs that run one call in enki and in NumPy, on seeded inputs of many lengths.
--
-- Each pair of a call and a type costs a compile, so a run takes a sample of the pairs. For ten times as many:
--   ENKI_SEEDS=10 scripts/test spec/numpy
local busted = require("busted")
local compare = require("spec.numpy.compare")
local device = require("spec.support.device")
local enki = require("enki")
local python = require("spec.support.python")
local support = require("spec.support")

local properties = {}

properties.WIDTH = tonumber(os.getenv("ENKI_SEEDS")) or device.IS_FAST and 2 or 1
properties.INTEGERS = { "int8_t", "uint8_t", "int16_t", "uint16_t", "int", "uint", "int64_t", "uint64_t" }
properties.FLOATS = { "float16_t", "float", "double" }
-- Floats have most of the odd cases.
properties.OFTEN_FLOATS = { table.unpack(properties.INTEGERS) }
for _ = 1, #properties.INTEGERS // 2 - 1 do
  table.move(properties.FLOATS, 1, #properties.FLOATS, #properties.OFTEN_FLOATS + 1, properties.OFTEN_FLOATS)
end
properties.NUMBERS = { "float16_t", "float", "double", table.unpack(properties.INTEGERS) }

local LONGEST = device.IS_FAST and 1200007 or device.MANY
local MARGIN = "\xa5"

local PRELUDE = [[
import sys
sys.dont_write_bytecode = True
sys.path.insert(0, %q)
from expected import *
from inputs import *
from record import given, record
cases, HAS_FLOAT64 = [], %s
]]

-- Deals from a shuffled copy of the list, so that every choice comes once before any comes twice.
local function deal(decks, choices)
  decks[choices] = decks[choices] and decks[choices][1] and decks[choices] or { table.unpack(choices) }
  return table.remove(decks[choices], math.random(#decks[choices]))
end

local function choose_lengths(longest)
  local lengths = { 0, 1, math.random(2, 9), math.random(10, 300), math.random(301, 5000), longest }
  for _ = 1, 4 do
    lengths[#lengths + 1] = (1 << math.random(5, 13)) * math.random(3) + math.random(-1, 1)
  end
  return lengths
end

-- Returns a vec, a queue or an unaligned slice with these bytes. For a slice, also a check of its surroundings.
local function upload(input, bytes, case)
  if case.property.queues and math.random(3) == 1 then
    return enki.GpuQueue.new(input.vec, input.length + math.random(9)):write(bytes)
  elseif not case.has_slices then
    return enki.GpuVec.from_bytes(input.vec, bytes)
  end
  local skipped = math.random(3)
  local margin = MARGIN:rep(skipped * #enki.GpuVec.new(input.vec, 1):to_bytes())
  local whole = enki.GpuVec.from_bytes(input.vec, margin .. bytes .. margin)
  return whole:slice(skipped + 1, skipped + input.length),
    function()
      local now = whole:to_bytes()
      assert(now:sub(1, #margin) == margin and now:sub(-#margin) == margin, "the call wrote outside a slice")
    end
end

local function run_trial(case, trial, read)
  local property, arguments, margin_checks = case.property, {}, {}
  for i, input in pairs(trial.inputs) do
    arguments[i] = input
    if type(input) == "table" and input.vec then
      arguments[i], margin_checks[i] = upload(input, read(input.bytes), case)
    end
  end
  local function call()
    return { property.enki(table.unpack(arguments, 1, trial.count)) }
  end
  if trial.raises then
    return support.raises(trial.raises, function()
      for _, result in ipairs(call()) do
        local _ = type(result) == "userdata" and result:to_table()
      end
      enki.wait()
    end)
  end
  compare(trial.results, call(), "results", read)
  for i, input in pairs(trial.inputs) do
    if arguments[i] ~= input and not property.in_place then
      compare(input, arguments[i], "input " .. i .. ", after the call,", read)
    end
  end
  for _, check in pairs(margin_checks) do
    check()
  end
end

local function has_doubles(value)
  if type(value) ~= "table" or value.raises == "argument" then
    return false
  end
  for _, part in pairs(value) do
    if part == "double" or has_doubles(part) then
      return true
    end
  end
  return false
end

local function needs_float64(case, trials)
  local needs = case.property.float64
  if type(needs) == "function" then
    return needs(table.unpack(case.types))
  end
  return needs == nil and has_doubles(trials) or needs
end

-- Returns the trials of each case, and the open file of their arrays.
local function record(script)
  local folder <close> = support.folder()
  local here = support.shell("realpath spec/numpy").out:match("[^\n]*")
  python.run(
    folder,
    PRELUDE:format(here, enki.device().float64 and "True" or "False")
      .. table.concat(script, "\n")
      .. "\nrecord(cases)\n"
  )
  return dofile(folder.path .. "/trials.lua"), assert(io.open(folder.path .. "/data", "rb"))
end

-- Calls `define(property)`, and makes specs of what it gives to `property(title, fields)`. The fields:
--   types     for each of T, U and V, a list of the types that it can be
--   is_random whether the property is itself one of a sample, and so is taken once
--   numpy     the body of a Python function of n, T, U and V: it passes the inputs to `given`, and returns results
--   enki      a function from those inputs to the results
--   queues    whether an input may be a queue
--   in_place  whether the call may change its inputs
--   float64   whether it needs that feature, or a function of the types; by default, if any array is of doubles
function properties.check(seed, define)
  local cases, script, decks = {}, {}, {}
  math.randomseed(seed)
  define(function(title, property)
    local indent = property.numpy:match("^ *")
    script[#script + 1] = ("def reference(n, T=None, U=None, V=None):\n%s%s"):format(
      indent == "" and " " or "",
      property.numpy
    )
    for turn = 1, property.is_random and 1 or properties.WIDTH do
      local types = support.list(#(property.types or {}), function(i)
        return deal(decks, property.types[i])
      end)
      local case = { title = title, property = property, types = types, seed = math.random(99999) }
      case.has_slices = #cases % 2 == 0
      cases[#cases + 1] = case
      script[#script + 1] = ("cases.append((reference, %q.split(), %d, [%s]))"):format(
        table.concat(types, " "),
        case.seed,
        table.concat(choose_lengths(turn == 1 and LONGEST or math.random(5001, 40000)), ", ")
      )
    end
  end)

  local trials, data = record(script)
  local function read(stored)
    data:seek("set", stored.at)
    return data:read(stored.size) or ""
  end
  busted.teardown(function()
    data:close()
  end)
  for i, case in ipairs(cases) do
    local tags = needs_float64(case, trials[i]) and " #float64" or ""
    busted.it(
      ("%s (%s; seed %d)%s"):format(case.title, table.concat(case.types, ", "), case.seed, tags),
      function()
        math.randomseed(case.seed)
        for _, trial in ipairs(trials[i]) do
          local succeeded, problem = pcall(run_trial, case, trial, read)
          if not succeeded then
            pcall(enki.wait)
            error(
              ("at length %d: %s"):format(
                trial.length,
                type(problem) == "table" and problem.message or problem
              ),
              0
            )
          end
        end
      end
    )
  end
end

return properties
