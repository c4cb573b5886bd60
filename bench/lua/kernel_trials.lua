--- enki's side of the cases timed on the device: the obvious kernels, through `run`, with every check on.
local compile = require("bench.lua.compile")
local device_data = require("bench.lua.device_data")
local enki = require("enki")
local inputs = require("bench.lua.inputs")

local own = device_data.own

---@type table<string, fun(job: Job): Trial>
local trials = {}

---@param kernel table Takes an element and an atomic.
---@param values table
---@param atomic_type string
---@return Trial
local function reduction(kernel, values, atomic_type)
  local atomic = device_data.accumulator(enki.GpuAtomic, atomic_type, 0)
  return {
    reset = function()
      atomic:set(0)
    end,
    run = function()
      kernel:run(#values, values, atomic)
    end,
    result = function()
      return { atomic:get() }
    end,
  }
end

---@param job Job
---@param element_type "float"|"double"
---@param options? table Of the kernel.
---@return Trial
local function sum(job, element_type, options)
  local source = [=[
    kernel void add_up(in %s x, atomic %s total) {
      total.fetch_add(x);
    }
  ]=]
  local add_up = compile(job, source:format(element_type, element_type), options)
  return reduction(add_up, device_data.fractions(job, element_type), element_type)
end

---@param kernel table Takes an element and the bins.
---@param values table
---@param bin_count integer
---@return Trial
local function histogram(kernel, values, bin_count)
  local bins = device_data.accumulator(enki.GpuAtomicVec, "uint", bin_count)
  return {
    reset = function()
      bins:fill(0)
    end,
    run = function()
      kernel:run(#values, values, bins)
    end,
    result = function()
      return { device_data.ordered_digest(bins) }
    end,
  }
end

function trials.copy(job)
  local source, target = device_data.words(job), own(enki.GpuVec.new("uint", job.elements))
  return {
    run = function()
      target:write(source)
    end,
    result = function()
      return { device_data.ordered_digest(target) }
    end,
  }
end

function trials.count(job)
  local count_high = compile(
    job,
    [=[
    kernel void count_high(in float x, atomic uint counter) {
      if (x > 0.5) counter.fetch_add(1);
    }
  ]=]
  )
  return reduction(count_high, device_data.fractions(job), "uint")
end

function trials.float_sum(job)
  return sum(job, "float")
end

function trials.reproducible_sum(job)
  return sum(job, "float", { reproducible = true })
end

function trials.double_sum(job)
  return sum(job, "double")
end

function trials.float_max(job)
  local find_largest = compile(
    job,
    [=[
    kernel void find_largest(in float x, atomic float largest) {
      largest.fetch_max(x);
    }
  ]=]
  )
  return reduction(find_largest, device_data.fractions(job), "float")
end

function trials.guarded_max(job)
  local find_best = compile(
    job,
    [=[
    kernel void find_best(in float x, atomic float best) {
      if (x > best.load()) best.fetch_max(x);
    }
  ]=]
  )
  return reduction(find_best, device_data.fractions(job), "float")
end

function trials.histogram(job)
  local bin_floats = compile(
    job,
    [=[
    kernel void bin_floats(in float x, atomic uint bins[]) {
      bins[int(x * bins.length())].fetch_add(1);
    }
  ]=]
  )
  return histogram(bin_floats, device_data.fractions(job), job.bins)
end

function trials.byte_histogram(job)
  local bin_bytes = compile(
    job,
    [=[
    kernel void bin_bytes(in uint8_t value, atomic uint bins[]) {
      bins[value].fetch_add(1);
    }
  ]=]
  )
  return histogram(bin_bytes, device_data.generate(job, "uint8_t", "byte_of(word)"), 256)
end

function trials.weighted_histogram(job)
  local bin_weights = compile(
    job,
    [=[
    kernel void bin_weights(in int bin, in float weight, atomic float bins[]) {
      bins[bin].fetch_add(weight);
    }
  ]=]
  )
  local indices, weights = device_data.generate(job, "int", "byte_of(word)"), device_data.side_floats(job)
  local bins = own(enki.GpuAtomicVec.new("float", 256))
  return {
    reset = function()
      bins:fill(0)
    end,
    run = function()
      bin_weights:run(#indices, indices, weights, bins)
    end,
    result = function()
      return bins:to_table()
    end,
  }
end

function trials.push(job)
  local keep_high = compile(
    job,
    [=[
    kernel void keep_high(in float x, append float kept) {
      if (x > 0.5) kept.push(x);
    }
  ]=]
  )
  local values, kept = device_data.fractions(job), own(enki.GpuQueue.new("float", job.elements * job.batch))
  return {
    reset = function()
      kept:clear()
    end,
    run = function()
      keep_high:run(#values, values, kept)
    end,
    result = function()
      return { #kept, device_data.unordered_digest(own(kept:to_vec())) }
    end,
  }
end

function trials.axpy(job)
  local add_twice = compile(
    job,
    [=[
    kernel void add_twice(in float x, inout float y) {
      y += 2.0 * x;
    }
  ]=]
  )
  local x, first_y = device_data.fractions(job), device_data.side_floats(job)
  local y = own(first_y:clone())
  return {
    reset = function()
      y:write(first_y)
    end,
    run = function()
      add_twice:run(#x, x, y)
    end,
    result = function()
      return { device_data.ordered_digest(y) }
    end,
  }
end

function trials.scan(job)
  local words, sums = device_data.words(job), nil
  return {
    reset = function()
      if sums then
        sums:free()
      end
    end,
    run = function()
      sums = words:scan()
    end,
    result = function()
      return { device_data.ordered_digest(own(sums)) & 0xffffffff }
    end,
  }
end

function trials.sort(job)
  local unsorted = device_data.words(job)
  local keys = own(unsorted:clone())
  return {
    reset = function()
      keys:write(unsorted)
    end,
    run = function()
      keys:sort()
    end,
    result = function()
      return { device_data.unordered_digest(keys), device_data.count_descents(keys) }
    end,
  }
end

function trials.group_by(job)
  local count_keys = compile(
    job,
    [=[
    kernel void count_keys(in uint key, atomic uint counts[uint]) {
      counts[key].fetch_add(1);
    }
  ]=]
  )
  local keys = device_data.generate(job, "uint", ("key_of(word, %du)"):format(job.bins))
  local counts = device_data.accumulator(enki.GpuAtomicMap, "uint", "uint", 1 << 20)
  return {
    reset = function()
      counts:clear()
    end,
    run = function()
      count_keys:run(#keys, keys, counts)
    end,
    result = function()
      return inputs.keyed_result(counts:to_table())
    end,
  }
end

return trials
