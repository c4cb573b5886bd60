--- Remembers a function's results, so that a method spends no time on choosing its kernels.

local RESULTS, NOTHING = {}, {}

--- Nothing is ever forgotten, so each argument must come from a small set, such as types and flags.
---@generic F: function
---@param make F
---@return F
return function(make)
  local root = {}
  return function(...)
    local node = root
    for i = 1, select("#", ...) do
      local key = select(i, ...) or NOTHING
      node[key] = node[key] or {}
      node = node[key]
    end
    node[RESULTS] = node[RESULTS] or table.pack(make(...))
    return table.unpack(node[RESULTS], 1, node[RESULTS].n)
  end
end
