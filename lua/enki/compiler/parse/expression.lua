--- Expressions, by precedence climbing.
local Cursor = require("enki.compiler.parse.cursor")
local source = require("enki.compiler.source")
local types = require("enki.types")
local words = require("enki.compiler.words")

local expression = {}

local PRECEDENCE = {}
for level, operators in ipairs({
  "||",
  "^^",
  "&&",
  "|",
  "^",
  "&",
  "== !=",
  "< > <= >=",
  "<< >>",
  "+ -",
  "* / %",
}) do
  for operator in pairs(words(operators)) do
    PRECEDENCE[operator] = level
  end
end
local ASSIGNMENTS = words("= += -= *= /= %= <<= >>= &= |= ^=")
local PREFIXES = words("+ - ! ~")

local INTEGER_SUFFIXES = { [""] = "int", u = "uint", l = "int64_t", ul = "uint64_t" }
local FLOAT_SUFFIXES = { [""] = "float", f = "float", lf = "double" }
local ESCAPES = { n = "\n", t = "\t", r = "\r", ["\\"] = "\\", ['"'] = '"', ["'"] = "'" }

--- Notes the height of a node, which every later pass, and shaderc, recurses through.
---@param node enki.Node
---@return enki.Node
local function measured(node)
  local height = 0
  for _, child in ipairs(node) do
    height = math.max(height, child and child.height or 0)
  end
  node.height = height + 1
  source.check_limit(node.at, "operators in a chain", node.height)
  return node
end

---@param token enki.Token
---@return enki.Node
local function number(token)
  local text = token.text:lower()
  local digits, suffix = text:match("^(0x%x+)(%a*)$")
  if not digits then
    digits, suffix = text:match("^(%d+)(%a*)$")
  end
  local value, name
  if digits and INTEGER_SUFFIXES[suffix] then
    local base = digits:find("^0x") and 16 or digits:find("^0") and 8 or 10
    value, name = tonumber((digits:gsub("^0x", "")), base), INTEGER_SUFFIXES[suffix]
  else
    digits, suffix = text:match("^([%d.][%d.e+-]*)(%a*)$")
    value, name = digits and digits:find("[.e]") and tonumber(digits), FLOAT_SUFFIXES[suffix]
  end
  if not value or not name then
    source.fail(token, ("'%s' is not a number"):format(token.text))
  end
  return { tag = "literal", at = token, text = token.text, value = value, type = types.named[name] }
end

---@param token enki.Token
---@return string
local function unescape(token)
  local text = token.text:sub(2, -2):gsub("%z", " "):gsub("\\(.)", function(letter)
    return ESCAPES[letter] or source.fail(token, ("a string cannot have the escape \\%s"):format(letter))
  end)
  return text
end

---@param cursor enki.Cursor
---@return enki.Node
local function primary(cursor)
  local token = cursor.token
  if token.kind == "number" then
    return number(cursor:advance())
  elseif token.kind == "string" then
    local parts = {}
    while cursor.token.kind == "string" do
      parts[#parts + 1] = unescape(cursor:advance())
    end
    return { tag = "string", at = token, text = table.concat(parts) }
  elseif cursor:accept("true") or cursor:accept("false") then
    return {
      tag = "literal",
      at = token,
      text = token.text,
      value = token.text == "true" and 1 or 0,
      type = types.named.bool,
    }
  elseif cursor:accept("(") then
    local inner = cursor:nested(expression.parse)
    cursor:expect(")")
    return inner
  elseif not Cursor.is_name(token) then
    cursor:fail("a value")
  end
  return { tag = "name", at = cursor:advance(), name = token.text }
end

--- Appends the arguments, after the opening parenthesis, to the node's children.
---@param cursor enki.Cursor
---@param node enki.Node
---@return enki.Node
local function arguments(cursor, node)
  if not cursor:accept(")") then
    repeat
      node[#node + 1] = cursor:nested(expression.assignment)
    until not cursor:accept(",")
    cursor:expect(")")
  end
  return measured(node)
end

--- `f(...)`, or an array's constructor such as `float[3](...)`, whose start was parsed as indexing.
---@param cursor enki.Cursor
---@param callee enki.Node
---@return enki.Node
local function call(cursor, callee)
  local dimensions = {}
  while callee.tag == "index" do
    table.insert(dimensions, 1, callee[2])
    callee = callee[1]
  end
  if callee.tag ~= "name" then
    source.fail(cursor.token, "only a function or a type can be called")
  end
  return arguments(cursor, { tag = "call", at = callee.at, name = callee.name, dimensions = dimensions })
end

---@param cursor enki.Cursor
---@return enki.Node
local function postfix(cursor)
  local node = primary(cursor)
  while true do
    local token = cursor.token
    if cursor:accept("[") then
      node = measured({
        tag = "index",
        at = token,
        node,
        cursor.token.text ~= "]" and cursor:nested(expression.parse),
      })
      cursor:expect("]")
    elseif cursor:accept("(") then
      node = call(cursor, node)
    elseif cursor:accept(".") then
      local name = cursor:expect_name("a field's name")
      node = { tag = cursor:accept("(") and "method" or "field", at = name, name = name.text, node }
      node = node.tag == "method" and arguments(cursor, node) or measured(node)
    elseif cursor:accept("++") or cursor:accept("--") then
      node = measured({ tag = "step", at = token, operator = token.text, is_postfix = true, node })
    else
      return node
    end
  end
end

---@param cursor enki.Cursor
---@return enki.Node
local function unary(cursor)
  local token = cursor.token
  local tag = PREFIXES[token.text] and "unary" or (token.text == "++" or token.text == "--") and "step"
  if not tag then
    return postfix(cursor)
  end
  return measured({ tag = tag, at = cursor:advance(), operator = token.text, cursor:nested(unary) })
end

---@param cursor enki.Cursor
---@param weakest integer
---@return enki.Node
local function binary(cursor, weakest)
  local node = unary(cursor)
  while (PRECEDENCE[cursor.token.text] or 0) >= weakest do
    local token = cursor:advance()
    node = measured({
      tag = "binary",
      at = token,
      operator = token.text,
      node,
      binary(cursor, PRECEDENCE[token.text] + 1),
    })
  end
  return node
end

--- An expression with no comma operator.
---@param cursor enki.Cursor
---@return enki.Node
function expression.assignment(cursor)
  local node = binary(cursor, 1)
  local token = cursor.token
  if cursor:accept("?") then
    local chosen = cursor:nested(expression.parse)
    cursor:expect(":")
    return measured({ tag = "choice", at = token, node, chosen, cursor:nested(expression.assignment) })
  elseif ASSIGNMENTS[token.text] then
    cursor:advance()
    return measured({
      tag = "assign",
      at = token,
      operator = token.text,
      node,
      cursor:nested(expression.assignment),
    })
  end
  return node
end

---@param cursor enki.Cursor
---@return enki.Node
function expression.parse(cursor)
  local node = expression.assignment(cursor)
  while cursor.token.text == "," do
    node =
      measured({ tag = "binary", at = cursor:advance(), operator = ",", node, expression.assignment(cursor) })
  end
  return node
end

--- An expression, or a list in braces.
---@param cursor enki.Cursor
---@return enki.Node
function expression.initializer(cursor)
  local open = cursor:accept("{")
  if not open then
    return expression.assignment(cursor)
  end
  local node = { tag = "list", at = open }
  while cursor.token.text ~= "}" do
    node[#node + 1] = cursor:nested(expression.initializer)
    if not cursor:accept(",") then
      break
    end
  end
  cursor:expect("}")
  return measured(node)
end

return expression
