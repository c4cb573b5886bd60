--- Turns trials into medians and results.
local enki = require("enki")

---@alias Meter fun(run: function): number

---@class Trial
---@field reset? fun() Restores the state from before `run`. Not measured.
---@field run fun()
---@field result fun(): number[], number? What one `run` after a `reset` produced, and any `Measurement.deviation`.
---@field warm_up? number Seconds of further runs before the first sample, for a GPU to reach its full clock.
---@field meter? Meter Device seconds by default.

local sampling = {}

-- For a GPU's inputs. Its clock falls while a kernel compiles, and takes longer to rise than all their samples do.
-- Trials that take turns share whatever clock there is.
local LARGE, LARGE_WARM_UP = 1 << 24, 0.25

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
sampling.device_seconds = device_seconds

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

--- The trials take turns, sample by sample, so that a drift in the machine's speed barely moves their ratio.
---@param trials Trial[]
---@param jobs Job[] One for each trial.
---@return number[] medians After a warm-up, and per step.
---@return number[][] results
---@return number[] deviations
function sampling.measure(trials, jobs)
  local values, spent, medians, results, deviations = {}, {}, {}, {}, {}
  for i, trial in ipairs(trials) do
    sample(trial, 1)
    local warm = enki.clock()
      + (
        trial.warm_up
        or jobs[i].warm_up
        or #trials == 1 and jobs[i].elements >= LARGE and LARGE_WARM_UP
        or 0
      )
    while enki.clock() < warm do
      sample(trial, 1)
    end
    values[i], spent[i] = {}, 0
  end
  for _ = 1, jobs[1].samples do
    for i, trial in ipairs(trials) do
      if #values[i] == 0 or spent[i] < jobs[i].budget then
        local start = enki.clock()
        table.insert(values[i], sample(trial, jobs[i].batch))
        spent[i] = spent[i] + enki.clock() - start
      end
    end
  end
  for i, trial in ipairs(trials) do
    local own = values[i]
    -- The last sample may have been of several runs, or another trial's.
    if jobs[i].batch > 1 or #trials > 1 then
      sample(trial, 1)
    end
    table.sort(own)
    medians[i] = (own[(#own + 1) // 2] + own[#own // 2 + 1]) / 2 / jobs[i].steps
    results[i], deviations[i] = trial.result()
  end
  return medians, results, deviations
end

return sampling
