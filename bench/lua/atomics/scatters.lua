--- Floats added to the elements of an array. cuda/atomics/scatters.cuh has the same kernels.
local compile = require("bench.lua.compile")
local device_data = require("bench.lua.device_data")
local enki = require("enki")
local from_zero = require("bench.lua.atomics.from_zero")
local sum_check = require("bench.lua.atomics.sum_check")

-- python/torch_trials.py has the first, and cuda/atomics/scatters.cuh the second.
local RUN_LENGTH, WIDTH = 100, 64

local ADD_BY_KEY = [=[
  kernel void add_by_key(in int key, in float x, atomic float sums[]) {
    sums[key].fetch_add(x);
  }
]=]

local ADD_TO_ROWS = [=[
  kernel void add_to_rows(in int rows[], in float x, atomic float table[]) {
    table[rows[space.index / WIDTH] * WIDTH + space.index % WIDTH].fetch_add(x);
  }
]=]

---Where a job's terms go.
---@class Destinations
---@field count integer Of sums.
---@field key string GLSL, of the index `i` and its `word`: an element of the kernel's first argument.
---@field key_count? integer The job's elements by default.
---@field slot? string GLSL: the sum that takes term `i`. `key` by default.

---@param source string Its kernel takes keys, a term and the sums.
---@param destinations_of fun(job: Job): Destinations
---@param options? table Of the kernel.
---@return AtomicWork
local function scatter(source, destinations_of, options)
  local is_rounded = options and options.reproducible

  local function exact_sums(job)
    local to = destinations_of(job)
    local update = ("sums[%s].fetch_add(uint64_t(side_word_at(i) >> 8));"):format(to.slot or to.key)
    return device_data.exact_sums(job, "uint64_t", to.count, update)
  end

  return {
    trial = function(job)
      local kernel, to = compile(job, source, options), destinations_of(job)
      local keys = device_data.generate(
        { elements = to.key_count or job.elements, distribution = job.distribution },
        "int",
        to.key
      )
      local terms, sums =
        device_data.side_floats(job), device_data.accumulator(enki.GpuAtomicVec, "float", to.count)
      return from_zero({ sums }, function()
        kernel:run(#terms, keys, terms, sums)
      end, function()
        return sum_check.result(sums, exact_sums(job), is_rounded)
      end)
    end,
    oracle = function(job)
      return sum_check.expected(exact_sums(job), is_rounded)
    end,
  }
end

---@param job Job
---@return Destinations
local function bins(job)
  return { count = job.bins, key = device_data.bin(job) }
end

---@param job Job
---@return Destinations
local function runs(job)
  return { count = (job.elements - 1) // RUN_LENGTH + 1, key = ("i / %du"):format(RUN_LENGTH) }
end

---@param job Job
---@return Destinations
local function rows(job)
  local slot = "bin_of(word_at(i / WIDTH, distribution), %du) * WIDTH + i %% WIDTH"
  return {
    count = job.bins * WIDTH,
    key = device_data.bin(job),
    key_count = job.elements // WIDTH,
    slot = (slot:format(job.bins):gsub("WIDTH", WIDTH)),
  }
end

---@type table<string, AtomicWork>
return {
  scatter = scatter(ADD_BY_KEY, bins),
  reproducible_scatter = scatter(ADD_BY_KEY, bins, { reproducible = true }),
  sorted_sums = scatter(ADD_BY_KEY, runs),
  add_rows = scatter(ADD_TO_ROWS, rows, { define = { WIDTH = WIDTH } }),
}
