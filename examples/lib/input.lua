--- Reading files for the examples. A problem ends the program with one line that names its cause.
local enki = require("enki")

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

--- The vecs of a table that must have `count` columns.
---@param path string
---@param count integer
---@param type string of every column
---@return enki.GpuVec ...
function input.columns(path, count, type)
  local is_read, columns, _, order = pcall(enki.read_csv, path, { types = type })
  if not is_read then
    input.fail("%s", columns:match("enki%[%a+%]: ([^\n]*)") or columns)
  elseif #order ~= count then
    input.fail("%s must have %d column%s, not %d", path, count, count == 1 and "" or "s", #order)
  end
  local vecs = {}
  for i, key in ipairs(order) do
    vecs[i] = columns[key]
  end
  return table.unpack(vecs)
end

return input
