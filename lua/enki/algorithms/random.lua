--- GpuVec.random, as shaders/algorithms/random.glsl describes.
local core = require("enki.core")
local embedded = require("enki.embedded")
local errors = require("enki.errors")
local memoize = require("enki.memoize")
local types = require("enki.types")

local FROM_BITS = { float = "unit_float", double = "unit_double_bits", bool = "top_bit" }

--- The kernel, and the type that it writes: doubles go as their bits.
---@type fun(element: enki.Type): enki.Kernel, enki.Type
local kernel_for = memoize(function(element)
  local scalar, count = types.components(element)
  if scalar.shape ~= "scalar" then
    errors.raise("argument", ("random makes scalars and vectors, not %s"):format(element.name))
  end
  local stored = scalar.name == "double" and types.named.uint64_t or scalar
  local written = types.vector(stored, count)
  local draw = embedded("algorithms/random", {
    ELEMENT = written,
    COMPONENTS = count,
    QUAD = types.vector(stored, 4),
    FROM_BITS = FROM_BITS[scalar.name] or stored,
    IS_WIDE = scalar.size == 8 and 1 or 0,
  })
  return draw, written
end)

---@param element_type enki.ElementType
---@param length number
---@param seed? number
---@return enki.GpuVec
return function(element_type, length, seed)
  local element = types.resolve(element_type)
  local draw, written = kernel_for(element)
  local key = seed == nil and math.random(0) or type(seed) == "number" and math.tointeger(seed)
  if not key then
    errors.raise("argument", ("the seed must be a whole number, not %s"):format(errors.describe(seed)))
  end
  local vec = core.uninitialized_vec(element, length)
  local bits <close> = written ~= element and vec:view(written.name) or nil
  draw(key, bits or vec)
  return vec
end
