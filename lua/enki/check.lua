--- Checks on the arguments of the methods that are written in Lua.
local core = require("enki.core")
local errors = require("enki.errors")

local check = {}

---@param method string
---@param value any
---@param class string
function check.self(method, value, class)
  if core.class_of(value) ~= class then
    errors.raise(
      "argument",
      ("'%s' must be called on a %s, not on %s"):format(method, class, errors.describe(value)),
      ("use a colon, as in object:%s(...)"):format(method)
    )
  end
end

---@param method string
---@param vec any
---@return enki.Type element
function check.vec(method, vec)
  return core.element_of(vec) or check.self(method, vec, "GpuVec") --[[@as any]]
end

--- An argument that must be a vec.
---@param method string
---@param what string
---@param value any
---@return enki.Type element
function check.other_vec(method, what, value)
  return core.element_of(value)
    or errors.raise(
      "argument",
      ("the %s of %s must be a vec, not %s"):format(what, method, errors.describe(value)),
      type(value) == "table" and "put a table on the device with enki.GpuVec.new(type, table)" or nil
    ) --[[@as any]]
end

---@param usage string the call, as it should be written
---@param path any
function check.path(usage, path)
  if type(path) ~= "string" or path == "" or path:find("\0", 1, true) then
    errors.raise("argument", ("%s takes a path, not %s"):format(usage, errors.describe(path)))
  end
end

--- A whole number from 1 up.
---@param what string
---@param value any
---@param hint? string
---@return integer
function check.count(what, value, hint)
  local whole = type(value) == "number" and math.tointeger(value)
  if not whole or whole < 1 then
    errors.raise(
      "argument",
      ("%s must be a whole number above 0, not %s"):format(what, errors.describe(value)),
      hint
    )
  end
  return whole --[[@as integer]]
end

return check
