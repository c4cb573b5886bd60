--- The sort on a GPU: by shaders/algorithms/sort_block.glsl if one workgroup can hold the keys, or else by
--- sort_pass.glsl.
local columns = require("enki.algorithms.sort.columns")
local common = require("enki.algorithms.common")
local core = require("enki.core")
local embedded = require("enki.embedded")
local memoize = require("enki.memoize")
local survey = require("enki.algorithms.sort.survey")

local on_gpu = {}

local new_vec = core.classes.GpuVec.constructors.new

local DIGITS, COUNTERS = 256, 32
-- The most keys for each cell. Subgroups of under 32 lanes come with few registers.
local ROWS = { block = 17, keys = 23, with_values = 31, narrow = 11 }
local WINDOW, PATIENCE = 3, 256

--- The macros of sort_tile.glsl, the cells of the tile, and the keys of its block.
---@param layout enki.Layout
---@param most_rows integer
---@return table<string, any>, integer, integer
local function describe_tile(layout, most_rows)
  local define = columns.macros(layout)
  define.LANES, define.SUBGROUPS = common.tile()
  for _, type in ipairs(layout.types) do
    define.IS_WIDE = define.IS_WIDE or type.alignment == 8 or nil
  end
  local cells = define.LANES * define.SUBGROUPS
  -- Beside the block, there is a table of digits for each subgroup, and less than two more.
  local words = common.device().shared_memory // 4 - (define.SUBGROUPS + 2) * DIGITS
  local rows =
    math.min(define.LANES < 32 and ROWS.narrow or most_rows, words // cells // (define.IS_WIDE and 2 or 1))
  define.ROWS, define.MISPLACED = rows - 1 | 1, 0
  return define, cells, cells * define.ROWS
end

--- Gives a function for the kernel, so that a long vec does not compile it; its cells; and the most keys that it takes.
---@type fun(layout: enki.Layout, gives_origins?: boolean): (fun(): enki.Kernel), integer, integer
local block_kernel = memoize(function(layout, gives_origins)
  local define, cells, block = describe_tile(layout, ROWS.block)
  define.ORIGINS, define.CARRIES = gives_origins, #layout.types > 1 or nil
  local get_kernel = memoize(function()
    return embedded("algorithms/sort_block", define)
  end)
  return get_kernel, cells, block
end)

---@type fun(layout: enki.Layout): enki.Kernel, integer, integer
local pass_kernel = memoize(function(layout)
  local define, cells, block = describe_tile(layout, #layout.types > 1 and ROWS.with_values or ROWS.keys)
  define.WINDOW, define.PATIENCE = WINDOW, PATIENCE
  return embedded("algorithms/sort_pass", define), cells, block
end)

---@param rows enki.Columns
---@param flip integer
function on_gpu.sort(rows, flip)
  local get_kernel, lone_cells, most = block_kernel(rows.layout)
  if #rows[1] <= most then
    return get_kernel():run_unchecked(lone_cells, flip, table.unpack(rows))
  end
  local sort_pass, cells, block = pass_kernel(rows.layout)
  local blocks, counted = common.groups(#rows[1], block), rows.layout.element.size * DIGITS
  local zeros <close> = new_vec("uint", counted + COUNTERS + 2 * blocks * DIGITS)
  local totals <close> = zeros:slice(1, counted)
  -- Outside the flow, this runs while the host records the passes.
  local varying <close> = survey(rows, flip, totals)
  local chain <close> = zeros:slice(counted + 1)
  columns.each_pass(rows, function(pass, ...)
    sort_pass:run_unchecked(blocks * cells, pass, flip, varying, totals, chain, ...)
  end)
end

--- Writes the indices of the keys in order, if one dispatch can. Returns whether it did.
---@param keys enki.Columns
---@param flip integer
---@param origins enki.GpuVec
---@return boolean
function on_gpu.find_origins(keys, flip, origins)
  local get_kernel, cells, most = block_kernel(keys.layout, true)
  if #origins <= most then
    get_kernel():run_unchecked(cells, flip, keys[1], origins)
  end
  return #origins <= most
end

return on_gpu
