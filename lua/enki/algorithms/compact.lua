--- Runs the two kernels of a shader that includes shaders/algorithms/compact.glsl.
local common = require("enki.algorithms.common")
local core = require("enki.core")
local memoize = require("enki.memoize")

local new_atomic = core.classes.GpuAtomic.constructors.new

local compact = {}

local ROWS = 8
-- Each tile adds up the counts of those before it, so they are kept few, as far as a driver's cap on loops allows.
local FEW_TILES, MOST_BLOCKS = 4096, 128
-- One tile places this many blocks sooner than a second dispatch could count them.
local LONE_TILE_BLOCKS = 2

---@type fun(): integer
local tile_cells = memoize(function()
  local lanes, subgroups = common.tile()
  return lanes * subgroups
end)

--- Adds the macros that compact.glsl takes.
---@param define table<string, any>
---@return table<string, any> define
function compact.describe(define)
  define.THREADS, define.SUBGROUPS, define.ROWS = tile_cells(), select(2, common.tile()), ROWS
  return define
end

---@class enki.Compaction
---@field count_passing enki.Kernel
---@field place_passing enki.Kernel
---@field length integer of the indices to test, from 1 to 2^32
---@field tested any[] the arguments for TESTED
---@field room? integer how many to place at most; without it, the host waits to learn how many pass
---@field placed fun(room: integer): any[] the arguments for PLACED

--- Call it in a flow.
---@param job enki.Compaction
---@return enki.GpuAtomic total of the indices that pass, if there is room for them all
function compact.run(job)
  local all_blocks = common.groups(job.length, tile_cells() * ROWS)
  local is_lone = job.room and all_blocks <= LONE_TILE_BLOCKS
  -- A power of two divides 2^32, so no index wraps.
  local enough = 1 << common.log2_up(common.groups(all_blocks, FEW_TILES))
  local blocks = is_lone and all_blocks or math.min(enough, MOST_BLOCKS)
  local tiles, total = common.groups(all_blocks, blocks), new_atomic("uint")
  local counts <close> = core.uninitialized_vec("uint", is_lone and 0 or tiles)
  if not is_lone then
    job.count_passing:run_unchecked(tiles * tile_cells(), blocks, counts, total, table.unpack(job.tested))
  end
  local room = job.room or total:get()
  local placed = job.placed(room)
  table.move(placed, 1, #placed, #job.tested + 1, job.tested)
  job.place_passing:run_unchecked(tiles * tile_cells(), blocks, counts, total, room, table.unpack(job.tested))
  return total
end

return compact
