--- The vecs of one sort, keys first, as views of their bits. Closing the list frees them.
local common = require("enki.algorithms.common")
local core = require("enki.core")
local memoize = require("enki.memoize")
local types = require("enki.types")

local columns = {}

---@class enki.Layout
---@field types enki.Type[] of the views
---@field element enki.Type of the keys: a float, or an unsigned integer
---@field value_pieces integer how many numbers a row has beside its key

---@class enki.Columns: { [integer]: enki.GpuVec }
---@field layout enki.Layout

local shared_layout = memoize(function(element, ...)
  local layout = { element = element, types = { types.pieces(element), ... }, value_pieces = 0 }
  for _, value in ipairs({ ... }) do
    layout.value_pieces = layout.value_pieces + select(2, types.pieces(value))
  end
  return layout
end)

--- An unsigned integer, or a struct whose one field is the array `pieces` of them.
---@type fun(piece: enki.Type, count: integer): enki.Type
local carrier = memoize(function(piece, count)
  local name = ("Pieces%dx%d"):format(piece.size, count)
  return count == 1 and piece or types.struct(name, { { name = "pieces", type = types.array(piece, count) } })
end)

--- The same table for all the element types that one set of kernels serves.
---@type fun(element: enki.Type, ...: enki.Type): enki.Layout
columns.layout = memoize(function(element, ...)
  local carriers = {}
  for i, value in ipairs({ ... }) do
    carriers[i] = carrier(types.pieces(value))
  end
  return shared_layout(element.number == "float" and element or types.pieces(element), table.unpack(carriers))
end)

--- The macros of shaders/algorithms/sort_digits.glsl. For each vec of values, VALUES has
--- `COLUMN(T, PIECE, HELD, PIECES, PART, from, to)`, which a kernel defines anew for each use. A T is PIECES of the
--- type PIECE, and PART picks number `piece` of them; HELD has 32 bits or more, to hold one; and the last two are names
--- for parameters.
---@param layout enki.Layout
---@return table<string, any>
function columns.macros(layout)
  local define, values = common.describe_bits(layout.element), {}
  for i = 2, #layout.types do
    local piece, count = types.pieces(layout.types[i])
    local part = count > 1 and ".pieces[piece]" or ""
    local arguments =
      { "VALUE" .. i, piece.name, common.widened(piece).name, count, part, "from" .. i, "to" .. i }
    define["VALUE" .. i], values[i - 1] =
      layout.types[i], ("COLUMN(%s)"):format(table.concat(arguments, ", "))
  end
  define.KEY_BYTES, define.VALUES = layout.element.size, table.concat(values, " ")
  return define
end

local FREED_ON_CLOSE = {
  __close = function(list)
    for _, vec in ipairs(list) do
      vec:free()
    end
  end,
}

---@param layout enki.Layout
---@param make fun(type: any, index: integer): enki.GpuVec
---@return enki.Columns
local function make_each(layout, make)
  local list = setmetatable({ layout = layout }, FREED_ON_CLOSE)
  for i, type in ipairs(layout.types) do
    list[i] = make(type, i)
  end
  return list
end

---@param layout enki.Layout
---@param vecs enki.GpuVec[]
---@return enki.Columns
function columns.view(layout, vecs)
  return make_each(layout, function(type, i)
    return vecs[i]:view(type)
  end)
end

--- New vecs like these, with nothing in them yet.
---@param like enki.Columns
---@return enki.Columns
function columns.spare(like)
  return make_each(like.layout, function(type)
    return core.uninitialized_vec(type, #like[1])
  end)
end

--- A view of `keys`, with copies of the values of `rows`.
---@param rows enki.Columns
---@param keys enki.GpuVec
---@return enki.Columns
function columns.copy_values(rows, keys)
  return make_each(rows.layout, function(type, i)
    return i == 1 and keys:view(type) or rows[i]:clone()
  end)
end

--- A kernel's arguments: each of `from`, and then its partner in `to`.
---@param from enki.GpuVec[]
---@param to enki.GpuVec[]
---@return enki.GpuVec[]
function columns.paired(from, to)
  local list = {}
  for i = 1, #from do
    list[2 * i - 1], list[2 * i] = from[i], to[i]
  end
  return list
end

--- Calls `run` for each pass, in one flow, with the paired vecs that it goes from and to. The last pass ends in `rows`.
---@param rows enki.Columns
---@param run fun(pass: integer, ...: enki.GpuVec)
function columns.each_pass(rows, run)
  local spare <close> = columns.spare(rows)
  local there, back = columns.paired(rows, spare), columns.paired(spare, rows)
  core.flow(function()
    for pass = 0, rows.layout.element.size - 1, 2 do
      run(pass, table.unpack(there))
      run(pass + 1, table.unpack(back))
    end
  end)
end

return columns
