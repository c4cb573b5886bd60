--- The user's own expressions, statements and functions.
---@class enki.Emitter
local Emitter = require("enki.compiler.emit.emitter")
local source = require("enki.compiler.source")
local types = require("enki.types")

---@type table<string, fun(emitter: enki.Emitter, node: enki.Node): string>
local EXPRESSIONS = {}

function EXPRESSIONS.literal(_, node)
  return node.text
end
EXPRESSIONS.glsl = EXPRESSIONS.literal

function EXPRESSIONS.zero(emitter, node)
  return emitter:zero(node.type)
end

function EXPRESSIONS.unary(emitter, node)
  return ("(%s%s)"):format(node.operator, emitter:expression(node[1]))
end

function EXPRESSIONS.binary(emitter, node)
  return ("(%s %s %s)"):format(emitter:expression(node[1]), node.operator, emitter:expression(node[2]))
end

function EXPRESSIONS.choice(emitter, node)
  return ("(%s ? %s : %s)"):format(
    emitter:expression(node[1]),
    emitter:expression(node[2]),
    emitter:expression(node[3])
  )
end

function EXPRESSIONS.access(emitter, node)
  local place = emitter:place(node)
  return Emitter.after(place.setup, emitter:read(place))
end

function EXPRESSIONS.length(emitter, node)
  return emitter:length_of(node.resource)
end

function EXPRESSIONS.value_length(emitter, node)
  return ("(%s).length()"):format(emitter:expression(node[1]))
end

