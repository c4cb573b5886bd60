-- The definitions for editors, by class. `members` maps a function to its parameter list, and a field to true.
local support = require("spec.support")

local members, parents = {}, {}
local class, holders = nil, {}
for line in support.shell("cat lua/enki/definitions/*.lua").out:gmatch("[^\n]+") do
  local name, parent = line:match("^%-%-%-@class ([%w.]+):? ?([%w.]*)")
  local field, variable = line:match("^%-%-%-@field ([%w_]+)"), line:match("^local ([%w_]+) = {}")
  local holder, method, list = line:match("^function ([%w_]+)[.:]([%w_]+)(.*)")
  if name then
    class, parents[name], members[name] = name, parent, members[name] or {}
  elseif field then
    members[class][field] = true
  elseif variable then
    holders[variable] = class
  elseif method then
    members[holders[holder]][method] = assert(list:match("^%b()"), line)
  end
end

return { members = members, parents = parents }
