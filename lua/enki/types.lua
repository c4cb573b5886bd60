--- Descriptions of the types of src/model/type.h, for the algorithms and the files. Equal types are the same table.
local core = require("enki.core")

local types = {}

---@class enki.TypeField
---@field name string
---@field type enki.Type
---@field offset integer

---@class enki.Type: enki.Struct
---@field shape "scalar"|"vector"|"matrix"|"array"|"struct"
---@field name string
---@field size integer
---@field alignment integer also the size of its widest scalar
---@field number? "signed"|"unsigned"|"float"|"bool" of a scalar
---@field element? enki.Type of a vector or an array; a matrix's column
---@field count? integer of elements or fields
---@field fields? enki.TypeField[]
---@field handle? table what users hold for a struct

--- The type behind a name, a struct's handle or a description, if there is one.
---@type fun(written: any): enki.Type?
types.find = core.find_type

--- The same, but it raises if there is none.
---@type fun(written: any): enki.Type
types.resolve = core.resolve_type

--- A count of 1 gives the scalar.
---@type fun(scalar: enki.Type, count: integer): enki.Type
types.vector = core.vector_type

---@type fun(element: enki.Type, count: integer): enki.Type
types.array = core.array_type

---@type fun(name: string, members: { name: string, type: enki.Type }[]): enki.Type
types.struct = core.struct_type

--- The value that starts at a position in some bytes.
---@type fun(of: enki.Type, bytes: string, position: integer): any
types.read = core.read_value

--- The nearest number that a type of float holds, which may be infinite.
---@type fun(of: enki.Type, number: number): number
types.rounded = core.rounded

--- The built-in types, by name or alias.
---@type table<string, enki.Type>
types.named = setmetatable({}, {
  __index = function(named, name)
    named[name] = types.find(name)
    return rawget(named, name)
  end,
})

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

--- The unsigned integer that is as wide as a type's alignment, and how many of it fill the type.
---@param of enki.Type
---@return enki.Type, integer
function types.pieces(of)
  return types.named["u" .. 8 * of.alignment], of.size // of.alignment
end

--- A type of the same size and alignment that has only unsigned integers. Moving it needs no float64.
---@param of enki.Type
---@return enki.Type
function types.carrier(of)
  local piece, count = types.pieces(of)
  return count <= 4 and types.vector(piece, count)
    or types.struct("Pieces", { { name = "pieces", type = types.array(piece, count) } })
end

return types
