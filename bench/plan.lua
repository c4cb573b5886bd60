--- Writes the jobs for this machine, and starts the file of measurements.
--- usage: plan.lua PLAN MEASUREMENTS [--only PATTERN]... [--no-peers] [--no-sweep] [--no-nvcc]
package.path = arg[0]:gsub("[^/]*$", "../?.lua;", 1) .. package.path

local cases = require("bench.lib.cases")
local enki = require("enki")
local format = require("bench.lib.format")
local tsv = require("bench.lib.tsv")

local SMALLEST_SWEEP, SWEEP_FACTOR, LARGEST_BATCH = 1 << 10, 8, 256
local SMALL_GLSL_BATCH, GLSL_WARM_UP = 16, 0.1
local HOST_BUDGET = 0.5
local SAMPLES, METHOD_SAMPLES = 15, 201
local FLOAT_ROUNDOFF = 2 ^ -24
local PREFIXES = {
  sweep = "sweep/",
  loops = "loops/",
  common_atomics = "atomics/common/",
  field_atomics = "atomics/fields/",
  glsl = "glsl/",
  methods = "methods/",
}

local flags, patterns = {}, {}
local position = 3
while arg[position] do
  if arg[position] == "--only" then
    position = position + 1
    patterns[#patterns + 1] = arg[position]
  else
    flags[arg[position]] = true
  end
  position = position + 1
end

local device = enki.device()
local on_gpu = device.kind == "gpu" and not flags["--no-nvcc"]
local profile_name = on_gpu and "gpu" or "cpu"
local profile = cases.profiles[profile_name]

---@type Job[]
local jobs = {}
local any_selected = false
local is_wanted = {}

---@param name string
---@return boolean
local function is_selected(name)
  for _, pattern in ipairs(patterns) do
    if name:find(pattern) then
      return true
    end
  end
  return #patterns == 0
end

---A method has no oracle: a peer's result stands for one.
---@param runner string
---@param group string
---@return boolean
local function takes_part(runner, group)
  if runner == "enki" or runner == "oracle" then
    return runner == "enki" or group ~= "methods"
  elseif flags["--no-peers"] and runner ~= "uncombined" then
    return false
  end
  return profile.peers[runner] or group == "sweep" or (group == "host" and runner == "lua")
end

---Floats added one at a time to one word can lose a rounding with each, so that is all they are held to.
---@param spec CaseSpec
---@param runner string
---@param elements integer
---@return number
local function tolerance_for(spec, runner, elements)
  if spec.peer_tolerance and (runner == "cuda" or runner == "torch") then
    return spec.peer_tolerance
  elseif spec.tolerance and (runner == "cuda" or runner == "uncombined") then
    return math.max(spec.tolerance, elements * FLOAT_ROUNDOFF)
  end
  return spec.tolerance or 0
end

---@alias Group "throughput"|"loops"|"common_atomics"|"field_atomics"|"glsl"|"host"|"methods"|"sweep"

---@param spec CaseSpec
---@param group Group
---@param distribution string
---@param elements integer
---@return string
local function name_of(spec, group, distribution, elements)
  local name = (PREFIXES[group] or "") .. spec.work .. (spec.bins and "_" .. spec.bins or "")
  if group == "sweep" or group == "methods" then
    return ("%s/%s/%s"):format(name, distribution, format.size(elements))
  elseif group == "glsl" then
    return ("%s/%s"):format(name, format.size(elements))
  elseif group == "throughput" or group == "common_atomics" then
    return name .. "/" .. distribution
  end
  return name
end

---@param spec MethodSpec
---@param runner string
---@param elements integer
---@return number?
local function method_limit(spec, runner, elements)
  local sizes = profile.method_sizes
  if not on_gpu then
    return elements > sizes[1] and spec.cpu_limits and spec.cpu_limits[runner] or nil
  end
  return elements == sizes[#sizes] and spec.large_limits and spec.large_limits[runner] or spec.limits[runner]
end

---@param spec CaseSpec
---@param group Group
---@param distribution string
---@param elements integer
local function add_case(spec, group, distribution, elements)
  local name = name_of(spec, group, distribution, elements)
  local baseline = spec.baseline and name_of(spec.baseline, group, distribution, elements)
  local batch = 1
  if group == "sweep" then
    batch = math.max(1, math.min(LARGEST_BATCH, profile.batch_elements // elements))
  elseif group == "glsl" and not spec.on_host_clock and elements == spec.sizes[profile_name][1] then
    batch = SMALL_GLSL_BATCH
  end

  if is_selected(name) then
    any_selected, is_wanted[name], is_wanted[baseline or name] = true, true, true
    -- Shares of bandwidth need the copy.
    is_wanted["copy/uniform"] = is_wanted["copy/uniform"] or group ~= "methods" and group ~= "glsl"
  end

  for _, runner in ipairs({ "oracle", "enki", table.unpack(spec.peers) }) do
    if takes_part(runner, group) then
      local job = {
        case = name,
        runner = runner,
        work = spec.work,
        distribution = distribution,
        elements = elements,
        bins = spec.bins or 0,
        steps = spec.steps or 1,
        batch = batch,
        budget = spec.budget or group == "host" and HOST_BUDGET or profile.budget,
        unit = spec.unit or "s",
        traffic = spec.bytes and spec.bytes * elements,
        tolerance = group == "loops" and (spec.tolerance or 0) or tolerance_for(spec, runner, elements),
        limit = spec.limits and spec.limits[runner],
        aim = spec.aims and spec.aims[runner],
        baseline = runner == "enki" and baseline or nil,
        warm_up = group == "glsl" and GLSL_WARM_UP or nil,
        samples = SAMPLES,
      }
      if group == "methods" then
        job.limit = method_limit(spec --[[@as MethodSpec]], runner, elements)
      end
      if group == "methods" or spec.on_host_clock then
        job.budget, job.warm_up, job.samples = profile.method_budget, profile.method_budget, METHOD_SAMPLES
      end
      jobs[#jobs + 1] = job
    end
  end
end

---@param spec CaseSpec
---@param group string
---@return integer[]
local function sizes_for(spec, group)
  if spec.cells then
    return { spec.cells[profile_name] }
  elseif spec.sizes then
    return spec.sizes[profile_name]
  elseif group == "methods" and not spec.elements then
    return profile.method_sizes
  elseif group ~= "sweep" then
    return { spec.elements or math.floor(profile.elements * (spec.scale or 1)) }
  end
  local sizes = { SMALLEST_SWEEP }
  while sizes[#sizes] < profile.elements do
    sizes[#sizes + 1] = sizes[#sizes] * SWEEP_FACTOR
  end
  return sizes
end

for _, group in ipairs({
  "throughput",
  "loops",
  "common_atomics",
  "field_atomics",
  "glsl",
  "host",
  "methods",
  not flags["--no-sweep"] and "sweep" or nil,
}) do
  for _, spec in ipairs(cases[group]) do
    if on_gpu or not spec.gpu_only then
      for _, distribution in ipairs(spec.distributions or { "uniform" }) do
        for _, elements in ipairs(sizes_for(spec, group)) do
          add_case(spec, group, distribution, elements)
        end
      end
    end
  end
end

if not any_selected then
  io.stderr:write("bench/run: no case matches ", table.concat(patterns, " or "), "\n")
  os.exit(2, true)
end

local plan <close> = assert(io.open(arg[1], "w"))
assert(plan:write(tsv.header(device.name, false)))
for _, job in ipairs(jobs) do
  if is_wanted[job.case] then
    assert(plan:write(tsv.format(job, false)))
  end
end
local measurements <close> = assert(io.open(arg[2], "w"))
assert(measurements:write(tsv.header(device.name, true)))
