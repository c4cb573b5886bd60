--- Statements. Every loop becomes one node with the children: start, condition, step, body.
local declaration = require("enki.compiler.parse.declaration")
local expression = require("enki.compiler.parse.expression")
local source = require("enki.compiler.source")
local words = require("enki.compiler.words")

local statement = {}

local ATTRIBUTES = words("unroll dont_unroll loop flatten dont_flatten branch")

---@param cursor enki.Cursor
---@return enki.Node
local function condition(cursor)
  cursor:expect("(")
  local node = expression.parse(cursor)
  cursor:expect(")")
  return node
end

---@param cursor enki.Cursor
---@param closer string
---@return enki.Node|false
local function optional_expression(cursor, closer)
  local node = cursor.token.text ~= closer and expression.parse(cursor)
  cursor:expect(closer)
  return node
end

--- A declaration or an expression, through its semicolon.
---@param cursor enki.Cursor
---@return enki.Node
local function simple(cursor)
  local token = cursor.token
  if declaration.starts(cursor) then
    local qualifiers = declaration.qualifiers(cursor)
    return declaration.variables(cursor, qualifiers, declaration.type(cursor))
  end
  return { tag = "expression", at = token, optional_expression(cursor, ";") }
end

--- The statement under an `if` or a loop, always as a block.
---@param cursor enki.Cursor
---@return enki.Node
local function body(cursor)
  local node = cursor:nested(statement.parse)
  return node.tag == "block" and node or { tag = "block", at = node.at, node }
end

---@param cursor enki.Cursor
---@return enki.Node
function statement.block(cursor)
  local node = { tag = "block", at = cursor:expect("{") }
  while not cursor:accept("}") do
    if cursor.token.kind == "end" then
      cursor:fail("'}'")
    end
    node[#node + 1] = cursor.token.text == "{" and cursor:nested(statement.block) or statement.parse(cursor)
  end
  return node
end

--- By keyword, which has been passed.
---@type table<string, fun(cursor: enki.Cursor, at: enki.Token): enki.Node>
local KEYWORDS = {}

KEYWORDS["if"] = function(cursor, at)
  return {
    tag = "if",
    at = at,
    condition(cursor),
    body(cursor),
    cursor:accept("else") and body(cursor) or false,
  }
end

KEYWORDS["for"] = function(cursor, at)
  cursor:expect("(")
  return {
    tag = "loop",
    at = at,
    simple(cursor),
    optional_expression(cursor, ";"),
    optional_expression(cursor, ")"),
    body(cursor),
  }
end

KEYWORDS["while"] = function(cursor, at)
  return { tag = "loop", at = at, false, condition(cursor), false, body(cursor) }
end

KEYWORDS["do"] = function(cursor, at)
  local repeated = body(cursor)
  cursor:expect("while")
  local node = { tag = "loop", at = at, tests_last = true, false, condition(cursor), false, repeated }
  cursor:expect(";")
  return node
end

function KEYWORDS.switch(cursor, at)
  return { tag = "switch", at = at, condition(cursor), cursor:nested(statement.block) }
end

function KEYWORDS.case(cursor, at)
  return { tag = "case", at = at, optional_expression(cursor, ":") }
end

function KEYWORDS.default(cursor, at)
  cursor:expect(":")
  return { tag = "case", at = at, false }
end

KEYWORDS["return"] = function(cursor, at)
  return { tag = "return", at = at, optional_expression(cursor, ";") }
end

KEYWORDS["break"] = function(cursor, at)
  cursor:expect(";")
  return { tag = "jump", at = at, keyword = at.text }
end
KEYWORDS.continue = KEYWORDS["break"]

--- As in `[[unroll]] for (...)`.
---@param cursor enki.Cursor
---@return string
local function attribute(cursor)
  cursor:expect("[")
  local name = cursor:expect_name("an attribute")
  if not ATTRIBUTES[name.text] then
    source.fail(name, ("there is no attribute [[%s]]"):format(name.text))
  end
  cursor:expect("]")
  cursor:expect("]")
  return name.text
end

---@param cursor enki.Cursor
---@return enki.Node
function statement.parse(cursor)
  local asked = cursor:accept("[") and attribute(cursor)
  local parse = KEYWORDS[cursor.token.text]
  local node = parse and parse(cursor, cursor:advance())
    or cursor.token.text == "{" and statement.block(cursor)
    or simple(cursor)
  node.attribute = asked
  return node
end

return statement
