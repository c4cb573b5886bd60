--- A snapshot's reading calls. Each is its resource's own, made on the copy that the snapshot holds.
local check = require("enki.check")
local core = require("enki.core")
local describe = require("enki.describe")
local errors = require("enki.errors")

local READING_METHODS = { "get", "load", "to_table", "to_bytes", "save", "shape", "type", "capacity" }

---@param name string
---@return function
local function reading_method(name)
  return function(snapshot, ...)
    check.self(name, snapshot, "Snapshot")
    local copy = core.copy_in(snapshot)
    local class = core.class_of(copy)
    local method = rawget(core.classes[class].methods, name)
      or errors.raise("argument", ("a snapshot of a %s has no method '%s'"):format(class, name))
    return method(copy, ...)
  end
end

---@param snapshot enki.Snapshot
---@return integer
local function length(snapshot)
  local copy = core.copy_in(snapshot)
  if core.class_of(copy) == "GpuAtomic" then
    errors.raise("argument", "a snapshot of a GpuAtomic has no length", "read it with :get()")
  end
  return #copy
end

---@param snapshot enki.Snapshot
---@return function, enki.Snapshot
local function elements(snapshot)
  local next_element = pairs(core.copy_in(snapshot))
  return function(_, index)
    return next_element(core.copy_in(snapshot), index)
  end, snapshot
end

--- It never waits.
---@param snapshot enki.Snapshot
---@return string
local function show(snapshot)
  local is_held, copy = pcall(core.copy_in, snapshot)
  local is_known, is_ready = core.quietly(snapshot.wait, snapshot, 0)
  local state = not is_held and "freed" or not is_known and "device lost" or is_ready and "ready" or "running"
  return describe.with_fault(
    ("Snapshot%s (%s)"):format(is_held and " of a " .. core.class_of(copy) or "", state)
  )
end

local class = core.classes.Snapshot
for _, name in ipairs(READING_METHODS) do
  class.methods[name] = reading_method(name)
end
class.metatable.__len, class.metatable.__pairs, class.metatable.__tostring = length, elements, show

function class.metatable.__index(snapshot, key)
  if type(key) == "number" then
    return core.copy_in(snapshot)[key]
  end
  return class.methods[key]
end

function class.metatable.__newindex()
  errors.raise("argument", "a snapshot cannot be written")
end
