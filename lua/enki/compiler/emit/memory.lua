--- Values to and from memory. Generated code computes every byte offset itself, so the layout is C's whatever
--- GLSL's rules would make it.
---@class enki.Emitter
local Emitter = require("enki.compiler.emit.emitter")
local Resolver = require("enki.compiler.resolve.resolver")
local types = require("enki.types")

local T = types.named

-- A larger value is not moved as words.
local MOST_IN_WORDS = 128

--- Calls `visit(type, offset, selector)` for each element or field.
---@param of enki.Type
---@param visit fun(part: enki.Type, offset: integer, selector: string): any
---@return any[] results
local function map_parts(of, visit)
  local results = {}
  for i = 1, of.count do
    local field = of.fields and of.fields[i]
    results[i] = field and visit(field.type, field.offset, "." .. Resolver.field_name(field.name))
      or not field and visit(of.element, (i - 1) * of.element.size, ("[%d]"):format(i - 1))
  end
  return results
end

--- An expression for the value at a byte offset within some 32-bit words.
---@param of enki.Type
---@param offset integer
---@param word fun(index: integer): string
---@return string
function Emitter:decode(of, offset, word)
  if of.shape ~= "scalar" then
    local parts = map_parts(of, function(part, within)
      return self:decode(part, offset + within, word)
    end)
    return ("%s(%s)"):format(self:type(of), table.concat(parts, ", "))
  end
  local first = word(offset // 4)
  if of.size == 8 then
    local halves = ("uvec2(%s, %s)"):format(first, word(offset // 4 + 1))
    return (of == T.double and "packDouble2x32(%s)" or of.name .. "(packUint2x32(%s))"):format(halves)
  elseif of.size < 4 then
    return ("%s(%s >> %d)"):format(of.name, first, offset % 4 * 8)
  end
  return ("%s(%s)"):format(of == T.float and "uintBitsToFloat" or of.name, first)
end

--- Expressions for the 32-bit words of a value. Padding becomes zero.
---@param of enki.Type
---@param value string
---@return string[]
function Emitter.encode(of, value)
  local words = {}
  ---@param index integer
  ---@param bits string
  local function put(index, bits)
    words[index + 1] = words[index + 1] and ("%s | %s"):format(words[index + 1], bits) or bits
  end
  ---@param part enki.Type
  ---@param offset integer
  ---@param text string
  local function visit(part, offset, text)
    if part.shape ~= "scalar" then
      map_parts(part, function(inner, within, selector)
        return visit(inner, offset + within, text .. selector)
      end)
    elseif part.size == 8 then
      local halves = (part == T.double and "unpackDouble2x32(%s)" or "unpackUint2x32(uint64_t(%s))"):format(
        text
      )
      put(offset // 4, halves .. ".x")
      put(offset // 4 + 1, halves .. ".y")
    elseif part.size < 4 then
      put(offset // 4, ("uint(uint%d_t(%s)) << %d"):format(8 * part.size, text, offset % 4 * 8))
    else
      put(offset // 4, ("%s(%s)"):format(part == T.float and "floatBitsToUint" or "uint", text))
    end
  end
  visit(of, 0, value)
  for i = 1, (of.size + 3) // 4 do
    words[i] = words[i] or "0u"
  end
  return words
end

--- The names of the functions between a type and its bits: one integer, or an array of words.
---@param of enki.Type
---@param bits enki.Type
---@return string to, string from empty if the two types are the same
function Emitter:bit_casts(of, bits)
  if of == bits then
    return "", ""
  end
  local name = self:once({ "bits", of, bits }, function(name)
    local value, carrier = self:type(of), self:type(bits)
    local words = table.concat(Emitter.encode(of, "value"), ", ")
    local to = bits.element and ("%s(%s)"):format(carrier, words)
      or bits.size == 8 and ("packUint2x32(uvec2(%s))"):format(words)
      or words
    local from = self:decode(of, 0, function(index)
      return (bits.element and "bits[%d]" or bits.size == 8 and "unpackUint2x32(bits)[%d]" or "bits"):format(
        index
      )
    end)
    self:add_text(
      ("%s %s_of(%s value) { return %s; }\n%s %s_back(%s bits) { return %s; }"):format(
        carrier,
        name,
        value,
        to,
        value,
        name,
        carrier,
        from
      )
    )
  end)
  return name .. "_of", name .. "_back"
end

--- The name of a buffer reference to one value.
---@param of enki.Type a scalar, or a vector of words
---@param access? "readonly"|"coherent"|""
---@return string
function Emitter:reference(of, access)
  return self:once({ "Ref", of, access or "" }, function(name)
    self:add("prelude", "reference", { name = name, T = of.name, alignment = of.size, access = access or "" })
  end)
end

---@param of enki.Type
---@param address string
---@param access? string
---@return string lvalue
function Emitter:scalar_at(of, address, access)
  return ("%s(%s).value"):format(self:reference(of, access), address)
end

--- The vector of words that an aligned value is moved in, if any. A CPU driver pays for each component of each
--- lane, so there two words move as one 64-bit integer.
---@param of enki.Type
---@param is_aligned? boolean
---@return enki.Type?
function Emitter:wide_unit(of, is_aligned)
  if is_aligned and of.shape ~= "scalar" and of.size <= MOST_IN_WORDS and of.size % 8 == 0 then
    return of.size % 16 == 0 and self.device.kind == "gpu" and T.uvec4 or T.uvec2
  end
end

--- The memory of an aligned value's unit number `index`, and the conversions from it and to it.
---@param unit enki.Type
---@param index integer
---@param access string
---@return string lvalue, string from, string to
function Emitter:unit_at(unit, index, access)
  local is_pair = unit == T.uvec2
  local lvalue =
    self:scalar_at(is_pair and T.uint64_t or unit, ("at + %du"):format(index * unit.size), access)
  return lvalue, is_pair and "unpackUint2x32" or "", is_pair and "packUint2x32" or ""
end

--- Statements that cover a variable in small pieces. A long array takes a loop: one statement for all of it can
--- take a driver minutes to compile.
---@param name string
---@param of enki.Type
---@param offset string of the variable, in bytes
---@param statement fun(piece: string, of: enki.Type, offset: string): string
---@return string
function Emitter:piecewise(name, of, offset, statement)
  if of.size <= types.LARGEST_UNROLLED then
    return statement(name, of, offset)
  elseif of.element then
    local i = self:new_name("i")
    local at = ("%s + %s * %du"):format(offset, i, of.element.size)
    local each = self:piecewise(("%s[%s]"):format(name, i), of.element, at, statement)
    return ("[[dont_unroll]] for (uint %s = 0u; %s < %du; %s++) { %s }"):format(i, i, of.count, i, each)
  end
  local statements = {}
  for i, field in ipairs(of.fields) do
    local piece = ("%s.%s"):format(name, Resolver.field_name(field.name))
    statements[i] = self:piecewise(piece, field.type, ("%s + %du"):format(offset, field.offset), statement)
  end
  return table.concat(statements, " ")
end

---@param name string
---@param of enki.Type
---@return string statements
function Emitter:zeroing(name, of)
  return self:piecewise(name, of, "0u", function(piece, piece_type)
    return ("%s = %s;"):format(piece, self:zero(piece_type))
  end)
end

---@param name string
---@param of enki.Type
---@param address string
---@param access string
---@return string statements
function Emitter:storing(name, of, address, access)
  return self:piecewise(name, of, address, function(piece, piece_type, at)
    return ("%s(%s, %s);"):format(self:storer(piece_type, access), at, piece)
  end)
end

---@param of enki.Type
---@param access string
---@param unit? enki.Type
---@return string[] statements
function Emitter:load_body(of, access, unit)
  if unit then
    local lines = {}
    for i = 0, of.size // unit.size - 1 do
      local lvalue, from = self:unit_at(unit, i, access)
      lines[i + 1] = ("%s w%d = %s(%s);"):format(unit.name, i, from, lvalue)
    end
    lines[#lines + 1] = ("return %s;"):format(self:decode(of, 0, function(index)
      return ("w%d[%d]"):format(index // unit.count, index % unit.count)
    end))
    return lines
  elseif of.shape == "scalar" then
    return { ("return %s(%s);"):format(of.name, self:scalar_at(of == T.bool and T.uint or of, "at", access)) }
  elseif of.size > types.LARGEST_UNROLLED then
    local loading = self:piecewise("value", of, "at", function(piece, piece_type, at)
      return ("%s = %s(%s);"):format(piece, self:loader(piece_type, access), at)
    end)
    return { self:type(of) .. " value;", loading, "return value;" }
  end
  local parts = map_parts(of, function(part, offset)
    return ("%s(at + %du)"):format(self:loader(part, access), offset)
  end)
  return { ("return %s(%s);"):format(self:type(of), table.concat(parts, ", ")) }
end

--- The name of `T f(uint64_t at)`. An aligned value is an element of an array that starts at a multiple of 16.
---@param of enki.Type
---@param access string
---@param is_aligned? boolean
---@return string
function Emitter:loader(of, access, is_aligned)
  local unit = self:wide_unit(of, is_aligned)
  return self:once({ "load", of, access, unit or "" }, function(name)
    local body = table.concat(self:load_body(of, access, unit), "\n  ")
    self:add_text(("%s %s(uint64_t at) {\n  %s\n}"):format(self:type(of), name, body))
  end)
end

---@param of enki.Type
---@param access string
---@param unit? enki.Type
---@return string[] statements
function Emitter:store_body(of, access, unit)
  if unit then
    local words, lines = Emitter.encode(of, "value"), {}
    for i = 0, of.size // unit.size - 1 do
      local lvalue, _, to = self:unit_at(unit, i, access)
      local own_words = table.concat(words, ", ", i * unit.count + 1, (i + 1) * unit.count)
      lines[i + 1] = ("%s = %s(%s(%s));"):format(lvalue, to, unit.name, own_words)
    end
    return lines
  elseif of.shape == "scalar" then
    local stored = of == T.bool and T.uint or of
    return { ("%s = %s(value);"):format(self:scalar_at(stored, "at", access), stored.name) }
  elseif of.size > types.LARGEST_UNROLLED then
    return { self:storing("value", of, "at", access) }
  end
  return map_parts(of, function(part, offset, selector)
    return ("%s(at + %du, value%s);"):format(self:storer(part, access), offset, selector)
  end)
end

--- The name of `void f(uint64_t at, T value)`.
---@param of enki.Type
---@param access string
---@param is_aligned? boolean
---@return string
function Emitter:storer(of, access, is_aligned)
  local unit = self:wide_unit(of, is_aligned)
  return self:once({ "store", of, access, unit or "" }, function(name)
    local body = table.concat(self:store_body(of, access, unit), "\n  ")
    self:add_text(("void %s(uint64_t at, %s value) {\n  %s\n}"):format(name, self:type(of), body))
  end)
end
