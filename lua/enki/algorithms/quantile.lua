--- v:quantile, which interpolates between the elements at two ranks.
local common = require("enki.algorithms.common")
local core = require("enki.core")
local errors = require("enki.errors")
local from_order = require("enki.algorithms.from_order")
local ranks = require("enki.algorithms.ranks")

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

--- Exact at both ends, and in NumPy's arithmetic wherever that is finite.
---@param low number
---@param high number
---@param share number
---@return number
local function interpolate(low, high, share)
  local gap = high - low
  if share == 0 or low == high then
    return low
  elseif gap == math.huge then
    return low * (1 - share) + high * share
  end
  return share < 0.5 and low + gap * share or high - gap * (1 - share)
end

---@param vec enki.GpuVec
---@param element enki.Type
---@param wanted integer[]
---@return number[]? elements as floats; nil if the vec has a NaN
local function by_searching(vec, element, wanted)
  local bits <close> = vec:view("u" .. 8 * element.size)
  local found, bytes, nans = {}, nil, nil
  core.flow(function()
    local searches <close>, tallies = ranks.search(bits, element, 0, wanted)
    bytes, nans = searches:to_bytes(), tallies[1]
    tallies:free()
  end)
  if nans > 0 then
    return nil
  end
  for i = 1, #wanted do
    found[i] = from_order(string.unpack("<i8", bytes, 1 + (i - 1) * ranks.SEARCH.size), element)
  end
  return found
end

--- For a short vec, or ranks that lie so close together that finding them all is a sort.
---@param vec enki.GpuVec
---@param element enki.Type
---@param wanted integer[]
---@return number[]? elements as floats; nil if the vec has a NaN
local function by_sorting(vec, element, wanted)
  local size, found, bytes = element.size, {}, nil
  local format = element.number == "float" and (size == 8 and "<d" or "<f")
    or (element.number == "signed" and "<i" or "<I") .. size
  core.flow(function()
    local copy <close> = vec:clone()
    bytes = copy:sort():to_bytes()
  end)
  local last = string.unpack(format, bytes, -size)
  if last ~= last then
    return nil
  end
  for i, rank in ipairs(wanted) do
    local value = string.unpack(format, bytes, 1 + rank * size)
    found[i] = element.number == "unsigned" and from_order(value, element) or value + 0.0
  end
  return found
end

---@param vec enki.GpuVec
---@param given number|number[]
---@return number|number[]
return function(vec, given)
  local element, list, last = common.number(vec, "quantile"), checked_list(given), #vec - 1
  common.refuse_empty("quantile", #vec)
  if #list == 0 then
    return {}
  end
  local wanted, place_of = {}, {}
  for _, q in ipairs(list) do
    for rank = math.floor(q * last), math.ceil(q * last) do
      place_of[rank] = place_of[rank] or #wanted + 1
      wanted[place_of[rank]] = rank
    end
  end
  local is_searched = #vec > MOST_SORTED and #wanted <= ranks.most(#vec)
  local found = (is_searched and by_searching or by_sorting)(vec, element, wanted)
  local results = {}
  for i, q in ipairs(list) do
    local low, high = math.floor(q * last), math.ceil(q * last)
    results[i] = found and interpolate(found[place_of[low]], found[place_of[high]], q * last - low) or 0 / 0
  end
  return list == given and results or results[1]
end
