--- Expressions.
--- A node's `type` is set only where declarations give it; shaderc works out and checks the rest.
---@class enki.Resolver
local Resolver = require("enki.compiler.resolve.resolver")
local builtins = require("enki.compiler.builtins")
local habits = require("enki.compiler.habits")
local operator_type = require("enki.compiler.resolve.operator")
local source = require("enki.compiler.source")
local types = require("enki.types")

---@type table<string, fun(resolver: enki.Resolver, node: enki.Node): enki.Node>
local BY_TAG = {}

---@param at enki.Token
---@param value integer
---@return enki.Node
function Resolver.integer(at, value)
  return { tag = "literal", at = at, text = tostring(value), value = value, type = types.named.int }
end

---@param at enki.Token
---@param variable enki.Variable
---@param readonly? string
---@return enki.Node
function Resolver.read_variable(at, variable, readonly)
  return {
    tag = "access",
    at = at,
    name = variable.name,
    variable = variable,
    readonly = readonly,
    type = variable.type,
    steps = {},
  }
end

---@param at enki.Token
---@param builtin enki.BuiltinValue
---@return enki.Node
function Resolver:builtin_value(at, builtin)
  self:note(builtin.trait)
  local node, tile = { tag = "glsl", at = at, text = builtin.glsl, type = builtin.type }, self.unit.tile
  if tile and builtin.is_tile_size then
    node.text, node.constant =
      ("%s(%s)"):format(builtin.type.name, table.concat(tile, ", ")), { type = builtin.type }
    for axis, size in ipairs(tile) do
      node.constant[axis] = { type = builtin.type.element, value = size }
    end
  end
  return node
end

--- A "reference" names a resource and is not a value. For an atomic, its children are the indices so far.
function BY_TAG.name(resolver, node)
  local at, name, symbol = node.at, node.name, resolver:lookup(node.name)
  if symbol and symbol.variable then
    local access = Resolver.read_variable(at, symbol.variable, symbol.readonly)
    access.name = name
    return access
  elseif symbol and symbol.resource then
    local reference =
      { tag = "reference", at = at, name = name, resource = symbol.resource, readonly = symbol.readonly }
    for i, index in ipairs(symbol.indices or {}) do
      reference[i] = Resolver.read_variable(at, index)
    end
    return reference
  elseif symbol or resolver.declarations.functions[name] then
    source.fail(at, ("'%s' is a %s, not a value"):format(name, symbol and "type" or "function"))
  elseif name == "space" then
    return { tag = "space", at = at }
  elseif builtins.VARIABLES[name] then
    return resolver:builtin_value(at, builtins.VARIABLES[name])
  elseif not builtins.CONSTANTS[name] then
    source.fail(
      at,
      ("'%s' is not declared"):format(name),
      habits(at) or resolver:suggest(name, builtins.VARIABLES, { space = true })
    )
  end
  return Resolver.integer(at, builtins.CONSTANTS[name])
end

function BY_TAG.literal(_, node)
  return node
end

function BY_TAG.string(_, node)
  source.fail(node.at, "a string can stand only in printf and assert")
  return node
end

--- Operators that take values and change nothing.
function BY_TAG.binary(resolver, node)
  local resolved = { tag = node.tag, at = node.at, operator = node.operator }
  for i, child in ipairs(node) do
    resolved[i] = resolver:value(child)
  end
  if node.tag ~= "choice" then
    resolved.type = operator_type(resolved)
  elseif resolved[2].type == resolved[3].type then
    resolved.type = resolved[2].type
  end
  if node.operator == "," then
    Resolver.discard(resolved[1])
  end
  return resolved
end
BY_TAG.unary, BY_TAG.choice = BY_TAG.binary, BY_TAG.binary

--- Notes that nothing uses the node's value.
---@param node enki.Node|false
---@return enki.Node|false
function Resolver.discard(node)
  if node then
    node.is_discarded = true
    if node.tag == "choice" or node.operator == "," then
      Resolver.discard(node[2])
      Resolver.discard(node[3] or false)
    end
  end
  return node
end

--- How many indices lead from an atomic resource to one atomic.
---@param resource enki.Resource
---@return integer
function Resolver.index_count(resource)
  return resource.is_shared and #resource.dimensions or resource.mode == "atomic" and 0 or 1
end

---@param node enki.Node
---@return boolean
function Resolver.is_atomic(node)
  return node.tag == "reference" and node.resource.mode:find("atomic") ~= nil