--- Puts an expression between what its targets need before and afterwards, and keeps its value.
---@param emitter enki.Emitter
---@param node enki.Node
---@param before string[]
---@param text string
---@param afterwards string[]
---@return string
local function around(emitter, node, before, text, afterwards)
  if #afterwards == 0 then
    return text
  elseif node.is_uncertain and not node.is_discarded then
    source.fail(
      node.at,
      "an indexed element cannot be this function's output here",
      "pass a local variable, then store it"
    )
  end
  local result = node.type and not node.is_discarded and emitter:temporary(node.type)
  before[#before + 1] = result and ("%s = %s"):format(result, text) or text
  table.move(afterwards, 1, #afterwards, #before + 1, before)
  return Emitter.after(before, result or (node.type and emitter:zero(node.type) or "true"))
end

function EXPRESSIONS.assign(emitter, node)
  local before, copy_in, afterwards = {}, {}, {}
  local target = emitter:target(node[1], before, copy_in, afterwards)
  local value = node[2] and emitter:expression(node[2])
  -- The value may change the target, which must therefore be read after it.
  if value and #copy_in > 0 and node[2].type then
    local held = emitter:temporary(node[2].type)
    before[#before + 1], value = ("%s = %s"):format(held, value), held
  end
  before[#before + 1] = copy_in[1]
  local text = value and ("(%s %s %s)"):format(target, node.operator, value)
    or node.is_postfix and ("(%s%s)"):format(target, node.operator)
    or ("(%s%s)"):format(node.operator, target)
  return around(emitter, node, before, text, afterwards)
end
EXPRESSIONS.step = EXPRESSIONS.assign

function EXPRESSIONS.call(emitter, node)
  local afterwards, arguments = {}, {}
  for i, argument in ipairs(node) do
    local before = {}
    arguments[i] = argument.is_written and emitter:target(argument, before, before, afterwards)
      or emitter:expression(argument)
    -- An output must be an lvalue, so what it needs first goes inside its index, and runs in its turn.
    if #before > 0 then
      arguments[i] = ("%s[%s]"):format(arguments[i]:match("^[^[]*"), Emitter.after(before, "0"))
    end
  end
  local text = ("%s(%s)"):format(node.glsl or emitter:type(node.type), table.concat(arguments, ", "))
  return around(emitter, node, {}, text, afterwards)
end
EXPRESSIONS.builtin, EXPRESSIONS.construct = EXPRESSIONS.call, EXPRESSIONS.call

--- The tags that are not here have a method of their own name.
---@param node enki.Node
---@return string
function Emitter:expression(node)
  local at, last = node.at, self.marked[#self.marked]
  local mark = #node == 0 and not (last and last.line == at.line and last.file == at.file) and self:mark(at)
    or ""
  return mark .. (EXPRESSIONS[node.tag] or self[node.tag])(self, node)
end

---@param variable enki.Variable
---@return string
function Emitter:declarator(variable)
  return ("%s%s%s %s"):format(
    variable.is_const and "const " or "",
    variable.is_precise and "precise " or "",
    self:type(variable.type),
    variable.glsl
  )
end

--- Gives nothing for a variable that starts as zero. Array sizes and indices use the compiler's own value for
--- an integer constant, so every other use gets that value too.
---@param variable enki.Variable
---@param initializer? enki.Node|false
---@return string?
function Emitter:initial_value(variable, initializer)
  local known = variable.constant
  if known and types.is_integer(known.type) then
    return ("%s(%s)"):format(
      known.type.name,
      known.type.size == 8 and ("0x%xul"):format(known.value) or known.value
    )
  end
  return initializer and (initializer.tag ~= "zero" or variable.is_const) and self:expression(initializer)
    or nil
end

--- Each adds lines through `emitter:line`.
---@type table<string, fun(emitter: enki.Emitter, node: enki.Node)>
local STATEMENTS = {}

---@param text string
function Emitter:line(text)
  self.lines[#self.lines + 1] = self.indent .. text
end

---@param node enki.Node
---@param opening string
---@param closing? string
function Emitter:block(node, opening, closing)
  local indent = self.indent
  self:line(opening .. "{")
  self.indent = #indent < 40 and indent .. "  " or indent
  STATEMENTS.sequence(self, node)
  self.indent = indent
  self:line("}" .. (closing or ""))
end

--- The start of a statement's first line.
---@param emitter enki.Emitter
---@param node enki.Node
---@return string
local function start(emitter, node)
  -- Unrolled, each copy of a loop's exits would nest inside the last, out of the analysis's sight.
  local attribute = node.has_exits and emitter.device.nesting_cap > 0 and "dont_unroll" or node.attribute
  return emitter:mark(node.at) .. (attribute and ("[[%s]] "):format(attribute) or "")
end

function STATEMENTS.sequence(emitter, node)
  for _, statement in ipairs(node) do
    STATEMENTS[statement.tag](emitter, statement)
  end
end

function STATEMENTS.block(emitter, node)
  emitter:block(node, "")
end

-- An undefined value could pass a bounds check as one number, and then index as another.
function STATEMENTS.declare(emitter, node)
  local variable = node.variable
  local declared, value =
    emitter:mark(node.at) .. emitter:declarator(variable), emitter:initial_value(variable, node[1])
  emitter:line(
    value and ("%s = %s;"):format(declared, value)
      or ("%s; %s"):format(declared, emitter:zeroing(variable.glsl, variable.type))
  )
end

function STATEMENTS.expression(emitter, node)
  emitter:line(("%s%s;"):format(emitter:mark(node.at), node[1] and emitter:expression(node[1]) or ""))
end

STATEMENTS["if"] = function(emitter, node)
  emitter:block(node[2], ("%sif (%s) "):format(start(emitter, node), emitter:expression(node[1])))
  if node[3] then
    emitter:block(node[3], "else ")
  end
end

function STATEMENTS.loop(emitter, node)
  emitter:line("{")
  if node[1] then
    STATEMENTS[node[1].tag](emitter, node[1])
  end
  local opening, guard = start(emitter, node), emitter:loop_guard(node)
  local test = node[2] and emitter:expression(node[2]) or "true"
  test = guard and ("%s && %s"):format(test, guard) or test
  if node.tests_last then
    emitter:block(node[4], opening .. "do ", (" while (%s%s);"):format(emitter:mark(node[2].at), test))
  else
    emitter:block(
      node[4],
      ("%sfor (; %s; %s) "):format(opening, test, node[3] and emitter:expression(node[3]) or "")
    )
  end
  emitter:line("}")
end

function STATEMENTS.switch(emitter, node)
  emitter:block(node[2], ("%sswitch (%s) "):format(start(emitter, node), emitter:expression(node[1])))
end

function STATEMENTS.case(emitter, node)
  emitter:line(
    emitter:mark(node.at) .. (node[1] and ("case %s:"):format(emitter:expression(node[1])) or "default:")
  )
end

STATEMENTS["return"] = function(emitter, node)
  emitter:line(("%sreturn %s;"):format(emitter:mark(node.at), node[1] and emitter:expression(node[1]) or ""))
end

function STATEMENTS.jump(emitter, node)
  emitter:line(("%s%s;"):format(emitter:mark(node.at), node.keyword))
end

---@param instance enki.Function
---@return string
function Emitter:prototype(instance)
  local parameters = {}
  for i, parameter in ipairs(instance.parameters) do
    parameters[i] = ("%s %s"):format(parameter.direction, self:declarator(parameter.variable))
  end
  return ("%s%s %s(%s)"):format(
    self:mark(instance.at),
    instance.returns and self:type(instance.returns) or "void",
    instance.glsl,
    table.concat(parameters, ", ")
  )
end

--- Collects the lines that `emit` adds, after the temporaries that they need.
---@param emit fun()
---@return string[]
function Emitter:body(emit)
  self.lines, self.temporaries, self.indent = {}, {}, ""
  emit()
  local declarations = #self.temporaries > 0 and { table.concat(self.temporaries, " ") } or {}
  return table.move(self.lines, 1, #self.lines, #declarations + 1, declarations)
end

---@param instance enki.Function
---@return string
function Emitter:definition(instance)
  local lines = self:body(function()
    for _, parameter in ipairs(instance.parameters) do
      if parameter.direction == "out" then
        self:line(self:zeroing(parameter.variable.glsl, parameter.variable.type))
      end
    end
    STATEMENTS.sequence(self, instance.body)
    -- A faulty cell can leave a loop that otherwise only `return` ends.
    local last = instance.body[#instance.body]
    if instance.returns and instance.has_return and last.tag ~= "return" then
      self:line(("return %s;"):format(self:zero(instance.returns)))
    end
  end)
  return ("%s {\n  %s\n}"):format(self:prototype(instance), table.concat(lines, "\n  "))
end
