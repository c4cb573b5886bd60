--- enki's side of the methods: each call as a user writes it, until its result is computed and the device idle.
--- python/array_methods.py and python/torch_methods.py have the same works, with the same results.
local device_data = require("bench.lua.device_data")
local enki = require("enki")
local inputs = require("bench.lua.inputs")
local sampling = require("bench.lua.sampling")

local floats, side_floats = device_data.fractions, device_data.side_floats

local BINS = 256
-- Moves standardized values away from zero, where a relative error means nothing.
local STANDARD_OFFSET = 4

---@type table<string, fun(job: Job): Trial>
local trials = {}

---@param product any A vec, a table of them, or a plain value.
local function release(product)
  if type(product) == "userdata" then
    product:free()
  elseif type(product) == "table" then
    for _, part in pairs(product) do
      release(part)
    end
  end
end

---What a call made is freed off the clock, so that the next reuses its memory.
---@param call fun(): any
---@param summarise? fun(product: any): number[] By default the product is one number.
---@param reset? fun()
---@return Trial
local function trial_of(call, summarise, reset)
  local product
  return {
    meter = sampling.wall_seconds,
    reset = function()
      release(product)
      if reset then
        reset()
      end
    end,
    run = function()
      product = call()
      enki.wait()
    end,
    result = function()
      local result = summarise and summarise(product) or { product }
      release(product)
      return result
    end,
  }
end

---@param vec table
---@return table vec Now computed, as a view of it needs.
local function settled(vec)
  vec:slice(1, 0):free()
  return vec
end

