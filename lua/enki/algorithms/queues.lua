--- Lets an algorithm that is written for vecs take queues.
local core = require("enki.core")

local class_of = core.class_of

---@return boolean
local function has_queue(...)
  for i = 1, select("#", ...) do
    if class_of((select(i, ...))) == "GpuQueue" then
      return true
    end
  end
  return false
end

--- Replaces the arguments from `position` on by views of their items, which last as long as the call.
---@param method function
---@param arguments { n: integer }
---@param position integer
---@return any ...
local function call_on_items(method, arguments, position)
  if position > arguments.n then
    return method(table.unpack(arguments, 1, arguments.n))
  end
  local given = arguments[position]
  local items <close> = class_of(given) == "GpuQueue" and core.queue_items(given) or nil
  arguments[position] = items or given
  local results = table.pack(call_on_items(method, arguments, position + 1))
  results[1] = items and rawequal(results[1], items) and given or results[1]
  return table.unpack(results, 1, results.n)
end

---@param method function
---@return function
return function(method)
  return function(...)
    if has_queue(...) then
      return call_on_items(method, table.pack(...), 1)
    end
    return method(...)
  end
end
