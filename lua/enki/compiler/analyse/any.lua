--- Whether `test` holds for the node or any below it. It does not follow calls.
---@param node enki.Node|false|nil
---@param test fun(node: enki.Node): any
---@return boolean
local function any(node, test)
  if not node then
    return false
  elseif test(node) then
    return true
  end
  for _, child in ipairs(node) do
    if any(child, test) then
      return true
    end
  end
  return false
end

return any
