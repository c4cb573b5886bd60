--- Atomic operations. Both spellings become one node, whose children are its indices and then its operands.
---@class enki.Resolver
local Resolver = require("enki.compiler.resolve.resolver")
local builtins = require("enki.compiler.builtins")
local errors = require("enki.errors")
local source = require("enki.compiler.source")
local types = require("enki.types")

---@param at enki.Token
---@param name string
---@param of enki.Type
local function check_type(at, name, of)
  local needs, scalar = builtins.ATOMICS[name].types, types.components(of)
  if needs == "integers" and not types.is_integer(of) then
    source.fail(at, ("%s needs a 32- or 64-bit integer, not %s"):format(name, of.name))
  elseif needs == "numbers" and (scalar.shape ~= "scalar" or scalar.number == "bool") then
    source.fail(
      at,
      ("%s needs an integer, a float, a double or a vector of them, not %s"):format(name, of.name),
      "fetch_update(f) works on any type"
    )
  end
end

--- A vector's components are updated one by one, which a lock or a swap of the whole would not see.
---@param at enki.Token
---@param name string
---@param resource enki.Resource
local function note_style(at, name, resource)
  -- A tile sums into a shared vector and reads it after a barrier, so its loads and stores suit either style.
  local suits_both = resource.is_shared
    and resource.type.shape == "vector"
    and (name == "load" or name == "store")
  if resource.type.shape == "scalar" or suits_both then
    return
  end
  resource[builtins.ATOMICS[name].types == "any" and "whole_value" or "per_component"] = name
  if resource.whole_value and resource.per_component then
    source.fail(
      at,
      ("'%s' cannot take both %s, which works on each component, and %s, which works on the whole value"):format(
        resource.name,
        resource.per_component,
        resource.whole_value
      ),
      "use fetch_update for both, or two kernels"
    )
  end
end

