--- Counters whose results are used. cuda/atomics/claims.cuh has the same kernels.
local claim_check = require("bench.lua.atomics.claim_check")
local compile = require("bench.lua.compile")
local device_data = require("bench.lua.device_data")
local enki = require("enki")
local from_zero = require("bench.lua.atomics.from_zero")
local inputs = require("bench.lua.inputs")
local loop_data = require("bench.lua.loop_data")
local oracle = require("bench.lua.oracle")

local TAKE_TICKET = [=[
  kernel void take_ticket(in float x, atomic uint next, out uint ticket) {
    if (x > 0.5) ticket = next.inc();
  }
]=]

local TAKE_PLACE = [=[
  kernel void take_place(in int bin, atomic uint cursors[], out uint place) {
    place = cursors[bin].inc();
  }
]=]

local tickets, cursors = {}, {}

-- The weights telescope as in claim_check.lua, and a cell that takes no ticket must leave its zero.
function tickets.trial(job)
  local take_ticket, x = compile(job, TAKE_TICKET), device_data.fractions(job)
  local counter, taken = device_data.accumulator(enki.GpuAtomic, "uint", 0), loop_data.zeros("uint", #x)
  return {
    reset = function()
      counter:set(0)
      taken:fill(0)
    end,
    run = function()
      take_ticket:run(#x, x, counter, taken)
    end,
    result = function()
      local term = "x[i] > 0.5 ? position_weight(taken[i]) : uint64_t(taken[i])"
      local digest = device_data.tally(#x, term, "in float x[], in uint taken[]", x, taken)
      return { counter:get(), digest & 0xffffffff }
    end,
  }
end

function tickets.oracle(job)
  local count = oracle.count(job)[1]
  return { count, inputs.scramble(count) }
end

function cursors.trial(job)
  local take_place, bins = compile(job, TAKE_PLACE), device_data.generate(job, "int", device_data.bin(job))
  local counters, places =
    device_data.accumulator(enki.GpuAtomicVec, "uint", job.bins), loop_data.zeros("uint", #bins)
  return from_zero({ counters, places }, function()
    take_place:run(#bins, bins, counters, places)
  end, function()
    return claim_check.result(counters, bins, places)
  end)
end

function cursors.oracle(job)
  return claim_check.expected(job, job.bins, device_data.bin(job))
end

---@type table<string, AtomicWork>
return { tickets = tickets, cursors = cursors }
