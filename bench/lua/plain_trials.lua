--- The same work as plain Lua loops over tables.
local inputs = require("bench.lua.inputs")
local sampling = require("bench.lua.sampling")

---@type table<string, fun(job: Job): Trial>
local trials = {}

---@param job Job
---@param loop fun(values: number[]): any
---@param summarise? fun(product: any): number[]
---@return Trial
local function over_floats(job, loop, summarise)
  local values = inputs.floats(job)
  return sampling.host_trial(function()
    return loop(values)
  end, summarise)
end

function trials.count(job)
  return over_floats(job, function(values)
    local count = 0
    for i = 1, #values do
      if values[i] > 0.5 then
        count = count + 1
      end
    end
    return count
  end)
end

function trials.float_sum(job)
  return over_floats(job, function(values)
    local total = 0.0
    for i = 1, #values do
      total = total + values[i]
    end
    return total
  end)
end

function trials.float_max(job)
  return over_floats(job, function(values)
    local largest = 0.0
    for i = 1, #values do
      if values[i] > largest then
        largest = values[i]
      end
    end
    return largest
  end)
end

function trials.histogram(job)
  return over_floats(job, function(values)
    local bins, bin_count = {}, job.bins
    for bin = 1, bin_count do
      bins[bin] = 0
    end
    for i = 1, #values do
      local bin = (values[i] * bin_count // 1 | 0) + 1
      bins[bin] = bins[bin] + 1
    end
    return bins
  end, inputs.ordered_result)
end

function trials.push(job)
  return over_floats(job, function(values)
    local kept, count = {}, 0
    for i = 1, #values do
      if values[i] > 0.5 then
        count = count + 1
        kept[count] = values[i]
      end
    end
    return kept
  end, function(kept)
    return { #kept, inputs.unordered_digest(kept) }
  end)
end

function trials.axpy(job)
  local first_y, y = inputs.side_floats(job), {}
  local trial = over_floats(job, function(x)
    for i = 1, #x do
      y[i] = y[i] + 2 * x[i]
    end
    return y
  end, inputs.ordered_result)
  function trial.reset()
    table.move(first_y, 1, #first_y, 1, y)
  end
  return trial
end

function trials.sort_floats(job)
  local unsorted, keys = inputs.floats(job), {}
  local trial = sampling.host_trial(function()
    table.sort(keys)
  end, function()
    return { #keys, inputs.ordered_result(keys)[1] }
  end)
  function trial.reset()
    table.move(unsorted, 1, #unsorted, 1, keys)
  end
  return trial
end

-- A table's way in and its way out are both measured against one copy.
function trials.table_in(job)
  return over_floats(job, function(values)
    local copy = {}
    for i = 1, #values do
      copy[i] = values[i]
    end
    return copy
  end, inputs.ordered_result)
end
trials.table_out = trials.table_in

return trials
