--- v:histogram, by shaders/algorithms/histogram.glsl, and its edges.
local check = require("enki.check")
local common = require("enki.algorithms.common")
local core = require("enki.core")
local embedded = require("enki.embedded")
local errors = require("enki.errors")
local extreme = require("enki.algorithms.extreme")
local memoize = require("enki.memoize")
local types = require("enki.types")

local histogram = {}

--- For each histogram, the arguments of core.histogram_edges.
---@type table<enki.GpuAtomicVec, any[]>
local binnings = setmetatable({}, { __mode = "k" })

local kernel_for = memoize(function(element, is_bits, total, steps, guesses)
  local define = common.describe_bits(element)
  define.TOTAL, define.STEPS = total, steps
  define.BITS_OF = not is_bits and define.TO_BITS or define.KEY
  define.REAL = guesses and (element == types.named.double and "double" or "float") or nil
  return embedded.fused("algorithms/histogram", define)
end)

---@param vec enki.GpuVec
---@param element enki.Type
---@return number, number
local function range_of(vec, element)
  if common.needs_bits(element) and #vec > 0 then
    return extreme.min(vec), extreme.max(vec)
  elseif common.needs_bits(element) then
    return 0, 1
  end
  local chain <close>, source, cells, is_filtered = core.chain_of(vec)
  local best <close>, length = extreme.find(element, true, true, chain, source, cells, is_filtered)
  local ends = length > 0 and best:to_table() or { 0, 1 }
  return ends[1], ends[2]
end

---@param vec enki.GpuVec
---@param bin_count integer
---@param low? number
---@param high? number
---@param weights? enki.GpuVec
---@return enki.GpuAtomicVec
function histogram.histogram(vec, bin_count, low, high, weights)
  local element = common.number(vec, "histogram")
  bin_count = check.count("a histogram's number of bins", bin_count)
  local total = common.total_of_weights("histogram", weights)
  if element == types.named.float16_t then -- too coarse for the edges
    local floats <close> = vec:map("x", "float")
    return histogram.histogram(floats, bin_count, low, high, weights)
  end
  if low == nil and high == nil then
    low, high = range_of(vec, element)
  end
  local is_bits = common.needs_bits(element)
  local bits <close> = is_bits and vec:view("uint64_t") or nil
  local chain <close>, source, cells = core.chain_of(bits or vec, weights)
  local bins = core.classes.GpuAtomicVec.constructors.new(total, bin_count)
  local starts <close>, laid = core.lay_out_histogram(element, bin_count, low, high)
  if starts then
    local guesses = 2 * laid.slack + 1 < bin_count and not is_bits
    local steps = common.log2_up(guesses and 2 * laid.slack + 1 or bin_count)
    local kernel = kernel_for(element, is_bits, total, steps, guesses)(chain, source)
    if guesses then
      kernel:run(
        cells,
        chain,
        starts,
        laid.least,
        laid.greatest,
        laid.origin,
        laid.scale,
        laid.offset,
        laid.doubt,
        bins
      )
    else
      kernel:run(cells, chain, starts, laid.least, laid.greatest, bins)
    end
  end
  binnings[bins] = { element, bin_count, low, high }
  return bins
end

--- Nothing, unless the vec is a histogram that still has its length.
---@param vec enki.GpuVec
---@return number[]? edges
---@return enki.Type? element that it counted
function histogram.find_edges(vec)
  local binning = binnings[vec]
  if binning and binning[2] == #vec then
    return core.histogram_edges(table.unpack(binning)), binning[1]
  end
end

---@param vec enki.GpuAtomicVec
---@return number[]
function histogram.edges(vec)
  check.vec("edges", vec)
  return histogram.find_edges(vec) or errors.raise("argument", "only what histogram returns has edges") --[[@as any]]
end

return histogram
