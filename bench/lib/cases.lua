--- What is measured, against whom, and the targets.
local loop_kernels = require("bench.lua.loop_kernels")
local methods = require("bench.lib.methods")
local shaders = require("bench.lua.glsl.shaders")
local stencils = require("bench.lua.glsl.stencils")

---@class CaseSpec
---@field work string
---@field peers string[] Those of them that the machine's profile has are run.
---@field limits? table<string, number> By runner; see `Job.limit`.
---@field baseline? CaseSpec A case of the same group. The limit on enki is a multiple of its time there.
---@field aims? table<string, number>
---@field distributions? string[] Uniform alone by default.
---@field bins? integer
---@field scale? number Elements, as a multiple of the profile's.
---@field elements? integer Elements, whatever the profile.
---@field cells? { gpu: integer, cpu: integer } Elements, by profile.
---@field sizes? { gpu: integer[], cpu: integer[] } The elements of a case each, by profile, in ascending order.
---@field on_host_clock? boolean It is sampled as the methods are.
---@field bytes? integer Device memory traffic per element.
---@field tolerance? number
---@field peer_tolerance? number For CUDA and PyTorch, in place of `tolerance`.
---@field steps? integer
---@field budget? number
---@field unit? string
---@field gpu_only? boolean

---@class Profile
---@field elements integer
---@field batch_elements integer Small sweep cases repeat until they have covered about this many.
---@field budget number
---@field peers table<string, boolean>
---@field method_sizes integer[] In ascending order.
---@field method_budget number Also their warm-up.

local cases = {}

---@type table<"gpu"|"cpu", Profile>
cases.profiles = {
  gpu = {
    elements = 1 << 28,
    batch_elements = 1 << 25,
    budget = 0.1,
    peers = { cub = true, cuda = true, cupy = true, torch = true, kernel = true, vulkan = true, flat = true },
    method_sizes = { 1 << 12, 1 << 20, 1 << 26 },
    method_budget = 0.025,
  },
  cpu = {
    elements = 1 << 22,
    batch_elements = 1 << 20,
    budget = 0.8,
    peers = { uncombined = true, lua = true, numpy = true, kernel = true, vulkan = true, flat = true },
    method_sizes = { 1 << 12, 1 << 18, 1 << 22 },
    method_budget = 0.2,
  },
}

local EVERY_DISTRIBUTION = { "uniform", "equal", "zipf" }
local SKEWED = { "equal", "zipf" }
local LIBRARIES = { "cub", "cupy", "torch" }
local EVERY_PEER = { "cub", "cuda", "cupy", "torch", "uncombined", "lua" }
local AS_WRITTEN = { "cuda", "uncombined", "lua" }

---@param bins integer
---@param distributions? string[]
---@param limits? table<string, number>
---@param aims? table<string, number>
---@return CaseSpec
local function histogram(bins, distributions, limits, aims)
  return {
    work = "histogram",
    bins = bins,
    bytes = 4,
    distributions = distributions,
    -- CUB, and CuPy through it, keep a copy of the bins for each block: gigabytes of them at 2^20.
    peers = bins <= 4096 and EVERY_PEER or AS_WRITTEN,
    limits = limits,
    aims = aims,
  }
end

---@type CaseSpec[]
cases.throughput = {
  { work = "copy", bytes = 8, peers = { "cuda" } },
  { work = "count", bytes = 4, peers = EVERY_PEER, limits = { cub = 1.05, lua = 0.1, uncombined = 1 / 3 } },
  { work = "float_sum", bytes = 4, peers = EVERY_PEER, limits = { cub = 1.05 }, tolerance = 1e-5 },
  { work = "float_max", bytes = 4, peers = EVERY_PEER, limits = { cub = 1.05 } },
  -- Every partial sum of the inputs is exact in a double, so the order cannot matter.
  { work = "double_sum", bytes = 8, peers = LIBRARIES, limits = { cub = 1.25 } },
  histogram(4, nil, { cub = 1 }, { cub = 0.6 }),
  histogram(4, SKEWED, { cub = 1 }),
  histogram(256, nil, { cub = 1, lua = 0.25 }, { cub = 0.9 }),
  histogram(256, SKEWED, { cub = 1 }),
  histogram(4096, nil, { cub = 1 }, { cub = 0.1 }),
  histogram(4096, SKEWED, { cub = 1 }),
  histogram(1 << 20, nil, { cuda = 1.1 }),
  histogram(1 << 20, { "equal" }),
  histogram(1 << 20, { "zipf" }, { cuda = 0.2 }),
  {
    work = "byte_histogram",
    scale = 4,
    bytes = 1,
    distributions = EVERY_DISTRIBUTION,
    peers = { "cub", "torch" },
    limits = { cub = 1.1 },
  },
  {
    work = "weighted_histogram",
    bytes = 8,
    distributions = EVERY_DISTRIBUTION,
    peers = { "torch" },
    limits = { torch = 0.5 },
    tolerance = 1e-4,
  },
  { work = "push", bytes = 6, peers = EVERY_PEER, limits = { cub = 1 } },
  {
    work = "axpy",
    bytes = 12,
    peers = { "cupy", "torch", table.unpack(AS_WRITTEN) },
    limits = { cuda = 0.85 },
  },
  { work = "scan", bytes = 8, peers = LIBRARIES, limits = { cub = 1.5 } },
  { work = "sort", bytes = 8, peers = LIBRARIES, limits = { cub = 1 } },
  {
    work = "group_by",
    bins = 1 << 20,
    scale = 1 / 4,
    bytes = 4,
    peers = { "torch" },
    limits = { torch = 1 },
  },
}

