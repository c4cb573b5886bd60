--- enki's side of the cases measured on the host: latency, transfers, and what a call costs Lua.
local device_data = require("bench.lua.device_data")
local enki = require("enki")
local inputs = require("bench.lua.inputs")
local kernel_trials = require("bench.lua.kernel_trials")
local sampling = require("bench.lua.sampling")

---@type table<string, fun(job: Job): Trial>
local trials = {}

---@param job Job
---@return Trial trial Each of its dispatches reads what the last wrote. Its `run` does not wait.
local function dependent_dispatches(job)
  local advance = enki.kernel([=[
    kernel void advance(inout uint state) {
      state = state * 3u + 1u;
    }
  ]=])
  local first_states = device_data.words(job)
  local states = device_data.own(first_states:clone())
  return {
    reset = function()
      states:write(first_states)
    end,
    run = function()
      for _ = 1, job.steps do
        advance:run(job.elements, states)
      end
    end,
    result = function()
      return { device_data.ordered_digest(states) }
    end,
  }
end

function trials.dispatch_chain(job)
  local trial = dependent_dispatches(job)
  function trial.meter(run)
    return sampling.wall_seconds(function()
      enki.flow(run):wait()
    end)
  end
  return trial
end

---@param reset function
---@param run function
---@return number bytes Of a second run: the first regrows the Lua stack, which a collection shrinks.
local function heap_bytes(reset, run)
  collectgarbage("stop")
  local _ <close> = setmetatable({}, {
    __close = function()
      collectgarbage("restart")
    end,
  })
  local before
  for _ = 1, 2 do
    reset()
    before = collectgarbage("count")
    run()
  end
  return (collectgarbage("count") - before) * 1024
end

-- The worse of dispatching inside a flow and outside one.
function trials.heap_per_dispatch(job)
  local trial = dependent_dispatches(job)
  function trial.meter(run)
    local outside, inside = heap_bytes(trial.reset, run), nil
    enki.flow(function()
      inside = heap_bytes(trial.reset, run)
    end)
    return math.max(outside, inside)
  end
  return trial
end

function trials.round_trip(job)
  local count, sum_of_readings = kernel_trials.count(job), 0
  return {
    meter = sampling.wall_seconds,
    reset = count.reset,
    run = function()
      sum_of_readings = 0
      for _ = 1, job.steps do
        count.run()
        sum_of_readings = sum_of_readings + count.result()[1]
      end
    end,
    result = function()
      return { sum_of_readings }
    end,
  }
end

-- The long kernel is a sum as written, in which every cell takes its turn at one word.
function trials.cpu_while_waiting(job)
  local trial = kernel_trials.double_sum(setmetatable({ runner = "uncombined" }, { __index = job }))
  function trial.meter(run)
    local flow = enki.flow(run)
    local cpu_start = os.clock()
    local waited = sampling.wall_seconds(function()
      flow:wait()
    end)
    return (os.clock() - cpu_start) / waited
  end
  return trial
end

---@param word string
---@return string
local function shell_quote(word)
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

-- The child is the bare interpreter, so that no launcher's checks are timed. Nor is its exit.
function trials.first_result(job)
  local script = assert(package.searchpath("bench.lua.first_result", package.path))
  local interpreter_index = -1
  while arg[interpreter_index - 1] do
    interpreter_index = interpreter_index - 1
  end
  local command = ("exec %s %s %d"):format(
    shell_quote(arg[interpreter_index]),
    shell_quote(script),
    job.elements
  )
  local child, count
  return {
    run = function()
      child = assert(io.popen(command))
      count = child:read("n")
    end,
    meter = function(run)
      local seconds = sampling.wall_seconds(run)
      assert(child:close(), "the child process failed")
      return seconds
    end,
    result = function()
      return { count }
    end,
  }
end

---@param make_vec fun(): table
---@return Trial
local function transfer_in(make_vec)
  local vec
  return {
    meter = sampling.wall_seconds,
    reset = function()
      if vec then
        vec:free()
      end
    end,
    run = function()
      vec = make_vec()
      enki.wait()
    end,
    result = function()
      return { device_data.ordered_digest(device_data.own(vec)) }
    end,
  }
end

function trials.upload(job)
  local bytes = device_data.words(job):to_bytes()
  return transfer_in(function()
    return enki.GpuVec.from_bytes("uint", bytes)
  end)
end

function trials.table_in(job)
  local values = inputs.floats(job)
  return transfer_in(function()
    return enki.GpuVec.new("float", values)
  end)
end

function trials.download(job)
  local words = device_data.words(job)
  return sampling.host_trial(function()
    return words:to_bytes()
  end, function(bytes)
    return { device_data.ordered_digest(device_data.own(enki.GpuVec.from_bytes("uint", bytes))) }
  end)
end

function trials.table_out(job)
  local floats = device_data.fractions(job)
  return sampling.host_trial(function()
    return floats:to_table()
  end, inputs.ordered_result)
end

return trials
