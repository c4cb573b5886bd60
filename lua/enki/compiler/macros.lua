--- Macro definitions and their expansion, as in C.
local lex = require("enki.compiler.lex")
local source = require("enki.compiler.source")

---@class enki.Macro
---@field body enki.Token[]
---@field parameters? table<string, integer>
---@field arity? integer
---@field active? boolean being expanded

---@class enki.Macros
---@field defined table<string, enki.Macro>
---@field produced integer
local Macros = {}
Macros.__index = Macros

---@return enki.Macros
function Macros.new()
  return setmetatable({ defined = {}, produced = 0 }, Macros)
end

---@param line enki.Token[] from the name on
---@param directive enki.Token
function Macros:define(line, directive)
  local name = line[1]
  if not name or name.kind ~= "name" then
    source.fail(directive, "#define needs a name")
  end
  local macro, next_index = {}, 2
  if line[2] and line[2].text == "(" and not line[2].spaced then
    macro.parameters, macro.arity = {}, 0
    local closed = line[3] and line[3].text == ")"
    next_index = closed and 4 or 3
    while not closed do
      local parameter, separator = line[next_index], line[next_index + 1]
      if not separator or parameter.kind ~= "name" or not separator.text:find("^[,)]$") then
        source.fail(
          directive,
          ("the parameters of the macro '%s' must be names between commas"):format(name.text)
        )
      end
      macro.arity = macro.arity + 1
      macro.parameters[parameter.text] = macro.arity
      closed, next_index = separator.text == ")", next_index + 2
    end
  end
  macro.body = table.move(line, next_index, #line, 1, {})
  self.defined[name.text] = macro
end

--- Pops the next token. The stack also holds, after each expansion, the macro that it came from.
---@param stack table[]
---@return enki.Token?
local function pop(stack)
  local item = table.remove(stack)
  while item and item.body do
    item.active = false
    item = table.remove(stack)
  end
  return item
end

---@param stack table[]
---@param name enki.Token
---@param macro enki.Macro
---@return enki.Token[][]
function Macros:take_arguments(stack, name, macro)
  local arguments, open = { {} }, 1
  while true do
    local token = pop(stack)
    if not token then
      source.fail(name, ("the call of the macro '%s' is not closed"):format(name.text))
    end
    ---@cast token enki.Token
    self:count(name, 1)
    open = open + (token.text == "(" and 1 or token.text == ")" and -1 or 0)
    if open == 0 then
      break
    elseif token.text == "," and open == 1 then
      arguments[#arguments + 1] = {}
    else
      table.insert(arguments[#arguments], token)
    end
  end
  if #arguments ~= macro.arity and not (macro.arity == 0 and #arguments == 1 and #arguments[1] == 0) then
    source.fail(
      name,
      ("the macro '%s' takes %d arguments, not %d"):format(name.text, macro.arity, #arguments)
    )
  end
  return arguments
end

---@param at enki.Token
---@param amount integer
function Macros:count(at, amount)
  self.produced = self.produced + amount
  source.check_limit(at, "tokens from macros", self.produced)
end

---@param token enki.Token|{ kind: string, text: string }
---@param at enki.Token
---@return enki.Token
local function moved(token, at)
  return { kind = token.kind, text = token.text, file = at.file, line = at.line }
end

---@param left enki.Token
---@param right enki.Token
---@param at enki.Token
---@return enki.Token
local function paste(left, right, at)
  local text = left.text .. right.text
  source.check_limit(at, "characters in a name or number", #text)
  local tokens = lex({ text = text, lines_before = 0, folder = "" })
  if #tokens ~= 2 then
    source.fail(at, ("## makes '%s', which is not one token"):format(text))
  end
  return moved(tokens[1], at)
end

--- The body's own tokens take the place of the call, so that errors point there.
---@param macro enki.Macro
---@param arguments enki.Token[][]
---@param at enki.Token
---@param depth integer
---@return enki.Token[]
function Macros:substitute(macro, arguments, at, depth)
  local result, expanded, body = {}, {}, macro.body
  local operand_start = 1
  for i, token in ipairs(body) do
    local number = macro.parameters and macro.parameters[token.text]
    local joins = i > 1 and body[i - 1].text == "##"
    local tokens = token.text == "##" and {} or { moved(token, at) }
    if number and (joins or body[i + 1] and body[i + 1].text == "##") then
      tokens = arguments[number]
    elseif number then
      expanded[number] = expanded[number] or self:expand(arguments[number], {}, depth + 1)
      tokens = expanded[number]
    end
    self:count(at, #tokens + 1)
    if not joins and token.text ~= "##" then
      operand_start = #result + 1
    end
    local first = 1
    if joins and tokens[1] and #result >= operand_start then
      result[#result], first = paste(result[#result], tokens[1], at), 2
    end
    table.move(tokens, first, #tokens, #result + 1, result)
  end
  return result
end

---@param stack table[]
---@param tokens enki.Token[]
local function push_all(stack, tokens)
  for i = #tokens, 1, -1 do
    stack[#stack + 1] = tokens[i]
  end
end

--- Takes the next token if it opens a macro's arguments.
---@param stack table[]
---@return boolean
local function take_parenthesis(stack)
  local token = pop(stack)
  if token and token.text == "(" then
    return true
  end
  stack[#stack + 1] = token
  return false
end

--- Appends the expansion of `tokens` to `output`.
---@param tokens enki.Token[]
---@param output enki.Token[]
---@param depth integer
---@return enki.Token[] output
function Macros:expand(tokens, output, depth)
  local stack = {}
  push_all(stack, tokens)
  for token in pop, stack do
    local macro = token.kind == "name" and not token.frozen and self.defined[token.text]
    if macro and macro.active then
      token = moved(token, token)
      token.frozen = true
      output[#output + 1] = token
    elseif macro and (not macro.parameters or take_parenthesis(stack)) then
      source.check_limit(token, "levels of nesting", depth)
      local arguments = macro.parameters and self:take_arguments(stack, token, macro) or {}
      local replacement = self:substitute(macro, arguments, token, depth)
      macro.active = true
      stack[#stack + 1] = macro
      push_all(stack, replacement)
    elseif token.text == "__LINE__" then
      output[#output + 1] =
        moved({ kind = "number", text = tostring(token.file.lines_before + token.line) }, token)
    else
      output[#output + 1] = token
    end
  end
  return output
end

return Macros
