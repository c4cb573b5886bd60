--- Checks float sums against exact ones, which are `uint64_t` multiples of `inputs.FRACTION_STEP`. The result that
--- runners share is a few probes. enki's trials also find their worst error over all the sums.
local device_data = require("bench.lua.device_data")
local inputs = require("bench.lua.inputs")

local sum_check = {}

local EXACT = ("(double(exact[i]) / %.1f)"):format(1 / inputs.FRACTION_STEP)
-- Errors order as their bits do. A NaN or an infinity counts as the largest float.
local ERROR_BITS =
  "sums[i] == WANTED ? 0u : min(floatBitsToUint(float(abs(sums[i] - WANTED) / WANTED)), 0x7f7fffffu)"

---@param sums table
---@param exact table
---@param is_rounded? boolean Whether to compare with the nearest float to each exact sum.
---@return number[] probes
---@return number deviation
function sum_check.result(sums, exact, is_rounded)
  local term = ERROR_BITS:gsub("WANTED", is_rounded and "float" .. EXACT or EXACT)
  local _, bits = device_data.tally(#sums, term, "in float sums[], in uint64_t exact[]", sums, exact)
  local probes = inputs.probe(#sums, function(i)
    return sums[i + 1]
  end)
  return probes, (string.unpack("f", string.pack("I4", bits)))
end

---@param exact table
---@param is_rounded? boolean
---@return number[] probes
function sum_check.expected(exact, is_rounded)
  return inputs.probe(#exact, function(i)
    local sum = exact[i + 1] * inputs.FRACTION_STEP
    return is_rounded and inputs.rounded(sum) or sum
  end)
end

return sum_check
