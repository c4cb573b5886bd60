--- Between a GpuAtomicMap and vecs, on the device.
local check = require("enki.check")
local common = require("enki.algorithms.common")
local core = require("enki.core")
local embedded = require("enki.embedded")
local memoize = require("enki.memoize")
local types = require("enki.types")

local new_map = core.classes.GpuAtomicMap.constructors.new
local new_vec = core.classes.GpuVec.constructors.new

---@type fun(key: enki.Type, value: enki.Type): enki.Kernel, enki.Kernel
local building_kernels = memoize(function(key, value)
  return embedded("algorithms/map_build", { KEY = key, VALUE = value })
end)

---@param resource enki.GpuVec|enki.GpuAtomicMap
---@return enki.Type element of a vec, or the keys of a map
local function type_of(resource)
  return types.resolve((resource:type()))
end

---@param vec enki.GpuVec
---@return enki.GpuVec view whose elements any device can move
local function as_bits(vec)
  return vec:view(types.carrier(type_of(vec)) --[[@as any]])
end

--- A view of what each slot holds for its key.
---@type fun(map: enki.GpuAtomicMap): enki.GpuVec
local key_slots = core.map_key_slots

--- A view of each slot's value, and then of the initial value.
---@type fun(map: enki.GpuAtomicMap): enki.GpuVec
local value_slots = core.map_value_slots

--- In the order of their slots: see src/runtime/map.h.
---@param map enki.GpuAtomicMap
---@param part "keys"|"values"
---@return enki.GpuVec
local function list(map, part)
  check.self(part, map, "GpuAtomicMap")
  local held <close> = key_slots(map)
  local slots <close> = value_slots(map)
  local slot_bits <close> = as_bits(slots)
  local all <close> = part == "values" and slot_bits:slice(1, #held)
    or held:map("space.index == last ? ~x : x", { last = #held - 1 })
  local used <close> = all:filter("~held != 0", { held = held })
  local listed = core.uninitialized_vec(type_of(part == "keys" and map or slots), #used)
  core.wait() -- as any call that waits does, it raises earlier faults
  local listed_bits <close> = listed:view(type_of(used))
  listed_bits:write(used)
  return listed
end

---@param keys enki.GpuVec
---@param values enki.GpuVec
---@param initial enki.GpuVec of one value
---@param capacity integer
---@return enki.GpuAtomicMap
local function build(keys, values, initial, capacity)
  local indices <close> = new_map(keys:type(), "int", capacity, -1)
  local value_bits <close> = as_bits(values)
  local initial_bits <close> = as_bits(initial)
  local find_last, fetch_values = building_kernels(type_of(keys), type_of(value_bits))
  find_last(keys, indices)
  local map = core.map_with_keys(indices, type_of(values))
  local last <close> = value_slots(indices)
  local slots <close> = value_slots(map)
  local slot_bits <close> = as_bits(slots)
  fetch_values(last, value_bits, initial_bits, slot_bits)
  return map
end

--- A wider copy, if the vec has numbers that are too narrow for a map.
---@param vec any
---@param what string
---@return enki.GpuVec?
local function widened(vec, what)
  local element = check.other_vec("GpuAtomicMap.from", what, vec)
  local can_widen = types.is_integer(element) or element.number == "float" and what == "values"
  return can_widen and element.size < 4 and vec:map("x", common.widened(element).name) or nil
end

local maps = { methods = {} }

---@param keys enki.GpuVec
---@param values enki.GpuVec
---@return enki.GpuAtomicMap
function maps.from(keys, values)
  local wide_keys <close> = widened(keys, "keys")
  local wide_values <close> = widened(values, "values")
  common.check_paired("a map", keys, values)
  keys, values = wide_keys or keys, wide_values or values
  local zero <close> = new_vec(values:type(), 1)
  return build(keys, values, zero, #keys)
end

---@param map enki.GpuAtomicMap
---@return enki.GpuVec
function maps.methods.keys(map)
  return list(map, "keys")
end

---@param map enki.GpuAtomicMap
---@return enki.GpuVec
function maps.methods.values(map)
  return list(map, "values")
end

---@param map enki.GpuAtomicMap
---@param count number
---@return enki.GpuAtomicMap
function maps.methods.reserve(map, count)
  check.self("reserve", map, "GpuAtomicMap")
  local capacity = core.map_growth(map, count)
  if capacity then
    local keys <close> = list(map, "keys")
    local values <close> = list(map, "values")
    local slots <close> = value_slots(map)
    local initial <close> = slots:slice(#slots)
    -- An overflow can leave a map with more keys than its capacity.
    local other <close> = build(keys, values, initial, math.max(capacity, #keys))
    -- Otherwise enki.cancel could stop the building, and so lose the entries.
    core.wait()
    core.swap_maps(map, other)
  end
  return map
end

return maps
