-- Whether the results of the updates to one element are those of some serial order.
local serial_order = {}

-- Each update leads from the value that it returned to the one that it stored. An order is a path that takes
-- every such step once. Euler's conditions say whether there is one: each value is left as often as it is
-- reached, and all of them can be reached from the first.
local function unbalanced(history, last)
  local surplus = { [history.first] = 1 }
  surplus[last] = (surplus[last] or 0) - 1
  for i, old in ipairs(history.olds) do
    local new = history.news[i]
    surplus[old] = (surplus[old] or 0) - 1
    surplus[new] = (surplus[new] or 0) + 1
  end
  for value, count in pairs(surplus) do
    if count ~= 0 then
      return ("%d is %s"):format(
        value,
        count > 0 and "stored, and then lost" or "returned more often than stored"
      )
    end
  end
end

-- How many steps each value lies from the first.
local function distances(history)
  local latest, earlier = {}, {}
  for i, old in ipairs(history.olds) do
    latest[old], earlier[i] = i, latest[old] or false
  end
  local distance, reached = { [history.first] = 0 }, { history.first }
  for _, value in ipairs(reached) do
    local i = latest[value]
    while i do
      local new = history.news[i]
      if not distance[new] then
        distance[new], reached[#reached + 1] = distance[value] + 1, new
      end
      i = earlier[i]
    end
  end
  return distance
end

-- `history` has the `first` value, and the lists `cells`, `olds` and `news`, with a cell's updates together and
-- in program order. If it `is_one_way`, no value comes back, so the order is known and must keep each cell's.
-- Returns what is wrong, or nil.
function serial_order.flaw(history, last)
  local flaw = unbalanced(history, last)
  if flaw then
    return flaw
  end
  local distance, cells = distances(history), history.cells
  for i, old in ipairs(history.olds) do
    if not distance[old] then
      return ("cell %d got %d, which the element never held"):format(cells[i], old)
    elseif
      history.is_one_way
      and cells[i] == cells[i - 1]
      and distance[old] < distance[history.news[i - 1]]
    then
      return ("cell %d got %d after it had left %d"):format(cells[i], old, history.news[i - 1])
    end
  end
end

return serial_order
