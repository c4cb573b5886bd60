--- NumPy's element types, and how each corresponds to one of enki's.
local npy = require("enki.files.npy")
local types = require("enki.types")

local dtype = {}

--- The layout of one item of a file.
---@class enki.Dtype
---@field size integer
---@field scalar? enki.Type what it loads as
---@field stored? enki.Type what its bytes are, which differs for NumPy's one-byte bool
---@field swapped? boolean
---@field fields? { name: string, dtype: enki.Dtype, shape: integer[], offset: integer }[]

--- A run of scalars that core.recode carries from each record to a new one.
---@class enki.Move
---@field from enki.Type
---@field to enki.Type
---@field from_offset integer
---@field to_offset integer
---@field count integer
---@field swapped boolean

---@alias enki.Fail fun(cause: string, hint?: string)

local SCALARS = { b1 = types.named.bool }
for code in ("i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8"):gmatch("%S+") do
  SCALARS[code] = types.named[code:sub(1, 1) .. 8 * tonumber(code:sub(2))]
end

local UNSUPPORTED = {
  c = "complex numbers",
  f = "floats that are wider than 64 bits",
  O = "pickled Python objects",
  S = "strings",
  U = "strings",
  M = "dates",
  m = "time spans",
}

local LARGEST_ITEM = 1 << 30

--- As a float, which cannot wrap.
---@param shape integer[]
---@return number
function dtype.count(shape)
  local count = 1.0
  for _, extent in ipairs(shape) do
    count = extent == 0 and 0.0 or count * extent
  end
  return count
end

---@param descr any from a header
---@param fail enki.Fail
---@return enki.Dtype
function dtype.parse(descr, fail)
  if type(descr) ~= "table" then
    local order, code = tostring(descr):match("^([<>|=]?)(.*)$")
    local scalar = SCALARS[code]
    if not scalar then
      fail(
        ("it holds %s ('%s'), which enki has no type for"):format(
          UNSUPPORTED[code:sub(1, 1)] or "items",
          descr
        ),
        "in NumPy, convert the array with astype before saving it"
      )
    end
    local stored = code == "b1" and types.named.uint8_t or scalar
    return { size = stored.size, scalar = scalar, stored = stored, swapped = order == ">" }
  end
  local record = { size = 0, fields = {} }
  for _, field in ipairs(descr) do
    local name, inner, shape = table.unpack(type(field) == "table" and field or {})
    -- A field with a title is named (title, name).
    name, shape = type(name) == "table" and name[2] or name, shape or {}
    if type(name) ~= "string" or not npy.is_shape(shape) then
      fail("its header is damaged")
    end
    local size = name == "" and tonumber(tostring(inner):match("^|V(%d+)$") or "")
    if not size then
      local parsed = dtype.parse(inner, fail)
      table.insert(record.fields, { name = name, dtype = parsed, shape = shape, offset = record.size })
      size = parsed.size * dtype.count(shape)
    end
    if size > LARGEST_ITEM - record.size then
      fail("its records are too large")
    end
    record.size = record.size + math.floor(size)
  end
  return record
end

--- The scalar or struct inside vectors, matrices and arrays, and the axes that they make.
---@param of enki.Type
---@return enki.Type, integer[]
function dtype.unwrap(of)
  local axes = {}
  while of.element do
    axes[#axes + 1] = of.count
    of = of.element --[[@as enki.Type]]
  end
  return of, axes
end

--- What a header says for a scalar or a struct. Structs are packed, as NumPy's are by default.
---@param of enki.Type
---@return string|table descr
function dtype.describe(of)
  for code, scalar in pairs(SCALARS) do
    if scalar == of then
      return (code:find("1$") and "|" or "<") .. code
    end
  end
  local fields = {}
  for i, field in ipairs(of.fields) do
    local item, axes = dtype.unwrap(field.type)
    fields[i] = { field.name, dtype.describe(item), axes }
  end
  return fields
end

--- As messages show it: a type's name, or the names of the fields.
---@param item enki.Dtype
---@return string
function dtype.name(item)
  local names = {}
  for i, field in ipairs(item.fields or {}) do
    names[i] = field.name
  end
  return item.scalar and item.scalar.name or ("records of (%s)"):format(table.concat(names, ", "))
end

--- Integers load as any integer type, and floats as any float type.
---@param a enki.Type
---@param b enki.Type
---@return boolean
local function is_same_kind(a, b)
  return a.number == b.number or types.is_integer(a) and types.is_integer(b)
end

--- The moves that turn a file's item into a scalar or a struct. Fields go by name.
---@param whole enki.Dtype
---@param target enki.Type
---@param fail enki.Fail
---@return enki.Move[]
function dtype.moves(whole, target, fail)
  local moves = {}
  ---@param item enki.Dtype
  ---@param of enki.Type
  ---@param from integer
  ---@param to integer
  ---@param count integer
  ---@param place string
  local function add(item, of, from, to, count, place)
    local mismatch = ("%s holds %s, not %s"):format(place, dtype.name(item), of.name)
    if item.scalar then
      if not is_same_kind(item.scalar, of) then
        fail(mismatch, place == "it" and "load it with no type, then convert it with :map" or nil)
      end
      moves[#moves + 1] = {
        from = item.stored,
        to = of,
        from_offset = from,
        to_offset = to,
        count = count,
        swapped = item.swapped,
      }
      return
    end
    local by_name = {}
    for _, field in ipairs(item.fields) do
      by_name[field.name] = field
    end
    if not of.fields or #of.fields ~= #item.fields then
      fail(mismatch)
    end
    for _, field in ipairs(of.fields) do
      local found = by_name[field.name] or fail(mismatch)
      local inner, axes = dtype.unwrap(field.type)
      local field_place = ("its field '%s'"):format(field.name)
      if npy.show_shape(found.shape) ~= npy.show_shape(axes) then
        fail(
          ("%s has the shape %s, not that of %s"):format(
            field_place,
            npy.show_shape(found.shape),
            field.type.name
          )
        )
      end
      for i = 0, count - 1 do
        local field_from, field_to = from + i * item.size + found.offset, to + i * of.size + field.offset
        add(found.dtype, inner, field_from, field_to, field.type.size // inner.size, field_place)
      end
    end
  end
  add(whole, target, 0, 0, 1, "it")
  return moves
end

---@param moves enki.Move[]
---@return enki.Move[]
function dtype.reverse(moves)
  local back = {}
  for i, move in ipairs(moves) do
    back[i] = {
      from = move.to,
      to = move.from,
      from_offset = move.to_offset,
      to_offset = move.from_offset,
      count = move.count,
      swapped = false,
    }
  end
  return back
end

return dtype
