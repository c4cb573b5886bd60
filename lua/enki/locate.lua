--- Finds a kernel's text in the Lua file that holds it, so that errors can give that file's own lines.
local core = require("enki.core")

-- How far up the stack the file may be, when a kernel passes through the program's own functions.
local MOST_LEVELS = 12

local MOST_BYTES = 2 * core.limits["bytes of source, includes too"]

--- With the line ends that Lua gives a long string.
---@param path string
---@return string?
local function read_script(path)
  local file <close> = core.open_file(path)
  local text = file and file:read(MOST_BYTES)
  return text and (text:gsub("\r\n?", "\n"))
end

--- Of all the places where `text` starts in `whole`, the lines before the last that starts by `line`, or else
--- before the first.
---@param whole string
---@param text string
---@param line integer
---@return integer?
local function lines_before(whole, text, line)
  local best, lines, counted = nil, 0, 1
  local start = whole:find(text, 1, true)
  while start do
    lines, counted = lines + select(2, whole:sub(counted, start - 1):gsub("\n", "")), start
    if best and lines > line then
      break
    end
    best, start = lines, whole:find(text, start + #text, true)
  end
  return best
end

---@param text string
---@param home string the folder in the chunk names of enki's own files
---@return enki.Source
return function(text, home)
  local first_folder, tried = nil, {}
  for level = 2, #text > 0 and MOST_LEVELS or 0 do
    local frame = debug.getinfo(level, "Sl")
    if not frame then
      break
    end
    local is_own = frame.source:sub(1, #home) == home and frame.source:find("^[/\\]", #home + 1)
    local path = not is_own and frame.source:match("^@(.+)")
    -- A script may have come through a pipe, which must not be read again.
    local holder = path
      and not tried[path]
      and not path:find("^/dev/")
      and not path:find("^/proc/")
      and read_script(path)
    if path and holder then
      local folder, found = core.folder_of(path), lines_before(holder, text, frame.currentline)
      if found then
        return { text = text, path = frame.short_src, lines_before = found, folder = folder }
      end
      tried[path], first_folder = true, first_folder or folder
    end
  end
  return { text = text, folder = first_folder }
end
