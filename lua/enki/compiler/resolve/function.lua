--- Helper functions. GLSL cannot pass arrays of unknown size or atomics, so a helper that takes them is
--- copied for each set of resources that it is called with.
---@class enki.Resolver
local Resolver = require("enki.compiler.resolve.resolver")
local builtins = require("enki.compiler.builtins")
local source = require("enki.compiler.source")
local types = require("enki.types")

---@param node enki.Node a function's syntax
---@return enki.Formal[]
function Resolver:formals(node)
  node.formals = node.formals
    or self:at_top_level(node, function()
      local formals = {}
      for i, parameter in ipairs(node.parameters) do
        formals[i] = self:formal(parameter, "in")
      end
      return formals
    end)
  return node.formals
end

--- An array that a helper cannot reach by name, such as a local one, is passed as a value instead.
---@param argument enki.Node
---@return boolean
local function is_copied(argument)
  local variable = argument.variable
  return argument.tag ~= "reference"
    and not (variable and (variable.is_shared or variable.is_global) and #argument.steps == 0)
end

--- Whether a parameter that is passed by name can take this argument.
---@param formal enki.Formal
---@param argument enki.Node
---@return boolean
local function accepts(formal, argument)
  local resource, of = argument.tag == "reference" and argument.resource, argument.type
  if formal.mode:find("^array") and of and of.shape == "array" then
    -- A copy of memory that other cells use would be written back over their work.
    local is_private = not (argument.resource or argument.variable and argument.variable.is_shared)
    return of.element == formal.type
      and (formal.mode == "array_in" or Resolver.is_writable(argument))
      and (is_private or not is_copied(argument))
  elseif not resource or resource.type ~= formal.type then
    return false
  elseif Resolver.is_atomic(argument) then
    local indices_left = Resolver.index_count(resource) - #argument
    return formal.mode == "atomic" and indices_left == 0
      or formal.mode == resource.mode and formal.key_type == resource.key_type and indices_left == 1
  end
  return formal.key_type == resource.key_type
    and (
      formal.mode == resource.mode and not (formal.mode == "array_out" and argument.readonly)
      or formal.mode == "array_in" and resource.mode == "array_out"
    )
end

--- The overloads that a call could mean. shaderc makes the final choice among those that remain.
---@param overloads enki.Node[]
---@param arguments enki.Node[]
---@return enki.Node[]
function Resolver:candidates(overloads, arguments)
  local possible, exact = {}, nil
  for _, overload in ipairs(overloads) do
    local formals = self:formals(overload)
    local fits, is_exact = #formals == #arguments, true
    for i = 1, fits and #formals or 0 do
      local formal, argument = formals[i], arguments[i]
      if formal.by_name then
        fits = fits and accepts(formal, argument)
      else
        local given, wanted = argument.type, formal.type
        fits = fits
          and argument.tag ~= "reference"
          and (
            not given
            or given == wanted
            or given.shape == wanted.shape and given.count == wanted.count and given.shape ~= "struct"
          )
        is_exact = is_exact and given == wanted
      end
    end
    possible[#possible + 1], exact = fits and overload or nil, exact or fits and is_exact and overload
  end
  return exact and { exact } or possible
end

--- Declares a parameter that is passed by name. The indices that the caller has applied come as values.
---@param instance enki.Function
---@param node enki.Node
---@param formal enki.Formal
---@param argument enki.Node
function Resolver:bind(instance, node, formal, argument)
  local resource = argument.resource
  local symbol = {
    variable = argument.variable,
    resource = resource,
    indices = {},
    readonly = Resolver.readonly_hint(node, formal),
  }
  if is_copied(argument) then
    symbol.variable = self:parameter_variable(node, { type = argument.type })
    table.insert(
      instance.parameters,
      { variable = symbol.variable, direction = formal.mode == "array_in" and "in" or "inout" }
    )
  end
  for i = 1, resource and #argument or 0 do
    local index = {
      name = "index",
      at = node.at,
      glsl = Resolver.glsl_name("index", self:new_id()),
      type = resource.key_type or types.named.int64_t,
    }
    symbol.indices[i] = index
    table.insert(instance.parameters, { variable = index, direction = "in" })
  end
  if node.name then
    self:declare(node.at, symbol)
  end
end

---@param instance enki.Function
---@param node enki.Node
---@param arguments enki.Node[]
function Resolver:define(instance, node, arguments)
  self:open_scope()
  for i, formal in ipairs(self:formals(node)) do
    local parameter = node.parameters[i]
    if formal.by_name then
      self:bind(instance, parameter, formal, arguments[i])
    else
      local variable = self:parameter_variable(parameter, formal)
      table.insert(
        instance.parameters,
        { variable = variable, direction = formal.role == "uniform" and "in" or formal.role }
      )
      if parameter.name then
        self:declare(
          parameter.at,
          { variable = variable, readonly = parameter.qualifiers.const and "it is const" or nil }
        )
      end
    end
  end
  instance.body = self:statements(node.body)
  table.insert(self.unit.functions, instance)
end

--- An instance has no `body` while it is being resolved.
---@param node enki.Node
---@param arguments enki.Node[] only those passed by name are looked at
---@return enki.Function
function Resolver:instance(node, arguments)
  local bound = {}
  for i, formal in ipairs(self:formals(node)) do
    local argument = arguments[i]
    if formal.by_name then
      bound[#bound + 1] = is_copied(argument) and argument.type.id
        or ("%s %d"):format(argument.resource or argument.variable, #argument)
    end
  end
  local key = table.concat(bound, " ")
  self.instances[node], self.declarations.reached[node] = self.instances[node] or {}, true
  local instance = self.instances[node][key]
  if not instance then
    -- An overload of one of GLSL's functions must keep its name to join the others.
    local glsl = #bound > 0 and Resolver.glsl_name(node.name, self:new_id())
      or builtins.FUNCTIONS[node.name] and node.name
      or "f_" .. node.name
    instance = { glsl = glsl, at = node.at, parameters = {} }
    self.instances[node][key] = instance
    self.call_depth = self.call_depth + 1
    source.check_limit(node.at, "levels of calls", self.call_depth)
    self:at_top_level(node, function()
      instance.returns = node.written.name ~= "void" and self:type(node.written, node.written.dimensions)
        or nil
      self:define(instance, node, arguments)
    end)
    self.call_depth = self.call_depth - 1
  end
  return instance
end

---@param node enki.Node the call's syntax
---@param overloads enki.Node[]
---@param arguments enki.Node[]
function Resolver:refuse_call(node, overloads, arguments)
  local formals = self:formals(overloads[1])
  if #overloads == 1 and #formals ~= #arguments then
    source.fail(node.at, ("'%s' takes %d arguments, not %d"):format(node.name, #formals, #arguments))
  end
  for i, formal in ipairs(#overloads == 1 and formals or {}) do
    if formal.by_name and not accepts(formal, arguments[i]) then
      local wanted = ("%s %s%s"):format(
        formal.role,
        formal.type.name,
        formal.key_type and ("[%s]"):format(formal.key_type.name) or formal.mode:find("array") and "[]" or ""
      )
      source.fail(
        node.at,
        ("argument %d of '%s' must name a parameter or a shared variable that is `%s`"):format(
          i,
          node.name,
          wanted
        )
      )
    elseif not formal.by_name then
      Resolver.as_value(arguments[i])
    end
  end
  source.fail(node.at, ("no function '%s' takes arguments of these types"):format(node.name))
end

--- Marks the arguments that any candidate writes.
---@param candidates enki.Node[]
---@param arguments enki.Node[]
local function mark_outputs(candidates, arguments)
  for i, argument in ipairs(arguments) do
    local outputs, reads = 0, false
    for _, candidate in ipairs(candidates) do
      local formal = candidate.formals[i]
      local is_output = formal.mode == "cell_out" or formal.mode == "array_out" and is_copied(argument)
      outputs, reads = outputs + (is_output and 1 or 0), reads or formal.by_name or formal.role ~= "out"
    end
    if outputs == #candidates or outputs > 0 and Resolver.is_writable(argument) then
      Resolver.as_target(argument, reads)
    end
  end
end

--- Gives nothing if the call can only be to GLSL's function of the same name.
---@param node enki.Node the call's syntax
---@param overloads enki.Node[]
---@param arguments enki.Node[]
---@return enki.Node?
function Resolver:call_helper(node, overloads, arguments)
  local candidates, may_be_builtin = self:candidates(overloads, arguments), builtins.FUNCTIONS[node.name]
  if #candidates == 0 then
    return not may_be_builtin and self:refuse_call(node, overloads, arguments) or nil
  end
  local call = { tag = "call", at = node.at, callees = {} }
  for i, candidate in ipairs(candidates) do
    -- A cycle through a call that may not be the one meant is left for shaderc to judge.
    local was_guessing = self.is_guessing
    self.is_guessing = was_guessing or #candidates > 1 or may_be_builtin
    local instance = self:instance(candidate, arguments)
    local is_recursion = not instance.body and not self.is_guessing
    self.is_guessing = was_guessing
    if i > 1 and instance.glsl ~= call.glsl then
      source.fail(
        node.at,
        ("this call could mean more than one '%s'"):format(node.name),
        "give them different names"
      )
    elseif is_recursion then
      source.fail(node.at, ("'%s' calls itself, and GLSL has no recursion"):format(node.name))
    end
    call.callees[#call.callees + 1] = instance.body and instance
    call.is_uncertain = call.is_uncertain or may_be_builtin or i > 1 and instance.returns ~= call.type
    call.glsl, call.type = instance.glsl, instance.returns
  end
  call.type = not call.is_uncertain and call.type or nil
  mark_outputs(candidates, arguments)
  for i, formal in ipairs(candidates[1].formals) do
    local values = (not formal.by_name or is_copied(arguments[i])) and { Resolver.as_value(arguments[i]) }
      or arguments[i].resource and arguments[i]
      or {}
    table.move(values, 1, #values, #call + 1, call)
  end
  return call
end
