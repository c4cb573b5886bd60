--- The parser's position in the tokens.
local habits = require("enki.compiler.habits")
local source = require("enki.compiler.source")
local words = require("enki.compiler.words")

--- A node of the syntax tree or of the resolved tree. Its children are its list part, with `false` for an
--- absent one, so that one walk serves every tag.
---@class enki.Node
---@field tag string
---@field at enki.Token
---@field [integer] any
---@field [string] any

---@class enki.Cursor
---@field tokens enki.Token[]
---@field position integer
---@field token enki.Token
---@field depth integer
local Cursor = {}
Cursor.__index = Cursor

Cursor.KEYWORDS = words([[
  if else for while do switch case default break continue return struct const in out inout uniform shared void
  true false precise highp mediump lowp
]])

---@param tokens enki.Token[]
---@return enki.Cursor
function Cursor.new(tokens)
  return setmetatable({ tokens = tokens, position = 1, token = tokens[1], depth = 0 }, Cursor)
end

---@return enki.Token passed
function Cursor:advance()
  local token = self.token
  self.position = math.min(self.position + 1, #self.tokens)
  self.token = self.tokens[self.position]
  return token
end

---@param ahead integer
---@return enki.Token
function Cursor:peek(ahead)
  return self.tokens[math.min(self.position + ahead, #self.tokens)]
end

---@param text string
---@return enki.Token?
function Cursor:accept(text)
  return self.token.text == text and self:advance() or nil
end

---@param text string
---@return string
local function describe_bad(text)
  if text:find('^"') then
    return "this string is not closed"
  elseif text:find("^/%*") then
    return "this comment is not closed"
  elseif utf8.len(text) == 1 then
    local code = utf8.codepoint(text)
    return ("the character %sU+%04X can stand only in a comment or a string"):format(
      code > 32 and code ~= 127 and ("'%s' "):format(text) or "",
      code
    )
  end
  return ("the byte 0x%02X can stand only in a comment or a string"):format(text:byte())
end

---@param wanted string
---@param at? enki.Token where to point, if not at the token found
function Cursor:fail(wanted, at)
  local token = self.token
  if token.kind == "bad" then
    source.fail(token, describe_bad(token.text))
  elseif token.kind == "end" then
    source.fail(
      token,
      ("expected %s, but the source ends here"):format(wanted),
      "a[b[i]] ends a [[ ]] string early, so quote kernels with [=[ ]=]"
    )
  end
  source.fail(
    at or token,
    ("expected %s, but found '%s'"):format(wanted, token.text:sub(1, 40)),
    habits(token)
  )
end

---@param text string
---@return enki.Token
function Cursor:expect(text)
  if self.token.text ~= text then
    -- A missing semicolon belongs to the line before.
    self:fail(("'%s'"):format(text), text == ";" and self.tokens[self.position - 1] or nil)
  end
  return self:advance()
end

---@param token enki.Token
---@return boolean
function Cursor.is_name(token)
  return token.kind == "name" and not Cursor.KEYWORDS[token.text]
end

---@param what string
---@return enki.Token
function Cursor:expect_name(what)
  if not Cursor.is_name(self.token) then
    self:fail(what)
  end
  return self:advance()
end

--- Calls a parser one level deeper.
---@param parse fun(cursor: enki.Cursor, ...): enki.Node
---@return enki.Node
function Cursor:nested(parse, ...)
  self.depth = self.depth + 1
  source.check_limit(self.token, "levels of nesting", self.depth)
  local node = parse(self, ...)
  self.depth = self.depth - 1
  return node
end

return Cursor
