--- Checks that the results of `counters[bin].inc()` are those of some serial order: that each bin gave out every
--- number below its count, once. Then their position weights, from an origin for each bin, telescope to a
--- function of the counts alone, modulo 2^32. cuda/atomics/claims.cuh has the same digest.
local device_data = require("bench.lua.device_data")

local claim_check = {}

local WORD_MASK = 0xffffffff

---@param counters table
---@param bins table The bin of each claim, as an `int`.
---@param claims table What each `inc` returned.
---@return integer[]
function claim_check.result(counters, bins, claims)
  local term = "position_weight(scramble(uint(bins[i])) + claims[i])"
  local digest = device_data.tally(#claims, term, "in int bins[], in uint claims[]", bins, claims)
  return { device_data.ordered_digest(counters), digest & WORD_MASK }
end

---@param job Job With an element for each claim.
---@param bin_count integer
---@param bin string GLSL, of the index `i` and its `word`.
---@return integer[]
function claim_check.expected(job, bin_count, bin)
  local counts = device_data.exact_sums(job, "uint", bin_count, ("sums[%s].inc();"):format(bin))
  local term = "scramble(scramble(i) + counts[i]) - scramble(scramble(i))"
  local digest = device_data.tally(bin_count, term, "in uint counts[]", counts)
  return { device_data.ordered_digest(counts), digest & WORD_MASK }
end

return claim_check
