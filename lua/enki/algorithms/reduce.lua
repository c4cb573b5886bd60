--- Sums, and what follows from them.
local common = require("enki.algorithms.common")
local core = require("enki.core")
local embedded = require("enki.embedded")
local memoize = require("enki.memoize")
local summarize = require("enki.algorithms.summarize")
local types = require("enki.types")

local new_atomic = core.classes.GpuAtomic.constructors.new
local T = types.named

local reduce = {}

-- A device may flush subnormals to zero. Even 2^31 of them are lost in the rounding of a sum this large.
-- None flushes a half.
local LEAST_SAFE_SUM = { [2] = 0, [4] = 2 ^ -42, [8] = 2 ^ -938 }

local sum_for = memoize(function(total)
  return embedded.fused("algorithms/sum", { TOTAL = total })
end)

local tiny_for = memoize(function(element)
  local scalar, count = types.components(element)
  local define = common.describe_bits(scalar)
  define.WORDS = types.vector(define.WORD, count)
  return embedded.fused("algorithms/tiny", define)
end)

---@return boolean
local function adds_doubles()
  local device = common.device()
  return device.float64 and device.int64_atomics and device.shared_int64_atomics
end

--- Calls `change` on a number, or on each component of a vector.
---@param value number|number[]
---@param change fun(part: number, i: integer): number
---@return number|number[]
local function each_part(value, change)
  if type(value) == "number" then
    return change(value, 1)
  end
  for i, part in ipairs(value) do
    value[i] = change(part, i)
  end
  return value
end

--- With no arithmetic on floats, which is slower, but right on every device.
---@param vec enki.GpuVec
---@param count integer of components
---@return number|number[]
local function summarized_sum(vec, count)
  local sums = {}
  for i = 1, count do
    local part <close> = count > 1 and vec[("xyzw"):sub(i, i)] or nil
    local summary = summarize(part or vec, math.max(1, #vec))[1]
    sums[i] = not summary and 0.0 or summary.has_nan and 0 / 0 or summary.sum
  end
  return count > 1 and sums or sums[1]
end

--- The sum as floats, and the number of elements.
---@param vec enki.GpuVec
---@param element enki.Type
---@return number|number[], integer
local function real_sum(vec, element)
  local scalar, count = types.components(element)
  if not adds_doubles() then
    return summarized_sum(vec, count), #vec
  end
  local chain <close>, source, cells, is_filtered = core.chain_of(vec)
  local wide = types.vector(T.double, count)
  local total <close> = new_atomic(wide)
  local length = common.reduce(sum_for(wide)(chain, source), chain, cells, is_filtered, total)
  local sum, is_small = total:get(), false
  each_part(sum, function(part)
    is_small = is_small or scalar.number == "float" and math.abs(part) < LEAST_SAFE_SUM[scalar.size]
    return part
  end)
  if is_small and length > 0 then
    local found <close> = new_atomic("uint")
    tiny_for(element)(chain, source):run(cells, chain, found)
    sum = found:get() > 0 and summarized_sum(vec, count) or sum
  end
  return sum, length
end

---@param vec enki.GpuVec
---@param element enki.Type
---@return integer|integer[], integer
local function whole_sum(vec, element)
  local scalar, count = types.components(element)
  local wide =
    types.vector(scalar.number == "bool" and T.uint or scalar.number == "signed" and T.i64 or T.u64, count)
  local chain <close>, source, cells, is_filtered = core.chain_of(vec)
  local total <close> = new_atomic(wide)
  local length = common.reduce(sum_for(wide)(chain, source), chain, cells, is_filtered, total)
  return total:get(), length
end

---@param vec enki.GpuVec
---@return number|number[]
function reduce.sum(vec)
  local element, scalar = common.numbers(vec, "sum")
  return ((scalar.number == "float" and real_sum or whole_sum)(vec, element))
end

---@param vec enki.GpuVec
---@param test string
---@param names? table
---@return integer
function reduce.count(vec, test, names)
  local flags <close> = core.test_each(vec, test, names)
  return (whole_sum(flags, T.bool)) --[[@as integer]]
end

---@param vec enki.GpuVec
---@param method string
---@return number|number[]
local function mean(vec, method)
  local element, scalar = common.numbers(vec, method)
  local sum, length = ((scalar.number == "float" or scalar.size == 8) and real_sum or whole_sum)(vec, element)
  common.refuse_empty(method, length)
  return each_part(sum, function(part)
    return part / length
  end)
end

---@param vec enki.GpuVec
---@return number|number[]
function reduce.mean(vec)
  return mean(vec, "mean")
end

local WHOLE_UNIT = 1 << 32

--- The kernel, the type of its sums, and that of its centre if it is an integer.
---@type fun(element: enki.Type): function, enki.Type, enki.Type?
local spread_for = memoize(function(element)
  local real = (adds_doubles() or element == T.double) and T.double or T.float
  local whole = real == T.float and element.number ~= "float" and (element == T.u64 and T.u64 or T.i64) or nil
  local define = { REAL = real, PAIR = types.vector(real, 2), WHOLE = whole, UNIT = WHOLE_UNIT }
  return embedded.fused("algorithms/spread", define), define.PAIR, whole
end)

--- The bits of the integer at or below `centre + offset`, or near it if a float has rounded that past the greatest.
---@param centre integer
---@param offset number
---@param whole enki.Type
---@return integer
local function moved_word(centre, offset, whole)
  local step = math.min(offset // 1, (whole == T.u64 and 2 ^ 64 or 2 ^ 63) - 2048)
  return centre + math.tointeger(step < 2 ^ 63 and step or step - 2 ^ 64) --[[@as integer]]
end

--- The sums about zero will do unless the mean is so large beside the spread that they cancel. The second pass is
--- then about the mean.
---@param vec enki.GpuVec
---@return number
function reduce.std(vec)
  local element = common.number(vec, "std")
  local spread, pair, whole = spread_for(element)
  local most_cancelled, unit =
    pair == T.vec2 and 1 or common.widened(element) == T.float and 1e6 or 1e2, whole and WHOLE_UNIT or 1
  local centre, variance, offset = 0, 0, pair == T.vec2 and mean(vec, "std") --[[@as number]] or 0
  local chain <close>, source, cells, is_filtered = core.chain_of(vec)
  for _ = 1, 2 do
    centre = whole and moved_word(centre --[[@as integer]], offset, whole) or centre + offset
    local sums <close> = new_atomic(pair)
    local length = common.reduce(spread(chain, source), chain, cells, is_filtered, centre, sums)
    common.refuse_empty("std", length)
    local first, second = table.unpack(sums:get())
    offset = first * unit / length
    variance = second * unit * unit / length - offset * offset
    if offset * offset <= most_cancelled * variance and variance < math.huge or offset - offset ~= 0 then
      break
    end
  end
  return variance < 0 and 0.0 or math.sqrt(variance)
end

return reduce
