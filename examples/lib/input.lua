--- Reading files for the examples. A problem ends the program with one line that names its cause.
local input = {}

local CHUNK_BYTES = 16 << 20

---@param format string
---@param ... any
function input.fail(format, ...)
  io.stderr:write(format:format(...), "\n")
  os.exit(1, true)
end

--- The bytes of a file of any size, in pieces.
---@param path string
---@param whole_lines? boolean to end each piece with a line
---@return fun(): string?
function input.chunks(path, whole_lines)
  local file, problem = io.open(path, "rb")
  if not file then
    input.fail("cannot read %s", problem)
  end
  ---@cast file file*
  return function()
    local chunk, failure = file:read(CHUNK_BYTES)
    if failure then
      input.fail("cannot read %s: %s", path, failure)
    elseif not chunk then
      file:close()
    end
    return chunk and whole_lines and chunk .. (file:read("L") or "") or chunk
  end
end

--- The same for a text file: whole lines that end in "\n", with no byte-order mark.
---@param path string
---@return fun(): string?
function input.text(path)
  local next_chunk = input.chunks(path, true)
  return function()
    local chunk = next_chunk()
    if chunk and chunk:find("\0", 1, true) then
      input.fail("%s is binary or UTF-16: save it as UTF-8 text", path)
    end
    return chunk and (chunk:gsub("^\u{feff}", ""):gsub("\r\n?", "\n"))
  end
end

--- A `#` starts a comment, except inside a value, as in 1.#INF, and in a spreadsheet's #N/A or #DIV/0!.
---@param line string
---@return string
local function without_comment(line)
  local before, comment = (" " .. line):match("^(.-)%s#(.*)")
  local is_comment = comment and not comment:find("^N/?[AV]%f[%W]") and not comment:find("^%u[%u/0]+[!?]")
  return is_comment and before or line
end

--- Gives `take` each line, trimmed, but for blank lines and `#` comments. It returns whether the line is good.
---@param path string
---@param expected string what a good line holds
---@param take fun(line: string): any
function input.each_line(path, expected, take)
  local number = 0
  for chunk in input.text(path) do
    for line in chunk:gmatch("([^\n]*)\n?") do
      number, line = number + 1, without_comment(line):match("%S.*%f[%s\0]")
      if line and not take(line) then
        input.fail("%s:%d: expected %s, but found '%s'", path, number, expected, line:sub(1, 60))
      end
    end
  end
end

return input
