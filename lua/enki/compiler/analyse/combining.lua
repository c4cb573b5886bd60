--- What may be combined without anyone seeing the difference, and if not, why not.
local any = require("enki.compiler.analyse.any")
local builtins = require("enki.compiler.builtins")
local source = require("enki.compiler.source")
local types = require("enki.types")

local combining = {}

--- Why nothing in the kernel may be combined.
---@param unit enki.Unit
---@param options enki.CompileOptions
---@return string?
function combining.kernel_obstacle(unit, options)
  if not options.combine then
    return "the kernel was compiled with combine = false"
  elseif unit.traits.orders_memory then
    return "the kernel has an ordering or a fence"
  elseif unit.spin then
    return ("the exit of the loop at %s can depend on an atomic read"):format(source.place(unit.spin))
  end
end

--- The one commutative family that all uses of an atomic belong to, with no result used; or why there is none.
---@param resource enki.Resource
---@return string? family, string? obstacle
function combining.family(resource)
  local found
  for _, use in ipairs(resource.uses) do
    local family, place = builtins.ATOMICS[use.operation].family, source.place(use.at)
    if not family then
      return nil, ("%s at %s does not commute"):format(use.operation, place)
    elseif not use.is_discarded then
      return nil, ("the result of %s at %s is used"):format(use.operation, place)
    elseif found and family ~= found then
      return nil, ("it mixes %s with %s at %s"):format(found, family, place)
    end
    found = family
  end
  return found, not found and "it is never used" or nil
end

--- Why a parameter that only accumulates, or a queue, cannot gather in shared memory.
---@param resource enki.Resource
---@param device enki.Target
---@return string?
function combining.parameter_obstacle(resource, device)
  if #resource.uses == 0 then
    return "it is never used"
  elseif resource.key_type then
    return "it is a map"
  elseif resource.mode ~= "append" and resource.type.alignment == 8 and not device.shared_int64_atomics then
    return "the device lacks shared_int64_atomics"
  end
end

--- Whether every run of a statement assigns all of the variable before anything reads it or returns: true,
--- false, or nil if the statement leaves the question open.
---@param node enki.Node|false
---@param variable enki.Variable
---@return boolean?
function combining.overwrites(node, variable)
  ---@param inner enki.Node
  ---@return boolean
  local function interferes(inner)
    return inner.variable == variable or inner.tag == "return"
  end
  local first = node and node[1]
  if not node then
    return nil
  elseif node.tag == "block" then
    for _, statement in ipairs(node) do
      local answer = combining.overwrites(statement, variable)
      if answer ~= nil then
        return answer
      end
    end
    return nil
  elseif node.tag == "expression" and first and first.operator == "=" and first[1].variable == variable then
    return #first[1].steps == 0 and not any(first[2], interferes)
  elseif
    node.tag == "if"
    and not any(first, interferes)
    and combining.overwrites(node[2], variable)
    and combining.overwrites(node[3], variable)
  then
    return true
  elseif any(node, interferes) then
    return false
  end
end

-- No argument's share of one wide step may be larger, or it would not stay in registers.
local WIDEST_BYTES = 64

--- The fewest cells whose elements fill whole 16-byte words in every per-cell parameter, or else 1.
---@param unit enki.Unit
---@return integer
function combining.width(unit)
  local width, largest = 1, 0
  for _, parameter in ipairs(unit.parameters) do
    if parameter.mode:find("^cell") then
      while types.round_up(width * parameter.type.size, 16) ~= width * parameter.type.size do
        width = width * 2
      end
      largest = math.max(largest, parameter.type.size)
    end
  end
  return width * largest <= WIDEST_BYTES and width or 1
end

return combining
