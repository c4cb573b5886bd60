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
      local next_node = node[key] or {}
      node[key] = next_node
      node = next_node
    end
    local results = node[RESULTS] or table.pack(make(...))
    node[RESULTS] = results
    return table.unpack(results, 1, results.n)
  end
end
