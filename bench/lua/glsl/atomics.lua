--- The count, the histogram and the push of kernel_trials.lua, as ordinary shaders.
local device_data = require("bench.lua.device_data")
local enki = require("enki")

local COUNT = [=[
  #version 450
  layout(local_size_x = 64) in;
  layout(std430, binding = 0) readonly buffer Values { float values[]; };
  layout(std430, binding = 1) buffer Result { uint count; };
  layout(push_constant) uniform Push { uint n; };

  void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < n && values[i] > 0.5) atomicAdd(count, 1);
  }
]=]

local HISTOGRAM = [=[
  #version 450
  layout(local_size_x = 256) in;
  layout(std430, binding = 0) readonly buffer Values { float values[]; };
  layout(std430, binding = 1) buffer Histogram { uint bins[256]; };
  layout(push_constant) uniform Push { uint n; };

  void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    uint bin = min(uint(values[i] * 256.0), 255u);
    atomicAdd(bins[bin], 1u);
  }
]=]

local APPEND = [=[
  #version 450
  layout(local_size_x = 256) in;
  layout(std430, binding = 0) readonly buffer Values { float values[]; };
  layout(std430, binding = 1) writeonly buffer Kept { float kept[]; };
  layout(std430, binding = 2) buffer Counter { uint count; };
  layout(push_constant) uniform Push { uint n; };

  void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < n) {
      float value = values[i];
      if (value > 0.5) {
        uint slot = atomicAdd(count, 1u);
        kept[slot] = value;
      }
    }
  }
]=]

---@param job Job
---@param source string
---@param arguments table<string, any> Those besides the input.
---@return fun() run
local function over_values(job, source, arguments)
  local shader, groups = enki.shader(source), job.elements // tonumber(source:match("local_size_x = (%d+)"))
  arguments.values, arguments.n = device_data.fractions(job), job.elements
  return function()
    shader:dispatch(groups, arguments)
  end
end

---@type table<string, fun(job: Job): Trial>
local trials = {}

function trials.count(job)
  local count = device_data.accumulator(enki.GpuAtomic, "uint", 0)
  return {
    reset = function()
      count:set(0)
    end,
    run = over_values(job, COUNT, { count = count }),
    result = function()
      return { count:get() }
    end,
  }
end

function trials.histogram(job)
  local bins = device_data.accumulator(enki.GpuAtomicVec, "uint", job.bins)
  return {
    reset = function()
      bins:fill(0)
    end,
    run = over_values(job, HISTOGRAM, { bins = bins }),
    result = function()
      return { device_data.ordered_digest(bins) }
    end,
  }
end

function trials.push(job)
  local count = device_data.accumulator(enki.GpuAtomic, "uint", 0)
  local kept = device_data.own(enki.GpuVec.new("float", job.elements * job.batch))
  return {
    reset = function()
      count:set(0)
    end,
    run = over_values(job, APPEND, { kept = kept, count = count }),
    result = function()
      return { count:get(), device_data.unordered_digest(device_data.own(kept:slice(1, count:get()))) }
    end,
  }
end

return trials
