--- The one vocabulary of types, for Lua and for kernels, and their layout in memory, which is C's.
--- Equal types are the same table.
local errors = require("enki.errors")

local types = {}

---@class enki.TypeField
---@field name string
---@field type enki.Type
---@field offset integer
---@field number integer

---@class enki.Type
---@field shape "scalar"|"vector"|"matrix"|"array"|"struct"
---@field name string
---@field id integer
---@field size integer
---@field alignment integer also the size of its widest scalar
---@field grain integer the size of its narrowest scalar
---@field depth integer how deeply types nest in it
---@field can_be_atomic boolean
---@field number? "signed"|"unsigned"|"float"|"bool" of a scalar
---@field element? enki.Type of a vector or an array; a matrix's column
---@field count? integer of elements or fields
---@field fields? enki.TypeField[]
---@field handle? table what users hold for a struct

types.MAX_ATOMIC_SIZE = 256
--- Generated code loads, stores and zeroes the arrays of a larger value in loops.
types.LARGEST_UNROLLED = 256

---@type table<string, enki.Type>
local interned = setmetatable({}, { __mode = "v" })
--- From each type, and each struct's handle, to the type.
---@type table<table, enki.Type>
local known = setmetatable({}, { __mode = "k" })
local last_id = 0

---@param key string
---@param new table
---@return enki.Type
local function intern(key, new)
  local old = interned[key]
  if old then
    return old
  end
  last_id = last_id + 1
  new.id = last_id
  new.can_be_atomic = new.grain >= 4 and new.size <= types.MAX_ATOMIC_SIZE
  interned[key], known[new] = new, new
  return new
end

---@param shape string
---@param name string
---@param element enki.Type
---@param count integer
---@return enki.Type
local function list(shape, name, element, count)
  return intern(("%s %d %d"):format(shape, element.id, count), {
    shape = shape,
    name = name,
    element = element,
    count = count,
    size = element.size * count,
    alignment = element.alignment,
    grain = element.grain,
    depth = element.depth + 1,
  })
end

--- Every built-in name and alias.
---@type table<string, enki.Type>
types.named = {}

--- For each scalar, its vectors by length.
---@type table<enki.Type, enki.Type[]>
local vectors = {}

-- The name, kind, size and vector prefix of each scalar, then its aliases.
for _, row in ipairs({
  { "bool", "bool", 4, "b" },
  { "int8_t", "signed", 1, "i8", "i8" },
  { "uint8_t", "unsigned", 1, "u8", "u8" },
  { "int16_t", "signed", 2, "i16", "i16" },
  { "uint16_t", "unsigned", 2, "u16", "u16" },
  { "int", "signed", 4, "i", "i32", "int32_t" },
  { "uint", "unsigned", 4, "u", "u32", "uint32_t" },
  { "int64_t", "signed", 8, "i64", "i64", "isize" },
  { "uint64_t", "unsigned", 8, "u64", "u64", "usize" },
  { "float", "float", 4, "", "f32", "float32_t" },
  { "double", "float", 8, "d", "f64", "float64_t" },
}) do
  local name, number, size, prefix, short = table.unpack(row --[[@as any[] ]])
  local scalar = intern(
    name,
    { shape = "scalar", name = name, number = number, size = size, alignment = size, grain = size, depth = 0 }
  )
  types.named[name] = scalar
  for i = 5, #row do
    types.named[row[i]] = scalar
  end
  ---@param suffix string
  ---@param new enki.Type
  local function define(suffix, new)
    types.named[prefix .. suffix], types.named[(short or prefix) .. suffix] = new, new
  end
  vectors[scalar] = { scalar }
  for rows = 2, 4 do
    local vector = list("vector", prefix .. "vec" .. rows, scalar, rows)
    vectors[scalar][rows] = vector
    define("vec" .. rows, vector)
    for columns = 2, number == "float" and 4 or 0 do
      local long = ("mat%dx%d"):format(columns, rows)
      local usual = columns == rows and "mat" .. rows or long
      local matrix = list("matrix", prefix .. usual, vector, columns)
      define(long, matrix)
      define(usual, matrix)
    end
  end
end

--- A count of 1 gives the scalar.
---@param scalar enki.Type
---@param count integer
---@return enki.Type
function types.vector(scalar, count)
  return vectors[scalar][count]
end

---@param element enki.Type
---@param count integer
---@return enki.Type
function types.array(element, count)
  local base, inner = element.name:match("^([^[]*)(.*)$")
  return list("array", ("%s[%d]%s"):format(base, count, inner), element, count)
end

---@param value integer
---@param multiple integer
---@return integer
function types.round_up(value, multiple)
  return value + -value % multiple
end

---@param struct enki.Type
---@return table
local function new_handle(struct)
  local members = {}
  for i, field in ipairs(struct.fields) do
    members[i] = ("%s %s;"):format(field.type.name, field.name)
  end
  local text = ("struct %s { %s }"):format(struct.name, table.concat(members, " "))
  return setmetatable({}, {
    __index = { name = struct.name, size = struct.size },
    __tostring = function()
      return text
    end,
  })
