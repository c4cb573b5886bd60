--- Computes the values of a pending vec, when src/binding/settle.c asks.
local common = require("enki.algorithms.common")
local core = require("enki.core")
local embedded = require("enki.embedded")
local memoize = require("enki.memoize")

local new_atomic, new_vec = core.classes.GpuAtomic.constructors.new, core.classes.GpuVec.constructors.new

-- A filter of up to this many bytes gets room for them all, which costs less than a sample's round trip.
-- It is less where memory is scarce.
local SMALL_BYTES, SMALL_SHARE = 1 << 22, 256
local FEWEST_SAMPLED, MOST_SAMPLES = 256, 1 << 16

local map, sample = embedded.fused("algorithms/map", {}), embedded.fused("algorithms/sample", {})

--- The filter for elements of a size, the cells of its workgroups, and the elements of each.
---@type fun(size: integer, is_long: boolean): function, integer, integer
local filter_for = memoize(function(size, is_long)
  local device, lanes, subgroups = common.device(), common.tile()
  local is_cpu = device.kind == "cpu"
  local define = { LANES = lanes, SUBGROUPS = is_cpu and 1 or subgroups, IN_ROWS = not is_cpu or nil }
  define.STRETCHES, define.AT_ONCE =
    is_cpu and 32 or is_long and 4 or 1, size <= 8 and 8 or size <= 32 and 2 or 1
  define.TAKES_TICKETS = is_cpu or device.loop_cap > 0 or nil
  local threads = lanes * define.SUBGROUPS
  return embedded.fused("algorithms/filter", define), threads, threads * define.STRETCHES * 32
end)

--- Room for what a filter keeps, in all but about one call in a million.
---@param chain enki.Chain
---@param source string
---@param cells integer
---@return integer
local function estimate(chain, source, cells)
  local samples = math.min(cells // 16 + 1, MOST_SAMPLES)
  local kept <close> = new_atomic("uint")
  sample(chain, source):run(samples, chain, cells, kept)
  local count = core.get_quietly(kept)
  return math.min(cells, math.ceil((count + 5 * math.sqrt(count) + 14) * cells / samples))
end

---@param element enki.Type
---@param chain enki.Chain
---@param source string
---@param cells integer
---@param room integer
---@return enki.GpuVec
local function filter_into(element, chain, source, cells, room)
  local filter, threads, each = filter_for(element.size, cells >= 1 << 24)
  local kernel, tiles = filter(chain, source), common.groups(cells, each)
  local kept = core.uninitialized_vec(element, room)
  local total <close> = new_atomic("uint")
  local posts <close> = new_vec("uint", tiles + 1)
  kernel:run_unchecked(tiles * threads, chain, cells, posts, kept, total)
  local count = core.get_quietly(total)
  if count > room then
    kept:free()
    return filter_into(element, chain, source, cells, count)
  end
  return common.cut_to(kept, count)
end

---@param element enki.Type
---@param chain enki.Chain
---@param source string
---@param cells integer
---@param is_filtered boolean
---@return enki.GpuVec
return function(element, chain, source, cells, is_filtered)
  local _ <close> = chain
  if is_filtered then
    local is_small = cells * element.size
      <= math.min(SMALL_BYTES, common.device().memory_limit // SMALL_SHARE)
    local room = (is_small or cells < FEWEST_SAMPLED) and cells or estimate(chain, source, cells)
    return filter_into(element, chain, source, cells, room)
  end
  local kernel = map(chain, source)
  local values = core.uninitialized_vec(element, cells)
  kernel:run(cells, chain, values)
  return values
end
