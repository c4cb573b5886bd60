--- What the built-in algorithms share: the types and tiles that their kernels work in.
local check = require("enki.check")
local core = require("enki.core")
local errors = require("enki.errors")
local types = require("enki.types")

local common = {}

local opened

--- The open device, with what only enki's own Lua needs. It must not be changed.
---@return table<string, any>
function common.device()
  opened = opened or core.target()
  return opened
end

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

--- The same for a vec that may also hold vectors, and for a sum or a mean bools.
---@param vec any
---@param method string
---@return enki.Type element, enki.Type scalar
function common.numbers(vec, method)
  local element = check.vec(method, vec)
  local scalar = types.components(element)
  if scalar.shape ~= "scalar" or scalar.number == "bool" and method ~= "sum" and method ~= "mean" then
    local message = ("%s needs a vec of numbers or vectors, not of %s"):format(method, element.name)
    errors.raise("argument", message, 'take a field, or make one with :map("...", "float")')
  end
  return element, scalar
end

---@param method string
---@param length integer
function common.refuse_empty(method, length)
  if length == 0 then
    errors.raise("argument", ("an empty vec has no %s"):format(method))
  end
end

---@param what string
---@param keys enki.GpuVec
---@param values enki.GpuVec
function common.check_paired(what, keys, values)
  if #keys ~= #values then
    local message = "%s needs a value for each key, but there are %d keys and %d values"
    errors.raise("argument", message:format(what, #keys, #values))
  end
end

--- The type in which weights add up, or with no weights that of a count.
---@param method string
---@param weights any
---@return enki.Type
function common.total_of_weights(method, weights)
  if weights == nil then
    return types.named.uint
  end
  local weight = check.other_vec(method, "weights", weights)
  if weight.shape ~= "scalar" then
    errors.raise("argument", ("the weights of %s must be numbers, not %s"):format(method, weight.name))
  end
  return weight.number == "float" and common.widened(weight)
    or weight.number == "signed" and types.named.i64
    or types.named.u64
end

--- Runs a kernel whose parameters start with REDUCED, and returns how many elements the chain keeps.
---@param kernel enki.Kernel
---@param chain enki.Chain
---@param cells integer
---@param is_filtered boolean
---@return integer
function common.reduce(kernel, chain, cells, is_filtered, ...)
  if not is_filtered then
    kernel:run(cells, chain, ...)
    return cells
  end
  local kept <close> = core.classes.GpuAtomic.constructors.new("uint")
  kernel:run(cells, chain, kept, ...)
  return kept:get()
end

local OF_32_BITS = { signed = "int", unsigned = "uint", float = "float" }

--- The type of 32 bits or more that holds a scalar.
---@param scalar enki.Type
---@return enki.Type
function common.widened(scalar)
  return scalar.size >= 4 and scalar or types.named[OF_32_BITS[scalar.number]]
end

-- By size: the bits of the fraction, and GLSL's casts to and from all the bits.
local FLOAT_FORMATS = {
  [2] = { 10, "float16BitsToUint16", "uint16BitsToFloat16" },
  [4] = { 23, "floatBitsToUint", "uintBitsToFloat" },
  [8] = { 52, "doubleBitsToUint64", "uint64BitsToDouble" },
}

--- Whether kernels can have only the bits of such elements.
---@param element enki.Type
---@return boolean
function common.needs_bits(element)
  return element == types.named.double and not common.device().float64
end

--- The macros of shaders/algorithms/keys.glsl, which describe a scalar's bits.
---@param scalar enki.Type
---@return table<string, any>
function common.describe_bits(scalar)
  local bits = 8 * scalar.size
  local key, literal = types.named["u" .. bits], bits == 64 and "0x%xul" or "0x%xu"
  local define = { KEY = key, WORD = common.widened(key) }
  if scalar.number == "signed" or scalar.number == "float" then
    define.SIGN = literal:format(1 << bits - 1)
  end
  if scalar.number == "float" then
    define.FRACTION_BITS, define.TO_BITS, define.FROM_BITS = table.unpack(FLOAT_FORMATS[scalar.size])
    define.INFINITY = literal:format((1 << bits - 1) - (1 << define.FRACTION_BITS))
  end
  return define
end

--- The tile of the kernels that work by subgroup: its lanes in a subgroup, and its subgroups.
---@return integer, integer
function common.tile()
  local device = common.device()
  -- Each subgroup has tables of its own in shared memory.
  local is_roomy = device.max_tile_cells >= 256 and device.shared_memory >= 32768
  local lanes = device.subgroup_size
  return lanes, is_roomy and math.min(8, 256 // lanes) or math.min(4, 128 // lanes)
end

--- Two views, which the caller frees: of as many fours as a vec has elements for, and of the rest.
---@param vec enki.GpuVec
---@param four_type enki.Type
---@param rest_type? enki.Type if not the vec's own
---@return enki.GpuVec, enki.GpuVec
function common.split_in_fours(vec, four_type, rest_type)
  local length = #vec
  local whole <close> = length % 4 > 0 and vec:slice(1, length - length % 4) or nil
  local rest = vec:slice(length - length % 4 + 1)
  local _ <close> = rest_type and rest
  return (whole or vec):view(four_type), rest_type and rest:view(rest_type) or rest
end

-- A result that was made before its length was known keeps this much spare room, and twice its length more.
local SPARE_ELEMENTS = 1 << 13

--- The first elements of a vec that is enki's own to free, with not much more memory than they need.
---@param vec enki.GpuVec
---@param count integer
---@return enki.GpuVec
function common.cut_to(vec, count)
  local spacious <close> = #vec > 3 * count + SPARE_ELEMENTS and vec or nil
  vec:resize(count)
  return spacious and spacious:clone() or vec
end

---@param count integer
---@param each integer
---@return integer
function common.groups(count, each)
  return (count + each - 1) // each
end

---@param count integer
---@return integer
function common.log2_up(count)
  local bits = 0
  while 1 << bits < count do
    bits = bits + 1
  end
  return bits
end

return common
