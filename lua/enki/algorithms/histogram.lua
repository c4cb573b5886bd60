--- v:histogram, by shaders/algorithms/histogram.glsl.
local check = require("enki.check")
local common = require("enki.algorithms.common")
local core = require("enki.core")
local embedded = require("enki.embedded")
local reduce = require("enki.algorithms.reduce")
local types = require("enki.types")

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
  local define, is_double = common.describe_bits(element), element == types.named.double
  local bins
  core.flow(function()
    bins = core.classes.GpuAtomicVec.constructors.new("uint", bin_count)
    local starts <close>, laid = core.lay_out_histogram(element, define.WORD, bin_count, low, high)
    if not starts then
      return
    end
    local bits <close> = vec:view(define.KEY.name)
    if 2 * laid.slack + 1 < bin_count and (not is_double or core.device().float64) then
      define.REAL, define.STEPS = is_double and "double" or "float", common.log2_up(2 * laid.slack + 1)
      local count = embedded("algorithms/histogram", define)
      count(bits, starts, laid.least, laid.greatest, laid.origin, laid.scale, laid.offset, bins)
    else
      define.STEPS = common.log2_up(bin_count)
      embedded("algorithms/histogram", define)(bits, starts, laid.least, laid.greatest, bins)
    end
  end)
  return bins
end
