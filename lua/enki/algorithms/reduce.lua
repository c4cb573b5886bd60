--- From a vec to a number.
local common = require("enki.algorithms.common")
local core = require("enki.core")
local embedded = require("enki.embedded")
local errors = require("enki.errors")
local summarize = require("enki.algorithms.summarize")
local types = require("enki.types")

local new_atomic = core.classes.GpuAtomic.constructors.new
local T = types.named

local reduce = {}

---@param vec enki.GpuVec
---@param element enki.Type
---@param wide enki.Type
---@return number
local function atomic_sum(vec, element, wide)
  local total <close> = new_atomic(wide)
  embedded("algorithms/sum", { ELEMENT = element, TOTAL = wide })(vec, total)
  return total:get()
end

-- A device may flush subnormals to zero. Even 2^31 of them are lost in the rounding of a sum this large.
local LEAST_SAFE_SUM = { [T.float] = 2 ^ -42, [T.double] = 2 ^ -938 }

---@param vec enki.GpuVec
---@return number
function reduce.sum(vec)
  local element = common.number(vec, "sum")
  if element.number ~= "float" then
    return atomic_sum(vec, element, element.number == "signed" and T.int64_t or T.uint64_t)
  end
  local device = core.device()
  if device.float64 and device.int64_atomics and device.shared_int64_atomics then
    local total = atomic_sum(vec, element, T.double)
    if total ~= total or math.abs(total) >= LEAST_SAFE_SUM[element] then
      return total
    end
  end
  local summary = summarize(vec, math.max(1, #vec))[1]
  return not summary and 0.0 or summary.has_nan and 0 / 0 or summary.sum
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
  local define = common.describe_bits(wide)
  define.ELEMENT, define.WIDE, define.FETCH_EXTREME = element, wide, "fetch_" .. which
  local find, first_equal = embedded("algorithms/extreme", define)
  local best <close> = new_atomic(wide, worst(wide, which))
  find(vec, best)
  if not wants_index then
    return best:get()
  end
  local first <close> = new_atomic("int", #vec)
  first_equal(vec, best, first)
  return first:get() + 1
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

return reduce
