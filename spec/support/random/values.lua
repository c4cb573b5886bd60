-- The types and expressions of random kernels. Each expression is made twice: as kernel source, and as a Lua
-- function of the cell's state. A value is the list of its scalars. Floats hold small whole numbers, so that
-- every result is exact.
local enki = require("enki")
local list = require("spec.support").list

local random = math.random
local MASK = 0xffffffff

local function pick(choices)
  return choices[random(#choices)]
end

local function signed(value, bits)
  return (value & (1 << bits) - 1 ~ 1 << bits - 1) - (1 << bits - 1)
end

local function less(a, b)
  return a < b
end

-- `text` and `from` turn a uint into the scalar. `wrap` brings a result into its range, and `less` is its order.
local function integer(name, format)
  local bits = 8 * string.packsize(format)
  local function wrap(value)
    return format:find("i") and signed(value, bits) or value & (1 << bits) - 1
  end
  return {
    name = name,
    format = format,
    bits = bits,
    text = bits == 64 and name .. "(uint64_t(%s) * 0x9e3779b97f4a7c15ul)" or name .. "(%s)",
    from = function(value)
      return wrap(bits == 64 and value * 0x9e3779b97f4a7c15 or value)
    end,
    wrap = wrap,
    less = format == "I8" and math.ult or less,
  }
end

local function real(name, format)
  return {
    name = name,
    format = format,
    is_real = true,
    text = name .. "(%s & 1023u)",
    from = function(value)
      return value & 1023
    end,
    wrap = math.tointeger,
    less = less,
  }
end

local I8, U8 = integer("int8_t", "i1"), integer("uint8_t", "I1")
local I16, U16 = integer("int16_t", "i2"), integer("uint16_t", "I2")
local I32, U32 = integer("int", "i4"), integer("uint", "I4")
local I64, U64 = integer("int64_t", "i8"), integer("uint64_t", "I8")
local F32, F64 = real("float", "f"), real("double", "d")

-- `constructor` has a %s for each scalar, and `paths` selects each.
local function element(name, scalars, paths, constructor)
  local format, widest = "<!8", scalars[1].format
  for _, scalar in ipairs(scalars) do
    format = format .. scalar.format
    widest = string.packsize(scalar.format) > string.packsize(widest) and scalar.format or widest
  end
  format = format .. "X" .. widest
  return {
    name = name,
    scalars = scalars,
    paths = paths or { "" },
    format = format,
    size = string.packsize(format),
    constructor = constructor or ("%s(%s%%s)"):format(name, ("%s, "):rep(#scalars - 1)),
  }
end

local STRUCTS = [=[
struct Body { vec3 pos; uint id; };
struct Packed { uint16_t a; int8_t b; uint8_t c; uint d; };
struct Padded { int64_t big; uint8_t small; };
struct Odd { uint16_t a; uint16_t b; int16_t c; };
]=]

local ELEMENTS = {
  element("int8_t", { I8 }),
  element("uint8_t", { U8 }),
  element("int16_t", { I16 }),
  element("uint16_t", { U16 }),
  element("int", { I32 }),
  element("uint", { U32 }),
  element("int64_t", { I64 }),
  element("uint64_t", { U64 }),
  element("float", { F32 }),
  element("double", { F64 }),
  element("vec3", { F32, F32, F32 }, { ".x", ".y", ".z" }),
  element("uvec2", { U32, U32 }, { "[0]", ".y" }),
  element("u8vec3", { U8, U8, U8 }, { ".r", ".g", ".b" }),
  element(
    "Body",
    { F32, F32, F32, U32 },
    { ".pos.x", ".pos.y", ".pos[2]", ".id" },
    "Body(vec3(%s, %s, %s), %s)"
  ),
  element("Packed", { U16, I8, U8, U32 }, { ".a", ".b", ".c", ".d" }),
  element("Odd", { U16, U16, I16 }, { ".a", ".b", ".c" }),
  element("Padded", { I64, U8 }, { ".big", ".small" }),
}
if not enki.device().float64 then
  table.remove(ELEMENTS, 10)
end

local function lua_function(parameters, expression)
  return assert(load(("return function(%s) return %s end"):format(parameters, expression)))()
end

local OPERATORS = {}
for i, symbol in ipairs({ "+", "-", "*", "^", "|", "+", "^" }) do
  OPERATORS[i] = { symbol = symbol, apply = lua_function("a, b", "a " .. symbol:gsub("%^", "~") .. " b") }
end

-- Returns the text of a uint expression, and a function of the cell's state that gives its value.
local function expression(kernel, depth)
  local choice = random(depth > 0 and 10 or 5)
  if choice <= 2 then
    local cell = pick(kernel.readable)
    local part = random(#cell.type.paths)
    return ("uint(%s%s)"):format(cell.name, cell.type.paths[part]),
      function(state)
        return state[cell][state.index][part] & MASK
      end
  elseif choice <= 4 then
    local name = pick({ "t0", "t1", "global", "salt", "index" })
    return name == "index" and "uint(space.index)" or name, function(state)
      return state[name]
    end
  elseif choice == 5 then
    local constant = random(0, MASK)
    return constant .. "u", function()
      return constant
    end
  end
  local left_text, left = expression(kernel, depth - 1)
  if choice == 6 then
    local shift = random(1, 7)
    return ("(%s >> %d)"):format(left_text, shift), function(state)
      return left(state) >> shift
    end
  end
  local operator, right_text, right = pick(OPERATORS), expression(kernel, depth - 1)
  return ("(%s %s %s)"):format(left_text, operator.symbol, right_text),
    function(state)
      return operator.apply(left(state), right(state)) & MASK
    end
end

-- An expression that differs from cell to cell, in all its bits.
local function varying(kernel)
  local text, value = expression(kernel, 2)
  return ("mixed(%s)"):format(text),
    function(state)
      return ((value(state) + state.index) * 2654435761 & MASK) >> 7
    end
end

local function value_of(kernel, of)
  local texts, parts = {}, {}
  for i, scalar in ipairs(of.scalars) do
    texts[i], parts[i] = expression(kernel, 2)
    texts[i] = scalar.text:format(texts[i])
  end
  return of.constructor:format(table.unpack(texts)),
    function(state)
      return list(#parts, function(i)
        return of.scalars[i].from(parts[i](state))
      end)
    end
end

local function random_value(of)
  return list(#of.scalars, function(i)
    return of.scalars[i].from(random(0, MASK))
  end)
end

return {
  MASK = MASK,
  SCALARS = { int = I32, uint = U32, int64_t = I64, uint64_t = U64, float = F32 },
  STRUCTS = STRUCTS,
  ELEMENTS = ELEMENTS,
  pick = pick,
  element = element,
  lua_function = lua_function,
  expression = expression,
  varying = varying,
  value_of = value_of,
  random_value = random_value,
}
