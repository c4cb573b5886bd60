--- A file that is being loaded. Every failure is a `file` error that names it.
local errors = require("enki.errors")

---@class enki.Reader
---@field path string
---@field file file*
local Reader = {}
Reader.__index = Reader

---@param path string
---@return enki.Reader?
---@return string? problem
function Reader.try_open(path)
  local file, problem = io.open(path, "rb")
  return file and setmetatable({ path = path, file = file }, Reader), problem
end

---@param path string
---@return enki.Reader
function Reader.open(path)
  local reader, problem = Reader.try_open(path)
  if not reader then
    errors.raise("file", ("cannot read %s"):format(problem))
  end
  return reader --[[@as enki.Reader]]
end

function Reader:__close()
  self.file:close()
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
  local here = self.file:seek()
  if not here then
    return nil
  end
  -- A folder opens and seeks, and fails only when it is read.
  self:read_up_to(0)
  local size = self.file:seek("end")
  return size and size - self.file:seek("set", here)
end

--- Up to `count` bytes, which the next read gives again. None from a pipe.
---@param count integer
---@return string
function Reader:peek(count)
  local left = self:bytes_left()
  local bytes = left and self:read_up_to(math.min(count, left)) or ""
  self.file:seek("cur", -#bytes)
  return bytes
end

return Reader
