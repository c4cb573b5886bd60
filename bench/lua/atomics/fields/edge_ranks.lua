--- The first pass of reversing a graph: each edge takes its rank among the edges into its target.
local claim_check = require("bench.lua.atomics.claim_check")
local compile = require("bench.lua.compile")
local device_data = require("bench.lua.device_data")
local enki = require("enki")
local from_zero = require("bench.lua.atomics.from_zero")
local loop_data = require("bench.lua.loop_data")
local row_patterns = require("bench.lua.row_patterns")

local RANK_EDGES = [=[
  kernel void rank_edges(in int starts[], in int targets[], atomic uint in_degrees[], out uint ranks[]) {
    int v = space.index;
    for (int e = starts[v]; e < starts[v + 1]; e++)
      ranks[e] = in_degrees[targets[e]].inc();
  }
]=]

---@type AtomicWork
return {
  trial = function(job)
    local rank_edges, n = compile(job, RANK_EDGES), job.elements
    local starts, targets = row_patterns.starts(n), row_patterns.scattered_columns(n)
    local in_degrees, ranks =
      device_data.accumulator(enki.GpuAtomicVec, "uint", n), loop_data.zeros("uint", #targets)
    return from_zero({ in_degrees, ranks }, function()
      rank_edges:run_unchecked(n, starts, targets, in_degrees, ranks)
    end, function()
      return claim_check.result(in_degrees, targets, ranks)
    end)
  end,
  oracle = function(job)
    local edges = { elements = row_patterns.start_at(job.elements), distribution = "uniform" }
    return claim_check.expected(edges, job.elements, ("word %% %du"):format(job.elements))
  end,
}
