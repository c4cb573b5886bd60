--- The methods and operators that are timed on the host's clock, and their targets.

---@class MethodSpec: CaseSpec
---@field large_limits? table<string, number> In place of those of `limits`, at a GPU's largest size.
---@field cpu_limits? table<string, number> The only limits on a CPU, for all but its smallest size.
---@field outside_mean? boolean It is no method of its own, so the geometric mean leaves it out.

local methods = {}

local ANY_METHOD = 1.15
local ROUNDING, FLOAT_ATOMICS = 1e-4, 5e-2
local MANY_KEYS = 1 << 20

---@param limit number
---@return table<string, number>
local function of_either(limit)
  return { cupy = limit, torch = limit }
end

local HALF, SAME = of_either(0.5), of_either(1)
local OPERATORS = { cupy = ANY_METHOD, torch = 0.7 }
local NEAR_NUMPY = { numpy = 1.5 }
local UNIFORM = { "uniform" }

local sum = { work = "sum", tolerance = ROUNDING }
local count = { work = "count" }

---@param work string
---@return table
local function with_a_new_number(work)
  return {
    work = work,
    baseline = count,
    limits = { enki = 1.2 },
    distributions = UNIFORM,
    outside_mean = true,
  }
end

---@param work string
---@param steps integer
---@return table
local function outside_a_flow(work, steps)
  return {
    work = work,
    steps = steps,
    elements = 1 << 12,
    limits = { torch = 0.7 },
    distributions = UNIFORM,
    outside_mean = true,
  }
end

---@type MethodSpec[]
methods.specs = {
  sum,
  { work = "mean", tolerance = ROUNDING },
  { work = "std", tolerance = ROUNDING },
  { work = "min" },
  { work = "argmin" },
  count,
  { work = "filter_few", large_limits = HALF, cpu_limits = NEAR_NUMPY },
  { work = "filter_half", large_limits = HALF, cpu_limits = NEAR_NUMPY },
  { work = "map" },
  { work = "chain", tolerance = ROUNDING, baseline = sum, large_limits = { enki = 1.15 } },
  { work = "multiply_add", tolerance = ROUNDING, limits = OPERATORS },
  { work = "standardize", tolerance = ROUNDING, limits = OPERATORS },
  { work = "histogram", large_limits = HALF, cpu_limits = NEAR_NUMPY },
  { work = "histogram_own_range", tolerance = ROUNDING, large_limits = HALF, cpu_limits = NEAR_NUMPY },
  {
    work = "histogram_weighted",
    tolerance = ROUNDING,
    peer_tolerance = FLOAT_ATOMICS,
    large_limits = HALF,
    cpu_limits = NEAR_NUMPY,
  },
  { work = "bincount", bins = 1000 },
  -- NumPy adds one float at a time.
  { work = "scan", tolerance = 1e-2, cpu_limits = NEAR_NUMPY },
  { work = "scan_ints", distributions = UNIFORM, cpu_limits = NEAR_NUMPY },
  { work = "sort_floats", large_limits = SAME, cpu_limits = { lua = 0.3 } },
  { work = "sort_wide", large_limits = SAME },
  { work = "sort_pairs", large_limits = SAME },
  { work = "sort_below", bins = 1000, large_limits = of_either(0.6) },
  { work = "argsort" },
  { work = "take" },
  { work = "top", large_limits = HALF },
  { work = "quantile", tolerance = ROUNDING, large_limits = HALF },
  { work = "unique_below", bins = 1000, large_limits = HALF },
  { work = "unique", bins = MANY_KEYS, large_limits = HALF },
  { work = "unique_floats", large_limits = HALF },
  {
    work = "group_below",
    bins = 1000,
    tolerance = ROUNDING,
    peer_tolerance = FLOAT_ATOMICS,
    large_limits = HALF,
  },
  {
    work = "group",
    bins = MANY_KEYS,
    tolerance = ROUNDING,
    peer_tolerance = FLOAT_ATOMICS,
    large_limits = HALF,
  },
  { work = "range", distributions = UNIFORM },
  -- The generators differ, so only their means agree.
  { work = "random", distributions = UNIFORM, tolerance = 0.06 },
  with_a_new_number("new_number"),
  with_a_new_number("new_name"),
  outside_a_flow("dispatch_run", 1000),
  outside_a_flow("dispatch_one", 1),
}

---The target for the geometric mean of enki's time over the best peer's.
methods.mean = { limit = 0.7, works = {} }

for _, spec in ipairs(methods.specs) do
  spec.limits = spec.limits or of_either(ANY_METHOD)
  spec.distributions = spec.distributions or { "uniform", "zipf" }
  spec.peers = { "cupy", "torch", "numpy", spec.cpu_limits and spec.cpu_limits.lua and "lua" }
  methods.mean.works[spec.work] = not spec.outside_mean
end

return methods
