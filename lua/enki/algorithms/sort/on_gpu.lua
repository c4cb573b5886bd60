--- The sort on a GPU: by shaders/algorithms/sort_block.glsl if one workgroup can hold the keys, or else by
--- sort_pass.glsl.
local columns = require("enki.algorithms.sort.columns")
local common = require("enki.algorithms.common")
local core = require("enki.core")
local embedded = require("enki.embedded")
local memoize = require("enki.memoize")

local on_gpu = {}

local DIGITS, COUNTERS = 256, 32

--- The macros of sort_tile.glsl, the cells of the tile, and the keys of its block.
---@param layout enki.Layout
---@param most_rows integer
---@return table<string, any>, integer, integer
local function describe_tile(layout, most_rows)
  local define = columns.macros(layout)
  define.LANES, define.SUBGROUPS = common.tile()
  local threads = define.LANES * define.SUBGROUPS
  -- Beside the block, there is a table of digits for each subgroup, and less than two more.
  local room = common.device().shared_memory // 4 - (define.SUBGROUPS + 2) * DIGITS
  -- Narrow subgroups come with few registers.
  most_rows = define.LANES < 32 and 11 or most_rows
  define.ROWS, define.MISPLACED = math.min(most_rows, room // threads) - 1 | 1, 0
  return define, threads, threads * define.ROWS
end

--- The kernel is compiled only when it is first called for.
---@type fun(layout: enki.Layout, gives_origins?: boolean): (fun(): enki.Kernel), integer, integer
local block_kernel = memoize(function(layout, gives_origins)
  local define, threads, block = describe_tile(layout, 17)
  define.ORIGINS, define.CARRIES = gives_origins, #layout.types > 1 or nil
  return memoize(function()
    return embedded("algorithms/sort_block", define)
  end), threads, block
end)

---@type fun(layout: enki.Layout): enki.Kernel, enki.Kernel, enki.Type, integer, integer
local pass_kernels = memoize(function(layout)
  local define, threads, block = describe_tile(layout, 23)
  define.PATIENCE = 256
  local counting = columns.macros(columns.layout(layout.element))
  counting.COUNTS = true
  return embedded("algorithms/sort_survey", counting),
    embedded("algorithms/sort_pass", define),
    define.WORD,
    threads,
    block
end)

---@param rows enki.Columns
---@param flip integer
function on_gpu.sort(rows, flip)
  local keys = rows[1]
  local get_kernel, cells, most = block_kernel(rows.layout)
  if #keys <= most then
    return get_kernel():run_unchecked(cells, flip, table.unpack(rows))
  end
  local survey, sort_pass, word, threads, block = pass_kernels(rows.layout)
  local blocks, counted = common.groups(#keys, block), rows.layout.element.size * DIGITS
  core.flow(function()
    local tables <close> =
      core.classes.GpuVec.constructors.new("uint", counted + COUNTERS + 2 * blocks * DIGITS)
    local totals <close> = tables:slice(1, counted)
    local chain <close> = tables:slice(counted + 1)
    local varying <close> = core.classes.GpuAtomic.constructors.new(word.name)
    survey(keys, keys, flip, varying, totals)
    columns.each_pass(rows, function(pass, ...)
      sort_pass:run_unchecked(blocks * threads, pass, flip, varying, totals, chain, ...)
    end)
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
