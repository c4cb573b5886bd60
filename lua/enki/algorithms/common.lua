--- What the built-in algorithms share: their kernels, compiled once for each type, and checks on their input.
local core = require("enki.core")
local errors = require("enki.errors")
local kernel = require("enki.kernel")
local types = require("enki.types")

local common = {}

-- Expressions are arbitrary text, so the cache starts afresh when it holds this many sources.
local MOST_CACHED = 256
local cache, cached = {}, 0

--- An error around the user's expression would point into enki's own source, so it shows the expression instead.
---@param path string
---@param define table
---@param expression? string
---@return enki.Kernel[]
local function compile(path, define, expression)
  local results =
    { pcall(kernel.from_embedded, path, { define = define }, { ["algorithms/expression"] = expression }) }
  if table.remove(results, 1) then
    return results
  end
  local message = tostring(results[1])
  local problem = expression and message:gsub("kernel source:%d+: ", ""):match("enki%[compile%]: ([^\n]*)")
  if problem then
    errors.raise("compile", ("%s\n      | %s"):format(problem, expression), message:match("\nhint: (.*)"))
  end
  error(results[1], 0)
end

--- The kernels of shaders/algorithms/NAME.glsl.
---@param name string
---@param define table<string, string|integer|enki.Type>
---@param expression? string the text of the include "expression"
---@return enki.Kernel ...
function common.kernels(name, define, expression)
  local parts = {}
  for macro, value in pairs(define) do
    parts[#parts + 1] = ("%s %s"):format(macro, type(value) == "table" and value.id or value)
  end
  table.sort(parts)
  local key = ("%s %s %s"):format(name, table.concat(parts, " "), expression)
  local found = cache[key]
  if not found then
    found = compile(("algorithms/%s.glsl"):format(name), define, expression)
    cache, cached = cached < MOST_CACHED and cache or {}, cached % MOST_CACHED + 1
    cache[key] = found
  end
  return table.unpack(found)
end

---@param value any
---@return boolean
function common.is_vec(value)
  return core.class_of(value) == "GpuVec" or core.class_of(value) == "GpuAtomicVec"
end

--- The element type of the vec that a method was called on.
---@param vec any
---@param method string
---@return enki.Type
function common.element(vec, method)
  if not common.is_vec(vec) then
    local message = ("'%s' must be called on a GpuVec, not on %s"):format(method, errors.describe(vec))
    errors.raise("argument", message, ("use a colon, as in object:%s(...)"):format(method))
  end
  return types.resolve(vec:type())
end

--- The same, for a method that needs numbers.
---@param vec any
---@param method string
---@return enki.Type
function common.number(vec, method)
  local element = common.element(vec, method)
  if element.shape ~= "scalar" or element.number == "bool" then
    local message = ("%s needs a vec of integers or floats, not of %s"):format(method, element.name)
    errors.raise("argument", message, 'make one with :map("...", "float")')
  end
  return element
end

--- The type of 32 bits or more that holds a scalar.
---@param scalar enki.Type
---@return enki.Type
function common.widened(scalar)
  return scalar.size >= 4 and scalar or scalar.number == "signed" and types.named.int or types.named.uint
end

--- The tile of the kernels that work by subgroup: its lanes in a subgroup, and its subgroups.
---@return integer, integer
function common.tile()
  local lanes = core.device().subgroup_size
  return lanes, math.min(8, 256 // lanes)
end

---@param count integer
---@param each integer
---@return integer
function common.groups(count, each)
  return (count + each - 1) // each
end

return common
