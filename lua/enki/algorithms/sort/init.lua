--- `sort` and `argsort`: a stable radix sort, as shaders/algorithms/sort_digits.glsl describes.
local columns = require("enki.algorithms.sort.columns")
local common = require("enki.algorithms.common")
local core = require("enki.core")
local embedded = require("enki.embedded")
local errors = require("enki.errors")
local memoize = require("enki.memoize")
local on_cpu = require("enki.algorithms.sort.on_cpu")
local on_gpu = require("enki.algorithms.sort.on_gpu")
local types = require("enki.types")

local sort = {}

local OPTIONS = { descending = "boolean" }
-- One dispatch must write every vec, and a kernel has 64 parameters at most.
local MOST_VALUES = 30
-- Values of more numbers than this, in all, do not go through the passes.
local MOST_CARRIED = 4

--- The bits of a key to invert, so that the ascending order of floats or of unsigned integers is the one wanted.
--- NaN stays last.
---@param method string
---@param element enki.Type
---@param options any
---@return integer
local function flip_for(method, element, options)
  local top = 1 << 8 * element.size - 1
  local flip = element.number == "signed" and top or 0
  if options ~= nil and errors.options(method, options, OPTIONS).descending then
    return flip ~ (element.number == "float" and top or top | top - 1)
  end
  return flip
end

---@param rows enki.Columns
---@param flip integer
local function sort_in_place(rows, flip)
  (common.device().kind == "cpu" and on_cpu or on_gpu).sort(rows, flip)
end

--- Where the driver may change the size of subgroups, a kernel can fault, and leave junk.
---@return boolean
local function may_fault()
  return not common.device().steady_subgroups
end

---@type fun(layout: enki.Layout): enki.Kernel, enki.Kernel
local reorder_kernels = memoize(function(layout)
  return embedded("algorithms/reorder", columns.macros(layout))
end)

--- Writes the keys in order, and the index that each came from.
---@param element enki.Type
---@param keys enki.GpuVec as bits
---@param flip integer
---@param sorted enki.GpuVec
---@param origins enki.GpuVec
local function sort_numbered(element, keys, flip, sorted, origins)
  local number = reorder_kernels(columns.layout(element))
  local numbered <close> = columns.view(columns.layout(element, types.named.int), { sorted, origins })
  number(keys, sorted, origins)
  sort_in_place(numbered, flip)
end

--- Sorts a copy of the keys, and then moves each row once, so no fault can reach the program's vecs.
---@param rows enki.Columns
---@param flip integer
local function sort_by_origin(rows, flip)
  local _, reorder = reorder_kernels(rows.layout)
  local cap = common.device().loop_cap
  if cap > 0 and rows.layout.value_pieces + 2 * #rows >= cap then
    errors.raise(
      "limit",
      ("%s cannot sort rows of %d numbers"):format(common.device().name, rows.layout.value_pieces)
    )
  end
  local origins <close> = core.uninitialized_vec("int", #rows[1])
  local sorted <close> = core.uninitialized_vec(rows.layout.types[1], #origins)
  sort_numbered(rows.layout.element, rows[1], flip, sorted, origins)
  -- Only now, when the spare vecs of that sort are free again.
  local copies <close> = columns.copy_values(rows, sorted)
  if may_fault() then
    core.wait()
  end
  reorder:run_unchecked(#origins, origins, table.unpack(columns.paired(copies, rows)))
end

--- Splits the arguments of `sort` into the vecs, keys first, and the options.
---@param keys enki.GpuVec
---@return enki.GpuVec[], any
local function read_arguments(keys, ...)
  local vecs, count, options = { keys, ... }, select("#", ...) + 1, nil
  while vecs[count] == nil do
    count = count - 1
  end
  for i = 2, count do
    local value = vecs[i]
    local is_vec = (core.class_of(value) or ""):find("Vec$")
    if type(value) == "table" and i == count then
      options, vecs[i] = value, nil
    elseif type(value) == "table" then
      errors.raise("argument", ("sort takes nothing after its options, but got %d more"):format(count - i))
    elseif not (is_vec and #value == #keys) then
      local given = is_vec and ("one of %d"):format(#value) or errors.describe(value)
      errors.raise(
        "argument",
        ("the values that sort moves must be a vec of %d elements, not %s"):format(#keys, given),
        not is_vec and "for the greatest first, use v:sort { descending = true }" or nil
      )
    end
  end
  if #vecs - 1 > MOST_VALUES then
    local message = ("sort moves %d vecs of values at most, not %d"):format(MOST_VALUES, #vecs - 1)
    errors.raise("limit", message, "use keys:argsort(), and then take on each vec")
  end
  return vecs, options
end

---@param vec enki.GpuVec
---@param ... any vecs, and perhaps options
---@return enki.GpuVec vec
function sort.sort(vec, ...)
  local elements = { common.number(vec, "sort") }
  local vecs, options = read_arguments(vec, ...)
  local flip = flip_for("sort", elements[1], options)
  for i = 2, #vecs do
    elements[i] = types.resolve(vecs[i]:type())
  end
  if #vec == 0 then
    return vec
  end
  local rows <close> = columns.view(columns.layout(table.unpack(elements)), vecs)
  local is_carried = rows.layout.value_pieces <= MOST_CARRIED and not may_fault()
  -- The first kernel that would write to overlapping vecs refuses them.
  local is_done, problem = pcall(is_carried and sort_in_place or sort_by_origin, rows, flip)
  if not is_done and type(problem) == "string" and problem:find("enki%[borrow%][^\n]* overlap in memory") then
    local message = "the values that sort moves overlap its keys, or each other, in memory"
    errors.raise("borrow", message, "pass a :clone() of them")
  elseif not is_done then
    error(problem, 0)
  end
  return vec
end

---@param vec enki.GpuVec
---@param options? table
---@return enki.GpuVec origins
function sort.argsort(vec, options)
  local element = common.number(vec, "argsort")
  local flip, origins = flip_for("argsort", element, options), core.uninitialized_vec("int", #vec)
  local keys <close> = columns.view(columns.layout(element), { vec })
  if #vec > 0 and (common.device().kind == "cpu" or not on_gpu.find_origins(keys, flip, origins)) then
    local sorted <close> = columns.spare(keys)
    sort_numbered(element, keys[1], flip, sorted[1], origins)
  end
  return origins
end

return sort
