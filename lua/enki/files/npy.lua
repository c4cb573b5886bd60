--- The header of NumPy's .npy format, versions 1 to 3: a magic string, a length, and a Python dictionary.
local npy = {}

npy.MAGIC = "\x93NUMPY"
-- The data starts at a multiple of this.
local ALIGNMENT = 64
-- Far above what any real type needs. They stop a damaged file from costing memory or stack.
local LONGEST_HEADER, DEEPEST_HEADER = 1 << 24, 100

---@class enki.NpyHeader
---@field descr string|table a code such as "<f4", or a list of { name, descr, shape? }
---@field fortran_order boolean
---@field shape integer[]

local CLOSERS = { ["("] = ")", ["["] = "]", ["{"] = "}" }

--- Reads a Python literal. Tuples and lists become Lua lists.
---@param text string
---@param at integer
---@param depth integer
---@return any value nil if it is malformed
---@return integer? next
local function read_literal(text, at, depth)
  local opener, inside = text:match("^%s*([([{])()", at)
  if not opener then
    -- Python 2 wrote u'name' and 10L.
    local _, quoted, after = text:match("^%s*u?(['\"])(.-)%1()", at)
    if quoted then
      return quoted, after
    end
    local word, next = text:match("^%s*(%w+)()", at)
    if word == "True" or word == "False" then
      return word == "True", next
    end
    return word and math.tointeger(tonumber(word:match("^(%d+)L?$") or "")), next
  end
  local items, closer = {}, "^%s*%" .. CLOSERS[opener] .. "()"
  while not text:find(closer, inside) do
    if depth > DEEPEST_HEADER then
      return nil
    end
    local key, value, after = #items + 1, read_literal(text, inside, depth + 1)
    if value ~= nil and opener == "{" then
      key, value, after = value, read_literal(text, text:match("^%s*:()", after) or #text + 1, depth + 1)
    end
    if value == nil then
      return nil
    end
    items[key], inside = value, text:match("^%s*,?()", after)
  end
  return items, text:match(closer, inside)
end

---@param shape any
---@return boolean
function npy.is_shape(shape)
  for _, extent in pairs(type(shape) == "table" and shape or {}) do
    if math.type(extent) ~= "integer" then
      return false
    end
  end
  return type(shape) == "table"
end

--- Takes the reader from the end of the magic string to the first byte of data.
---@param reader enki.Reader
---@return enki.NpyHeader
function npy.read_header(reader)
  local major, minor = reader:read(2, "the header"):byte(1, 2)
  if major < 1 or major > 3 then
    reader:fail(("it is version %d.%d of the .npy format, and enki reads 1 to 3"):format(major, minor))
  end
  local format = major == 1 and "<I2" or "<I4"
  local length = format:unpack(reader:read(format:packsize(), "the header"))
  local header = length <= LONGEST_HEADER and read_literal(reader:read(length, "the header"), 1, 0)
  if
    type(header) ~= "table"
    or not header.descr
    or type(header.fortran_order) ~= "boolean"
    or not npy.is_shape(header.shape)
  then
    reader:fail("its header is damaged")
  end
  return header --[[@as enki.NpyHeader]]
end

--- A shape as Python writes it.
---@param shape integer[]
---@return string
function npy.show_shape(shape)
  return ("(%s%s)"):format(table.concat(shape, ", "), #shape == 1 and "," or "")
end

---@param descr string|table
---@return string
local function show_descr(descr)
  if type(descr) == "string" then
    return ("'%s'"):format(descr)
  end
  local fields = {}
  for i, field in ipairs(descr) do
    local shape = #field[3] > 0 and ", " .. npy.show_shape(field[3]) or ""
    fields[i] = ("('%s', %s%s)"):format(field[1], show_descr(field[2]), shape)
  end
  return ("[%s]"):format(table.concat(fields, ", "))
end

--- Everything before the data of an array in C order, in the oldest version that can hold it.
---@param descr string|table
---@param shape integer[]
---@return string
function npy.header(descr, shape)
  local text = ("{'descr': %s, 'fortran_order': False, 'shape': %s, }"):format(
    show_descr(descr),
    npy.show_shape(shape)
  )
  local major = #text + ALIGNMENT < 1 << 16 and 1 or 2
  local format = major == 1 and "<c6BBs2" or "<c6BBs4"
  local padding = -#format:pack(npy.MAGIC, major, 0, text .. "\n") % ALIGNMENT
  return format:pack(npy.MAGIC, major, 0, text .. (" "):rep(padding) .. "\n")
end

return npy
