--- The user's own expressions, statements and functions.
---@class enki.Emitter
local Emitter = require("enki.compiler.emit.emitter")
local source = require("enki.compiler.source")
local types = require("enki.types")

---@type table<string, fun(self: enki.Emitter, node: enki.Node): string>
local EXPRESSIONS = {}

function EXPRESSIONS.literal(_, node)
  return node.text
end
EXPRESSIONS.glsl = EXPRESSIONS.literal

function EXPRESSIONS.zero(self, node)
  return self:zero(node.type)
end

function EXPRESSIONS.unary(self, node)
  return ("(%s%s)"):format(node.operator, self:expression(node[1]))
end

function EXPRESSIONS.binary(self, node)
  return ("(%s %s %s)"):format(self:expression(node[1]), node.operator, self:expression(node[2]))
end

function EXPRESSIONS.choice(self, node)
  return ("(%s ? %s : %s)"):format(
    self:expression(node[1]),
    self:expression(node[2]),
    self:expression(node[3])
  )
end

function EXPRESSIONS.access(self, node)
  local place = self:place(node)
  return Emitter.after(place.setup, self:read(place))
end

function EXPRESSIONS.length(self, node)
  return self:length_of(node.resource)
end

function EXPRESSIONS.value_length(self, node)
  return ("(%s).length()"):format(self:expression(node[1]))
end

--- Puts an expression between what its targets need before and afterwards, and keeps its value.
---@param self enki.Emitter
---@param node enki.Node
---@param before string[]
---@param text string
---@param afterwards string[]
---@return string
local function around(self, node, before, text, afterwards)
  if #afterwards == 0 then
    return text
  elseif node.is_uncertain and not node.is_discarded then
    source.fail(
      node.at,
      "an indexed element cannot be this function's output here",
      "pass a local variable, then store it"
    )
  end
  local result = node.type and not node.is_discarded and self:temporary(node.type)
  before[#before + 1] = result and ("%s = %s"):format(result, text) or text
  table.move(afterwards, 1, #afterwards, #before + 1, before)
  return Emitter.after(before, result or (node.type and self:zero(node.type) or "true"))
end

function EXPRESSIONS.assign(self, node)
  local before, afterwards = {}, {}
  local target = self:target(node[1], before, afterwards)
  local text = node[2] and ("(%s %s %s)"):format(target, node.operator, self:expression(node[2]))
    or node.is_postfix and ("(%s%s)"):format(target, node.operator)
    or ("(%s%s)"):format(node.operator, target)
  return around(self, node, before, text, afterwards)
end
EXPRESSIONS.step = EXPRESSIONS.assign

function EXPRESSIONS.call(self, node)
  local before, afterwards, arguments = {}, {}, {}
  for i, argument in ipairs(node) do
    arguments[i] = argument.is_written and self:target(argument, before, afterwards)
      or self:expression(argument)
  end
  local text = ("%s(%s)"):format(node.glsl or self:type(node.type), table.concat(arguments, ", "))
  return around(self, node, before, text, afterwards)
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

--- Each adds lines through `self:line`.
---@type table<string, fun(self: enki.Emitter, node: enki.Node)>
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
---@param self enki.Emitter
---@param node enki.Node
---@return string
local function start(self, node)
  -- Unrolled, each copy of a loop's exits would nest inside the last, out of the analysis's sight.
  local attribute = node.has_exits and self.device.nesting_cap > 0 and "dont_unroll" or node.attribute
  return self:mark(node.at) .. (attribute and ("[[%s]] "):format(attribute) or "")
end

function STATEMENTS.sequence(self, node)
  for _, statement in ipairs(node) do
    STATEMENTS[statement.tag](self, statement)
  end
end

function STATEMENTS.block(self, node)
  self:block(node, "")
end

-- An undefined value could pass a bounds check as one number, and then index as another.
function STATEMENTS.declare(self, node)
  local variable = node.variable
  local declared = self:mark(node.at) .. self:declarator(variable)
  if not node.is_zeroed_by_loop then
    self:line(("%s = %s;"):format(declared, node[1] and self:expression(node[1]) or "{}"))
    return
  end
  local innermost, count = types.innermost(variable.type)
  local element = Emitter.flat_element(variable.glsl, variable.type)
  self:line(
    ("%s; [[dont_unroll]] for (uint i = 0u; i < %du; i++) %s = %s;"):format(
      declared,
      count,
      element,
      self:zero(innermost)
    )
  )
end

function STATEMENTS.expression(self, node)
  self:line(("%s%s;"):format(self:mark(node.at), node[1] and self:expression(node[1]) or ""))
end

STATEMENTS["if"] = function(self, node)
  self:block(node[2], ("%sif (%s) "):format(start(self, node), self:expression(node[1])))
  if node[3] then
    self:block(node[3], "else ")
  end
end

function STATEMENTS.loop(self, node)
  self:line("{")
  if node[1] then
    STATEMENTS[node[1].tag](self, node[1])
  end
  local opening, guard = start(self, node), self:loop_guard(node)
  local test = node[2] and self:expression(node[2]) or "true"
  test = guard and ("%s && %s"):format(test, guard) or test
  if node.tests_last then
    self:block(node[4], opening .. "do ", (" while (%s%s);"):format(self:mark(node[2].at), test))
  else
    self:block(
      node[4],
      ("%sfor (; %s; %s) "):format(opening, test, node[3] and self:expression(node[3]) or "")
    )
  end
  self:line("}")
end

function STATEMENTS.switch(self, node)
  self:block(node[2], ("%sswitch (%s) "):format(start(self, node), self:expression(node[1])))
end

function STATEMENTS.case(self, node)
  self:line(self:mark(node.at) .. (node[1] and ("case %s:"):format(self:expression(node[1])) or "default:"))
end

STATEMENTS["return"] = function(self, node)
  self:line(("%sreturn %s;"):format(self:mark(node.at), node[1] and self:expression(node[1]) or ""))
end

function STATEMENTS.jump(self, node)
  self:line(("%s%s;"):format(self:mark(node.at), node.keyword))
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
        self:line(("%s = %s;"):format(parameter.variable.glsl, self:zero(parameter.variable.type)))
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
