--- The works of the cases under atomics/, but for those of kernel_trials.lua. cuda/atomic_works.cuh has the peers.

---@class AtomicWork
---@field trial fun(job: Job): Trial
---@field oracle fun(job: Job): number[] From the input's definition, in exact integers and with no combining.

---@type table<string, AtomicWork>
local atomic_works = {}

for _, file in ipairs({ "claims", "summaries", "scatters" }) do
  for name, work in pairs((require("bench.lua.atomics." .. file))) do
    atomic_works[name] = work
  end
end

for _, name in ipairs({
  "charge_deposit",
  "edge_ranks",
  "pricing_summary",
  "hough_lines",
  "kmer_counts",
  "price_bars",
}) do
  atomic_works[name] = require("bench.lua.atomics.fields." .. name)
end

return atomic_works
