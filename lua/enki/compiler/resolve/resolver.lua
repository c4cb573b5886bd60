--- The state of name resolution for one kernel: scopes, and the declarations that the kernel reaches.
--- The other files of this folder add the methods for each kind of syntax.
local constant = require("enki.compiler.constant")
local errors = require("enki.errors")
local habits = require("enki.compiler.habits")
local source = require("enki.compiler.source")
local types = require("enki.types")

-- Among more names than this, a suggestion would take seconds to find.
local MOST_NAMES_COMPARED = 3000

---@class enki.Variable
---@field name string
---@field glsl string
---@field type enki.Type
---@field at enki.Token
---@field is_const? boolean
---@field is_global? boolean
---@field is_shared? boolean
---@field is_per_cell? boolean
---@field is_precise? boolean
---@field constant? enki.Constant
---@field initializer? enki.Node of a global

--- A kernel's parameter, or a shared atomic. The analysis adds its findings to the same table.
---@class enki.Resource
---@field name string
---@field id integer
---@field at enki.Token
---@field mode string as in src/runtime/signature.h
---@field type enki.Type of an element
---@field key_type? enki.Type
---@field number? integer its position among the parameters
---@field variable? enki.Variable for a uniform or a per-cell parameter
---@field is_large? boolean per cell, and kept at the top level, because GLSL would copy it whole to pass it
---@field is_shared? boolean
---@field dimensions integer[] of a shared atomic
---@field uses enki.Node[] its atomic operations and pushes
---@field [string] any

--- What a name stands for. It has one of `variable`, `resource` and `type`.
---@class enki.Symbol
---@field variable? enki.Variable
---@field resource? enki.Resource
---@field indices? enki.Variable[] when it stands for one element of an atomic resource
---@field type? enki.Type
---@field readonly? string the hint for an assignment to it

--- A function, specialized to the resources that one call passes by name.
---@class enki.Function
---@field glsl string
---@field at enki.Token
---@field returns? enki.Type
---@field parameters { variable: enki.Variable, direction: string }[]
---@field body? enki.Node absent while it is being resolved
---@field [string] any

--- One kernel, with all that it uses.
---@class enki.Unit
---@field name string
---@field at enki.Token
---@field tile? integer[]
---@field parameters enki.Resource[]
---@field entry enki.Function
---@field functions enki.Function[]
---@field globals enki.Variable[] each after those that its initializer uses
---@field shared (enki.Variable|enki.Resource)[]
---@field traits table<string, boolean>
---@field [string] any

--- What a source declares at the top level, by name.
---@class enki.Declarations
---@field values table<string, enki.Node> structs and variables
---@field functions table<string, enki.Node[]>
---@field kernels table<string, true>
---@field used table<string, enki.Type> from the `use` option
---@field tile? integer[] the last that a kernel fixed
---@field reached table<enki.Node, true> by any kernel so far
---@field operations integer resolved for all kernels so far

---@class enki.Resolver
---@field declarations enki.Declarations
---@field unit enki.Unit
---@field scopes table<string, enki.Symbol>[]
---@field resolved table<enki.Node, enki.Symbol|false> false while in progress
---@field instances table<enki.Node, table<string, enki.Function>>
---@field call_depth integer
---@field depth integer
---@field last_id integer
---@field in_constant boolean
---@field [string] any
local Resolver = {}
Resolver.__index = Resolver

---@param declarations enki.Declarations
---@return enki.Resolver
function Resolver.new(declarations)
  return setmetatable({
    declarations = declarations,
    unit = { parameters = {}, functions = {}, globals = {}, shared = {}, traits = {} },
    scopes = {},
    resolved = {},
    instances = {},
    call_depth = 0,
    depth = 0,
    last_id = 0,
    in_constant = false,
  }, Resolver)
end

---@return integer
function Resolver:new_id()
  self.last_id = self.last_id + 1
  return self.last_id
end

---@param trait? string
function Resolver:note(trait)
  if trait then
    self.unit.traits[trait] = true
  end
end

