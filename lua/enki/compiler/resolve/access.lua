--- Indices and fields. Every chain of them becomes one "access" node: a root, and steps from it.
---@class enki.Resolver
local Resolver = require("enki.compiler.resolve.resolver")
local builtins = require("enki.compiler.builtins")
local constant = require("enki.compiler.constant")
local errors = require("enki.errors")
local source = require("enki.compiler.source")
local types = require("enki.types")
local words = require("enki.compiler.words")

---@class enki.Step
---@field kind "index"|"key"|"field"|"swizzle"
---@field at enki.Token
---@field of? enki.Type what it steps into; nil for a parameter's elements, and where that is not known
---@field index? enki.Node an index that is checked on the device, or a key
---@field position? integer or else a constant one, from 0
---@field is_constant? boolean shaderc will work the index out, and check it
---@field name? string
---@field field? enki.TypeField
---@field components? integer[] of a swizzle

local LENGTH_NAMES = words("length len size count")

--- The access that one more step extends.
---@param node enki.Node
---@return enki.Node
local function extensible(node)
  local last = node.tag == "access" and node.steps[#node.steps]
  if node.tag == "access" and not (last and last.kind == "swizzle") then
    return node
  end
  return {
    tag = "access",
    at = node.at,
    name = node.name,
    from_value = true,
    type = node.type,
    steps = {},
    Resolver.as_value(node),
  }
end

---@param access enki.Node
---@param step enki.Step
---@param result? enki.Type
---@return enki.Node
local function extend(access, step, result)
  access.steps[#access.steps + 1], access[#access + 1], access.type = step, step.index, result
  return access
end

---@param node enki.Node
---@return enki.Node
function Resolver:index(node)
  if not node[2] then
    source.fail(node.at, "an index is missing between these brackets")
  end
  local base, index = self:resolve(node[1]), self:value(node[2])
  local resource = base.tag == "reference" and base.resource
  if Resolver.is_atomic(base) then
    if #base == Resolver.index_count(resource) then
      source.fail(node.at, ("'%s' is one atomic, and cannot be indexed"):format(Resolver.spelling(base)))
    end
    base[#base + 1], base.is_indexed = index, true
    return base
  elseif resource and resource.mode ~= "append" then
    local access = {
      tag = "access",
      at = base.at,
      name = base.name,
      resource = resource,
      readonly = base.readonly,
      steps = {},
    }
    return extend(
      access,
      { kind = resource.key_type and "key" or "index", at = node.at, index = index },
      resource.type
    )
  end

  local access = extensible(base)
  local of, position = access.type, constant.integer(index)
  if of and not of.element then
    local hint = access.variable
      and access.variable.is_per_cell
      and ("it is this cell's element; declare it as %s[] to see them all"):format(access.name)
    source.fail(node.at, ("a value of type %s cannot be indexed"):format(of.name), hint or nil)
  elseif of and position and (position < 0 or position >= of.count) then
    source.fail(node.at, ("index %d is outside %s"):format(position, of.name))
  end
  local step = {
    kind = "index",
    at = node.at,
    of = of,
    position = position,
    index = not position and index or nil,
    is_constant = self.in_constant,
  }
  return extend(access, step, of and of.element)
end

---@param name string
---@param count integer
---@return integer[]?
local function swizzle(name, count)
  for _, letters in ipairs({ "xyzw", "rgba", "stpq" }) do
    if #name <= 4 and name:find("^[" .. letters:sub(1, count) .. "]+$") then
      local components = {}
      for i = 1, #name do
        components[i] = letters:find(name:sub(i, i)) - 1
      end
      return components
    end
  end
end

--- A field keeps its name in GLSL only where it could be a swizzle, since a value's type is not always known.
---@param name string
---@return string
function Resolver.field_name(name)
  return swizzle(name, 4) and name or Resolver.glsl_name(name)
end

--- Takes a last swizzle off an access if `name` picks from it, so that `v.zy.x` is `v.z` and can be assigned to.
---@param base enki.Node
---@param name string
---@return string name of the one step that stands for both
local function merge_swizzles(base, name)
  local last = base.tag == "access" and base.steps[#base.steps] or {}
  local picks = last.kind == "swizzle" and swizzle(name, #last.name)
  if not picks then
    return name
  end
  base.steps[#base.steps], base.type = nil, last.of
  local letters = {}
  for i, pick in ipairs(picks) do
    letters[i] = last.name:sub(pick + 1, pick + 1)
  end
  return table.concat(letters)
end

--- Refuses `xs.length`, `xs.size()` and the like.
---@param node enki.Node a field or a method
---@param object enki.Node
function Resolver.refuse_length_habit(node, object)
  local is_array = object.tag == "reference" and object.resource.mode:find("array") and #object == 0
    or object.type and object.type.shape == "array"
  if is_array and LENGTH_NAMES[node.name] then
    local name = object.name or "xs"
    source.fail(
      node.at,
      ("'%s' has no %s '%s'"):format(name, node.tag, node.name),
      ("use %s.length()"):format(name)
    )
  end
end

---@param node enki.Node
---@return enki.Node
function Resolver:field(node)
  local base, name = self:resolve(node[1]), node.name
  if base.tag == "space" then
    if not builtins.SPACE[name] then
      local hint = builtins.IN_BOUNDS[name] and ("call it: space.%s()"):format(name)
        or errors.choices(name, builtins.SPACE)
      source.fail(node.at, ("space has no field '%s'"):format(name), hint)
    end
    return self:builtin_value(node.at, builtins.SPACE[name])
  end
  Resolver.refuse_length_habit(node, base)
  name = merge_swizzles(base, name)
  local access = extensible(base)
  local of, fields = access.type, {}
  if not of then
    return extend(access, { kind = "field", at = node.at, name = name })
  end
  for _, field in ipairs(of.fields or {}) do
    if field.name == name then
      return extend(access, { kind = "field", at = node.at, of = of, name = name, field = field }, field.type)
    end
    fields[field.name] = true
  end
  local scalar, count = types.components(of)
  local components = scalar.shape == "scalar" and swizzle(name, count)
  if not components then
    source.fail(node.at, ("%s has no field '%s'"):format(of.name, name), errors.suggest(name, fields))
  elseif #components == 1 and count > 1 then
    return extend(access, { kind = "index", at = node.at, of = of, position = components[1] }, scalar)
  end
  return extend(
    access,
    { kind = "swizzle", at = node.at, of = of, name = name, components = components or nil },
    types.vector(scalar, #name)
  )
end
