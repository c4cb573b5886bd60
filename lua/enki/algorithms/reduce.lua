--- From a vec to a number, or to counts.
local check = require("enki.check")
local common = require("enki.algorithms.common")
local core = require("enki.core")
local embedded = require("enki.embedded")
local errors = require("enki.errors")
local types = require("enki.types")

local new_atomic = core.classes.GpuAtomic.constructors.new
local T = types.named

local reduce = {}

---@param vec enki.GpuVec
---@return number
function reduce.sum(vec)
  local element = common.number(vec, "sum")
  local real = core.device().float64 and T.double or T.float
  local wide = ({ signed = T.int64_t, unsigned = T.uint64_t, float = real })[element.number]
  local total <close> = new_atomic(wide)
  embedded("algorithms/sum", { ELEMENT = element, TOTAL = wide })(vec, total)
  return total:get()
end

--- What any element replaces. Floats skip NaN, so NaN is left only if there is nothing else.
---@param wide enki.Type
---@param which "min"|"max"
---@return number
local function worst(wide, which)
  local bits = 8 * wide.size
  if wide.number == "float" then
    return 0 / 0
  elseif wide.number == "signed" then
    return which == "min" and ~(-1 << bits - 1) or -1 << bits - 1
  end
  return which == "min" and ~(-1 << bits) or 0
end

---@param vec enki.GpuVec
---@param which "min"|"max"
---@param wants_index boolean
---@return number
local function extreme(vec, which, wants_index)
  local method = (wants_index and "arg" or "") .. which
  local element = common.number(vec, method)
  if #vec == 0 then
    errors.raise("argument", ("an empty vec has no %s"):format(method))
  end
  local wide = common.widened(element)
  local find, first_equal =
    embedded("algorithms/extreme", { ELEMENT = element, WIDE = wide, FETCH_EXTREME = "fetch_" .. which })
  local best <close> = new_atomic(wide, worst(wide, which))
  find(vec, best)
  if not wants_index then
    return best:get()
  end
  local first <close> = new_atomic("int", #vec)
  first_equal(vec, best, first)
  -- NaN equals nothing, and is the best only when every element is NaN.
  return first:get() % #vec + 1
end

for _, which in ipairs({ "min", "max" }) do
  ---@param vec enki.GpuVec
  ---@return number
  reduce[which] = function(vec)
    return extreme(vec, which, false)
  end
  ---@param vec enki.GpuVec
  ---@return number
  reduce["arg" .. which] = function(vec)
    return extreme(vec, which, true)
  end
end

--- The range as NumPy takes it: by default the data's own, and never of no width.
---@param vec enki.GpuVec
---@param low any
---@param high any
---@return number, number
local function histogram_range(vec, low, high)
  if low == nil and high == nil then
    low, high = #vec > 0 and reduce.min(vec) or 0, #vec > 0 and reduce.max(vec) or 1
    if vec:type() == "uint64_t" then
      low, high = low < 0 and low + 2.0 ^ 64 or low, high < 0 and high + 2.0 ^ 64 or high
    end
  end
  if
    type(low) ~= "number"
    or type(high) ~= "number"
    or not (low <= high and high + 0.0 - low < math.huge)
  then
    local message = "a histogram needs a finite range from low to high, not %s to %s"
    errors.raise("argument", message:format(errors.describe(low), errors.describe(high)))
  end
  local margin = low == high and 0.5 or 0.0
  return low - margin, high + margin
end

---@param vec enki.GpuVec
---@param bin_count integer
---@param low? number
---@param high? number
---@return enki.GpuAtomicVec
function reduce.histogram(vec, bin_count, low, high)
  local element = common.number(vec, "histogram")
  bin_count = check.count("a histogram's number of bins", bin_count)
  low, high = histogram_range(vec, low, high)
  -- NumPy compares floats with float edges. Where those would run together or overflow, doubles take over.
  local largest = math.max(-low, high)
  local fits_floats = largest < 3e38 and (high - low) / bin_count > math.max(largest * 2 ^ -23, 1e-37)
  local edge = element == T.float and fits_floats and T.float or T.double
  local place_edges, histogram = embedded("algorithms/histogram", { ELEMENT = element, EDGE = edge })
  local bins = core.classes.GpuAtomicVec.constructors.new("uint", bin_count)
  local edges <close> = core.uninitialized_vec(edge, bin_count + 1)
  core.flow(function()
    place_edges(edges, low, high, (high - low) / bin_count)
    histogram(vec, edges, bin_count / (high - low), bins)
  end)
  return bins
end

return reduce
