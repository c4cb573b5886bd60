--- The values of constant expressions, for array sizes, tiles, loop bounds and #if. Whatever it cannot work
--- out is simply not constant.
local types = require("enki.types")

local constant = {}

--- A scalar, with a bool as 0 or 1; or a vector or an array, as the list part.
---@class enki.Constant
---@field type enki.Type
---@field value? number
---@field [integer] enki.Constant

local BOOL, INT = types.named.bool, types.named.int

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
    value = scalar.size == 4 and string.unpack("f", string.pack("f", value)) or value + 0.0
  elseif value then
    value = math.tointeger(value < 0 and math.ceil(value) or math.floor(value))
    local format = (scalar.number == "signed" and "<i" or "<I") .. scalar.size
    value = value and string.unpack(format, string.pack("<i8", value))
  end
  return value and { type = scalar, value = value }
end

--- The type that GLSL converts two scalars to.
---@param a enki.Type
---@param b enki.Type
---@return enki.Type
local function common(a, b)
  ---@param scalar enki.Type
  ---@return integer
  local function rank(scalar)
    return (scalar.number == "float" and 100 or 0)
      + 2 * scalar.size
      + (scalar.number == "unsigned" and 1 or 0)
  end
  local wider = rank(a) >= rank(b) and a or b
  return wider == BOOL and INT or wider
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

--- `operator` may also be "min" or "max".
---@param operator string
---@param left? enki.Constant
---@param right? enki.Constant
---@return enki.Constant?
function constant.apply(operator, left, right)
  if not (left and right and left.value and right.value) then
    return nil
  end
  local result = (operator == "<<" or operator == ">>") and left.type or common(left.type, right.type)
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
      yes.type == no.type and yes.type or common(yes.type, no.type)
    )
  end
end

function BY_TAG.construct(node)
  local of = node.type
  if of.shape == "scalar" then
    return #node == 1 and constant.convert(constant.evaluate(node[1]), of) or nil
  elseif
    of.shape == "struct"
    or of.shape == "matrix"
    or #node ~= of.count and (#node ~= 1 or of.shape == "array")
  then
    return nil
  end
  local list = { type = of }
  for i = 1, of.count do
    list[i] = constant.convert(constant.evaluate(node[i] or node[1]), of.element)
    if not list[i] then
      return nil
    end
  end
  return list
end

function BY_TAG.builtin(node)
  if (node.name == "min" or node.name == "max") and #node == 2 then
    return constant.apply(node.name, constant.evaluate(node[1]), constant.evaluate(node[2]))
  end
end

function BY_TAG.access(node)
  local value = node.variable and node.variable.constant
  for _, step in ipairs(node.steps) do
    value = value and step.position and value[step.position + 1]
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
