--- v:quantile, which interpolates between the elements at two ranks.
local common = require("enki.algorithms.common")
local core = require("enki.core")
local errors = require("enki.errors")
local ranks = require("enki.algorithms.ranks")
local types = require("enki.types")

local floor, ceil = math.floor, math.ceil

-- One dispatch sorts a vec this short, where a search takes two for each digit.
local MOST_SORTED = 4096

---@param given any
---@return number[]
local function checked_list(given)
  local list = type(given) == "table" and given or { given }
  local count = list == given and 0 or 1
  for _ in next, list == given and list or {} do
    count = count + 1
  end
  for i = 1, count do
    local q = list[i]
    if list == given and q == nil then
      errors.raise("argument", "quantile takes a number or a list, not a table with holes or named keys")
    elseif type(q) ~= "number" or not (q >= 0 and q <= 1) then
      errors.raise(
        "argument",
        ("a quantile must be a number from 0 to 1, not %s"):format(errors.describe(q)),
        type(q) == "number" and q > 1 and q <= 100 and "for a percentile, divide by 100" or nil
      )
    end
  end
  return list
end

--- In NumPy's arithmetic wherever that is finite.
---@param low number
---@param high number
---@param share number
---@return number
local function interpolate(low, high, share)
  local gap = high - low
  if low == high then
    return low
  elseif gap == math.huge then
    return low * (1 - share) + high * share
  end
  return share < 0.5 and low + gap * share or high - gap * (1 - share)
end

--- An element as a float.
---@param element enki.Type
---@param bytes string
---@param position integer
---@return number
local function read(element, bytes, position)
  local value = types.read(element, bytes, position)
  return element.number == "unsigned" and (value >> 32) * 2.0 ^ 32 + (value & 0xffffffff) or value * 1.0
end

--- The ranks on either side of each place, once each, and where the search for each will lie in bytes.
---@param list number[]
---@param last integer
---@return integer[] wanted
---@return table<number, integer> positions by rank
local function ranks_around(list, last)
  local wanted, positions, size = {}, {}, ranks.SEARCH.size
  for i = 1, #list do
    for rank = floor(list[i] * last), ceil(list[i] * last) do
      if not positions[rank] then
        positions[rank], wanted[#wanted + 1] = 1 + #wanted * size, rank
      end
    end
  end
  return wanted, positions
end

--- Call it in a flow.
---@param vec enki.GpuVec
---@param element enki.Type
---@param list number[]
---@return (fun(rank: integer): number)? element_at for the ranks that the list needs; nil if the vec has a NaN
local function find_ranks(vec, element, list)
  if #vec > MOST_SORTED then
    local wanted, positions = ranks_around(list, #vec - 1)
    -- More than that lie so close together that finding them all is a sort.
    if #wanted <= ranks.most(#vec) then
      local bits <close> = vec:view("u" .. 8 * element.size)
      local searches <close>, tallies = ranks.search(bits, element, 0, wanted)
      local bytes, nans = searches:to_bytes(), tallies[1]
      tallies:free()
      return nans == 0 and function(rank)
        return read(element, bytes, positions[rank])
      end or nil
    end
  end
  local copy <close> = vec:clone()
  local bytes, size = copy:sort():to_bytes(), element.size
  local greatest = read(element, bytes, #bytes - size + 1)
  return greatest == greatest and function(rank)
    return read(element, bytes, 1 + rank * size)
  end or nil
end

---@param vec enki.GpuVec
---@param given number|number[]
---@return number|number[]
return function(vec, given)
  local element, list = common.number(vec, "quantile"), checked_list(given)
  common.refuse_empty("quantile", #vec)
  if #list == 0 then
    return {}
  end
  local results, last, at = {}, #vec - 1, nil
  core.flow(function()
    at = find_ranks(vec, element, list)
  end)
  for i = 1, #list do
    local place = list[i] * last
    local low = floor(place)
    results[i] = at and (place == low and at(low) or interpolate(at(low), at(low + 1), place - low)) or 0 / 0
  end
  return list == given and results or results[1]
end
