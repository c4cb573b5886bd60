--- What the runtime needs to know of a kernel, as src/runtime/signature.h describes it, and the layout of the
--- block that carries a call's arguments.
local source = require("enki.compiler.source")
local types = require("enki.types")

local signature = {}

--- The size of ArgumentHeader.
signature.HEADER_BYTES = 32
--- What run_debug keeps for each of the narrowest scalars of an element: see shaders/race.glsl.
signature.SHADOW_BYTES = 24

local FAMILIES = { add = 1, min = 2, max = 3, ["and"] = 4, ["or"] = 5, xor = 6 }

---@param of enki.Type
---@return integer
function signature.shadow_bytes(of)
  return of.size // of.grain * signature.SHADOW_BYTES
end

--- A uniform's place holds its value or an atomic's address. Any other holds an address and a length.
---@param parameter enki.Resource
---@return integer
local function argument_bytes(parameter)
  if parameter.mode == "uniform" then
    return math.max(8, types.round_up(parameter.type.size, 4))
  end
  return parameter.mode == "atomic" and 8 or 12
end

---@param unit enki.Unit
---@param parameter enki.Resource
---@return table
local function describe_parameter(unit, parameter)
  local gathers = (parameter.family or parameter.mode == "append") and not parameter.obstacle
  return {
    name = parameter.name,
    mode = parameter.mode,
    type = parameter.type,
    key_type = parameter.key_type,
    offset = parameter.offset,
    -- Making a key can be seen, by `contains` and by the next key that finds no room.
    family = not (unit.traits.orders_memory or parameter.key_type) and FAMILIES[parameter.family] or 0,
    slot_bytes = not gathers and 0 or parameter.family and parameter.type.size or types.shared_size(
      parameter.type
    ),
    shadow_bytes = signature.shadow_bytes(parameter.type),
    per_component = parameter.per_component,
    whole_value = parameter.whole_value,
    retries = parameter.retries,
    is_result = parameter.role == "out",
  }
end

--- Also sets the offsets in the unit, for the emitter.
---@param unit enki.Unit
---@return table
function signature.build(unit)
  local traits, tile, offset = unit.traits, unit.tile or {}, signature.HEADER_BYTES
  local parameters = {}
  for i, parameter in ipairs(unit.parameters) do
    parameter.offset, offset = offset, offset + argument_bytes(parameter)
    source.check_limit(parameter.at, "bytes of arguments", offset + 20)
    parameters[i] = describe_parameter(unit, parameter)
  end
  if traits.needs_locks then
    unit.locks_offset, offset = offset, offset + 8
  end
  if traits.prints then
    unit.print_offset, offset = offset, offset + 12
  end
  unit.argument_bytes, unit.shared_shadow_bytes = offset, 0
  local synchronizes = traits.orders_memory or traits.has_subgroup_barriers
  unit.cell_shadow_bytes = synchronizes and 8 or 0
  for _, shared in ipairs(unit.shared) do
    shared.shadow_offset = unit.shared_shadow_bytes
    unit.shared_shadow_bytes = unit.shared_shadow_bytes
      + (shared.uses and 0 or signature.shadow_bytes(shared.type))
  end
  return {
    name = unit.name,
    parameters = parameters,
    argument_bytes = offset,
    locks_offset = unit.locks_offset,
    print_offset = unit.print_offset,
    tiled = traits.tiled,
    whole_tiles = traits.whole_tiles,
    asks_in_bounds = traits.asks_in_bounds,
    tile_x = tile[1],
    tile_y = tile[2],
    tile_z = tile[3],
    shared_bytes = unit.shared_bytes,
    shared_shadow_bytes = unit.shared_shadow_bytes,
    cell_shadow_bytes = unit.cell_shadow_bytes,
    combines = not unit.obstacle,
    width = unit.width,
    weight = unit.summary.weight,
    iterations = unit.summary.iterations < 2 ^ 31 and unit.summary.iterations or -1,
    updates = math.min(unit.summary.updates, 2 ^ 31),
  }
end

return signature
