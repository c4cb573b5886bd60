--- Runs the jobs on standard input that Lua can, and prints each with its outcome.
package.path = arg[0]:gsub("[^/]*$", "../?.lua;", 1) .. package.path

local atomic_works = require("bench.lua.atomic_works")
local device_data = require("bench.lua.device_data")
local enki = require("enki")
local glsl = require("bench.lua.glsl_trials")
local host_trials = require("bench.lua.host_trials")
local kernel_trials = require("bench.lua.kernel_trials")
local loop_trials = require("bench.lua.loop_trials")
local method_trials = require("bench.lua.method_trials")
local oracle = require("bench.lua.oracle")
local plain_trials = require("bench.lua.plain_trials")
local sampling = require("bench.lua.sampling")
local tsv = require("bench.lib.tsv")

---@param jobs Job[] Of one case. An oracle comes alone.
---@return number[] values
---@return number[][] results
---@return number[] deviations
local function perform(jobs)
  local atomic_work = atomic_works[jobs[1].work] or {}
  if jobs[1].runner == "oracle" then
    local expect = atomic_work.oracle
      or oracle[jobs[1].work]
      or loop_trials.oracles[jobs[1].work]
      or glsl.oracles[jobs[1].work]
    return {}, { expect(jobs[1]) }, {}
  end
  local trials = {}
  for i, job in ipairs(jobs) do
    local prepare = job.runner == "lua" and plain_trials[job.work]
      or job.case:find("^methods/") and method_trials[job.work]
      or job.case:find("^glsl/") and glsl.trials[job.work][job.runner]
      or atomic_work.trial
      or kernel_trials[job.work]
      or loop_trials.trials[job.work]
      or host_trials[job.work]
    trials[i] = prepare(job)
  end
  return sampling.measure(trials, jobs)
end

---@param numbers number[]
---@return string
local function exact_text(numbers)
  local words = {}
  for i, number in ipairs(numbers) do
    words[i] = (math.type(number) == "integer" and "%d" or "%.17g"):format(number)
  end
  return table.concat(words, " ")
end

local cases = {}
for line in io.lines() do
  local job = tsv.parse(line)
  if #cases == 0 or cases[#cases][1].case ~= job.case then
    cases[#cases + 1] = {}
  end
  table.insert(cases[#cases], job)
end

for _, jobs in ipairs(cases) do
  local performed, values, results, deviations = pcall(perform, jobs)
  -- A fault left on the device belongs to this case, not the next.
  local settled, fault = pcall(enki.wait)
  for i, job in ipairs(jobs) do
    if performed and settled then
      job.result, job.value, job.deviation = exact_text(results[i]), values[i], deviations[i]
    else
      job.error = tostring(performed and fault or values)
    end
    io.stdout:write(tsv.format(job, true)):flush()
  end
  device_data.free_all()
  -- If the device is lost, this ends the process, and bench/run starts another for the remaining cases.
  enki.wait()
end
