--- Text to tokens. What cannot be a token becomes a "bad" one, which is an error only if it is compiled.
local source = require("enki.compiler.source")
local words = require("enki.compiler.words")

local SYMBOLS = words([[
  <<= >>= ++ -- << >> <= >= == != && || ^^ += -= *= /= %= &= |= ^= ##
  + - * / % < > = ! ~ & | ^ ? : ; , . ( ) [ ] { } #
]])

--- The position after the white space or comment at `position`, and whether it ends a logical line.
---@param text string
---@param position integer
---@return integer?, boolean?
local function skip(text, position)
  local after = text:match("^[ \t\v\f]+()", position) or text:match("^\\[ \t]*\n()", position)
  if after then
    return after
  elseif text:byte(position) == 10 then
    return position + 1, true
  elseif text:find("^//", position) then
    return text:find("\n", position, true) or #text + 1
  elseif text:find("^/%*", position) then
    local _, close = text:find("*/", position + 2, true)
    return close and close + 1
  end
end

---@param text string
---@param position integer
---@return integer
local function number_end(text, position)
  local after = text:match("^[%w_.]*()", position)
  if not text:find("^0[xX]", position) and text:find("^[eE][+-]", after - 1) then
    return text:match("^[%w_.]*()", after + 1)
  end
  return after
end

---@param text string
---@param position integer
---@return string kind, integer after
local function scan_string(text, position)
  local after = position + 1
  while true do
    after = text:find('["\\\n]', after) or #text + 1
    local found = text:sub(after, after)
    if found == '"' then
      return "string", after + 1
    elseif found ~= "\\" or text:byte(after + 1) == 10 then
      return "bad", after
    end
    after = after + 2
  end
end

---@param text string
---@param position integer
---@return string kind, integer after
local function scan(text, position)
  local after = text:match("^[A-Za-z_][A-Za-z0-9_]*()", position)
  if after then
    return "name", after
  elseif text:find("^%.?%d", position) then
    return "number", number_end(text, position)
  elseif text:find('^"', position) then
    return scan_string(text, position)
  elseif text:find("^/%*", position) then
    return "bad", #text + 1
  end
  for length = 3, 1, -1 do
    local symbol = text:sub(position, position + length - 1)
    if SYMBOLS[symbol] then
      return "symbol", position + #symbol
    end
  end
  return "bad", text:match("^.[\128-\191]*()", position)
end

--- The last token is of kind "end".
---@param file enki.File
---@return enki.Token[]
return function(file)
  local text, tokens = file.text, {}
  local position, line, starts_line, spaced = 1, 1, true, false
  while position <= #text do
    local after, ends_line = skip(text, position)
    if after then
      line = line + select(2, text:sub(position, after - 1):gsub("\n", ""))
      starts_line, spaced = starts_line or ends_line or false, true
    else
      local kind
      kind, after = scan(text, position)
      local token = {
        kind = kind,
        text = text:sub(position, after - 1),
        file = file,
        line = line,
        starts_line = starts_line,
        spaced = spaced,
      }
      if kind == "name" or kind == "number" then
        source.check_limit(token, "characters in a name or number", #token.text)
      end
      tokens[#tokens + 1] = token
      starts_line, spaced = false, false
    end
    position = after
  end
  local last = tokens[#tokens]
  tokens[#tokens + 1] =
    { kind = "end", text = "", file = file, line = last and last.line or 1, starts_line = true }
  return tokens
end