local COMMON_LOOP_LIMIT = 1.1

---@type CaseSpec[]
cases.loops = {}

---The target for the geometric mean of enki's time over the peer's, in these works.
cases.loops_mean = { peer = "cuda", limit = 1, works = {} }

for i, kernel in ipairs(loop_kernels) do
  cases.loops[i] = {
    work = kernel.work,
    cells = kernel.cells,
    bytes = kernel.bytes,
    tolerance = kernel.tolerance,
    peers = { "cuda" },
    limits = { cuda = kernel.limit or COMMON_LOOP_LIMIT },
  }
  if not kernel.limit then
    table.insert(cases.loops_mean.works, kernel.work)
  end
end

local ATOMICS_SCALE = 1 / 4
local SUM_TOLERANCE, PEER_SUM_TOLERANCE = 1e-6, 1e-3
local SCATTER_LIMIT = 1.05

---A case whose peers are those of its limits, and `combine = false`.
---@param work string
---@param bins? integer
---@param limits? table<string, number>
---@param distributions? string[]
---@return CaseSpec
local function pattern(work, bins, limits, distributions)
  local peers = { "uncombined" }
  for _, peer in ipairs({ "cuda", "torch" }) do
    peers[#peers + 1] = limits and limits[peer] and peer or nil
  end
  return {
    work = work,
    bins = bins,
    limits = limits,
    distributions = distributions,
    peers = peers,
    scale = ATOMICS_SCALE,
  }
end

---@param spec CaseSpec
---@return CaseSpec spec Now held to the bound on float sums.
local function summing(spec)
  spec.tolerance, spec.peer_tolerance = SUM_TOLERANCE, PEER_SUM_TOLERANCE
  return spec
end

---A case that is measured against another of enki's own, with the same inputs.
---@param work string
---@param baseline CaseSpec
---@param limits table<string, number>
---@return CaseSpec
local function beside(work, baseline, limits)
  local spec = pattern(work, baseline.bins, limits, baseline.distributions)
  spec.baseline, spec.peers, spec.peer_tolerance =
    baseline, { limits.torch and "torch" }, baseline.peer_tolerance
  return spec
end

---@param bins integer
---@return CaseSpec spec With no target.
local function skewed_histogram(bins)
  local spec = pattern("histogram", bins, nil, SKEWED)
  spec.peers = { "uncombined", "cuda", "torch" }
  return spec
end

local count = pattern("count")
local one_sum = summing(pattern("float_sum"))
local few_sums = summing(pattern("scatter", 256))
local many_sums = summing(pattern("scatter", 1 << 20, { cuda = SCATTER_LIMIT }, { "uniform", "zipf" }))

---The common patterns of atomics beyond a plain count or sum.
---@type CaseSpec[]
cases.common_atomics = {
  pattern("tickets", nil, { cuda = 0.12 }),
  pattern("cursors", 4, { cuda = 0.02 }),
  pattern("cursors", 256, { cuda = 0.03 }),
  pattern("cursors", 4096, { cuda = 0.12 }),
  pattern("group_by", 4, { torch = 0.1 }),
  pattern("group_by", 100, { torch = 0.1 }),
  pattern("group_by", 10000, { torch = 0.5 }),
  pattern("group_by", 1 << 20, { torch = 0.5 }, { "zipf" }),
  count,
  beside("guarded_max", count, { enki = 1.3 }),
  beside("two_families", count, { enki = 1.3 }),
  beside("range", count, { enki = 1.3 }),
  beside("argmin", count, { enki = 1.3 }),
  summing(pattern("sorted_sums", nil, { torch = 0.3 })),
  pattern("histogram", 1 << 14, { cuda = 0.25, torch = 0.25 }),
  skewed_histogram(1 << 14),
  pattern("histogram", 1 << 16, { cuda = 0.5, torch = 0.5 }),
  skewed_histogram(1 << 16),
  summing(pattern("add_rows", 1 << 16, { cuda = SCATTER_LIMIT }, { "zipf" })),
  one_sum,
  few_sums,
  many_sums,
  summing(pattern("scatter", 1 << 24, { cuda = SCATTER_LIMIT })),
  beside("reproducible_sum", one_sum, { enki = 1.3 }),
  beside("reproducible_scatter", few_sums, { enki = 3 }),
  beside("reproducible_scatter", many_sums, { enki = 1.5, torch = 0.1 }),
}

---@param work string
---@param cells? { gpu: integer, cpu: integer }
---@return CaseSpec
local function from_a_field(work, cells)
  local spec = pattern(work, nil, { cuda = SCATTER_LIMIT })
  spec.cells = cells
  return spec
end

---Kernels from other fields. One with a loop has fewer cells, for about as many updates.
---@type CaseSpec[]
cases.field_atomics = {
  summing(from_a_field("charge_deposit", { gpu = 1 << 24, cpu = 1 << 18 })),
  from_a_field("edge_ranks", { gpu = 1 << 22, cpu = 1 << 16 }),
  from_a_field("pricing_summary"),
  from_a_field("hough_lines", { gpu = 1 << 24, cpu = 1 << 16 }),
  from_a_field("kmer_counts"),
  from_a_field("price_bars"),
}

---Plain shaders, stencils on grids, and random numbers.
---@type CaseSpec[]
cases.glsl = {}

---@param spec table A `CaseSpec` but for its peer.
---@param peer string
---@param limit number
local function add_glsl(spec, peer, limit)
  spec.peers, spec.limits = { peer }, { [peer] = limit }
  table.insert(cases.glsl, spec)
end

for _, spec in ipairs({ { work = "count" }, { work = "histogram", bins = 256 }, { work = "push" } }) do
  spec.sizes = { gpu = { 1 << 16, cases.profiles.gpu.elements }, cpu = { 1 << 12, 1 << 21 } }
  add_glsl(spec, "kernel", 1.25)
end
for _, shader in ipairs(shaders) do
  add_glsl({ work = shader.work, sizes = shader.sizes, tolerance = shader.tolerance }, "vulkan", 1.1)
end
for _, stencil in ipairs(stencils) do
  add_glsl({ work = stencil.work, sizes = stencil.sizes, tolerance = 1e-5 }, "flat", 1)
end
for _, work in ipairs({ "random_kernel", "random" }) do
  -- The generators differ, so only their means are checked.
  local sizes = { gpu = cases.profiles.gpu.method_sizes, cpu = cases.profiles.cpu.method_sizes }
  add_glsl({ work = work, sizes = sizes, tolerance = 0.06, on_host_clock = true }, "torch", 1)
end

---Plain Lua takes part in these on every profile.
---@type CaseSpec[]
cases.host = {
  {
    work = "dispatch_chain",
    elements = 1024,
    steps = 10000,
    peers = { "cuda", "cupy" },
    limits = { cupy = 0.7 },
  },
  { work = "round_trip", elements = 1024, steps = 1000, peers = { "cuda", "cupy" }, limits = { cupy = 1.1 } },
  { work = "first_result", elements = 1024, budget = 2, peers = { "cupy" }, limits = { cupy = 0.5 } },
  { work = "upload", peers = { "cupy" }, limits = { cupy = 1.2 } },
  { work = "download", budget = 1.5, peers = { "cupy" }, limits = { cupy = 1.2 } },
  { work = "table_in", elements = 1 << 20, peers = { "lua" }, limits = { lua = 1.5 } },
  { work = "table_out", elements = 1 << 20, peers = { "lua" }, limits = { lua = 1.5 } },
  {
    work = "heap_per_dispatch",
    elements = 1024,
    steps = 1000,
    unit = "bytes",
    peers = {},
    limits = { enki = 0 },
  },
  -- A CPU device works in this process's own threads, which would count as the wait's.
  {
    work = "cpu_while_waiting",
    unit = "cores",
    budget = 0,
    peers = {},
    limits = { enki = 0.1 },
    gpu_only = true,
  },
}

cases.methods = methods.specs

---Each runs at every size and on every distribution, with and without combining.
---@type CaseSpec[]
cases.sweep = {
  { work = "count" },
  { work = "float_sum", tolerance = 1e-4 },
  { work = "histogram", bins = 4 },
  { work = "histogram", bins = 256 },
  { work = "histogram", bins = 4096 },
  { work = "histogram", bins = 1 << 20 },
  { work = "scatter", bins = 1 << 20, tolerance = SUM_TOLERANCE },
  { work = "tickets" },
  { work = "group_by", bins = 100 },
  { work = "push" },
  { work = "axpy" },
}
for _, spec in ipairs(cases.sweep) do
  spec.distributions, spec.peers, spec.limits = EVERY_DISTRIBUTION, { "uncombined" }, { uncombined = 1.1 }
end

return cases
