--- Directives: #define, #include and the conditionals. enki has its own preprocessor because shaderc's drops
--- string literals, ignores #pragma once, and cannot be bounded.
local Macros = require("enki.compiler.macros")
local constant = require("enki.compiler.constant")
local expression = require("enki.compiler.parse.expression")
local Cursor = require("enki.compiler.parse.cursor")
local lex = require("enki.compiler.lex")
local source = require("enki.compiler.source")
local words = require("enki.compiler.words")

-- enki writes these itself.
local IGNORED = words("version extension line")

---@class enki.Preprocessor
---@field macros enki.Macros
---@field output enki.Token[]
---@field bytes integer
---@field once table<string, true> the texts of files that said #pragma once
---@field skipped table<string, true> paths that are known to lead to those
---@field read fun(path: string): enki.File?, string?
local Preprocessor = {}
Preprocessor.__index = Preprocessor

---@param line enki.Token[]
---@param directive enki.Token
---@return string
local function macro_name(line, directive)
  if not line[1] or line[1].kind ~= "name" then
    source.fail(directive, ("#%s needs a name"):format(directive.text))
  end
  return line[1].text
end

---@param at enki.Token
---@param truth any
---@return enki.Token
local function truth_token(at, truth)
  return { kind = "number", text = truth and "1" or "0", file = at.file, line = at.line }
end

---@param directive enki.Token
---@param line enki.Token[]
---@return boolean
function Preprocessor:holds(directive, line)
  if directive.text == "ifdef" or directive.text == "ifndef" then
    return (self.macros.defined[macro_name(line, directive)] ~= nil) == (directive.text == "ifdef")
  end
  local asked, i = {}, 1
  while line[i] do
    local token = line[i]
    if token.text == "defined" then
      local enclosed = line[i + 1] and line[i + 1].text == "("
      local name = macro_name({ line[enclosed and i + 2 or i + 1] }, directive)
      token, i = truth_token(token, self.macros.defined[name]), i + (enclosed and 3 or 1)
    end
    asked[#asked + 1], i = token, i + 1
  end
  local tokens = self.macros:expand(asked, {}, 1)
  for index, token in ipairs(tokens) do
    tokens[index] = token.kind == "name" and truth_token(token, token.text == "true") or token
  end
  tokens[#tokens + 1] = { kind = "end", text = "", file = directive.file, line = directive.line }
  local cursor = Cursor.new(tokens)
  local value = constant.evaluate(expression.parse(cursor))
  if not value or cursor.token.kind ~= "end" then
    source.fail(directive, ("#%s needs one integer expression"):format(directive.text))
  end
  return value ~= nil and value.value ~= 0
end

---@param at enki.Token
---@param text string
function Preprocessor:count_bytes(at, text)
  self.bytes = self.bytes + #text
  source.check_limit(at, "bytes of source, includes too", self.bytes)
end

---@param directive enki.Token
---@param line enki.Token[]
---@param depth integer
function Preprocessor:include(directive, line, depth)
  local parts = {}
  for i, token in ipairs(line) do
    parts[i] = token.text
  end
  local name = table.concat(parts):match('^["<](%Z+)[">]$')
  if not name then
    source.fail(directive, '#include needs a file, as in #include "helpers.glsl"')
  end
  source.check_limit(directive, "levels of #include", depth + 1)
  local path = name:find("^/") and name or directive.file.folder .. name
  if self.skipped[path] then
    return
  end
  local file, problem = self.read(path)
  if not file then
    source.fail(
      directive,
      ("cannot include %s"):format(problem),
      "a path is relative to the file that includes it"
    )
  elseif self.once[file.text] then
    self:count_bytes(directive, file.text)
    self.skipped[path] = true
  else
    self:run(file, depth + 1)
    self.skipped[path] = self.once[file.text]
  end
end

---@param directive enki.Token
---@param line enki.Token[]
---@param depth integer
function Preprocessor:obey(directive, line, depth)
  local name = directive.text
  if name == "define" then
    self.macros:define(line, directive)
  elseif name == "undef" then
    self.macros.defined[macro_name(line, directive)] = nil
  elseif name == "include" then
    self:include(directive, line, depth)
  elseif name == "pragma" then
    self.once[directive.file.text] = self.once[directive.file.text]
      or line[1] and line[1].text == "once"
      or nil
  elseif name == "error" then
    source.fail(directive, "#error was reached")
  elseif not IGNORED[name] then
    source.fail(directive, ("there is no directive #%s"):format(name))
  end
end

---@class enki.Conditional
---@field at enki.Token
---@field active boolean
---@field settled boolean no later branch can be taken
---@field has_else? boolean

--- Returns false for a directive that is not a conditional.
---@param open enki.Conditional[]
---@param directive enki.Token
---@param line enki.Token[]
---@return boolean
function Preprocessor:branch(open, directive, line)
  local name, top = directive.text, open[#open]
  if name == "if" or name == "ifdef" or name == "ifndef" then
    local reached = not top or top.active
    local taken = reached and self:holds(directive, line)
    open[#open + 1] = { at = directive, active = taken, settled = taken or not reached }
  elseif name ~= "elif" and name ~= "else" and name ~= "endif" then
    return false
  elseif not top or (top.has_else and name ~= "endif") then
    source.fail(directive, ("this #%s belongs to no #if"):format(name))
  elseif name == "endif" then
    open[#open] = nil
  else
    top.active = not top.settled and (name == "else" or self:holds(directive, line))
    top.settled, top.has_else = top.settled or top.active, name == "else"
  end
  return true
end

---@param file enki.File
---@param depth integer
---@return enki.Token last
function Preprocessor:run(file, depth)
  local start = { kind = "end", text = "", file = file, line = 1 }
  self:count_bytes(start, file.text)
  if file.text:find("^\255\254") or file.text:find("^\254\255") then
    source.fail(start, "the source is saved as UTF-16", "save it as UTF-8")
  elseif file.text:find("^\147NUMPY") then
    source.fail(start, "this is a NumPy file, not a kernel's source", "data loads with enki.GpuVec.load")
  end
  local tokens, open, position = lex(file), {}, 1
  while tokens[position].kind ~= "end" do
    local first, active = position, #open == 0 or open[#open].active
    local is_directive = tokens[first].text == "#" and tokens[first].starts_line
    repeat
      position = position + 1
      local token = tokens[position]
    until token.starts_line and (is_directive or token.text == "#" or token.kind == "end")
    if not is_directive then
      self.macros:expand(active and table.move(tokens, first, position - 1, 1, {}) or {}, self.output, 1)
    elseif position > first + 1 then
      local directive, line = tokens[first + 1], table.move(tokens, first + 2, position - 1, 1, {})
      if not self:branch(open, directive, line) and active then
        self:obey(directive, line, depth)
      end
    end
  end
  if #open > 0 then
    source.fail(open[#open].at, "this #if has no #endif")
  end
  return tokens[position]
end

--- The last token is of kind "end".
---@param file enki.File
---@param defines table<string, string>
---@param read fun(path: string): enki.File?, string?
---@return enki.Token[]
return function(file, defines, read)
  local self = setmetatable(
    { macros = Macros.new(), output = {}, bytes = 0, once = {}, skipped = {}, read = read },
    Preprocessor
  )
  for name, text in pairs(defines) do
    local definition = { text = name .. " " .. text, lines_before = 0, folder = "" }
    self:count_bytes({ kind = "end", text = "", file = definition, line = 1 }, text)
    local line = lex(definition)
    self.macros:define(line, table.remove(line))
  end
  local last = self:run(file, 0)
  self.output[#self.output + 1] = last
  return self.output
end
