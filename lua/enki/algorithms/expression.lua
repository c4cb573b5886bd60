--- The methods that take a GLSL expression in `x`.
local check = require("enki.check")
local core = require("enki.core")
local embedded = require("enki.embedded")
local errors = require("enki.errors")
local scan = require("enki.algorithms.scan")
local types = require("enki.types")

local new_atomic = core.classes.GpuAtomic.constructors.new

local expression = {}

---@param vec any
---@param method string
---@param text any
---@return enki.Type element
local function check_call(vec, method, text)
  local element = check.vec(method, vec)
  if type(text) ~= "string" or not text:find("%S") then
    local message = ("%s takes a GLSL expression in x, not %s"):format(method, errors.describe(text))
    errors.raise(
      "argument",
      message,
      ('as in v:%s "%s"'):format(method, method == "map" and "x * 2" or "x > 10")
    )
  end
  return element
end

---@param vec enki.GpuVec
---@param test string
---@return integer
function expression.count(vec, test)
  local count = embedded("algorithms/select", { ELEMENT = check_call(vec, "count", test) }, test)
  local passed <close> = new_atomic("uint")
  count(vec, passed)
  return passed:get()
end

---@param vec enki.GpuVec
---@param test string
---@return enki.GpuVec
function expression.filter(vec, test)
  local element = check_call(vec, "filter", test)
  local _, mark, gather = embedded("algorithms/select", { ELEMENT = element }, test)
  local flags <close> = core.uninitialized_vec("uint", #vec)
  local passed <close> = new_atomic("uint")
  mark(vec, flags, passed)
  local places <close> = scan(flags)
  local kept = core.uninitialized_vec(element, passed:get())
  gather:run_unchecked(vec, vec, flags, places, kept)
  return kept
end

--- The type of `x` in an expression whose result has 64-bit scalars, if that is wider than the element.
---@param element enki.Type
---@param result enki.Type
---@return enki.Type?
local function widened(element, result)
  local scalar, count = types.components(element)
  local target = types.components(result.shape == "matrix" and result.element or result)
  if not (scalar.number and scalar.size < 8 and target.number and target.size == 8) then
    return nil
  elseif types.is_integer(scalar) then
    local is_unsigned = scalar.number == "unsigned" and target.number == "unsigned"
    return types.vector(is_unsigned and types.named.uint64_t or types.named.int64_t, count)
  end
  return scalar.number == "float" and target.number == "float" and types.vector(target, count) or nil
end

---@param vec enki.GpuVec
---@param formula string
---@param asked? string|enki.Struct
---@return enki.GpuVec
function expression.map(vec, formula, asked)
  local element = check_call(vec, "map", formula)
  local result = asked == nil and element or types.resolve(asked)
  ---@param wide? enki.Type
  ---@return table
  local function macros(wide)
    return {
      ELEMENT = element,
      X = wide or element,
      WIDEN = wide or "",
      RESULT = result,
      ASKED = asked ~= nil and result.shape ~= "struct" and result or "",
    }
  end
  local wide = widened(element, result)
  local map = embedded("algorithms/map", macros(wide), formula, wide and macros(nil))
  local mapped = core.uninitialized_vec(result, #vec)
  map(vec, mapped)
  return mapped
end

return expression
