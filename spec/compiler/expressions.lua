-- Expressions over GLSL's types, operators, constructors and functions, valid or not.
--
-- Each has a `text` for enki, and a `reference` that means the same to shaderc. They differ where "Numbers" in
-- docs/kernels.md does: the reference spells out the conversions that enki makes by itself.
local expressions = {}

local function words(text)
  local list = {}
  for word in text:gmatch("%S+") do
    list[#list + 1] = word
  end
  return list
end

-- A number converts only to those after it.
local SCALARS = words("bool int8_t uint8_t int16_t uint16_t int uint int64_t uint64_t float16_t float double")
local PREFIXES = { "b", "i8", "u8", "i16", "u16", "i", "u", "i64", "u64", "f16", "", "d" }

-- Each is { name, scalar, shape, is_narrow, is_long }. The same shapes have the same `shape`.
local TYPES, by_shape = {}, {}

local function add_type(name, scalar, shape)
  local is_narrow, is_long = scalar:find("8") or scalar:find("int16"), scalar:find("64")
  local type = { name = name, scalar = scalar, shape = shape, is_narrow = is_narrow, is_long = is_long }
  table.insert(TYPES, type)
  by_shape[shape] = by_shape[shape] or {}
  table.insert(by_shape[shape], type)
  by_shape[shape][scalar] = type
end

for i, scalar in ipairs(SCALARS) do
  add_type(scalar, scalar, "scalar")
  for _, shape in ipairs(words("vec2 vec3 vec4")) do
    add_type(PREFIXES[i] .. shape, scalar, shape)
  end
  for _, shape in ipairs(i >= 10 and words("mat2 mat2x3 mat3x2 mat3 mat4") or {}) do
    add_type(PREFIXES[i] .. shape, scalar, shape)
  end
end
add_type("Pair", "", "Pair")

local LITERALS = {
  int = "3",
  uint = "3u",
  float = "0.5",
  double = "0.5lf",
  bool = "true",
  int64_t = "3l",
  float16_t = "0.5hf",
}

local function pick(list)
  return list[math.random(#list)]
end

local function variable(type)
  return { text = "a_" .. type.name, type = type }
end

-- Mostly of the shape of `like`, or a scalar, so that many expressions are valid.
local function operand(like)
  local roll = math.random(10)
  local type = like and roll <= 3 and like.type
    or like and roll <= 7 and pick(by_shape[like.type.shape])
    or roll <= 9 and like and pick(by_shape.scalar)
    or pick(TYPES)
  return LITERALS[type.name] and math.random(3) == 1 and { text = LITERALS[type.name], type = type }
    or variable(type)
end

local function converted(value, scalar)
  local type = by_shape[value.type.shape][scalar]
  return type and { text = ("%s(%s)"):format(type.name, value.text), type = type } or value
end

local function widened(value)
  return value.type.is_narrow and converted(value, "int") or value
end

local function is_half(value)
  return value.type.scalar == "float16_t"
end

local function fits_a_word(type)
  return type.scalar:find("int") and not type.is_long
end

-- A 64-bit integer with a float gives a double. With a half, a 32-bit one gives a float, unless it is a small literal.
local function beside(value, ...)
  local result = value
  for _, other in ipairs({ ... }) do
    if value.type.scalar:find("float") and other.type.is_long then
      return converted(value, "double")
    elseif is_half(value) and fits_a_word(other.type) and not other.type.is_narrow and other.text ~= "3" then
      result = converted(value, "float")
    elseif is_half(other) and (value.text == "3" or value.type.is_narrow) then
      result = converted(value, "float16_t")
    end
  end
  return result
end

local function in_arithmetic(a, b)
  return { widened(beside(a, b)), widened(beside(b, a)) }
end

local function spell(pattern, values)
  local texts = {}
  for i, value in ipairs(values) do
    texts[i] = value.text
  end
  return pattern:find("%.%.%.") and (pattern:gsub("%.%.%.", table.concat(texts, ", ")))
    or pattern:format(table.unpack(texts))
end

local function expression(pattern, values, reference)
  return { text = spell(pattern, values), reference = spell(pattern, reference or values) }
end

local function operands(count)
  local values = { operand() }
  for i = 2, count do
    values[i] = operand(values[1])
  end
  return count > 0 and values or {}
end

local KINDS = {}
expressions.KINDS = KINDS

KINDS["unary operators"] = function()
  local value, operator = operand(), pick(words("- + ~ ! ++ --"))
  return expression(operator .. "%s", { value }, { #operator == 1 and widened(value) or value })
end

KINDS["binary operators"] = function()
  local a, b = table.unpack(operands(2))
  local operator = pick(words("+ - * * / %% << >> & | ^ < <= > >= == != && || ^^"))
  return expression("%s " .. operator .. " %s", { a, b }, in_arithmetic(a, b))
end

-- As it is stored in a variable of this type: an integer of up to 32 bits wraps to a narrow one, and it or a float
-- rounds to a half.
local function stored(value, type)
  local rounds = type.scalar == "float16_t" and (fits_a_word(value.type) or value.type.scalar == "float")
  return (rounds or type.is_narrow and fits_a_word(value.type)) and converted(value, type.scalar) or value
end

KINDS.assignments = function()
  local target = variable(pick(TYPES))
  local value, operator = operand(target), pick(words("= = += -= *= /= %%= <<= >>= &= |= ^="))
  return expression("%s " .. operator .. " %s", { target, value }, { target, stored(value, target.type) })
end

local function is_signed(value)
  return value.type.scalar:find("^int")
end

-- Where operands only meet, narrow ones widen if a sign would otherwise be lost.
local function in_meeting(values)
  local has_signed, reference = false, {}
  for _, value in ipairs(values) do
    has_signed = has_signed or is_signed(value)
  end
  local widest = 0
  for _, value in ipairs(values) do
    for rank, scalar in ipairs(SCALARS) do
      widest = scalar == value.type.scalar and math.max(widest, rank) or widest
    end
  end
  local loses_sign = has_signed and SCALARS[widest]:find("^uint")
  for i, value in ipairs(values) do
    reference[i] = beside(loses_sign and widened(value) or value, table.unpack(values))
  end
  return reference
end

KINDS.choices = function()
  local values = operands(2)
  return expression("a_bool ? %s : %s", values, in_meeting(values))
end

KINDS["indices and fields"] = function()
  local base = variable(pick(TYPES))
  if math.random(2) == 1 then
    return expression("%s." .. pick(words("x y w rg xx zyx stp xg xyzw xyzwx length()")), { base })
  end
  local index = operand({ type = by_shape.scalar.int })
  return expression(
    "%s[%s]",
    { base, index },
    { base, index.type.is_long and converted(index, "int") or index }
  )
end

KINDS.constructors = function()
  local type, values = pick(TYPES), operands(math.random(4))
  if math.random(8) > 1 then
    return expression(type.name .. "(...)", values)
  end
  local reference = {}
  for i, value in ipairs(values) do
    reference[i] = stored(value, values[1].type)
  end
  return expression(values[1].type.name .. "[](...)[0]", values, reference)
end

-- By how many arguments they take.
local FUNCTIONS = {
  words([[
    abs sign floor trunc round roundEven ceil fract isnan isinf sqrt inversesqrt exp log exp2 log2 radians degrees
    sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh length normalize transpose determinant inverse any
    all not floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat doubleBitsToInt64 doubleBitsToUint64
    int64BitsToDouble uint64BitsToDouble bitfieldReverse bitCount findLSB findMSB packUnorm2x16 packSnorm2x16
    packUnorm4x8 packSnorm4x8 packHalf2x16 packDouble2x32 packInt2x32 packUint2x32 packInt2x16 packUint2x16
    packInt4x16 packUint4x16 pack16 pack32 pack64 unpackUnorm2x16 unpackSnorm2x16 unpackUnorm4x8 unpackSnorm4x8
    unpackHalf2x16 unpackDouble2x32 unpackInt2x32 unpackUint2x32 unpackInt2x16 unpackUint2x16 unpackInt4x16
    packFloat2x16 unpackFloat2x16 float16BitsToInt16 halfBitsToUint16 int16BitsToHalf uint16BitsToFloat16
    unpackUint4x16 unpack8 unpack16 unpack32 subgroupAll subgroupAny subgroupAllEqual subgroupBroadcastFirst
    subgroupBallot subgroupInverseBallot subgroupBallotBitCount subgroupBallotFindLSB subgroupAdd
    subgroupInclusiveMul subgroupExclusiveMin subgroupMax subgroupAnd subgroupInclusiveOr subgroupXor
    subgroupQuadSwapDiagonal
  ]]),
  words([[
    min max mod step pow atan distance dot cross reflect matrixCompMult outerProduct lessThan lessThanEqual
    greaterThan greaterThanEqual equal notEqual ldexp modf frexp subgroupShuffle subgroupShuffleUp
    subgroupBallotBitExtract
  ]]),
  words("clamp mix mix smoothstep fma faceforward refract uaddCarry usubBorrow bitfieldExtract"),
  words("bitfieldInsert"),
}

-- These widen narrow integers, where GLSL keeps them narrow or turns them into 16-bit floats.
local WIDENS = " abs bitCount findLSB findMSB bitfieldExtract bitfieldInsert ldexp "
-- In these all the arguments meet in one type.
local MEETS =
  " min max mod step pow atan distance dot cross reflect outerProduct clamp mix smoothstep fma faceforward refract "
-- These have a parameter or a result that an integer can wrap into.
local NARROWS =
  " frexp modf uaddCarry usubBorrow pack16 pack32 pack64 packInt2x16 packUint2x16 packInt4x16 packUint4x16 "

KINDS.functions = function()
  local count = pick({ 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4 })
  local name, values, reference = pick(FUNCTIONS[count]), operands(count), {}
  local may_narrow = NARROWS:find(" " .. name .. " ")
  for i, value in ipairs(values) do
    -- GLSL would read the narrow integer as a 16-bit float.
    local is_input = i == 1 and (name == "frexp" or name == "modf")
    reference[i] = is_input and value.type.is_narrow and converted(value, "float")
      or WIDENS:find(" " .. name .. " ") and widened(value)
      -- Beside an integer, glslang would make a half a double.
      or MEETS:find(" " .. name .. " ") and beside(value, table.unpack(values))
      or value
  end
  local made = expression(name .. "(...)", values, reference)
  made.is_builtin = true
  made.may_narrow = may_narrow
      and (name:find("^pack") or values[count].type.is_narrow or is_half(values[count]))
    or name:find("16Bits")
    or name:find("^half")
    or name == "packFloat2x16"
  return made
end

-- The result's type tells which was chosen.
KINDS.overloads = function()
  local count, values, declared, seen = math.random(2), {}, {}, {}
  local shape, scalars = by_shape[pick({ "scalar", "vec2" })], words("int uint float double")
  for i = 1, count do
    values[i] = variable(shape[pick(scalars)])
    values[i].text = math.random(3) == 1 and LITERALS[values[i].type.name] or values[i].text
  end
  for _, result in ipairs(words("bool bvec2 bvec3 bvec4")) do
    local parameters = {}
    for i = 1, count do
      parameters[i] = pick({ "", "", "", "out " }) .. shape[pick(scalars)].name
    end
    local key = table.concat(parameters):gsub("out ", "")
    if not seen[key] then
      seen[key] = true
      declared[#declared + 1] = ("%s f(%s) { return %s(true); }"):format(
        result,
        table.concat(parameters, ", "),
        result
      )
    end
  end
  local made = expression("f(...)", values)
  made.helpers = table.concat(declared, " ")
  return made
end

-- What both languages need above the expression's `text` or `reference`.
function expressions.declarations(made, text)
  local lines, seen = { "struct Pair { int x; float y; };", made.helpers }, {}
  for name in text:gmatch("a_([%w_]+)") do
    lines[#lines + 1] = not seen[name] and ("%s a_%s;"):format(name, name) or nil
    seen[name] = true
  end
  return table.concat(lines, "\n")
end

return expressions
