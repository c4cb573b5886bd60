--- Runs the jobs on standard input that Lua can, and prints each with its outcome.
package.path = arg[0]:gsub("[^/]*$", "../?.lua;", 1) .. package.path

local device_data = require("bench.lua.device_data")
local enki = require("enki")
local host_trials = require("bench.lua.host_trials")
local kernel_trials = require("bench.lua.kernel_trials")
local oracle = require("bench.lua.oracle")
local plain_trials = require("bench.lua.plain_trials")
local sampling = require("bench.lua.sampling")
local tsv = require("bench.lib.tsv")

---@param job Job
---@return number[] result
---@return number? value
local function perform(job)
  if job.runner == "oracle" then
    return oracle[job.work](job)
  end
  local prepare = job.runner == "lua" and plain_trials[job.work]
    or kernel_trials[job.work]
    or host_trials[job.work]
  return sampling.measure(prepare(job), job)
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

for line in io.lines() do
  local job = tsv.parse(line)
  local performed, result, value = pcall(perform, job)
  -- A fault left on the device belongs to this job, not the next.
  local settled, fault = pcall(enki.wait)
  if performed and settled then
    job.result, job.value = exact_text(result), value
  else
    job.error = tostring(performed and fault or result)
  end
  io.stdout:write(tsv.format(job, true)):flush()
  device_data.free_all()
end
