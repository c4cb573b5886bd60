--- The values of constant expressions, for array sizes, tiles, loop bounds and #if. Whatever it cannot work
--- out is simply not constant.
local types = require("enki.types")

local constant = {}

--- A scalar, with a bool as 0 or 1; or a vector, an array or a struct, as the list part.
---@class enki.Constant
---@field type enki.Type
---@field value? number
---@field [integer] enki.Constant

local BOOL = types.named.bool

---@param value number|boolean|nil
---@param scalar enki.Type
---@return enki.Constant?
local function typed(value, scalar)
  if type(value) == "boolean" then
    value = value and 1 or 0
  end
  if value and scalar.number == "bool" then
    value = value ~= 0 and 1 or 0
  elseif value and scalar.number == "float" then
    -- As shaderc does, this works floats out in double precision.
    value = value + 0.0
  elseif value then
    value = math.tointeger(value < 0 and math.ceil(value) or math.floor(value))
    local format = (scalar.number == "signed" and "<i" or "<I") .. scalar.size
    value = value and string.unpack(format, string.pack("<i8", value))
  end
  return value and { type = scalar, value = value }
end

---@param a integer
---@param b integer
---@return integer?
local function divide(a, b)
  return b ~= 0 and (a - math.fmod(a, b)) // b or nil
end

-- stylua: ignore
local ARITHMETIC = {
  ["+"] = function(a, b) return a + b end,
  ["-"] = function(a, b) return a - b end,
  ["*"] = function(a, b) return a * b end,
  ["/"] = function(a, b) return math.type(a) == "float" and a / b or divide(a, b) end,
  min = math.min,
  max = math.max,
}
-- stylua: ignore
local INTEGER_ARITHMETIC = {
  ["%"] = function(a, b) return a >= 0 and b > 0 and a % b or nil end,
  ["&"] = function(a, b) return a & b end,
  ["|"] = function(a, b) return a | b end,
  ["^"] = function(a, b) return a ~ b end,
  ["<<"] = function(a, b) return b >= 0 and b < 64 and a << b or nil end,
  [">>"] = function(a, b) return b >= 0 and b < 63 and a // (1 << b) or nil end,
}
-- stylua: ignore
local TESTS = {
  ["<"] = function(a, b) return a < b end,
  [">"] = function(a, b) return a > b end,
  ["<="] = function(a, b) return a <= b end,
  [">="] = function(a, b) return a >= b end,
  ["=="] = function(a, b) return a == b end,
  ["!="] = function(a, b) return a ~= b end,
  ["&&"] = function(a, b) return a ~= 0 and b ~= 0 end,
  ["||"] = function(a, b) return a ~= 0 or b ~= 0 end,
  ["^^"] = function(a, b) return (a ~= 0) ~= (b ~= 0) end,
}