end

--- An atomic as an example should spell it.
---@param reference enki.Node
---@return string
function Resolver.spelling(reference)
  return reference.name .. (reference.is_indexed and "[i]" or "")
end

--- Fails unless the node is a value.
---@param node enki.Node
---@return enki.Node
function Resolver.as_value(node)
  if node.tag == "space" then
    source.fail(node.at, "'space' is not a value", "use space.x, space.index or another of its fields")
  elseif node.tag ~= "reference" then
    return node
  elseif node.resource.mode == "append" then
    source.fail(
      node.at,
      ("'%s' is a queue, and can only be pushed to"):format(node.name),
      node.name .. ".push(x)"
    )
  elseif not Resolver.is_atomic(node) or #node < Resolver.index_count(node.resource) then
    source.fail(
      node.at,
      ("'%s' has many elements, and cannot be used whole"):format(node.name),
      ("index it: %s[i]"):format(node.name)
    )
  end
  source.fail(
    node.at,
    ("'%s' is atomic, and cannot be read like a variable"):format(node.name),
    ("use %s.load()"):format(Resolver.spelling(node))
  )
  return node
end

function BY_TAG.index(resolver, node)
  return resolver:index(node)
end

function BY_TAG.field(resolver, node)
  return resolver:field(node)
end

local ATOMIC_CALLS = {
  ["++"] = "fetch_add(1)",
  ["--"] = "fetch_sub(1)",
  ["+"] = "fetch_add(x)",
  ["-"] = "fetch_sub(x)",
  ["&"] = "fetch_and(x)",
  ["|"] = "fetch_or(x)",
  ["^"] = "fetch_xor(x)",
}

---@param reference enki.Node
---@param node enki.Node the assignment's syntax
local function refuse_atomic_write(reference, node)
  local atomic = Resolver.spelling(reference)
  local call = ATOMIC_CALLS[node.operator:gsub("=$", "")]
  local hint = call and ("use %s.%s"):format(atomic, call)
    or node.operator == "=" and ("use %s.store(x), or %s.fetch_add(x) to add to it"):format(atomic, atomic)
    or ("use %s.fetch_update(f)"):format(atomic)
  source.fail(
    node.at,
    ("'%s' is atomic, and cannot be changed with '%s'"):format(reference.name, node.operator),
    hint
  )
end

---@param node enki.Node
---@return boolean
function Resolver.is_writable(node)
  return node.tag == "access" and not node.from_value and not node.readonly
end

--- Marks an access as written.
---@param node enki.Node
---@param is_read_too boolean
---@return enki.Node
function Resolver.as_target(node, is_read_too)
  if Resolver.as_value(node).readonly then
    source.fail(node.at, ("cannot assign to '%s'"):format(node.name), node.readonly)
  elseif not Resolver.is_writable(node) then
    source.fail(node.at, "only a variable, or a part of one, can be assigned to")
  end
  local last = node.steps[#node.steps]
  if last and last.kind == "swizzle" and last.name:find("(.).*%1") then
    source.fail(node.at, "cannot assign to a swizzle that repeats a component")
  end
  node.is_written, node.is_only_written = true, not is_read_too
  return node
end

function BY_TAG.assign(resolver, node)
  local target = resolver:resolve(node[1])
  if Resolver.is_atomic(target) then
    refuse_atomic_write(target, node)
  end
  Resolver.as_target(target, node.operator ~= "=")
  return {
    tag = node.tag,
    at = node.at,
    operator = node.operator,
    is_postfix = node.is_postfix,
    type = target.type,
    target,
    node[2] and resolver:value(node[2]),
  }
end
BY_TAG.step = BY_TAG.assign

function BY_TAG.call(resolver, node)
  return resolver:call(node)
end

function BY_TAG.method(resolver, node)
  return resolver:method(node)
end

--- May give a reference, or `space`.
---@param node enki.Node
---@return enki.Node
function Resolver:resolve(node)
  return self:descend(BY_TAG[node.tag], node)
end

---@param node enki.Node
---@return enki.Node
function Resolver:value(node)
  return Resolver.as_value(self:resolve(node))
end

--- Resolves the node's children from `first` on, as values, onto the end of `into`.
---@param node enki.Node
---@param first integer
---@param into enki.Node
---@return enki.Node into
function Resolver:values(node, first, into)
  for i = first, #node do
    into[#into + 1] = self:value(node[i])
  end
  return into
end
