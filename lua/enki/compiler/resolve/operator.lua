--- The type of an operator's result, where its operands' types settle it beyond doubt.
local types = require("enki.types")
local words = require("enki.compiler.words")

local TESTS = words("< > <= >= == != && || ^^ !")

---@param node enki.Node a resolved unary or binary operator
---@return enki.Type?
return function(node)
  local operator, left, right = node.operator, node[1].type, (node[2] or node[1]).type
  if TESTS[operator] then
    return types.named.bool
  elseif operator == "," then
    return right
  elseif not left or not right then
    return nil
  end
  local a, a_count = types.components(left)
  local b, b_count = types.components(right)
  -- Matrices, narrow integers and a float with a 64-bit integer each have rules of their own.
  for _, scalar in ipairs({ a, b }) do
    if scalar.shape ~= "scalar" or scalar.size < 4 or scalar.number == "bool" then
      return nil
    end
  end
  if operator == "<<" or operator == ">>" then
    return left
  end
  local common = types.common(a, b)
  return common.size >= math.max(a.size, b.size) and types.vector(common, math.max(a_count, b_count)) or nil
end
