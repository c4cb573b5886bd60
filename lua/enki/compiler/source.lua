--- Source files, places in them, and the errors and limits that point at those places.
local errors = require("enki.errors")

local source = {}

---@class enki.File
---@field text string with no byte-order mark, and "\n" for every line end
---@field path? string of the file that holds the text, as messages show it
---@field lines_before integer in that file
---@field folder string where its includes are looked for

---@class enki.Token
---@field kind "name"|"number"|"string"|"symbol"|"bad"|"end"
---@field text string
---@field file enki.File
---@field line integer within the file's text
---@field starts_line? boolean
---@field spaced? boolean white space comes before it
---@field frozen? boolean a macro's name met inside its own expansion

--- Each is far above real use, and below what troubles shaderc or a driver. docs/safety.md lists them.
source.LIMITS = {
  ["bytes of source, includes too"] = 1048576,
  ["levels of #include"] = 32,
  ["tokens from macros"] = 500000,
  ["levels of nesting"] = 200,
  ["operators in a chain"] = 1000,
  ["characters in a name or number"] = 100,
  ["parameters"] = 64,
  ["kernels in a source"] = 200,
  ["bytes of arguments"] = 16384,
  ["bytes in a type"] = 65536,
  ["bytes of local variables"] = 65536,
  ["levels of calls"] = 64,
  ["levels of nesting, through calls and definitions"] = 3000,
  ["operations in all the kernels of a source"] = 1000000,
  ["overloads of one name"] = 100,
  ["operations, with calls inlined"] = 500000,
  ["checks in a kernel"] = 65535,
}

---@param text string
---@return string
function source.normalize(text)
  return (text:gsub("^\239\187\191", ""):gsub("\r\n?", "\n"))
end

---@param path string
---@return string
function source.folder_of(path)
  return path:match("^(.*/)") or ""
end

--- Reads no more than the limit allows, so that a device or a huge file is refused quickly.
---@param path string
---@return enki.File?, string? problem
function source.read(path)
  local handle, problem = io.open(path, "rb")
  if not handle then
    return nil, problem
  end
  local text, failure = handle:read(source.LIMITS["bytes of source, includes too"] * 2 + 4)
  handle:close()
  if failure then
    return nil, ("%s: %s"):format(path, failure)
  end
  return {
    text = source.normalize(text or ""),
    path = path,
    lines_before = 0,
    folder = source.folder_of(path),
  }
end

---@type table<enki.File, string[]>
local split_files = setmetatable({}, { __mode = "k" })

--- The token's line, trimmed, and safe to print.
---@param at enki.Token
---@return string
function source.line_text(at)
  local lines = split_files[at.file]
  if not lines then
    lines = {}
    for line in (at.file.text .. "\n"):gmatch("[ \t]*([^\n]*)\n") do
      local cut = #line > 160 and line:sub(1, 160):gsub("[\192-\255][\128-\191]*$", "") .. "..." or line
      cut = utf8.len(cut) and cut or cut:gsub("[\128-\255]", "?")
      lines[#lines + 1] = cut:gsub("%c", " "):match("^(.-) *$")
    end
    split_files[at.file] = lines
  end
  return lines[at.line] or ""
end

--- "file.lua:12", or "kernel source:3" for text that no file holds.
---@param at enki.Token
---@return string
function source.place(at)
  return ("%s:%d"):format(at.file.path or "kernel source", at.file.lines_before + at.line)
end

---@param kind enki.ErrorKind
---@param at enki.Token
---@param message string
---@param hint? string
function source.raise(kind, at, message, hint)
  local shown = ("\n%5d | %s"):format(at.file.lines_before + at.line, source.line_text(at))
  if at.file.path then
    errors.raise(kind, message .. shown, hint, source.place(at))
  end
  errors.raise(kind, ("%s: %s%s"):format(source.place(at), message, shown), hint)
end

---@param at enki.Token
---@param message string
---@param hint? string
function source.fail(at, message, hint)
  source.raise("compile", at, message, hint)
end

---@param at enki.Token
---@param what string a key of LIMITS
---@param amount number
function source.check_limit(at, what, amount)
  if amount > source.LIMITS[what] then
    source.raise("limit", at, ("this is past the limit of %d %s"):format(source.LIMITS[what], what))
  end
end

return source
