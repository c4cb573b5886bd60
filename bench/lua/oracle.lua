--- The result that every runner must give for each work. It comes by another route than theirs: an exact
--- integer sum over the input's definition, with no input vec, no combining and no built-in algorithm.
--- The peers are held to it as well, so a mistake here shows.
local device_data = require("bench.lua.device_data")
local inputs = require("bench.lua.inputs")

---@type table<string, fun(job: Job): number[]>
local oracle = {}

local FRACTION_STEP = inputs.FRACTION_STEP
local IS_KEPT = "is_kept(WORD)"
local FLOAT_BITS = "floatBitsToUint(fraction_of(WORD))"

local tally = device_data.tally_input

---@param job Job
---@param element string GLSL: the word that belongs at `i`.
---@return number[]
local function ordered_digest(job, element)
  return { (tally(job, ("uint64_t(%s) * position_weight(i)"):format(element))) }
end

---@param job Job
---@param slot string GLSL: the bin or key that counts the element at `i`.
---@return number[]
local function counts_digest(job, slot)
  return { (tally(job, ("position_weight(%s)"):format(slot))) }
end

function oracle.copy(job)
  return ordered_digest(job, "WORD")
end

function oracle.count(job)
  return { (tally(job, IS_KEPT .. " ? 1u : 0u")) }
end

function oracle.float_sum(job)
  return { tally(job, "WORD >> 8") * FRACTION_STEP }
end

function oracle.reproducible_sum(job)
  return { inputs.rounded(oracle.float_sum(job)[1]) }
end

function oracle.float_max(job)
  return { select(2, tally(job, "WORD >> 8")) * FRACTION_STEP }
end

function oracle.histogram(job)
  return counts_digest(job, ("WORD / %du"):format((1 << 32) // job.bins))
end

function oracle.byte_histogram(job)
  return counts_digest(job, "byte_of(WORD)")
end

function oracle.group_by(job)
  return counts_digest(job, ("key_of(WORD, %du)"):format(job.bins))
end

function oracle.weighted_histogram(job)
  local update = "sums[byte_of(word)].fetch_add(uint64_t(side_word_at(i) >> 8));"
  local weights = device_data.exact_sums(job, "uint64_t", 256, update):to_table()
  for bin, sum in ipairs(weights) do
    weights[bin] = sum * FRACTION_STEP
  end
  return weights
end

function oracle.push(job)
  return { oracle.count(job)[1], (tally(job, ("%s ? scramble(%s) : 0u"):format(IS_KEPT, FLOAT_BITS))) }
end

function oracle.axpy(job)
  return ordered_digest(job, "floatBitsToUint(fraction_of(side_word_at(i)) + 2.0 * fraction_of(WORD))")
end

-- An element is part of every later prefix sum, and those positions' weights telescope, modulo 2^32.
function oracle.scan(job)
  return { tally(job, "WORD * (scramble(n) - scramble(i + 1u))") & 0xffffffff }
end

-- The same keys, and no key above the next.
function oracle.sort(job)
  return { tally(job, "scramble(WORD)"), 0 }
end

function oracle.dispatch_chain(job)
  local factor, offset = 1, 0
  for _ = 1, job.steps do
    factor, offset = factor * 3 & 0xffffffff, offset * 3 + 1 & 0xffffffff
  end
  return ordered_digest(job, ("WORD * 0x%xu + 0x%xu"):format(factor, offset))
end

-- The sum of all the readings of a counter that each step raises by the same count.
function oracle.round_trip(job)
  return { oracle.count(job)[1] * job.steps * (job.steps + 1) // 2 }
end

-- How many of 1, 2, ..., n are above 10.
function oracle.first_result(job)
  return { job.elements - 10 }
end

function oracle.table_in(job)
  return ordered_digest(job, FLOAT_BITS)
end

oracle.guarded_max = oracle.float_max
oracle.double_sum = oracle.float_sum
oracle.cpu_while_waiting = oracle.float_sum
oracle.upload = oracle.copy
oracle.download = oracle.copy
oracle.table_out = oracle.table_in
oracle.heap_per_dispatch = oracle.dispatch_chain

return oracle
