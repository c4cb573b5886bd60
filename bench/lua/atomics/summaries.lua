--- Several facts about one input, kept in one parameter.
local compile = require("bench.lua.compile")
local device_data = require("bench.lua.device_data")
local enki = require("enki")
local from_zero = require("bench.lua.atomics.from_zero")
local inputs = require("bench.lua.inputs")
local sampling = require("bench.lua.sampling")

local tally = device_data.tally_input

local COUNT_AND_MAX = [=[
  kernel void count_and_max(in uint x, atomic uint s[]) {
    s[0].inc();
    s[1].fetch_max(x);
  }
]=]

local WIDEN = [=[
  Range including(Range r, int x) { return Range(min(r.low, x), max(r.high, x), r.count + 1); }
  kernel void widen(in int x, atomic Range range) { range.fetch_update(including, x); }
]=]

local FIND_LEAST = [=[
  Best lesser(Best a, Best b) { return b.value < a.value || b.value == a.value && b.index < a.index ? b : a; }
  kernel void find_least(in float x, atomic Best best) { best.merge(lesser, Best(x, space.index)); }
]=]

local LARGEST_INT = 0x7fffffff
local PILOT_DIVISOR, LONGEST_RUN = 256, 5

---A struct that is not combined is updated under one lock, which can take minutes. So a small run goes first.
---@param kernel table
---@param values table
---@param atomic table
local function refuse_if_slow(kernel, values, atomic)
  local few = values:slice(1, #values // PILOT_DIVISOR)
  local function run()
    kernel:run(#few, few, atomic)
  end
  run()
  enki.wait()
  local seconds = sampling.device_seconds(run) * PILOT_DIVISOR
  if seconds > LONGEST_RUN then
    error(("a run would take about %.0f s"):format(seconds), 0)
  end
end

---@param job Job
---@param source string Its kernel takes an element and an atomic struct.
---@param declaration string Of the struct.
---@param values table
---@param initial table<string, number> The struct's first value.
---@param fields string[] Those that make the result.
---@return Trial
local function struct_reduction(job, source, declaration, values, initial, fields)
  local struct = enki.struct(declaration)
  local kernel, atomic =
    compile(job, source, { use = { struct } }), device_data.accumulator(enki.GpuAtomic, struct, initial)
  refuse_if_slow(kernel, values, atomic)
  return {
    reset = function()
      atomic:set(initial)
    end,
    run = function()
      kernel:run(#values, values, atomic)
    end,
    result = function()
      local found, numbers = atomic:get(), {}
      for i, field in ipairs(fields) do
        numbers[i] = found[field]
      end
      return numbers
    end,
  }
end

local two_families, range, argmin = {}, {}, {}

function two_families.trial(job)
  local count_and_max, words = compile(job, COUNT_AND_MAX), device_data.words(job)
  local s = device_data.accumulator(enki.GpuAtomicVec, "uint", 2)
  return from_zero({ s }, function()
    count_and_max:run(#words, words, s)
  end, function()
    return s:to_table()
  end)
end

function two_families.oracle(job)
  return { job.elements, (select(2, tally(job, "WORD"))) }
end

function range.trial(job)
  local declaration = "struct Range { int low; int high; int count; };"
  local empty = { low = LARGEST_INT, high = ~LARGEST_INT, count = 0 }
  return struct_reduction(
    job,
    WIDEN,
    declaration,
    device_data.generate(job, "int", "word"),
    empty,
    { "low", "high", "count" }
  )
end

-- Each term is a distance from one end of the range of `int`.
function range.oracle(job)
  local _, below_top = tally(job, "WORD ^ 0x7fffffffu")
  local _, above_bottom = tally(job, "WORD ^ 0x80000000u")
  return { LARGEST_INT - below_top, ~LARGEST_INT + above_bottom, job.elements }
end

-- The second stream, because the first has its least element at index 0.
function argmin.trial(job)
  local declaration, none = "struct Best { float value; int index; };", { value = math.huge, index = -1 }
  return struct_reduction(
    job,
    FIND_LEAST,
    declaration,
    device_data.side_floats(job),
    none,
    { "value", "index" }
  )
end

function argmin.oracle(job)
  local _, inverse = tally(job, "uint64_t(~side_word_at(i) >> 8) << 32 | uint64_t(~i)")
  local index = ~inverse & 0xffffffff
  return { inputs.side_fraction_at(index), index }
end

---@type table<string, AtomicWork>
return { two_families = two_families, range = range, argmin = argmin }
