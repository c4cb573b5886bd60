-- The rules of arithmetic in plain Lua. A value is a Lua integer (a uint64_t keeps its bits), float or boolean.
local model = {}

---@class ScalarType
---@field name string
---@field vector string The name of its vector of two.
---@field bits integer
---@field signed? boolean
---@field float? boolean

---@type ScalarType[]
model.TYPES = {
  { name = "int8_t", vector = "i8vec2", bits = 8, signed = true },
  { name = "uint8_t", vector = "u8vec2", bits = 8 },
  { name = "int16_t", vector = "i16vec2", bits = 16, signed = true },
  { name = "uint16_t", vector = "u16vec2", bits = 16 },
  { name = "int", vector = "ivec2", bits = 32, signed = true },
  { name = "uint", vector = "uvec2", bits = 32 },
  { name = "int64_t", vector = "i64vec2", bits = 64, signed = true },
  { name = "uint64_t", vector = "u64vec2", bits = 64 },
  { name = "float", vector = "vec2", bits = 32, float = true, least_normal = 2 ^ -126 },
  { name = "double", vector = "dvec2", bits = 64, float = true, least_normal = 2 ^ -1022 },
}

local named = { bool = { name = "bool" } }
for _, type in ipairs(model.TYPES) do
  named[type.name] = type
end
model.named = named

function model.to_float(x)
  return (string.unpack("f", string.pack("f", x)))
end

function model.wrap(type, integer)
  local bits = integer & (-1 >> (64 - type.bits))
  return type.signed and (bits ~ (1 << (type.bits - 1))) - (1 << (type.bits - 1)) or bits
end

-- The least and the greatest value of an integer type.
function model.range(type)
  local least = type.signed and -1 << (type.bits - 1) or 0
  return least, model.wrap(type, ~least)
end

local function is_past_int64(type, value)
  return type == named.uint64_t and value < 0
end

local function integer_to_floating(target, source, integer)
  local sign = source.signed and integer < 0 and -1 or 1
  local magnitude, scale = integer * sign, 1.0
  -- Each dropped bit sticks to the lowest one kept, so that only the last step rounds.
  while magnitude >> (target == named.float and 53 or 63) ~= 0 do
    magnitude, scale = magnitude >> 1 | magnitude & 1, scale * 2
  end
  return target == named.float and model.to_float(sign * scale * magnitude) or sign * scale * magnitude
end

local function saturate(target, x)
  local least, greatest = model.range(target)
  if x ~= x then
    return target.signed and least or greatest
  elseif x <= least then
    return least
  elseif x >= 2.0 ^ (target.signed and target.bits - 1 or target.bits) then
    return greatest
  elseif x >= 2.0 ^ 63 then
    return math.floor(x - 2.0 ^ 64)
  end
  return x < 0 and math.ceil(x) or math.floor(x)
end

function model.convert(target, source, value)
  if target == source then
    return value
  elseif target == named.bool then
    return value ~= 0
  elseif source == named.bool then
    return model.convert(target, named.int, value and 1 or 0)
  elseif target.float and source.float then
    return target == named.float and model.to_float(value) or value
  elseif target.float then
    return integer_to_floating(target, source, value)
  end
  return source.float and saturate(target, value) or model.wrap(target, value)
end

function model.widened(type)
  return type.bits < 32 and named.int or type
end

function model.common_type(a, b)
  a, b = model.widened(a), model.widened(b)
  if a.float or b.float then
    return math.max(a.bits, b.bits) == 64 and named.double or named.float
  elseif a.bits ~= b.bits then
    return a.bits > b.bits and a or b
  end
  return a.signed and b or a
end

-- Numbers that compare as the two exact values do. Lua itself compares an integer with a float exactly.
local function comparable(a_type, a, b_type, b)
  if is_past_int64(a_type, a) then
    if is_past_int64(b_type, b) then
      return a, b
    elseif b_type.float then
      return a, b < 2.0 ^ 63 and -math.huge or b - 2.0 ^ 64
    end
    return 1, 0
  elseif is_past_int64(b_type, b) then
    b, a = comparable(b_type, b, a_type, a)
  end
  return a, b
end

local function quotient(type, a, b)
  if type.signed then
    return (a - math.fmod(a, b)) // b
  elseif b < 0 then
    return math.ult(a, b) and 0 or 1
  end
  local estimate = (a >> 1) // b << 1
  return math.ult(a - estimate * b, b) and estimate or estimate + 1
end

local function shift(operator, type, value, count)
  local distance = (count < 0 or count > type.bits) and type.bits or count
  if operator == "<<" then
    return model.wrap(type, value << distance)
  end
  return type.signed and value < 0 and ~(~value >> distance) or value >> distance
end

model.COMPARISONS = { "<", "<=", ">", ">=", "==", "!=" }
model.ARITHMETIC = { "+", "-", "*", "/" }
model.INTEGER_ONLY = { "%", "&", "|", "^", "<<", ">>" }

local LUA_SPELLING = { ["!="] = "~=", ["^"] = "~" }

-- The type of `a operator b`, and a function that gives its value, then whether it divides an integer by zero.
function model.operation(operator, a_type, b_type)
  local apply = load(("local a, b = ...; return a %s b"):format(LUA_SPELLING[operator] or operator))
  if operator == "<<" or operator == ">>" then
    local type = model.widened(a_type)
    return type, function(a, b)
      return shift(operator, type, a, b)
    end
  elseif operator:find("[<=>]") then
    return named.bool, function(a, b)
      return apply(comparable(a_type, a, b_type, b))
    end
  end
  local type = model.common_type(a_type, b_type)
  return type,
    function(a, b)
      a, b = model.convert(type, a_type, a), model.convert(type, b_type, b)
      if type.float then
        return model.convert(type, named.double, apply(a, b))
      elseif operator ~= "/" and operator ~= "%" then
        return model.wrap(type, apply(a, b))
      elseif b == 0 then
        return 0, true
      end
      local whole = quotient(type, a, b)
      return model.wrap(type, operator == "/" and whole or a - whole * b)
    end
end

-- Whether a device may give `actual` for `expected`. NaNs are alike, zeros are not, and a subnormal may be flushed.
function model.agrees(type, expected, actual)
  if not type.float then
    return expected == actual
  elseif expected ~= expected then
    return actual ~= actual
  elseif expected == 0 then
    return 1 / expected == 1 / actual
  end
  return expected == actual or actual == 0 and math.abs(expected) <= type.least_normal
end

return model
