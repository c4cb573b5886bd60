--- Makes trials and oracles of loop_kernels.lua. A result is the output at scattered positions, the probes, as
--- plain Lua is too slow to work out all of it.
local device_data = require("bench.lua.device_data")
local enki = require("enki")
local inputs = require("bench.lua.inputs")
local loop_kernels = require("bench.lua.loop_kernels")

-- cuda/loop_trial.cuh has the same number.
local WARM_UP_SECONDS = 0.15

local probe = inputs.probe

---@type { trials: table<string, fun(job: Job): Trial>, oracles: table<string, fun(job: Job): number[]> }
local loop_trials = { trials = {}, oracles = {} }

for _, entry in ipairs(loop_kernels) do
  loop_trials.trials[entry.work] = function(job)
    local kernel, arguments = enki.kernel(entry.source), { entry.arguments(job.elements) }
    local output = arguments[#arguments]
    local scalars = entry.scalar and device_data.own(output:view(entry.scalar)) or output
    return {
      warm_up = WARM_UP_SECONDS,
      reset = function()
        scalars:fill(0)
      end,
      run = function()
        kernel:run(table.unpack(arguments))
      end,
      result = function()
        return probe(#scalars, function(i)
          return scalars[i + 1]
        end)
      end,
    }
  end

  loop_trials.oracles[entry.work] = function(job)
    return probe(job.elements * (entry.components or 1), entry.reference(job.elements))
  end
end

return loop_trials
