--- Types, variables, structs and parameters.
local Cursor = require("enki.compiler.parse.cursor")
local expression = require("enki.compiler.parse.expression")
local source = require("enki.compiler.source")
local words = require("enki.compiler.words")

local declaration = {}

local QUALIFIERS = words("const in out inout uniform shared precise highp mediump lowp")
local MEMORY_QUALIFIERS = words("volatile coherent restrict readonly writeonly")
-- These are qualifiers only where a type and a name follow, and ordinary names elsewhere.
local SOFT_QUALIFIERS = words("atomic append")

--- How far ahead the first token after any `[...]` groups is.
---@param cursor enki.Cursor
---@param ahead integer
---@return integer
local function past_brackets(cursor, ahead)
  local open = 0
  while open > 0 or cursor:peek(ahead).text == "[" do
    local token = cursor:peek(ahead)
    if token.kind == "end" then
      break
    end
    open, ahead = open + (token.text == "[" and 1 or token.text == "]" and -1 or 0), ahead + 1
  end
  return ahead
end

---@param cursor enki.Cursor
---@return boolean
function declaration.starts(cursor)
  local token = cursor.token
  return QUALIFIERS[token.text]
    or token.text == "struct"
    or Cursor.is_name(token) and Cursor.is_name(cursor:peek(past_brackets(cursor, 1)))
end

---@param cursor enki.Cursor
---@return table<string, true>
function declaration.qualifiers(cursor)
  local found = {}
  if MEMORY_QUALIFIERS[cursor.token.text] and cursor:peek(1).kind == "name" then
    source.fail(
      cursor.token,
      ("enki has no '%s'"):format(cursor.token.text),
      "cells see each other's writes through barrier(), atomics and their orderings"
    )
  end
  while
    QUALIFIERS[cursor.token.text]
    or SOFT_QUALIFIERS[cursor.token.text]
      and Cursor.is_name(cursor:peek(1))
      and Cursor.is_name(cursor:peek(past_brackets(cursor, 2)))
  do
    found[cursor:advance().text] = true
  end
  return found
end

--- Outermost first, with `false` for `[]`, followed by `inner`.
---@param cursor enki.Cursor
---@param inner? (enki.Node|false)[]
---@return (enki.Node|false)[]
local function dimensions(cursor, inner)
  local found = {}
  while cursor:accept("[") do
    found[#found + 1] = cursor.token.text ~= "]" and cursor:nested(expression.assignment)
    source.check_limit(cursor:expect("]"), "levels of nesting", #found)
  end
  return table.move(inner or {}, 1, inner and #inner or 0, #found + 1, found)
end

--- A name with its dimensions, which come before those of its type.
---@param cursor enki.Cursor
---@param written enki.Node the type
---@return enki.Node
local function declarator(cursor, written)
  local name = cursor:expect_name("a name")
  return {
    tag = "declarator",
    at = name,
    name = name.text,
    written = written,
    dimensions = dimensions(cursor, written.dimensions),
  }
end

---@param cursor enki.Cursor
---@return enki.Node
local function struct(cursor)
  local name = cursor:expect_name("the struct's name")
  local node = { tag = "struct", at = name, name = name.text }
  cursor:expect("{")
  repeat
    for qualifier in pairs(declaration.qualifiers(cursor)) do
      if not qualifier:find("p$") then
        source.fail(cursor.token, ("a struct's field cannot be '%s'"):format(qualifier))
      end
    end
    local written = declaration.type(cursor)
    if written.struct then
      source.fail(written.at, "a struct cannot be declared inside another", "declare it first, by itself")
    end
    repeat
      node[#node + 1] = declarator(cursor, written)
    until not cursor:accept(",")
    cursor:expect(";")
  until cursor:accept("}")
  return node
end

---@param cursor enki.Cursor
---@return enki.Node
function declaration.type(cursor)
  local defined = cursor:accept("struct") and cursor:nested(struct)
  local name = defined and defined.at or cursor:accept("void") or cursor:expect_name("a type")
  return { tag = "type", at = name, name = name.text, struct = defined, dimensions = dimensions(cursor) }
end

--- The rest of a declaration, through its semicolon. Each declarator's only child is its initializer.
---@param cursor enki.Cursor
---@param qualifiers table<string, true>
---@param written enki.Node
---@return enki.Node
function declaration.variables(cursor, qualifiers, written)
  local node = { tag = "declaration", at = written.at, struct = written.struct }
  if not (written.struct and cursor.token.text == ";") then
    repeat
      local variable = declarator(cursor, written)
      variable.qualifiers, variable[1] =
        qualifiers, cursor:accept("=") and expression.initializer(cursor) or false
      node[#node + 1] = variable
    until not cursor:accept(",")
  end
  cursor:expect(";")
  return node
end

--- From the opening parenthesis through the closing one.
---@param cursor enki.Cursor
---@return enki.Node[]
function declaration.parameters(cursor)
  local found = {}
  cursor:expect("(")
  if cursor.token.text == "void" and cursor:peek(1).text == ")" then
    cursor:advance()
  end
  while not cursor:accept(")") do
    if #found > 0 then
      cursor:expect(",")
    end
    local qualifiers = declaration.qualifiers(cursor)
    local written = declaration.type(cursor)
    local unnamed = cursor.token.text == "," or cursor.token.text == ")"
    local parameter = unnamed
        and { tag = "declarator", at = written.at, written = written, dimensions = written.dimensions }
      or declarator(cursor, written)
    parameter.qualifiers = qualifiers
    found[#found + 1] = parameter
    source.check_limit(parameter.at, "parameters", #found)
  end
  return found
end

return declaration
