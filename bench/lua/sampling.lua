--- Turns a trial into a median and a result.
local enki = require("enki")

---@alias Meter fun(run: function): number

---@class Trial
---@field reset? fun() Restores the state from before `run`. Not measured.
---@field run fun()
---@field result fun(): number[] What one `run` after a `reset` produced.
---@field meter? Meter Device seconds by default.

local sampling = {}

local MOST_SAMPLES = 15

---@type Meter
local function device_seconds(run)
  local before, after
  enki
    .flow(function(flow)
      before = flow:mark()
      run()
      after = flow:mark()
    end)
    :wait()
  return after - before
end

---@type Meter
function sampling.wall_seconds(run)
  local start = enki.clock()
  run()
  return enki.clock() - start
end

---A trial of a function that returns a Lua value. The last run's garbage is collected off the clock.
---@generic T
---@param produce fun(): T
---@param summarise? fun(product: T): number[] By default the product is one number.
---@return Trial
function sampling.host_trial(produce, summarise)
  local product
  return {
    meter = sampling.wall_seconds,
    reset = function()
      product = nil
      collectgarbage()
    end,
    run = function()
      product = produce()
    end,
    result = function()
      return summarise and summarise(product) or { product }
    end,
  }
end

---@param trial Trial
---@param runs integer
---@return number value For one run.
local function sample(trial, runs)
  if trial.reset then
    trial.reset()
  end
  enki.wait()
  local meter = trial.meter or device_seconds
  return meter(function()
    for _ = 1, runs do
      trial.run()
    end
  end) / runs
end

---@param trial Trial
---@param job Job
---@return number[] result
---@return number median After a warm-up, and per step.
function sampling.measure(trial, job)
  sample(trial, 1)
  local values, deadline = {}, enki.clock() + job.budget
  repeat
    values[#values + 1] = sample(trial, job.batch)
  until #values == MOST_SAMPLES or enki.clock() > deadline
  if job.batch > 1 then
    sample(trial, 1)
  end
  table.sort(values)
  return trial.result(), (values[(#values + 1) // 2] + values[#values // 2 + 1]) / 2 / job.steps
end

return sampling
