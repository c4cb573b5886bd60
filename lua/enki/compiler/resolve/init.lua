--- From the syntax tree to one unit for each kernel: names bound, helpers specialized, accesses made explicit.
local Resolver = require("enki.compiler.resolve.resolver")
local source = require("enki.compiler.source")
require("enki.compiler.resolve.access")
require("enki.compiler.resolve.atomic")
require("enki.compiler.resolve.call")
require("enki.compiler.resolve.expression")
require("enki.compiler.resolve.function")
require("enki.compiler.resolve.parameter")
require("enki.compiler.resolve.statement")
require("enki.compiler.resolve.variable")

local resolve = {}

--- A struct comes with those inside it.
---@param used table<string, enki.Type>
---@param of enki.Type
local function add_used(used, of)
  if of.element then
    add_used(used, of.element)
  elseif of.fields and not used[of.name] then
    used[of.name] = of
    for _, field in ipairs(of.fields) do
      add_used(used, field.type)
    end
  end
end

--- Also lists every struct, variable and function in order, as the list part.
---@param tree enki.Node[]
---@param structs enki.Type[]
---@return enki.Declarations
function resolve.declarations(tree, structs)
  local found = { values = {}, functions = {}, kernels = {}, used = {}, reached = {}, operations = 0 }
  ---@param node enki.Node
  local function add_value(node)
    Resolver.check_name(node.at)
    if found.values[node.name] then
      source.fail(node.at, ("'%s' is declared twice"):format(node.name))
    end
    found.values[node.name], found[#found + 1] = node, node
  end
  for _, node in ipairs(tree) do
    if node.tag == "function" then
      Resolver.check_name(node.at)
      found.functions[node.name] = found.functions[node.name] or {}
      table.insert(found.functions[node.name], node)
      source.check_limit(node.at, "overloads of one name", #found.functions[node.name])
      found[#found + 1] = node
    elseif node.tag == "kernel" then
      found.kernels[node.name] = true
    elseif node.tag == "declaration" then
      if node.struct then
        add_value(node.struct)
      end
      for _, declarator in ipairs(node) do
        add_value(declarator)
      end
    end
  end
  for _, struct in ipairs(structs) do
    add_used(found.used, struct)
  end
  return found
end

---@param resolver enki.Resolver
---@param node enki.Node
---@return enki.Unit
local function resolve_kernel(resolver, node)
  local unit = resolver.unit
  unit.name, unit.at = node.name, node.at
  if node.tile then
    local tile = { 1, 1, 1 }
    for axis, size in ipairs(node.tile) do
      tile[axis] = resolver:positive_constant(size, "a tile's size")
    end
    unit.tile, resolver.declarations.tile = tile, tile
  end
  unit.entry = { glsl = "enki_kernel", at = node.at, parameters = {} }
  resolver:open_scope()
  for i, written in ipairs(node.parameters) do
    local parameter = resolver:kernel_parameter(written)
    unit.parameters[i], parameter.number = parameter, i
    if parameter.variable and not parameter.is_large then
      table.insert(
        unit.entry.parameters,
        { variable = parameter.variable, direction = parameter.mode == "cell_out" and "inout" or "in" }
      )
    end
  end
  unit.entry.body = resolver:statements(node.body)
  table.insert(unit.functions, unit.entry)
  return unit
end

---@param declarations enki.Declarations
---@param node enki.Node
---@return enki.Unit
function resolve.kernel(declarations, node)
  return resolve_kernel(Resolver.new(declarations), node)
end

--- An empty kernel that carries what no real one reached, so that its mistakes are reported too. Helpers that
--- take resources by name mean nothing until they are called. Gives nothing if nothing is left.
---@param declarations enki.Declarations
---@return enki.Unit?
function resolve.leftovers(declarations)
  local resolver, first = Resolver.new(declarations), nil
  resolver.unit.tile = declarations.tile
  for _, node in ipairs(declarations) do
    local is_left = not declarations.reached[node]
    for _, formal in ipairs(is_left and node.tag == "function" and resolver:formals(node) or {}) do
      is_left = is_left and not formal.by_name
    end
    if is_left then
      first = first or node.at
      if node.tag == "function" then
        resolver:instance(node, {})
      else
        resolver:global(node)
      end
    end
  end
  return first
    and resolve_kernel(
      resolver,
      { tag = "kernel", name = "unused", at = first, parameters = {}, body = { at = first } }
    )
end

--- The structs that a source declares, in order.
---@param declarations enki.Declarations
---@return enki.Type[]
function resolve.structs(declarations)
  local resolver, found = Resolver.new(declarations), {}
  for _, node in ipairs(declarations) do
    found[#found + 1] = node.tag == "struct" and resolver:global(node).type or nil
  end
  return found
end

return resolve
