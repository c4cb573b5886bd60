--- `explain`, of a kernel or a shader: how one call would run.
local core = require("enki.core")

local explain = {}

--- See src/model/signature.h.
---@class enki.Signature
---@field name string
---@field obstacle? string
---@field is_shader boolean
---@field tiled boolean
---@field tile? integer[]
---@field parameters enki.Parameter[]

---@class enki.Parameter
---@field name string
---@field role string
---@field mode string
---@field type enki.Type
---@field key_type? enki.Type
---@field axes integer of a grid, or 0
---@field is_overwritten boolean
---@field is_idle boolean
---@field is_prefetched boolean
---@field is_single boolean a shader's member that is no array

--- See src/runtime/plan.h.
---@class enki.Plan
---@field kind "plain"|"combined"|"debug"
---@field sized_on_device boolean
---@field many_cells boolean
---@field width integer
---@field unroll integer
---@field threads integer
---@field groups integer
---@field tile? integer[]
---@field parameters enki.ParameterShape[]

---@class enki.ParameterShape
---@field combining string what the call does with an atomic or a queue, in words
---@field strategy string the name of its file in src/compiler/combine, or "direct"
---@field used_strategy string the same, for results that are used
---@field replicas integer
---@field on_device boolean

--- A parameter as its source declares it.
---@param parameter enki.Parameter
---@return string
function explain.declaration(parameter)
  local brackets = parameter.key_type and ("[%s]"):format(parameter.key_type.name)
    or parameter.mode:find("array") and not parameter.is_single and ("[%s]"):format(
      (","):rep(parameter.axes - 1)
    )
    or ""
  return ("%s %s %s%s"):format(parameter.role, parameter.type.name, parameter.name, brackets)
end

---@param signature enki.Signature
---@param plan enki.Plan
---@param number integer of the parameter
---@return string
local function describe(signature, plan, number)
  local parameter, own = signature.parameters[number], plan.parameters[number]
  local how = plan.width > 1 and ("%d at a time, in 16-byte words"):format(plan.width) or "one at a time"
  if parameter.is_idle then
    return "never used"
  elseif parameter.mode == "uniform" then
    return own.on_device and "read from the device" or "a constant"
  elseif parameter.mode:find("^cell") then
    local verb = parameter.mode == "cell_in" and "loaded"
      or parameter.is_overwritten and "stored"
      or "loaded and stored"
    return ("%s %s"):format(verb, how)
  elseif parameter.is_prefetched then
    return "indices checked; each cell's own element is loaded ahead, " .. how
  elseif parameter.mode == "array_out" then
    return signature.is_shader and "indices checked; writable"
      or "indices checked; writable, so `run` refuses it"
  elseif parameter.mode:find("_in$") then
    return parameter.key_type and "looked up" or "indices checked"
  end
  return own.combining
end

---@param plan enki.Plan
---@param signature enki.Signature
---@return string
local function in_words(plan, signature)
  local cells = plan.many_cells and "many cells for each invocation" or "one cell for each invocation"
  if plan.tile and not signature.tiled then
    local each = plan.unroll > 1 and ("%d cells for each invocation"):format(plan.unroll) or cells
    cells = ("%s, in tiles of %d x %d"):format(each, plan.tile[1], plan.tile[2] * plan.unroll)
  end
  local because = signature.obstacle or signature.tiled and "the kernel works in tiles"
  local lines = {
    ("%s: %s plan, %s%d x %d invocations, %s%s"):format(
      signature.name,
      plan.kind,
      plan.sized_on_device and "up to " or "",
      plan.groups,
      plan.threads,
      cells,
      because and (" (%s)"):format(because) or ""
    ),
  }
  for i, parameter in ipairs(signature.parameters) do
    lines[#lines + 1] = ("  %s: %s"):format(explain.declaration(parameter), describe(signature, plan, i))
  end
  return table.concat(lines, "\n")
end

---@param kernel enki.Kernel
---@return string
function explain.kernel(kernel, ...)
  return in_words(core.plan_of(kernel, ...))
end

---@param shader enki.Shader
---@return string
function explain.shader(shader, ...)
  return in_words(core.shader_plan_of(shader, ...))
end

return explain