function Resolver:open_scope()
  self.scopes[#self.scopes + 1] = {}
end

function Resolver:close_scope()
  self.scopes[#self.scopes] = nil
end

--- Calls `resolve(self, node)`, and bounds the work and the depth of all such calls. Each kernel resolves again
--- the helpers that it uses, and a name leads on into its definition, so the parser's limits do not.
---@generic T
---@param resolve fun(self: enki.Resolver, node: enki.Node): T
---@param node enki.Node
---@return T
function Resolver:descend(resolve, node)
  local declarations = self.declarations
  self.depth, declarations.operations = self.depth + 1, declarations.operations + 1
  source.check_limit(node.at, "levels of nesting, through calls and definitions", self.depth)
  source.check_limit(node.at, "operations in all the kernels of a source", declarations.operations)
  local result = resolve(self, node)
  self.depth = self.depth - 1
  return result
end

--- Runs `resolve` where only the top level is visible.
---@param node enki.Node
---@param resolve function
---@return any
function Resolver:at_top_level(node, resolve)
  local scopes, in_constant = self.scopes, self.in_constant
  self.scopes, self.in_constant = {}, false
  local result = self:descend(resolve, node)
  self.scopes, self.in_constant = scopes, in_constant
  return result
end

--- Aliases such as `i8` and `f32` are common names for variables, so only GLSL's own names are refused.
---@param at enki.Token
function Resolver.check_name(at)
  local builtin = types.named[at.text]
  if builtin and builtin.name == at.text or at.text:find("^gl_") then
    source.fail(at, ("'%s' is GLSL's own name, and cannot be declared"):format(at.text))
  end
end

---@param at enki.Token the name
---@param symbol enki.Symbol
function Resolver:declare(at, symbol)
  local scope = self.scopes[#self.scopes]
  Resolver.check_name(at)
  if scope[at.text] then
    source.fail(at, ("'%s' is declared twice"):format(at.text))
  end
  scope[at.text] = symbol
end

--- A top-level declaration is resolved when first used, so a kernel carries only what it needs.
---@param node enki.Node
---@return enki.Symbol
function Resolver:global(node)
  if self.resolved[node] == false then
    source.fail(node.at, ("'%s' is defined in terms of itself"):format(node.name))
  elseif not self.resolved[node] then
    self.resolved[node], self.declarations.reached[node] = false, true
    self.resolved[node] = self:at_top_level(node, function()
      return node.tag == "struct" and { type = self:struct(node) } or self:global_variable(node)
    end)
  end
  return self.resolved[node] --[[@as enki.Symbol]]
end

---@param name string
---@return enki.Symbol?
function Resolver:lookup(name)
  for i = #self.scopes, 1, -1 do
    if self.scopes[i][name] then
      return self.scopes[i][name]
    end
  end
  local node = self.declarations.values[name]
  if node then
    return self:global(node)
  end
  local found = self.declarations.used[name] or types.named[name]
  return found and { type = found }
end

--- "did you mean ...?", among the visible names and those of the given sets.
---@param name string
---@param ... table<string, any>
---@return string?
function Resolver:suggest(name, ...)
  local names, count = {}, 0
  for _, set in
    ipairs(table.move(self.scopes, 1, #self.scopes, select("#", ...) + 2, { self.declarations.values, ... }))
  do
    for known in pairs(set) do
      names[known], count = true, count + 1
    end
  end
  return count <= MOST_NAMES_COMPARED and errors.suggest(name, names) or nil
end

---@param node enki.Node
---@param what string
---@return integer
function Resolver:positive_constant(node, what)
  local value = constant.integer(self:value(node))
  if not value or value < 1 then
    source.fail(node.at, ("%s must be a constant integer above 0"):format(what))
  end
  return value --[[@as integer]]
end

---@param element enki.Type
---@param count integer
---@param at enki.Token
---@param is_shared? boolean the device's own limit applies instead
---@return enki.Type
function Resolver.array_of(element, count, at, is_shared)
  local bytes = element.size * (count + 0.0)
  source.check_limit(at, "bytes in a type", is_shared and bytes < 2 ^ 31 and 0 or bytes)
  source.check_limit(at, "levels of nesting", element.depth)
  return types.array(element, count)
end

--- The type that a name stands for, with no dimensions.
---@param written enki.Node
---@return enki.Type
function Resolver:named_type(written)
  local symbol = self:lookup(written.name)
  if written.name == "void" then
    source.fail(written.at, "only a function's result can be void")
  elseif not (symbol and symbol.type) then
    source.fail(
      written.at,
      ("'%s' is not a type"):format(written.name),
      habits(written.at) or self:suggest(written.name, types.named)
    )
  end
  return symbol and symbol.type --[[@as enki.Type]]
end

--- `lengths` supplies the sizes left open by `[]`, outermost first.
---@param written enki.Node
---@param dimensions (enki.Node|false)[]
---@param lengths? integer[]
---@param is_shared? boolean
---@return enki.Type
function Resolver:type(written, dimensions, lengths, is_shared)
  local result = self:named_type(written)
  for i = #dimensions, 1, -1 do
    local size = dimensions[i]
    local count = size and self:positive_constant(size, "an array's size") or lengths and lengths[i]
    if not count or count == 0 then
      source.fail(written.at, "this array needs a size")
    end
    result = Resolver.array_of(result, count --[[@as integer]], written.at, is_shared)
  end
  return result
end

---@param node enki.Node
---@return enki.Type
function Resolver:struct(node)
  local members, seen = {}, {}
  for i, field in ipairs(node) do
    if seen[field.name] then
      source.fail(field.at, ("the field '%s' is declared twice"):format(field.name))
    end
    seen[field.name], members[i] =
      true, { name = field.name, type = self:type(field.written, field.dimensions) }
  end
  local struct = types.struct(node.name, members)
  source.check_limit(node.at, "bytes in a type", struct.size)
  source.check_limit(node.at, "levels of nesting", struct.depth)
  return struct
end

return Resolver
