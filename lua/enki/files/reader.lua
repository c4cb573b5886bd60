--- A file that is being loaded. Every failure is a `file` error that names it.
local core = require("enki.core")
local errors = require("enki.errors")

--- See src/binding/stream.c.
---@class enki.File
---@field read fun(self, count: integer): string?, string? gives up to that many bytes, or else why it failed
---@field unread fun(self, count: integer)
---@field bytes_left fun(self): integer? unknown for a pipe
---@field write fun(self, bytes: string): string? gives why it failed

---@class enki.Reader
---@field path string
---@field file enki.File
local Reader = {}
Reader.__index = Reader

---@param path string
---@return enki.Reader?
---@return string? problem
function Reader.try_open(path)
  -- Made first, so that a lack of memory leaves no file open.
  local reader = setmetatable({ path = path, file = false }, Reader)
  local problem
  reader.file, problem = core.open_file(path)
  return reader.file and reader, problem
end

---@param path string
---@return enki.Reader
function Reader.open(path)
  local reader, problem = Reader.try_open(path)
  if not reader then
    errors.raise("file", ("cannot read %s: %s"):format(path, problem))
  end
  return reader --[[@as enki.Reader]]
end

function Reader:__close()
  local _ <close> = self.file
end

---@param cause string
---@param hint? string
function Reader:fail(cause, hint)
  errors.raise("file", ("cannot read %s: %s"):format(self.path, cause), hint)
end

---@param count integer
---@return string
function Reader:read_up_to(count)
  local bytes, problem = self.file:read(count)
  if problem then
    self:fail(problem)
  end
  return bytes or ""
end

---@param count integer
---@param part string of the file, for the error
---@return string
function Reader:read(count, part)
  local bytes = self:read_up_to(count)
  if #bytes < count then
    self:fail("it is truncated, and ends in " .. part)
  end
  return bytes
end

---@return integer? bytes unknown for a pipe
function Reader:bytes_left()
  return self.file:bytes_left()
end

--- Up to `count` bytes, which the next read gives again. None from a pipe.
---@param count integer
---@return string
function Reader:peek(count)
  local left = self:bytes_left()
  local bytes = left and self:read_up_to(math.min(count, left)) or ""
  self.file:unread(#bytes)
  return bytes
end

return Reader
