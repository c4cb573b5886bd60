--- k:explain and k:glsl: how one call would run.
local core = require("enki.core")

local explain = {}

local REASONS = {
  live = "it is live",
  overlaps = "it overlaps another argument",
  too_large = "it is too large for shared memory",
  too_few_cells = "there are too few cells to gain from it",
}

--- A parameter as its source declares it.
---@param parameter enki.Resource
---@return string
function explain.declaration(parameter)
  local brackets = parameter.key_type and ("[%s]"):format(parameter.key_type.name)
    or parameter.mode:find("array") and "[]"
    or ""
  return ("%s %s %s%s"):format(parameter.role, parameter.type.name, parameter.name, brackets)
end

---@param parameter enki.Resource
---@param shape enki.ParameterShape
---@return string
local function describe_atomic(parameter, shape)
  if shape.strategy == "register" then
    return "combined in a register, and merged once for each workgroup"
  elseif shape.strategy == "bins" then
    return ("combined in shared memory (%d slots x %d), and merged once for each workgroup"):format(
      shape.slots,
      shape.replicas
    )
  elseif shape.strategy == "cache" then
    return ("too large for shared memory, so its hot elements are combined in a cache of %d slots"):format(
      shape.slots
    )
  elseif shape.strategy == "stage" then
    return ("combined: pushes are staged in shared memory (%d slots), and claimed together"):format(
      shape.slots
    )
  end
  local how = parameter.needs_locks and "; each operation takes a lock"
    or parameter.retries and "; emulated with integer atomics"
    or ""
  return ("not combined, because %s%s"):format(parameter.obstacle or REASONS[shape.reason], how)
end

---@param parameter enki.Resource
---@param shape enki.Shape
---@return string
local function describe(parameter, shape)
  local own = shape.parameters[parameter.number]
  if parameter.mode == "uniform" then
    return own.on_device and "read from the device" or "a constant"
  elseif parameter.mode:find("^cell") then
    local verb = parameter.mode == "cell_in" and "loaded"
      or parameter.is_overwritten and "stored"
      or "loaded and stored"
    return shape.width > 1 and ("%s %d at a time, in 16-byte words"):format(verb, shape.width)
      or verb .. " one at a time"
  elseif parameter.mode == "array_out" then
    return "indices checked; writable, so `run` refuses it"
  elseif parameter.mode:find("_in$") then
    return parameter.key_type and "looked up" or "indices checked"
  end
  return describe_atomic(parameter, own)
end

---@param kernel enki.Kernel
---@return string
function explain.explain(kernel, ...)
  local shape, unit = core.plan_of(kernel, ...), core.program_of(kernel).unit
  local cells = shape.many_cells and "many cells for each invocation" or "one cell for each invocation"
  local because = unit.obstacle or unit.traits.tiled and "the kernel works in tiles"
  local lines = {
    ("%s: %s plan, %s%d x %d invocations, %s%s"):format(
      unit.name,
      shape.kind,
      shape.sized_on_device and "up to " or "",
      shape.groups,
      shape.threads,
      cells,
      because and (" (%s)"):format(because) or ""
    ),
  }
  for _, parameter in ipairs(unit.parameters) do
    lines[#lines + 1] = ("  %s: %s"):format(explain.declaration(parameter), describe(parameter, shape))
  end
  return table.concat(lines, "\n")
end

---@param kernel enki.Kernel
---@return string
function explain.glsl(kernel, ...)
  local shape = core.plan_of(kernel, ...)
  return (core.program_of(kernel):generate(shape))
end

return explain
