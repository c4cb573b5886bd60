--- The methods that take a GLSL expression in `x`.
local check = require("enki.check")
local common = require("enki.algorithms.common")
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

---@param vec enki.GpuVec
---@param formula string
---@param asked? string|enki.Struct
---@return enki.GpuVec
function expression.map(vec, formula, asked)
  local element = check_call(vec, "map", formula)
  local result = asked == nil and element or types.resolve(asked)
  local scalar, count = types.components(result)
  local is_narrow = scalar.shape == "scalar" and scalar.size < 4
  local map = embedded("algorithms/map", {
    ELEMENT = element,
    RESULT = result,
    ASKED = asked ~= nil and result.shape ~= "struct" and result or "",
    VALUE = is_narrow and types.vector(common.widened(scalar), count) or result,
    NARROW = is_narrow and result or "",
  }, formula)
  local mapped = core.uninitialized_vec(result, #vec)
  map(vec, mapped)
  return mapped
end

return expression
