--- v:histogram, by shaders/algorithms/histogram.glsl.
local check = require("enki.check")
local common = require("enki.algorithms.common")
local core = require("enki.core")
local embedded = require("enki.embedded")
local reduce = require("enki.algorithms.reduce")
local types = require("enki.types")

--- The steps that a search among so many bins takes.
---@param bins integer
---@return integer
local function steps_among(bins)
  local steps = 0
  while 1 << steps < bins do
    steps = steps + 1
  end
  return steps
end

---@param vec enki.GpuVec
---@param bin_count integer
---@param low? number
---@param high? number
---@return enki.GpuAtomicVec
return function(vec, bin_count, low, high)
  local element = common.number(vec, "histogram")
  bin_count = check.count("a histogram's number of bins", bin_count)
  if low == nil and high == nil then
    low, high = #vec > 0 and reduce.min(vec) or 0, #vec > 0 and reduce.max(vec) or 1
  end
  local bins
  core.flow(function()
    bins = core.classes.GpuAtomicVec.constructors.new("uint", bin_count)
    local edges <close>, slack, scale, offset = core.histogram_edges(element, bin_count + 1, low, high)
    if not edges then
      return
    end
    local define, is_double = common.describe_bits(element), element == types.named.double
    local bits <close> = vec:view(define.KEY.name)
    local edge_bits <close> = edges:view(define.KEY.name)
    if 2 * slack + 1 < bin_count and (not is_double or core.device().float64) then
      define.REAL, define.STEPS = is_double and "double" or "float", steps_among(2 * slack + 1)
      embedded("algorithms/histogram", define)(bits, edge_bits, scale, offset, bins)
    else
      define.STEPS = steps_among(bin_count)
      embedded("algorithms/histogram", define)(bits, edge_bits, bins)
    end
  end)
  return bins
end