---@param vecs table A vec or a list of them.
---@return number[] result The length and ordered digest of each.
local function digested(vecs)
  local result = {}
  for _, vec in ipairs(type(vecs) == "table" and vecs or { vecs }) do
    table.move({ #vec, device_data.ordered_digest(vec) }, 1, 2, #result + 1, result)
  end
  return result
end

---@param vec table
---@param offset? number
---@return number[]
local function probed(vec, offset)
  return inputs.probe(#vec, function(i)
    return vec:get(i + 1) + (offset or 0)
  end)
end

---@param job Job
---@return table vec Of integers below the job's bins.
local function small_keys(job)
  return device_data.generate(job, "int", device_data.bin(job))
end

---@param job Job
---@return table vec Of as many keys as the job has bins, spread over 32 bits.
local function spread_keys(job)
  return device_data.generate(job, "int", ("key_of(word, %du)"):format(job.bins))
end

---@param make_input fun(job: Job): table
---@param call fun(vec: table, job: Job): any
---@param summarise? fun(product: any): number[]
---@return fun(job: Job): Trial
local function over(make_input, call, summarise)
  return function(job)
    local vec = make_input(job)
    return trial_of(function()
      return call(vec, job)
    end, summarise)
  end
end

for _, name in ipairs({ "sum", "mean", "std", "min", "argmin" }) do
  trials[name] = over(floats, function(v)
    return v[name](v)
  end)
end

trials.count = over(floats, function(v)
  return v:count("x > 0.5")
end)

---@param prepare fun(threshold: number): string, table? The arguments of `count`. Not timed.
---@return fun(job: Job): Trial
local function with_new_thresholds(prepare)
  return function(job)
    local v, threshold, test, names = floats(job), 0.5, nil, nil
    local function next_threshold()
      -- Too small a step to pass an element.
      threshold = threshold + 1e-12
      test, names = prepare(threshold)
    end
    return trial_of(function()
      return v:count(test, names)
    end, nil, next_threshold)
  end
end

trials.new_number = with_new_thresholds(function(threshold)
  return "x > " .. threshold
end)

trials.new_name = with_new_thresholds(function(threshold)
  return "x > t", { t = threshold }
end)

for work, test in pairs({ filter_few = "x > 0.99", filter_half = "x > 0.5" }) do
  trials[work] = over(floats, function(v)
    return settled(v:filter(test))
  end, digested)
end

trials.map = over(floats, function(v)
  return settled(v:map("x * x"))
end, digested)

trials.chain = over(floats, function(v)
  local scaled <close> = v:map("x * 3.0")
  local kept <close> = scaled:filter("x > 1.5")
  local squares <close> = kept:map("x * x")
  return squares:sum()
end)

function trials.multiply_add(job)
  local a, b, c = floats(job), side_floats(job), side_floats(job)
  return trial_of(function()
    local product <close> = a * b
    return settled(product + c)
  end, probed)
end

trials.standardize = over(floats, function(v)
  local centred <close> = v - v:mean()
  return settled(centred / v:std())
end, function(scores)
  return probed(scores, STANDARD_OFFSET)
end)

trials.histogram = over(floats, function(v)
  return v:histogram(BINS, 0, 1)
end, digested)

-- The libraries round their edges differently, which moves a few elements to the next bin. Moments allow for that.
trials.histogram_own_range = over(floats, function(v)
  return v:histogram(BINS)
end, function(bins)
  local moments = { 0, 0, 0 }
  for bin, count in ipairs(bins:to_table()) do
    for order = 0, 2 do
      moments[order + 1] = moments[order + 1] + count * bin ^ order
    end
  end
  return moments
end)

function trials.histogram_weighted(job)
  local v, weights = floats(job), side_floats(job)
  return trial_of(function()
    return v:histogram(BINS, 0, 1, weights)
  end, probed)
end

trials.bincount = over(small_keys, function(keys, job)
  return keys:bincount(job.bins)
end, digested)

---@param v table
---@return table
local function scan(v)
  return v:scan()
end

trials.scan = over(floats, scan, probed)
trials.scan_ints = over(device_data.words, scan, digested)

---@param make_keys fun(job: Job): table
---@param make_values? fun(job: Job): table
---@return fun(job: Job): Trial
local function sorting(make_keys, make_values)
  return function(job)
    local unsorted, vecs = { make_keys(job), make_values and make_values(job) }, {}
    for i, vec in ipairs(unsorted) do
      vecs[i] = device_data.own(vec:clone())
    end
    return trial_of(function()
      vecs[1]:sort(table.unpack(vecs, 2))
    end, function()
      return digested(vecs)
    end, function()
      for i, vec in ipairs(vecs) do
        vec:write(unsorted[i])
      end
    end)
  end
end

trials.sort_floats = sorting(floats)
trials.sort_pairs = sorting(floats, side_floats)
trials.sort_below = sorting(small_keys)
trials.sort_wide = sorting(function(job)
  return device_data.generate(job, "int64_t", "uint64_t(word) << 32 | uint64_t(scramble(word))")
end)

trials.argsort = over(floats, function(v)
  return v:argsort()
end, digested)

function trials.take(job)
  local v, indices = side_floats(job), device_data.generate(job, "int", "bin_of(word, uint(space.size.x))")
  return trial_of(function()
    return settled(v:take(indices))
  end, digested)
end

-- Libraries choose differently among ties, so an index is checked by what lies there.
function trials.top(job)
  local v = floats(job)
  return trial_of(function()
    return { v:top(10) }
  end, function(top)
    local result = top[1]:to_table()
    for _, index in ipairs(top[2]:to_table()) do
      result[#result + 1] = v:get(index + 1)
    end
    return result
  end)
end

trials.quantile = over(floats, function(v)
  return v:quantile(0.9)
end)

for work, make_keys in pairs({ unique = spread_keys, unique_below = small_keys, unique_floats = floats }) do
  trials[work] = over(make_keys, function(keys)
    return { keys:unique() }
  end, digested)
end

for work, make_keys in pairs({ group = spread_keys, group_below = small_keys }) do
  trials[work] = function(job)
    local keys, values = make_keys(job), side_floats(job)
    return trial_of(function()
      local groups = keys:group(values)
      for _, column in pairs(groups) do
        settled(column)
      end
      return groups
    end, function(groups)
      local result = {}
      for _, name in ipairs({ "keys", "count", "sum", "mean", "min", "max" }) do
        local probes = probed(groups[name])
        table.move(probes, 1, #probes, #result + 1, result)
      end
      return result
    end)
  end
end

function trials.range(job)
  return trial_of(function()
    return settled(enki.GpuVec.range(job.elements))
  end, digested)
end

function trials.random(job)
  return trial_of(function()
    return settled(enki.GpuVec.random("float", job.elements, 1))
  end, device_data.mean_fraction)
end

function trials.dispatch_run(job)
  local add_one = enki.kernel("kernel void add_one(inout int count) { count += 1; }")
  local counts = device_data.own(enki.GpuVec.new("int", job.elements))
  return trial_of(function()
    for _ = 1, job.steps do
      add_one(counts)
    end
  end, function()
    return digested(counts)
  end, function()
    counts:fill(0)
  end)
end
trials.dispatch_one = trials.dispatch_run

return trials
