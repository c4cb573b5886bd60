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

--- The macros that describe a type's bits.
---@param element enki.Type
---@return table<string, any>
local function describe_keys(element)
  local bits, key = 8 * element.size, types.named["u" .. 8 * element.size]
  local literal, sign = element.size == 8 and "0x%xul" or "0x%xu", 1 << bits - 1
  return {
    KEY = key,
    WORD = common.widened(key),
    SIGN = element.number ~= "unsigned" and literal:format(sign) or nil,
    INFINITY = element.number == "float" and literal:format(bits == 64 and 0x7ff << 52 or 0xff << 23) or nil,
    LAST_KEY = literal:format(element.number == "unsigned" and sign | sign - 1 or sign - 1),
  }
end

local function refuse_overlap()
  errors.raise("borrow", "the values that sort moves overlap its keys in memory", "pass a :clone() of them")
end

---@param vec enki.GpuVec
---@param element enki.Type
---@param values? enki.GpuVec
local function sort_in_passes(vec, element, values)
  local define = describe_keys(element)
  define.LANES, define.SUBGROUPS = common.tile()
  define.ROWS, define.VALUE = element.size == 8 and 8 or 16, values and types.resolve(values:type())
  local count_digits, move_keys = embedded("algorithms/sort", define)

  local threads = define.LANES * define.SUBGROUPS
  local all_blocks = common.groups(#vec, threads * define.ROWS)
  local blocks = math.max(1, math.min(all_blocks // ENOUGH_GROUPS, MOST_BLOCKS))
  local groups = common.groups(all_blocks, blocks)
  local keys <close> = vec:view(define.KEY.name)
  local other_keys <close> = core.uninitialized_vec(define.KEY, #vec)
  local other_values <close> = values and core.uninitialized_vec(define.VALUE, #vec)
  local counts <close> = core.uninitialized_vec("uint", groups * DIGITS)
  -- An empty space checks the arguments, and runs nothing.
  if
    values
    and not pcall(move_keys.run_unchecked, move_keys, 0, other_keys, 0, 0, counts, keys, other_values, values)
  then
    refuse_overlap()
  end
  local from, to = { keys, values }, { other_keys, other_values }
  core.flow(function()
    -- The program's vecs are written only by every second pass, so between passes they hold all their data.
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
    for i = 1, from[1] ~= keys and #from or 0 do
      to[i]:write(from[i])
    end
  end)
end

--- Sorts a copy of the keys with their positions. One dispatch then writes both of the program's vecs.
---@param vec enki.GpuVec
---@param element enki.Type
---@param values enki.GpuVec
local function sort_by_origin(vec, element, values)
  local value = types.resolve(values:type())
  local piece = types.named["u" .. 8 * value.alignment]
  local pieces = types.array(piece, value.size // piece.size)
  local define = {
    KEY = describe_keys(element).KEY,
    VALUE = types.struct("Pieces", { { name = "pieces", type = pieces } }),
    PIECES = pieces.count,
  }
  local number, reorder = embedded("algorithms/reorder", define)
  local keys <close> = vec:view(define.KEY.name)
  local moved <close> = values:view(define.VALUE --[[@as enki.Struct]])
  local sorted <close> = keys:clone()
  local unsorted <close> = moved:clone()
  local origins <close> = core.uninitialized_vec("int", #vec)
  if not pcall(reorder.run_unchecked, reorder, 0, sorted, origins, unsorted, keys, moved) then
    refuse_overlap()
  end
  number(origins)
  sort_in_passes(sorted, element, origins)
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
  local has_large_values = values and types.resolve(values:type()).size > LARGEST_CARRIED
  local sort = has_large_values and sort_by_origin or sort_in_passes
  sort(vec, element, values --[[@as enki.GpuVec]])
  return vec
end
