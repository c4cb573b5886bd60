--- Sums and extremes that any device gets right, by shaders/algorithms/summarize.glsl.
local common = require("enki.algorithms.common")
local core = require("enki.core")
local embedded = require("enki.embedded")
local types = require("enki.types")

local T = types.named

local EACH, GUARD_BITS = 128, 42
local HAS_NAN, HAS_INFINITY, HAS_MINUS_INFINITY = 1, 2, 4

local SUMMARY = types.struct("Summary", {
  { name = "least", type = T.uint64_t },
  { name = "greatest", type = T.uint64_t },
  { name = "least_positive", type = T.uint64_t },
  { name = "high", type = T.int64_t },
  { name = "low", type = T.uint64_t },
  { name = "exponent", type = T.int },
  { name = "count", type = T.uint },
  { name = "specials", type = T.uint },
})

---@class enki.Summary
---@field sum number of the elements that are not NaN
---@field count integer of those
---@field has_nan boolean
---@field least? number these three are of the finite elements
---@field greatest? number
---@field least_positive? number

--- A 128-bit integer, rounded to a float.
---@param high integer
---@param low integer
---@return number
local function from_wide(high, low)
  if high < 0 then
    return -from_wide(~high + (low == 0 and 1 or 0), -low)
  end
  -- Down to 63 bits, of which the last tells whether any that were dropped are set.
  local dropped = 0
  while high ~= 0 or low < 0 do
    high, low, dropped = high >> 1, high << 63 | low >> 1 | low & 1, dropped + 1
  end
  return low * 2.0 ^ dropped
end

--- The reverse of `order_of` in shaders/algorithms/keys.glsl, as a float.
---@param order integer
---@param element enki.Type
---@return number
local function from_order(order, element)
  if element.number ~= "float" and element.number ~= "signed" then
    return from_wide(0, order)
  end
  local offset = order - (1 << 8 * element.size - 1)
  if element.number == "signed" then
    return offset + 0.0
  end
  local magnitude = types.read(element, string.pack("<i8", math.abs(offset)), 1)
  return offset < 0 and -magnitude or magnitude
end

---@param raw table<string, integer>
---@param element enki.Type
---@return enki.Summary
local function decode(raw, element)
  local infinities = (raw.specials & HAS_INFINITY > 0 and math.huge or 0)
    - (raw.specials & HAS_MINUS_INFINITY > 0 and math.huge or 0)
  local has_finite = not math.ult(raw.greatest, raw.least)
  return {
    sum = infinities ~= 0 and infinities
      or from_wide(raw.high, raw.low) * 2.0 ^ -GUARD_BITS * 2.0 ^ raw.exponent,
    count = raw.count,
    has_nan = raw.specials & HAS_NAN > 0,
    least = has_finite and from_order(raw.least, element) or nil,
    greatest = has_finite and from_order(raw.greatest, element) or nil,
    -- All ones stands for none, unless the greatest element itself is that.
    least_positive = (raw.least_positive ~= -1 or raw.greatest == -1)
        and from_order(raw.least_positive, element)
      or nil,
  }
end

---@param levels enki.Kernel[] for this level, and for those above it
---@param items enki.GpuVec
---@param run integer
---@param runs integer
---@return table[]
local function summarize_runs(levels, items, run, runs)
  local cells = common.groups(run, EACH)
  local summaries <close> = core.uninitialized_vec(SUMMARY, runs * cells)
  levels[1](items, run, cells, summaries)
  if cells == 1 then
    return summaries:to_table()
  end
  return (summarize_runs({ levels[#levels] }, summaries, cells, runs))
end

--- One summary for each run of a vec of scalars. The last run may be shorter.
---@param vec enki.GpuVec
---@param run integer from 1 up
---@return enki.Summary[]
return function(vec, run)
  local element = types.resolve(vec:type())
  local define = common.describe_bits(element)
  define.SUMMARY, define.EACH, define.GUARD_BITS = SUMMARY, EACH, GUARD_BITS
  local bits <close> = vec:view(define.KEY.name)
  local summaries =
    summarize_runs({ embedded("algorithms/summarize", define) }, bits, run, common.groups(#vec, run))
  for i, raw in ipairs(summaries) do
    summaries[i] = decode(raw, element)
  end
  return summaries
end