---@param operator string
---@param left enki.Constant
---@param right enki.Constant
---@return enki.Constant?
local function per_component(operator, left, right)
  local count, list = math.max(#left, #right), {}
  for _, side in ipairs({ left, right }) do
    if not side.value and (side.type.shape ~= "vector" or #side ~= count) then
      return nil
    end
  end
  for i = 1, count do
    list[i] = constant.apply(operator, left[i] or left, right[i] or right)
    if not list[i] then
      return nil
    end
  end
  list.type = types.vector(list[1].type, count)
  return list
end

--- `operator` may also be "min" or "max".
---@param operator string
---@param left? enki.Constant
---@param right? enki.Constant
---@return enki.Constant?
function constant.apply(operator, left, right)
  if not left or not right then
    return nil
  elseif not (left.value and right.value) then
    return not TESTS[operator] and per_component(operator, left, right) or nil
  end
  local result = (operator == "<<" or operator == ">>") and left.type or types.common(left.type, right.type)
  local a, b = typed(left.value, result), typed(right.value, result)
  -- Lua's integers are signed, so the upper half of uint64_t is left to shaderc.
  if not a or not b or result == types.named.uint64_t and (a.value < 0 or b.value < 0) then
    return nil
  elseif TESTS[operator] then
    return typed(TESTS[operator](a.value, b.value), BOOL)
  end
  local operate = ARITHMETIC[operator] or types.is_integer(result) and INTEGER_ARITHMETIC[operator]
  return operate and typed(operate(a.value, b.value), result) or nil
end

---@param value? enki.Constant
---@param to enki.Type
---@return enki.Constant?
function constant.convert(value, to)
  if value and value.value and to.shape == "scalar" then
    return typed(value.value, to)
  end
  return value and value.type == to and value or nil
end

---@type table<string, fun(node: enki.Node): enki.Constant?>
local BY_TAG = {}

function BY_TAG.literal(node)
  return typed(node.value, node.type)
end

function BY_TAG.unary(node)
  local operand = constant.evaluate(node[1])
  if not operand or not operand.value or node.operator == "+" then
    return node.operator == "+" and operand or nil
  elseif node.operator == "!" then
    return typed(operand.value == 0, BOOL)
  elseif node.operator == "~" and not types.is_integer(operand.type) then
    return nil
  end
  return typed(-operand.value - (node.operator == "~" and 1 or 0), operand.type)
end

function BY_TAG.binary(node)
  return constant.apply(node.operator, constant.evaluate(node[1]), constant.evaluate(node[2]))
end

function BY_TAG.choice(node)
  local test, yes, no = constant.evaluate(node[1]), constant.evaluate(node[2]), constant.evaluate(node[3])
  if test and yes and no and yes.value and no.value then
    return constant.convert(
      test.value ~= 0 and yes or no,
      yes.type == no.type and yes.type or types.common(yes.type, no.type)
    )
  end
end

function BY_TAG.construct(node)
  local of, parts = node.type, {}
  for _, argument in ipairs(node) do
    local value = constant.evaluate(argument)
    if not value then
      return nil
    end
    local spread = of.shape ~= "array" and of.shape ~= "struct" and not value.value and value or { value }
    table.move(spread, 1, #spread, #parts + 1, parts)
  end
  if of.shape == "scalar" or of.shape == "matrix" then
    return of.shape == "scalar" and constant.convert(parts[1], of) or nil
  end
  local list = { type = of }
  for i = 1, of.count do
    local part = of.shape == "vector" and #parts == 1 and parts[1] or parts[i]
    list[i] = constant.convert(part, of.element or of.fields[i].type)
    if not list[i] then
      return nil
    end
  end
  return list
end

-- stylua: ignore
local OF_FLOATS = {
  ceil = math.ceil,
  floor = math.floor,
  sqrt = math.sqrt,
  trunc = math.modf,
  round = function(x) return x % 1 ~= 0.5 and math.floor(x + 0.5) or nil end,
  exp2 = function(x) return 2 ^ x end,
  log2 = function(x) return math.log(x, 2) end,
}

function BY_TAG.builtin(node)
  local name, first, second = node.name, constant.evaluate(node[1]), constant.evaluate(node[2])
  if (name == "min" or name == "max") and #node == 2 then
    return constant.apply(name, first, second)
  elseif name == "clamp" and #node == 3 then
    return constant.apply("min", constant.apply("max", first, second), constant.evaluate(node[3]))
  elseif first and first.value and #node == 1 and (name == "abs" or OF_FLOATS[name]) then
    local result = name == "abs" and first.type or types.common(first.type, types.named.float)
    return typed(((OF_FLOATS[name] or math.abs)(first.value)), result)
  end
end

function BY_TAG.glsl(node)
  return node.constant
end

function BY_TAG.access(node)
  local value = node.variable and node.variable.constant or node.from_value and constant.evaluate(node[1])
  for _, step in ipairs(node.steps) do
    value = value and value[step.position and step.position + 1 or step.field and step.field.number]
  end
  return value or nil
end

--- Works on resolved nodes, and on the operators and literals of the syntax tree.
---@param node enki.Node|false
---@return enki.Constant?
function constant.evaluate(node)
  if not node then
    return nil
  elseif node.evaluated == nil then
    node.evaluated = BY_TAG[node.tag] and BY_TAG[node.tag](node) or false
  end
  return node.evaluated or nil
end

---@param node enki.Node|false
---@return integer?
function constant.integer(node)
  local found = constant.evaluate(node)
  return found and types.is_integer(found.type) and math.tointeger(found.value) or nil
end

return constant