---@param node enki.Node the syntax
---@param name string
---@param object enki.Node
---@param ordering table
---@return enki.Node
function Resolver:start_atomic(node, name, object, ordering)
  if not Resolver.is_atomic(object) then
    local hint = object.variable and object.variable.is_shared and "declare it `shared atomic`"
      or "declare the parameter `atomic`"
    source.fail(
      node.at,
      ("%s needs an atomic, and %s is not one"):format(
        node.name,
        object.name and ("'%s'"):format(object.name) or "this"
      ),
      hint
    )
  elseif #object < Resolver.index_count(object.resource) then
    Resolver.as_value(object)
  elseif name == "load" and ordering.releases or name == "store" and ordering.acquires then
    source.fail(
      node.at,
      name == "load" and "a load can be Relaxed or Acquire" or "a store can be Relaxed or Release"
    )
  end
  local resource = object.resource
  check_type(node.at, name, resource.type)
  note_style(node.at, name, resource)
  self:note(next(ordering) and "orders_memory")
  local atomic = {
    tag = "atomic",
    at = node.at,
    name = object.name,
    operation = name,
    resource = resource,
    ordering = ordering,
    index_count = #object,
    operand_types = {},
    type = name ~= "store" and resource.type or nil,
  }
  table.insert(resource.uses, atomic)
  return table.move(object, 1, #object, 1, atomic)
end

---@param atomic enki.Node
---@param node enki.Node
---@param last integer
---@return enki.Node
function Resolver:atomic_operands(atomic, node, last)
  for i = 2, last do
    atomic[#atomic + 1], atomic.operand_types[i - 1] = self:value(node[i]), atomic.resource.type
  end
  return atomic
end

---@param atomic enki.Node
---@param node enki.Node
---@param last integer
---@return enki.Node
function Resolver:update_operands(atomic, node, last)
  local name, of = node[2].tag == "name" and node[2].name, atomic.resource.type
  local overloads = self.declarations.functions[name]
  if not overloads and not builtins.FUNCTIONS[name] then
    source.fail(node.at, "fetch_update's first argument is the name of a function")
  end
  local arguments = { { tag = "old", type = of } }
  for i = 3, last do
    arguments[i - 1] = self:value(node[i])
    atomic[#atomic + 1], atomic.operand_types[i - 2] = arguments[i - 1], arguments[i - 1].type or of
  end
  local chosen
  for _, candidate in ipairs(self:candidates(overloads or {}, arguments)) do
    local fits = candidate.formals[1].type == of
    for _, formal in ipairs(candidate.formals) do
      fits = fits and formal.mode == "cell_in"
    end
    if fits and chosen then
      source.fail(node.at, ("this could mean more than one '%s'"):format(name), "give them different names")
    end
    chosen = fits and candidate or chosen
  end
  if chosen then
    local instance = self:instance(chosen, arguments)
    if not instance.body then
      source.fail(node.at, ("'%s' calls itself, and GLSL has no recursion"):format(name))
    end
    atomic.callees, atomic.glsl = { instance }, instance.glsl
    for i = 2, #arguments do
      atomic.operand_types[i - 1] = chosen.formals[i].type
    end
  elseif builtins.FUNCTIONS[name] then
    atomic.glsl = name
  else
    source.fail(
      node.at,
      ("no function '%s' takes the old %s and then %d more value%s"):format(
        name,
        of.name,
        last - 2,
        last == 3 and "" or "s"
      )
    )
  end
  return atomic
end

--- The ordering that a last argument such as `Ordering.Acquire` names.
---@param node enki.Node
---@return table?
function Resolver:ordering(node)
  if
    node.tag ~= "field"
    or node[1].tag ~= "name"
    or node[1].name ~= "Ordering"
    or self:lookup("Ordering")
  then
    return nil
  elseif not builtins.ORDERINGS[node.name] then
    source.fail(
      node.at,
      ("there is no Ordering.%s"):format(node.name),
      errors.choices(node.name, builtins.ORDERINGS)
    )
  end
  return builtins.ORDERINGS[node.name]
end

---@param node enki.Node
---@param object enki.Node
---@return enki.Node
function Resolver:atomic_method(node, object)
  local name, operation = node.name, builtins.ATOMICS[node.name]
  if not operation then
    local hint = Resolver.is_atomic(object) and errors.choices(name, builtins.ATOMICS)
      or object.resource and object.resource.mode == "append" and "a queue has push(x)"
      or name == "push" and "declare the parameter `append`"
    source.fail(
      node.at,
      ("%s has no method '%s'"):format(object.name and ("'%s'"):format(object.name) or "this value", name),
      hint or nil
    )
  end
  local ordering = #node > 1 and self:ordering(node[#node])
  local last = #node - (ordering and 1 or 0)
  local atomic = self:start_atomic(node, name, object, ordering or {})
  if name == "fetch_update" and last >= 2 then
    return self:update_operands(atomic, node, last)
  end
  Resolver.check_count(node, operation.operands, ordering and 2 or 1)
  return self:atomic_operands(atomic, node, last)
end

--- As in `atomicAdd(bins[i], 1)`, with or without the scope and semantics of GL_KHR_memory_scope_semantics.
---@param node enki.Node
---@return enki.Node
function Resolver:glsl_atomic(node)
  local name = builtins.GLSL_ATOMICS[node.name]
  local last, ordering = 1 + builtins.ATOMICS[name].operands, {}
  if #node == last + (name == "compare_exchange" and 5 or 3) then
    for i = last + 1, #node do
      self:memory_constant(node[i])
    end
    local semantics, bits = self:memory_constant(node[last + 3]), builtins.CONSTANTS
    ordering.acquires = semantics & (bits.gl_SemanticsAcquire | bits.gl_SemanticsAcquireRelease) ~= 0 or nil
    ordering.releases = semantics & (bits.gl_SemanticsRelease | bits.gl_SemanticsAcquireRelease) ~= 0 or nil
  else
    Resolver.check_count(node, last)
  end
  return self:atomic_operands(self:start_atomic(node, name, self:resolve(node[1]), ordering), node, last)
end
