--- Variables: local, global and shared.
---@class enki.Resolver
local Resolver = require("enki.compiler.resolve.resolver")
local constant = require("enki.compiler.constant")
local source = require("enki.compiler.source")
local types = require("enki.types")

--- Users' names get a prefix, so that they clash with neither GLSL's reserved words nor generated names.
--- Those that move to the top level get a number too.
---@param name string
---@param id? integer
---@return string
function Resolver.glsl_name(name, id)
  return ("u%s_%s"):format(id or "", name)
end

---@param at enki.Token
---@param of enki.Type
function Resolver.check_atomic_type(at, of)
  if of.grain < 4 then
    source.fail(at, ("%s cannot be atomic: it has 8- or 16-bit parts"):format(of.name), "use int or uint")
  elseif not of.can_be_atomic then
    source.raise(
      "limit",
      at,
      ("an atomic holds %d bytes at most, and %s has %d"):format(types.MAX_ATOMIC_SIZE, of.name, of.size)
    )
  end
end

--- The sizes of an initializer, outermost first, as far as they are known.
---@param initializer enki.Node a list of syntax, or a resolved value
---@return integer[]
local function lengths_of(initializer)
  local lengths = {}
  while initializer and initializer.tag == "list" do
    lengths[#lengths + 1], initializer = #initializer, initializer[1]
  end
  return types.dimensions(initializer and initializer.type, lengths)
end

--- Resolves the values in an initializer, and keeps its braces.
---@param node enki.Node
---@return enki.Node
function Resolver:initializer(node)
  if node.tag ~= "list" then
    return self:value(node)
  end
  local list = { tag = "list", at = node.at }
  for i, item in ipairs(node) do
    list[i] = self:descend(self.initializer, item)
  end
  return list
end

--- Turns braces into constructors. Empty braces mean zero.
---@param node enki.Node
---@param of enki.Type
---@return enki.Node
local function typed_initializer(node, of)
  if node.tag ~= "list" then
    return node
  elseif #node == 0 then
    return { tag = "zero", at = node.at, type = of }
  elseif #node ~= of.count then
    source.fail(node.at, ("%s has %d parts, and this list has %d"):format(of.name, of.count or 0, #node))
  end
  local made = { tag = "construct", at = node.at, type = of }
  for i, item in ipairs(node) do
    made[i] = typed_initializer(item, of.element or of.fields[i].type)
  end
  return made
end

---@param node enki.Node
---@return enki.Symbol
function Resolver:shared_variable(node)
  if node[1] and not (node[1].tag == "list" and #node[1] == 0) or node.qualifiers.const then
    source.fail(node.at, "shared memory starts zeroed, and cannot be given a value here")
  end
  self:note("whole_tiles")
  local of, id = self:type(node.written, node.dimensions, nil, true), self:new_id()
  local declared = {
    name = node.name,
    at = node.at,
    id = id,
    glsl = Resolver.glsl_name(node.name, id),
    type = of,
    is_shared = true,
  }
  table.insert(self.unit.shared, declared)
  if not node.qualifiers.atomic then
    return { variable = declared }
  end
  declared.dimensions, declared.uses = types.dimensions(of, {}), {}
  declared.type, declared.count = types.innermost(of)
  declared.mode = #declared.dimensions > 0 and "atomic_array" or "atomic"
  Resolver.check_atomic_type(node.at, declared.type)
  return { resource = declared }
end

--- Only a conversion that GLSL makes by itself, so that shaderc still refuses the others.
---@param initializer? enki.Node
---@param of enki.Type
---@return enki.Constant?
local function constant_of(initializer, of)
  local value = constant.evaluate(initializer or false)
  local converts = value
    and value.value
    and value.type.number ~= "bool"
    and of.number
    and types.common(value.type, of) == of
  return value and (value.type == of or converts) and constant.convert(value, of) or nil
end

---@param node enki.Node a declarator
---@param is_global boolean
---@return enki.Symbol, enki.Node? initializer
function Resolver:variable(node, is_global)
  local qualifiers = node.qualifiers
  if qualifiers.shared then
    return self:shared_variable(node)
  end
  for _, qualifier in ipairs({ "uniform", "in", "out", "inout", "append", "atomic" }) do
    if qualifiers[qualifier] then
      source.fail(
        node.at,
        ("only a parameter can be '%s'"):format(qualifier),
        qualifier == "atomic" and "an atomic for one tile is `shared atomic`"
          or "make it a parameter of the kernel"
      )
    end
  end
  if qualifiers.const and not node[1] then
    source.fail(node.at, ("the constant '%s' needs a value"):format(node.name))
  end
  local initializer = node[1] and self:initializer(node[1]) or nil
  local of = self:type(node.written, node.dimensions, initializer and lengths_of(initializer))
  initializer = initializer and typed_initializer(initializer, of)
  local variable = {
    name = node.name,
    at = node.at,
    glsl = Resolver.glsl_name(node.name, is_global and self:new_id() or nil),
    type = of,
    is_const = qualifiers.const,
    is_global = is_global,
    is_precise = qualifiers.precise,
    constant = qualifiers.const and constant_of(initializer, of) or nil,
  }
  return { variable = variable, readonly = qualifiers.const and "it is const" or nil }, initializer
end

---@param node enki.Node a declarator
---@return enki.Symbol
function Resolver:global_variable(node)
  self.in_constant = node.qualifiers.const or false
  local symbol, initializer = self:variable(node, true)
  if symbol.variable and not symbol.variable.is_shared then
    symbol.variable.initializer = initializer
    table.insert(self.unit.globals, symbol.variable)
  end
  return symbol
end

---@param node enki.Node
---@return enki.Node
function Resolver:declaration(node)
  local resolved = { tag = "sequence", at = node.at }
  if node.struct then
    self:declare(node.struct.at, { type = self:struct(node.struct) })
  end
  for _, declarator in ipairs(node) do
    local symbol, initializer = self:variable(declarator, false)
    self:declare(declarator.at, symbol)
    if not declarator.qualifiers.shared then
      resolved[#resolved + 1] =
        { tag = "declare", at = declarator.at, variable = symbol.variable, initializer or false }
    end
  end
  return resolved
end
