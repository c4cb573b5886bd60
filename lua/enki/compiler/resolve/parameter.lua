--- What a parameter's qualifiers and dimensions mean, for kernels and for helper functions.
---@class enki.Resolver
local Resolver = require("enki.compiler.resolve.resolver")
local source = require("enki.compiler.source")
local types = require("enki.types")

local ROLES = { "uniform", "in", "out", "inout", "atomic", "append" }

--- The mode for each role, by the parameter's form.
local MODES = {
  uniform = { one = "uniform" },
  ["in"] = { one = "cell_in", array = "array_in", map = "map_in" },
  out = { one = "cell_out", array = "array_out" },
  inout = { one = "cell_out", array = "array_out" },
  atomic = { one = "atomic", array = "atomic_array", map = "map_atomic" },
  append = { one = "append" },
}

---@param node enki.Node
---@return string?
local function role_of(node)
  local found
  for _, role in ipairs(ROLES) do
    if node.qualifiers[role] and found then
      source.fail(
        node.at,
        ("a parameter cannot be both '%s' and '%s'"):format(found, role),
        found == "in" and role == "out" and "write inout" or nil
      )
    end
    found = node.qualifiers[role] and role or found
  end
  return found
end

--- "array" for `[]`, "map" for `[K]`, and otherwise "one".
---@param node enki.Node
---@return string, enki.Type? key_type
function Resolver:parameter_form(node)
  local first = node.dimensions[1]
  local symbol = first and first.tag == "name" and self:lookup(first.name)
  if not (symbol and symbol.type) then
    return first == false and "array" or "one"
  elseif not types.is_integer(symbol.type) or symbol.type.size < 4 then
    source.fail(first.at, ("a map's keys are 32- or 64-bit integers, not %s"):format(symbol.type.name))
  end
  return "map", symbol.type
end

---@class enki.Formal
---@field mode string
---@field role string
---@field type enki.Type
---@field key_type? enki.Type
---@field by_name boolean it takes a resource, not a value

---@param node enki.Node
---@param default_role? string
---@return enki.Formal
function Resolver:formal(node, default_role)
  local role = role_of(node) or default_role
  local form, key_type = self:parameter_form(node)
  local written = ("%s %s"):format(node.written.name, node.name or "x")
  if not role then
    local hint = form == "one"
        and ("`uniform %s` is one value for all cells, and `in %s` this cell's element of a vec"):format(
          written,
          written
        )
      or ("`in %s[]` reads a whole vec, and `atomic %s[]` updates one"):format(written, written)
    source.fail(
      node.at,
      ("the parameter '%s' needs a qualifier"):format(node.name or node.written.name),
      hint
    )
  elseif not MODES[role][form] then
    source.fail(
      node.at,
      ("a parameter that is '%s' cannot be %s"):format(
        role,
        form == "map" and "a map" or "an array with no size"
      )
    )
  end
  local mode = MODES[role][form]
  local inner = table.move(node.dimensions, form == "one" and 1 or 2, #node.dimensions, 1, {})
  local formal = { mode = mode, role = role, type = self:type(node.written, inner), key_type = key_type }
  formal.by_name = mode ~= "uniform" and not mode:find("^cell")
  if role == "atomic" then
    Resolver.check_atomic_type(node.at, formal.type)
  end
  return formal
end

---@param node enki.Node
---@param formal enki.Formal
---@return string?
function Resolver.readonly_hint(node, formal)
  if formal.role == "uniform" then
    return "a uniform is the same in every cell: copy it to a local variable, or make it `inout` or `atomic`"
  elseif formal.role == "in" then
    return ("it is an `in` parameter: declare it `%s` to change it"):format(
      formal.key_type and "atomic" or "inout"
    )
  end
  return node.qualifiers.const and "it is const" or nil
end

---@param node enki.Node
---@param formal { type: enki.Type }
---@return enki.Variable
function Resolver:parameter_variable(node, formal)
  local glsl = node.name and Resolver.glsl_name(node.name) or Resolver.glsl_name("unnamed", self:new_id())
  return {
    name = node.name,
    at = node.at,
    glsl = glsl,
    type = formal.type,
    is_precise = node.qualifiers.precise,
  }
end

---@param node enki.Node
---@return enki.Resource
function Resolver:kernel_parameter(node)
  local formal = self:formal(node)
  if not node.name then
    source.fail(node.at, "a kernel's parameter needs a name")
  elseif node.qualifiers.shared then
    source.fail(node.at, "a kernel's parameter cannot be 'shared'", "declare shared memory above the kernel")
  elseif formal.type.shape == "array" and formal.mode ~= "uniform" then
    source.fail(
      node.at,
      ("the elements of '%s' cannot be arrays"):format(node.name),
      ("write %s[] for a whole vec: its length comes with it"):format(node.name)
    )
  end
  local parameter = {
    name = node.name,
    at = node.at,
    id = self:new_id(),
    mode = formal.mode,
    role = formal.role,
    type = formal.type,
    key_type = formal.key_type,
    uses = {},
  }
  local symbol = { readonly = Resolver.readonly_hint(node, formal) }
  if formal.by_name then
    symbol.resource = parameter
  else
    parameter.variable = self:parameter_variable(node, formal)
    parameter.variable.is_per_cell = formal.mode ~= "uniform"
    parameter.is_large = formal.mode ~= "uniform" and formal.type.size > types.LARGEST_UNROLLED
    symbol.variable = parameter.variable
  end
  self:declare(node.at, symbol)
  return parameter
end
