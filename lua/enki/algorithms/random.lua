--- GpuVec.random, as shaders/algorithms/random.glsl describes.
local common = require("enki.algorithms.common")
local core = require("enki.core")
local embedded = require("enki.embedded")
local errors = require("enki.errors")
local memoize = require("enki.memoize")
local types = require("enki.types")

local AS_BITS = { float16_t = types.named.uint16_t, double = types.named.uint64_t }
local FROM_BITS =
  { float16_t = "unit_half_bits", float = "unit_float", double = "unit_double_bits", bool = "top_bit" }

--- The types that the kernels write, and the kernels. Floats that a device may lack go as their bits.
---@type fun(scalar: enki.Type): enki.Type, enki.Type, enki.Kernel, enki.Kernel
local kernels_for = memoize(function(scalar)
  local stored, each = AS_BITS[scalar.name] or scalar, scalar.size == 8 and 2 or 4
  local define = {
    SCALAR = stored,
    BLOCK = types.vector(stored, each),
    EACH = each,
    FROM_BITS = FROM_BITS[scalar.name] or stored,
  }
  return stored, define.BLOCK, embedded("algorithms/random", define)
end)

---@param element_type enki.ElementType
---@param length number
---@param seed? number
---@return enki.GpuVec
return function(element_type, length, seed)
  local element = types.resolve(element_type)
  local scalar = types.components(element)
  if scalar.shape ~= "scalar" then
    errors.raise("argument", ("random makes scalars and vectors, not %s"):format(element.name))
  end
  local stored, block, draw_blocks, draw_rest = kernels_for(scalar)
  local key = seed == nil and math.random(0) or type(seed) == "number" and math.tointeger(seed)
  if not key then
    errors.raise("argument", ("the seed must be a whole number, not %s"):format(errors.describe(seed)))
  end
  local vec = core.uninitialized_vec(element, length)
  local blocks <close>, rest = common.split_in_fours(vec, block, stored)
  local _ <close> = rest
  draw_blocks(key, blocks)
  if #rest > 0 then
    draw_rest(key, #blocks, rest)
  end
  return vec
end
