--- Studies a resolved kernel, and refuses what the device cannot run.
local builtins = require("enki.compiler.builtins")
local combining = require("enki.compiler.analyse.combining")
local source = require("enki.compiler.source")
local summarize = require("enki.compiler.analyse.summary")
local types = require("enki.types")

-- How deep generated code has nested by the time it calls the kernel's body.
local FRAME_DEPTH = 4

---@param resource enki.Resource
---@param device enki.Target
---@param options enki.CompileOptions
local function study_atomic(resource, device, options)
  local of, scalar = resource.type, types.components(resource.type)
  if resource.is_shared and of.shape == "vector" and not resource.per_component then
    resource.whole_value = true
  end
  resource.needs_locks = resource.whole_value and of.size > 8
  local prefix = resource.is_shared and "shared_" or ""
  local word_size = resource.needs_locks and 4 or resource.whole_value and of.size or scalar.size
  local is_wide = word_size == 8 or resource.key_type and resource.key_type.size == 8
  if is_wide and #resource.uses > 0 and not device[prefix .. "int64_atomics"] then
    source.raise(
      "limit",
      resource.at,
      ("'%s' needs %sint64_atomics, which %s lacks"):format(resource.name, prefix, device.name)
    )
  end
  resource.has_native_add = scalar.number == "float"
    and not options.emulate
    and device[prefix .. scalar.name .. "_atomic_add"]
  for _, use in ipairs(resource.uses) do
    local family = builtins.ATOMICS[use.operation].family
    local is_emulated = scalar.number == "float"
      and family
      and not (family == "add" and resource.has_native_add)
    resource.retries = resource.retries or is_emulated or use.operation == "fetch_update"
    -- Shared memory has one type, and a float has neither integer operations nor compare-and-swap.
    resource.needs_bits = resource.needs_bits
      or is_emulated
      or use.operation == "fetch_update"
      or use.operation == "compare_exchange"
  end
end

---@param unit enki.Unit
---@param parameter enki.Resource
---@param device enki.Target
---@param options enki.CompileOptions
local function study_parameter(unit, parameter, device, options)
  if parameter.mode:find("atomic") then
    study_atomic(parameter, device, options)
    parameter.family, parameter.obstacle = combining.family(parameter)
  elseif parameter.mode == "cell_out" then
    parameter.is_overwritten = combining.overwrites(unit.entry.body, parameter.variable)
  end
  if parameter.mode:find("atomic") or parameter.mode == "append" then
    parameter.obstacle = unit.obstacle
      or parameter.obstacle
      or combining.parameter_obstacle(parameter, device)
  end
  -- An element this large is loaded in a loop.
  if parameter.type.size > types.LARGEST_UNROLLED and parameter.mode ~= "uniform" then
    unit.summary.iterations = math.huge
  end
  unit.traits.needs_locks = unit.traits.needs_locks or parameter.needs_locks
end

--- Shared atomics of over 8 bytes share this many locks.
local SHARED_LOCKS = 32

---@param unit enki.Unit
---@param device enki.Target
---@param options enki.CompileOptions
local function study_shared(unit, device, options)
  -- The first 16 bytes are for the flags that generated code keeps.
  unit.shared_bytes = unit.traits.has_barriers and 16 or 0
  for _, shared in ipairs(unit.shared) do
    local size = types.shared_size(shared.type)
    if shared.uses then
      study_atomic(shared --[[@as enki.Resource]], device, options)
      shared.lock_count = shared.needs_locks and SHARED_LOCKS or 0
      size = shared.type.size * shared.count + 4 * shared.lock_count
    end
    unit.shared_bytes = unit.shared_bytes + types.round_up(size, 16)
    unit.own_shared_bytes = (unit.own_shared_bytes or 0) + size
    if unit.own_shared_bytes > device.shared_memory then
      source.raise(
        "limit",
        shared.at,
        ("this brings shared memory to %d bytes, and %s has %d"):format(
          unit.own_shared_bytes,
          device.name,
          device.shared_memory
        )
      )
    end
  end
  -- A kernel may take every byte for itself, and then does without the flags.
  unit.has_spare_shared = (unit.own_shared_bytes or 0) + 16 <= device.shared_memory
  unit.shared_bytes = math.min(unit.shared_bytes, device.shared_memory)
end

--- Adds its findings to the unit.
---@param unit enki.Unit
---@param device enki.Target
---@param options enki.CompileOptions
return function(unit, device, options)
  local traits, tile = unit.traits, unit.tile
  traits.whole_tiles = traits.whole_tiles or traits.subgroups
  traits.tiled = traits.tiled or traits.whole_tiles
  if tile and (tile[1] + 0.0) * tile[2] * tile[3] > device.max_tile_cells then
    source.raise(
      "limit",
      unit.at,
      ("a tile of %d x %d x %d is more than the %d cells that %s allows"):format(
        tile[1],
        tile[2],
        tile[3],
        device.max_tile_cells,
        device.name
      )
    )
  end
  unit.summary = summarize(unit)
  local depth = unit.summary.depth + FRAME_DEPTH
  if device.nesting_cap > 0 and depth >= device.nesting_cap then
    source.raise(
      "limit",
      unit.summary.deepest,
      ("control flow nests %d deep here, and %s gives wrong answers from %d"):format(
        depth,
        device.name,
        device.nesting_cap
      ),
      "each `else if` and each early exit adds a level: use a `switch` with `break`, or a table"
    )
  end
  unit.emulates = options.emulate
  unit.obstacle = combining.kernel_obstacle(unit, options)
  unit.width = combining.width(unit)
  for _, parameter in ipairs(unit.parameters) do
    study_parameter(unit, parameter, device, options)
  end
  study_shared(unit, device, options)
end