end

---@param name string
---@param members { name: string, type: enki.Type }[]
---@return enki.Type
function types.struct(name, members)
  local new = {
    shape = "struct",
    name = name,
    count = #members,
    fields = {},
    size = 0,
    alignment = 1,
    grain = 8,
    depth = 0,
  }
  local key = { "struct", name }
  for i, member in ipairs(members) do
    local offset = types.round_up(new.size, member.type.alignment)
    new.fields[i] = { name = member.name, type = member.type, offset = offset, number = i }
    new.size = offset + member.type.size
    new.alignment = math.max(new.alignment, member.type.alignment)
    new.grain = math.min(new.grain, member.type.grain)
    new.depth = math.max(new.depth, member.type.depth + 1)
    key[#key + 1] = member.type.id .. " " .. member.name
  end
  new.size = types.round_up(new.size, new.alignment)
  local struct = intern(table.concat(key, " "), new)
  if not struct.handle then
    struct.handle = new_handle(struct)
    known[struct.handle] = struct
  end
  return struct
end

--- The scalar of a scalar or a vector, and how many there are.
---@param of enki.Type
---@return enki.Type, integer
function types.components(of)
  if of.shape == "vector" then
    return of.element, of.count
  end
  return of, 1
end

---@param of enki.Type
---@return boolean
function types.is_integer(of)
  return of.number == "signed" or of.number == "unsigned"
end

--- The type that GLSL converts two scalars to.
---@param a enki.Type
---@param b enki.Type
---@return enki.Type
function types.common(a, b)
  ---@param scalar enki.Type
  ---@return integer
  local function rank(scalar)
    return (scalar.number == "float" and 100 or 0)
      + 2 * scalar.size
      + (scalar.number == "unsigned" and 1 or 0)
  end
  local wider = rank(a) >= rank(b) and a or b
  return wider.number == "bool" and types.named.int or wider
end

--- The unsigned integer with the size of a 4- or 8-byte type.
---@param of enki.Type
---@return enki.Type
function types.bits_of(of)
  return of.size == 8 and types.named.uint64_t or types.named.uint
end

--- The unsigned integer that is as wide as a type's alignment, and how many of it fill the type.
---@param of enki.Type
---@return enki.Type, integer
function types.pieces(of)
  return types.named["u" .. 8 * of.alignment], of.size // of.alignment
end

--- A struct of the same size and alignment, whose one field is the array `pieces`.
---@param of enki.Type
---@return enki.Type
function types.in_pieces(of)
  return types.struct("Pieces", { { name = "pieces", type = types.array(types.pieces(of)) } })
end

--- A type of the same size and alignment that has only unsigned integers. Moving it needs no float64.
---@param of enki.Type
---@return enki.Type
function types.carrier(of)
  local piece, count = types.pieces(of)
  return count <= 4 and types.vector(piece, count) or types.in_pieces(of)
end

--- The type inside any number of array dimensions, and how many of it they hold.
---@param of enki.Type
---@return enki.Type, integer
function types.innermost(of)
  local count = 1
  while of.shape == "array" do
    count = count * of.count
    of = of.element --[[@as enki.Type]]
  end
  return of, count
end

--- Appends the lengths of an array's dimensions, outermost first.
---@param of? enki.Type
---@param lengths integer[]
---@return integer[] lengths
function types.dimensions(of, lengths)
  while of and of.shape == "array" do
    lengths[#lengths + 1], of = of.count, of.element
  end
  return lengths
end

--- Drivers lay out shared memory as they like. This is the most that they take: a vec3 may fill a vec4.
---@param of enki.Type
---@return integer size, integer alignment
function types.shared_size(of)
  if of.shape == "scalar" then
    return of.size, of.size
  elseif of.shape == "vector" then
    local size = of.element.size * (of.count == 3 and 4 or of.count)
    return size, size
  elseif of.element then
    local size, alignment = types.shared_size(of.element)
    return size * of.count, alignment
  end
  local total, widest = 0, 1
  for _, field in ipairs(of.fields) do
    local size, alignment = types.shared_size(field.type)
    total, widest = types.round_up(total, alignment) + size, math.max(widest, alignment)
  end
  return types.round_up(total, widest), widest
end

--- The type behind a name or a struct's handle, if there is one.
---@param written any
---@return enki.Type?
function types.find(written)
  return types.named[written] or known[written]
end

---@param written any
---@return enki.Type
function types.resolve(written)
  local found = types.find(written)
  if not found then
    local hint = type(written) == "table"
        and 'the type comes first, after a dot: enki.GpuVec.new("float", {1, 2, 3})'
      or errors.suggest(written, types.named)
      or 'a type is a GLSL name such as "float", "uint" or "vec3", or comes from enki.struct'
    errors.raise("argument", errors.describe(written) .. " is not a type", hint)
  end
  return found --[[@as enki.Type]]
end

return types
