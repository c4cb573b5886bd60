--- The sort on a CPU, by shaders/algorithms/sort_stretches.glsl.
local columns = require("enki.algorithms.sort.columns")
local common = require("enki.algorithms.common")
local core = require("enki.core")
local embedded = require("enki.embedded")
local memoize = require("enki.memoize")
local scan = require("enki.algorithms.scan")
local survey = require("enki.algorithms.sort.survey")

local on_cpu = {}

local DIGITS = 256
-- The most keys for each cell, of a lone tile and otherwise. The loops stay within Mesa 22's cap.
local STRETCH_ALONE, STRETCH = 1024, 16000

---@type fun(layout: enki.Layout): enki.Kernel, enki.Kernel, enki.Kernel
local kernels = memoize(function(layout)
  local define = columns.macros(layout)
  define.LANES = common.device().subgroup_size
  return embedded("algorithms/sort_stretches", define)
end)

---@param rows enki.Columns
---@param flip integer
function on_cpu.sort(rows, flip)
  local keys, count_digits, move_rows, sort_alone = rows[1], kernels(rows.layout)
  local lanes = common.device().subgroup_size
  if #keys <= lanes * STRETCH_ALONE then
    local spare <close> = columns.spare(rows)
    return sort_alone:run_unchecked(lanes, flip, table.unpack(columns.paired(rows, spare)))
  end
  -- An even number of tiles, for the cores to share.
  local cells = 2 * lanes * common.groups(#keys, 2 * lanes * STRETCH)
  local counts <close> = core.uninitialized_vec("uint", cells * DIGITS)
  local varying <close> = survey(rows, flip)
  columns.each_pass(rows, function(pass, from, ...)
    count_digits:run_unchecked(cells, pass, flip, varying, from, counts)
    local starts <close> = scan(counts)
    move_rows:run_unchecked(cells, pass, flip, varying, starts, from, ...)
  end)
end

return on_cpu
