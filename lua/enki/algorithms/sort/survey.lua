--- The first reading of the keys, by shaders/algorithms/sort_survey.glsl.
local columns = require("enki.algorithms.sort.columns")
local core = require("enki.core")
local embedded = require("enki.embedded")
local memoize = require("enki.memoize")

local new_atomic = core.classes.GpuAtomic.constructors.new

---@type fun(element: enki.Type, counts: boolean): enki.Kernel, string
local kernel_for = memoize(function(element, counts)
  local define = columns.macros(columns.layout(element))
  define.COUNTS = counts or nil
  return embedded("algorithms/sort_survey", define), define.WORD.name
end)

---@param rows enki.Columns
---@param flip integer
---@param totals? enki.GpuVec zeros, to count each byte's digits in
---@return enki.GpuAtomic varying the bits in which keys differ
return function(rows, flip, totals)
  local survey, word = kernel_for(rows.layout.element, totals ~= nil)
  local varying = new_atomic(word)
  survey(rows[1], rows[1], flip, varying, table.unpack({ totals }))
  return varying
end
