--- A stable radix sort, by shaders/algorithms/sort.glsl.
local common = require("enki.algorithms.common")
local core = require("enki.core")
local embedded = require("enki.embedded")
local errors = require("enki.errors")
local scan = require("enki.algorithms.scan")
local types = require("enki.types")

local DIGITS = 256
-- A workgroup takes more blocks, which makes the table of counts smaller, once there are this many workgroups.
local ENOUGH_GROUPS, MOST_BLOCKS = 8192, 16
-- Values of more bytes than this do not go through the passes.
local LARGEST_CARRIED = 16

--- Checks a kernel's arguments, over an empty space that runs nothing.
---@param kernel enki.Kernel
local function refuse_overlap(kernel, ...)
  local fits, problem = pcall(kernel.run_unchecked, kernel, 0, ...)
  if not fits and tostring(problem):find("enki[borrow]", 1, true) then
    errors.raise("borrow", "the values that sort moves overlap its keys in memory", "pass a :clone() of them")
  elseif not fits then
    error(problem, 0)
  end
end

---@param vec enki.GpuVec
---@param element enki.Type
---@param values? enki.GpuVec
local function sort_in_passes(vec, element, values)
  local define = common.describe_bits(element)
  define.LANES, define.SUBGROUPS = common.tile()
  define.ROWS, define.VALUE =
    element.size == 8 and 8 or 16, values and types.carrier(types.resolve(values:type()))
  local count_digits, move_keys = embedded("algorithms/sort", define)

  local threads = define.LANES * define.SUBGROUPS
  local all_blocks = common.groups(#vec, threads * define.ROWS)
  local blocks = math.max(1, math.min(all_blocks // ENOUGH_GROUPS, MOST_BLOCKS))
  local groups = common.groups(all_blocks, blocks)
  local keys <close> = vec:view(define.KEY.name)
  local carried <close> = values and values:view(define.VALUE)
  local other_keys <close> = core.uninitialized_vec(define.KEY, #vec)
  local other_values <close> = values and core.uninitialized_vec(define.VALUE, #vec)
  local counts <close> = core.uninitialized_vec("uint", groups * DIGITS)
  if values then
    refuse_overlap(move_keys, other_keys, 0, 0, counts, keys, other_values, carried)
  end
  local from, to = { keys, carried }, { other_keys, other_values }
  core.flow(function()
    -- A pass writes keys and values in one dispatch, so wherever this stops, the program's vecs hold all their
    -- pairs. The last pass must end there too, so a single one starts from a copy.
    if element.size == 1 then
      for i, original in ipairs(from) do
        to[i]:write(original)
      end
      from, to = to, from
    end
    for shift = 0, 8 * element.size - 8, 8 do
      count_digits:run_unchecked(groups * threads, from[1], shift, blocks, counts)
      local starts <close> = scan(counts)
      move_keys:run_unchecked(
        groups * threads,
        from[1],
        shift,
        blocks,
        starts,
        to[1],
        table.unpack(values and { from[2], to[2] } or {})
      )
      from, to = to, from
    end
  end)
end

--- Where the driver may change the size of subgroups, a pass can fault, and leave junk. So there the sort runs on
--- a copy, and this raises the fault before the copy is used.
---@param copy enki.GpuVec
---@param element enki.Type
---@param values? enki.GpuVec
local function sort_copy(copy, element, values)
  sort_in_passes(copy, element, values)
  if not core.target().steady_subgroups then
    core.wait()
  end
end

--- Sorts a copy of the keys with their positions. One dispatch then writes both of the program's vecs.
---@param vec enki.GpuVec
---@param element enki.Type
---@param values enki.GpuVec
local function sort_by_origin(vec, element, values)
  local value = types.resolve(values:type())
  local _, count = types.pieces(value)
  local define = { KEY = common.describe_bits(element).KEY, VALUE = types.in_pieces(value), PIECES = count }
  local number, reorder = embedded("algorithms/reorder", define)
  local keys <close> = vec:view(define.KEY.name)
  local moved <close> = values:view(define.VALUE --[[@as enki.Struct]])
  local sorted <close> = keys:clone()
  local unsorted <close> = moved:clone()
  local origins <close> = core.uninitialized_vec("int", #vec)
  refuse_overlap(reorder, sorted, origins, unsorted, keys, moved)
  number(origins)
  sort_copy(sorted, element, origins)
  reorder:run_unchecked(#vec, sorted, origins, unsorted, keys, moved)
end

---@param vec enki.GpuVec
---@param values? enki.GpuVec
---@return enki.GpuVec vec
return function(vec, values)
  local element = common.number(vec, "sort")
  local is_vec = (core.class_of(values) or ""):find("Vec$")
  if values ~= nil and not (is_vec and #values == #vec) then
    local given = is_vec and ("one of %d"):format(#values) or errors.describe(values)
    errors.raise(
      "argument",
      ("the values that sort moves must be a vec of %d elements, not %s"):format(#vec, given)
    )
  end
  local is_steady = core.target().steady_subgroups
  if values and (not is_steady or types.resolve(values:type()).size > LARGEST_CARRIED) then
    sort_by_origin(vec, element, values)
  elseif is_steady then
    sort_in_passes(vec, element, values)
  else
    local copy <close> = vec:clone()
    sort_copy(copy, element)
    vec:write(copy)
  end
  return vec
end
