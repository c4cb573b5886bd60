--- The sort on a CPU, by shaders/algorithms/sort_stretches.glsl.
local columns = require("enki.algorithms.sort.columns")
local common = require("enki.algorithms.common")
local core = require("enki.core")
local embedded = require("enki.embedded")
local memoize = require("enki.memoize")
local scan = require("enki.algorithms.scan")

local on_cpu = {}

local DIGITS, CELLS = 256, 8
-- All the loops of these two stay within Mesa 22's cap.
local MOST_ALONE, STRETCH = 16384, 8000

---@type fun(layout: enki.Layout): enki.Kernel, enki.Kernel, enki.Kernel
local kernels = memoize(function(layout)
  local define = columns.macros(layout)
  define.CELLS = CELLS
  return embedded("algorithms/sort_stretches", define)
end)

---@type fun(element: enki.Type): enki.Kernel, enki.Type
local survey_kernel = memoize(function(element)
  local define = columns.macros(columns.layout(element))
  return embedded("algorithms/sort_survey", define), define.WORD
end)

---@param rows enki.Columns
---@param flip integer
function on_cpu.sort(rows, flip)
  local keys, count_digits, move_rows, sort_alone = rows[1], kernels(rows.layout)
  if #keys <= MOST_ALONE then
    local spare <close> = columns.spare(rows)
    return sort_alone:run_unchecked(CELLS, flip, table.unpack(columns.paired(rows, spare)))
  end
  local survey, word = survey_kernel(rows.layout.element)
  -- An even number of tiles, for the cores to share.
  local cells = 2 * CELLS * common.groups(#keys, 2 * CELLS * STRETCH)
  core.flow(function()
    local counts <close> = core.uninitialized_vec("uint", cells * DIGITS)
    local varying <close> = core.classes.GpuAtomic.constructors.new(word.name)
    survey(keys, keys, flip, varying)
    columns.each_pass(rows, function(pass, from, ...)
      count_digits:run_unchecked(cells, pass, flip, varying, from, counts)
      local starts <close> = scan(counts)
      move_rows:run_unchecked(cells, pass, flip, varying, starts, from, ...)
    end)
  end)
end

return on_cpu
