--- Calls and methods: constructors, GLSL's functions, barriers, and debugging.
---@class enki.Resolver
local Resolver = require("enki.compiler.resolve.resolver")
local builtins = require("enki.compiler.builtins")
local constant = require("enki.compiler.constant")
local errors = require("enki.errors")
local source = require("enki.compiler.source")
local types = require("enki.types")

local SCOPES = { "device", "tile", "subgroup", false, "device" }

---@param node enki.Node
---@param count integer
---@param skipped? integer children that are not arguments
function Resolver.check_count(node, count, skipped)
  local given = #node - (skipped or 0)
  if given ~= count then
    source.fail(
      node.at,
      ("%s takes %d argument%s, not %d"):format(node.name, count, count == 1 and "" or "s", given)
    )
  end
end

---@param node enki.Node
---@return integer
function Resolver:memory_constant(node)
  local value = constant.integer(self:value(node))
  if not value then
    source.fail(node.at, "a scope or semantics must be a constant, such as gl_ScopeWorkgroup")
  end
  return value --[[@as integer]]
end

---@param node enki.Node
---@return enki.Node
function Resolver:synchronizer(node)
  local waits, orders = builtins.SYNCHRONIZERS[node.name].waits, builtins.SYNCHRONIZERS[node.name].orders
  if node.name == "controlBarrier" or node.name == "memoryBarrier" and #node > 0 then
    Resolver.check_count(node, node.name == "controlBarrier" and 4 or 3)
    self:memory_constant(node[#node - 1])
    orders = self:memory_constant(node[#node]) ~= 0 and SCOPES[self:memory_constant(node[#node - 2])] or nil
    waits = #node == 4 and (SCOPES[self:memory_constant(node[1])] or "device") or nil
    if waits == "device" then
      source.fail(node.at, "a barrier waits for a workgroup or a subgroup, not for anything else")
    end
    -- A barrier orders memory among those who wait at it anyway.
    orders = orders ~= waits and orders or nil
  else
    Resolver.check_count(node, 0)
  end
  self:note((waits == "subgroup" or node.name:find("^subgroup")) and "subgroups" or waits and "whole_tiles")
  self:note(waits == "tile" and "has_barriers" or nil)
  self:note(orders and "orders_memory")
  return { tag = "synchronize", at = node.at, waits = waits, orders = orders }
end

--- Gives the format as src/runtime/print.c reads it, and the number of values that it takes.
---@param format enki.Node
---@return string, integer
local function check_format(format)
  local parts, count, position = {}, 0, 1
  for before, start in format.text:gmatch("()%%()") do
    if before >= position then
      local flags, conversion, after =
        format.text:match("^([-+ #0]?[-+ #0]?[-+ #0]?%d?%d?%.?%d?%d?)v?[234]?[lhz]?[lh]?(.?)()", start)
      if
        not (
          conversion:find("[diuxXoeEfFgG]") and not flags:find("%d%d%d")
          or conversion == "%" and after == start + 1
        )
      then
        source.fail(format.at, "printf takes %d, %i, %u, %x, %o, %f, %e and %g, with widths up to 99")
      end
      parts[#parts + 1] = format.text:sub(position, before) .. flags .. conversion
      count, position = count + (conversion == "%" and 0 or 1), after
    end
  end
  return table.concat(parts) .. format.text:sub(position), count
end

---@param node enki.Node
---@return enki.Node
function Resolver:printf(node)
  if not node[1] or node[1].tag ~= "string" then
    source.fail(node.at, "printf's first argument is a format in double quotes")
  end
  local format, count = check_format(node[1])
  if count ~= #node - 1 then
    source.fail(node.at, ("this format prints %d values, but %d follow it"):format(count, #node - 1))
  end
  source.check_limit(node.at, "parameters", count)
  self:note("prints")
  return self:values(node, 2, { tag = "print", at = node.at, format = format })
end

---@param node enki.Node
---@return enki.Node
function Resolver:assert(node)
  if not node[1] or #node > 2 or node[2] and node[2].tag ~= "string" then
    source.fail(node.at, 'assert takes a condition, and may take a text: assert(x > 0, "x is positive")')
  end
  return { tag = "assert", at = node.at, text = node[2] and node[2].text, self:value(node[1]) }
end

---@param node enki.Node
---@return enki.Node
function Resolver:construct(node)
  local made = self:values(node, 1, { tag = "construct", at = node.at })
  made.type = self:type(node, node.dimensions, types.dimensions(made[1] and made[1].type, { #made }))
  return made
end

---@param node enki.Node
---@param arguments enki.Node[]
---@return enki.Node
function Resolver:call_builtin(node, arguments)
  local call = { tag = "builtin", at = node.at, name = node.name, glsl = node.name }
  local outputs = builtins.OUTPUTS[node.name]
  for i, argument in ipairs(arguments) do
    call[i] = outputs and outputs[i] and Resolver.as_target(argument, false) or Resolver.as_value(argument)
  end
  if node.name == "frexp" then
    call.type = call[1] and call[1].type
    call.is_uncertain = not call.type
  elseif outputs and not node.name:find("Extended") then
    call.type = call[#call] and call[#call].type
  end
  self:note(builtins.SUBGROUP_FUNCTIONS[node.name] and "subgroups")
  self:note((node.name == "isnan" or node.name == "isinf") and "tests_specials" or nil)
  return call
end

---@param node enki.Node
---@return enki.Node
function Resolver:call(node)
  local name = node.name
  local symbol, overloads = self:lookup(name), self.declarations.functions[name]
  local is_builtin = builtins.FUNCTIONS[name] or builtins.SUBGROUP_FUNCTIONS[name]
  if symbol and symbol.type and not overloads or #node.dimensions > 0 then
    return self:construct(node)
  elseif overloads or is_builtin then
    local arguments = {}
    for i, argument in ipairs(node) do
      arguments[i] = self:resolve(argument)
    end
    return overloads and self:call_helper(node, overloads, arguments) or self:call_builtin(node, arguments)
  elseif builtins.GLSL_ATOMICS[name] then
    return self:glsl_atomic(node)
  elseif builtins.SYNCHRONIZERS[name] then
    return self:synchronizer(node)
  elseif name == "printf" then
    return self:printf(node)
  elseif self.declarations.kernels[name] then
    source.fail(
      node.at,
      ("'%s' is a kernel, and only Lua can run one"):format(name),
      "move the shared code to a function"
    )
  elseif name ~= "assert" then
    local hint = self:suggest(
      name,
      self.declarations.functions,
      builtins.FUNCTIONS,
      builtins.SUBGROUP_FUNCTIONS,
      builtins.SYNCHRONIZERS,
      builtins.GLSL_ATOMICS,
      types.named
    )
    source.fail(node.at, ("there is no function '%s'"):format(name), hint)
  end
  return self:assert(node)
end

---@param node enki.Node
---@param object enki.Node
---@return enki.Node
local function length(node, object)
  Resolver.check_count(node, 0, 1)
  local resource = object.tag == "reference" and object.resource
  if resource and resource.mode:find("array") and #object < Resolver.index_count(resource) then
    return resource.is_shared and Resolver.integer(node.at, resource.dimensions[#object + 1])
      or { tag = "length", at = node.at, resource = resource, type = types.named.int }
  elseif resource or object.type and not object.type.element then
    source.fail(node.at, "only an array, a vector or a matrix has a length()")
  end
  return object.type and Resolver.integer(node.at, object.type.count)
    or { tag = "value_length", at = node.at, object }
end

---@param node enki.Node
---@return enki.Node
function Resolver:method(node)
  local object, name = self:resolve(node[1]), node.name
  local resource = object.tag == "reference" and object.resource
  if object.tag == "space" then
    if not builtins.IN_BOUNDS[name] then
      source.fail(
        node.at,
        ("space has no method '%s'"):format(name),
        errors.choices(name, builtins.IN_BOUNDS)
      )
    end
    Resolver.check_count(node, 0, 1)
    self:note("asks_in_bounds")
    return { tag = "glsl", at = node.at, text = builtins.IN_BOUNDS[name], type = types.named.bool }
  elseif name == "length" then
    return length(node, object)
  elseif name == "contains" and resource and resource.key_type and #object == 0 then
    Resolver.check_count(node, 1, 1)
    return self:values(
      node,
      2,
      { tag = "contains", at = node.at, resource = resource, type = types.named.bool }
    )
  elseif name == "push" and resource and resource.mode == "append" then
    Resolver.check_count(node, 1, 1)
    local push = self:values(node, 2, { tag = "push", at = node.at, resource = resource })
    table.insert(resource.uses, push)
    return push
  end
  Resolver.refuse_length_habit(node, object)
  return self:atomic_method(node, object)
end
