--- Combined atomics, built from shaders/combine.glsl. Each component of a vector gathers by itself.
---@class enki.Emitter
local Emitter = require("enki.compiler.emit.emitter")
local types = require("enki.types")

local FAMILIES = {
  add = { joined = "a + b", reduce = "subgroupAdd" },
  min = { joined = "min(a, b)", reduce = "subgroupMin" },
  max = { joined = "max(a, b)", reduce = "subgroupMax" },
  ["and"] = { joined = "a & b", reduce = "subgroupAnd" },
  ["or"] = { joined = "a | b", reduce = "subgroupOr" },
  xor = { joined = "a ^ b", reduce = "subgroupXor" },
}

---@param family string
---@param integer enki.Type
---@return string
local function integer_identity(family, integer)
  local bits = 0
  if family == "min" or family == "and" then
    bits = integer.number == "signed" and family == "min" and ~(1 << 8 * integer.size - 1) or -1
  elseif family == "max" and integer.number == "signed" then
    bits = 1 << 8 * integer.size - 1
  end
  return integer.size == 8 and ("%s(0x%xul)"):format(integer.name, bits)
    or ("%s(0x%xu)"):format(integer.name, bits & 0xffffffff)
end

--- How one scalar accumulates. The minimum and maximum of floats gather as ordered integer keys. Their sum
--- starts at -0, the one value that changes nothing when added.
---@param scalar enki.Type
---@param family string
---@return table<string, any>
function Emitter:accumulator(scalar, family)
  local values = { type = scalar, enter = "%s", leave = "", bits = "" }
  if scalar.number == "float" and family == "add" then
    local to, from = self:bit_casts(scalar, types.bits_of(scalar))
    values.bits, values.is_sum_of_floats = to, true
    values.identity = ("%s(%s)"):format(from, scalar.size == 8 and "1ul << 63" or "1u << 31")
  elseif scalar.number == "float" then
    self:float_order(scalar)
    values.type, values.leave = types.bits_of(scalar), "enki_unkey"
    values.identity = integer_identity(family, values.type)
    values.enter = ("enki_key(%%s, %s)"):format(values.identity)
  else
    values.identity = integer_identity(family, scalar)
  end
  values.A = values.type.name
  values.join = self:once({ "join", values.type, family }, function(name)
    self:add("combine", "join", { name = name, A = values.A, joined = FAMILIES[family].joined })
  end)
  return values
end

--- Declares the shared slots, with the functions that gather into them and merge them.
---@param values table<string, any>
---@param resource enki.Resource
function Emitter:add_slots(values, resource)
  local shape, scalar, components = self:shape_of(resource), types.components(resource.type)
  values.slots, values.replicas, values.slot_count =
    values.name .. "_slots", shape.replicas, shape.slots * components
  values.is_private, values.is_cache = shape.replicas == self.shape.threads, shape.strategy == "cache"
  local slots = {
    glsl = values.slots,
    is_shared = true,
    is_slots = true,
    has_native_add = values.is_private
      or not self.unit.emulates and self.device[("shared_%s_atomic_add"):format(scalar.name)],
  }
  local word = Emitter.word_type(slots, values.type)
  local to, from = self:bit_casts(values.type, word)
  self:add_shared(
    values.slots,
    types.array(word, (values.slot_count + (shape.strategy == "bins" and components or 0)) * shape.replicas),
    ("%s(%s)"):format(to, values.identity)
  )
  if values.is_cache then
    self:add_shared(values.name .. "_keys", types.array(types.named.uint, shape.slots))
  end
  values.from, values.gather =
    from, not values.is_private and self:atomic_function(slots, values.type, resource.family)
  values.merge = self:atomic_function(resource, scalar, resource.family)
  values.components, values.size, values.scalar_size = components, resource.type.size, scalar.size
  self:add("combine", "slots", values)
  self:in_frame("merge", "%s_merge();", values.name)
end

--- Gives the name of the function that takes one component's value.
---@param owner table<string, any>
---@param family string
---@param component integer
---@return string
function Emitter:add_register(owner, family, component)
  local device, name = self.device, ("%s_%d"):format(owner.name, component)
  local can_reduce = device.subgroup_arithmetic
    and device.subgroup_vote
    and (owner.type.size == 4 or device.subgroup_extended_types)
  local values = {
    name = name,
    owner = owner.name,
    component = component,
    cells_loop = self.unit.summary.iterations > 64,
    reduce = can_reduce and FAMILIES[family].reduce,
    Total = device.float64 and "double" or "float",
    compensates = not device.float64,
  }
  self:add("combine", "register", setmetatable(values, { __index = owner }))
  self:in_frame("end_step", "%s_end_step();", name)
  self:in_frame("finish_registers", "%s_finish();", name)
  return name .. "_take"
end

--- The name of `T f(int index, T value)`, which stands in for every use of the parameter.
---@param resource enki.Resource
---@return string
function Emitter:combiner(resource)
  return self:once({ "combined", resource }, function(name)
    local shape, scalar, components = self:shape_of(resource), types.components(resource.type)
    local values = self:accumulator(scalar, resource.family)
    values.name, values.T, values.start, values.gather_components =
      name, resource.type.name, Emitter.start_of(resource), {}
    self:add_slots(values, resource)
    for i = 0, components - 1 do
      local value = values.enter:format(components > 1 and ("value[%d]"):format(i) or "value")
      values.gather_components[i + 1] = shape.strategy == "register"
          and ("%s(%s);"):format(self:add_register(values, resource.family, i), value)
        or ("%s_gather(uint(index) * %du + %du, %s);"):format(name, components, i, value)
    end
    if values.is_cache then
      values.direct, values.hash_shift =
        self:atomic_function(resource, resource.type, resource.family),
        32 - math.floor(math.log(shape.slots, 2))
    end
    self:add("combine", values.is_cache and "cache" or "bins", values)
  end)
end
