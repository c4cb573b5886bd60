--- What the built-in algorithms share: the types and tiles that their kernels work in.
local check = require("enki.check")
local core = require("enki.core")
local errors = require("enki.errors")
local types = require("enki.types")

local common = {}

--- The element type of a vec that must hold numbers.
---@param vec any
---@param method string
---@return enki.Type
function common.number(vec, method)
  local element = check.vec(method, vec)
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
