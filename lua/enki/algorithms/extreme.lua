--- The least and the greatest elements, and where they are.
local common = require("enki.algorithms.common")
local core = require("enki.core")
local embedded = require("enki.embedded")
local memoize = require("enki.memoize")
local types = require("enki.types")

local new_atomic = core.classes.GpuAtomic.constructors.new
local T = types.named

local extreme = {}

--- The kernel, the type of its results, and the bytes of what any element replaces. Floats skip NaN, so NaN is left
--- only if there is nothing else.
---@type fun(element: enki.Type, finds_min: boolean, finds_max: boolean): function, enki.Type, string
local extreme_for = memoize(function(element, finds_min, finds_max)
  local scalar, count = types.components(element)
  scalar = common.widened(scalar)
  local top = scalar.number == "unsigned" and "\xff" or "\x7f"
  local highest = ("\xff"):rep(scalar.size - 1) .. top
  local lowest = scalar.number == "float" and highest
    or ("\0"):rep(scalar.size - 1) .. string.char(255 - top:byte())
  local define =
    { WIDE = types.vector(scalar, count), FINDS_MIN = finds_min or nil, FINDS_MAX = finds_max or nil }
  return embedded.fused("algorithms/extreme", define), define.WIDE, highest:rep(count) .. lowest:rep(count)
end)

--- A vec of the least and the greatest element, of which only those asked for are set; and the number of elements.
---@param element enki.Type
---@param finds_min boolean
---@param finds_max boolean
---@param chain enki.Chain
---@param source string
---@param cells integer
---@param is_filtered boolean
---@return enki.GpuVec, integer
function extreme.find(element, finds_min, finds_max, chain, source, cells, is_filtered)
  local find, wide, worst = extreme_for(element, finds_min, finds_max)
  local best = core.classes.GpuVec.constructors.from_bytes(wide, worst)
  local length = common.reduce(find(chain, source), chain, cells, is_filtered, best)
  return best, length
end

local PLACE = types.struct("Place", { { name = "rank", type = T.u64 }, { name = "index", type = T.int } })

local place_for = memoize(function(element, finds_max)
  local define = common.describe_bits(element)
  define.FINDS_MAX, define.PLACE = finds_max or nil, element.size == 8 and PLACE or nil
  define.TO_BITS = common.needs_bits(element) and define.KEY or define.TO_BITS
  return embedded.fused("algorithms/place", define)
end)

---@param vec enki.GpuVec
---@param method string
---@param finds_max boolean
---@return integer
local function find_place(vec, method, finds_max)
  local element = common.number(vec, method)
  local bits <close> = common.needs_bits(element) and vec:view("uint64_t") or nil
  local chain <close>, source, cells = core.chain_of(bits or vec, nil, true)
  common.refuse_empty(method, cells)
  local is_wide = element.size == 8
  local best <close> = new_atomic(is_wide and PLACE or T.u64, is_wide and { rank = -1, index = cells } or -1)
  place_for(element, finds_max)(chain, source):run(cells, chain, best)
  return (is_wide and best:get().index or best:get() & 0xffffffff) + 1
end

--- For doubles that no kernel can compare.
---@param vec enki.GpuVec
---@param which "min"|"max"
---@return number
local function find_by_place(vec, which)
  local found = vec:get(find_place(vec, which, which == "max"))
  if found ~= 0 then
    return found
  end
  -- The two zeros tie for a place, but -0 is the lesser value.
  local zero = which == "min" and -0.0 or 0.0
  local bits <close> = vec:view("uint64_t")
  return bits:count("x == zero", { zero = (("<i8"):unpack(("<d"):pack(zero))) }) > 0 and zero or found
end

for position, which in ipairs({ "min", "max" }) do
  ---@param vec enki.GpuVec
  ---@return number|number[]
  extreme[which] = function(vec)
    local element = common.numbers(vec, which)
    if common.needs_bits(element) then
      return find_by_place(vec, which)
    end
    local chain <close>, source, cells, is_filtered = core.chain_of(vec)
    local best <close>, length =
      extreme.find(element, which == "min", which == "max", chain, source, cells, is_filtered)
    common.refuse_empty(which, length)
    return best:get(position)
  end

  ---@param vec enki.GpuVec
  ---@return integer
  extreme["arg" .. which] = function(vec)
    return find_place(vec, "arg" .. which, which == "max")
  end
end

return extreme
