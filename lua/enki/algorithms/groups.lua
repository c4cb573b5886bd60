--- v:unique and keys:group, in whichever of three ways suits the keys: see shaders/algorithms/group_*.glsl.
local check = require("enki.check")
local common = require("enki.algorithms.common")
local compact = require("enki.algorithms.compact")
local core = require("enki.core")
local errors = require("enki.errors")
local survey = require("enki.algorithms.survey")
local totals_for = require("enki.algorithms.totals")

local GpuVec, new_map = core.classes.GpuVec.constructors, core.classes.GpuAtomicMap.constructors.new

local groups = {}

--- Fewer keys than these are sorted in less time than a look at them could save. Floats seldom lie close together, so
--- they are measured only when they could be sampled too.
groups.LEAST_KEYS =
  { gpu = { measured = 1 << 13, sampled = 1 << 22 }, cpu = { measured = 1 << 11, sampled = 1 << 11 } }
-- Scattered updates of more bytes than this miss a GPU's cache, and lose to a sort.
local LARGEST_ARRAY = 1 << 25
-- A map pays only if it has this many elements for each key.
local LEAST_REPEATS = 16
-- Results of up to this length are made before their number is known, which saves a wait.
local MOST_UNCOUNTED = 1 << 13

--- Fills in a compaction whose PLACED ends with RESULTS, and runs it.
---@param totals enki.Totals
---@param job enki.Compaction
---@param arguments any[] those of PLACED before
---@return enki.GpuVec[]
local function compact_into_results(totals, job, arguments)
  local results, view
  job.room = job.length <= MOST_UNCOUNTED and job.length or nil
  function job.placed(room)
    results, view = totals:make_results(room, arguments)
    return arguments
  end
  local total <close> = compact.run(job)
  view:free()
  if job.room then
    local count = total:get()
    for _, result in ipairs(results) do
      result:resize(count)
    end
  end
  return results
end

---@param totals enki.Totals
---@param bits enki.GpuVec
---@param values? enki.GpuVec
---@param extent enki.Extent
---@return enki.GpuVec[]
local function in_array(totals, bits, values, extent)
  local add, count_passing, place_passing = totals:kernels("algorithms/group_array")
  local slots <close> = GpuVec.new(totals.define.Totals, extent.steps + 1)
  add(slots, extent.least, extent.shift, bits, table.unpack({ values }))
  local job =
    { count_passing = count_passing, place_passing = place_passing, length = #slots, tested = { slots } }
  return compact_into_results(totals, job, { extent.least, extent.shift })
end

---@param totals enki.Totals
---@param bits enki.GpuVec
---@param values? enki.GpuVec
---@param capacity integer
---@return enki.GpuVec[]? nil if the keys do not fit
local function in_map(totals, bits, values, capacity)
  local add, unmix, finish = totals:kernels("algorithms/group_map")
  local map <close> = new_map(totals.define.WORD, totals.define.Totals, capacity)
  add(map, bits, table.unpack({ values }))
  -- The survey has waited for all earlier work, so an overflow can only be this map's.
  local fits, problem = pcall(core.wait)
  if not fits and tostring(problem):find("enki[overflow]", 1, true) then
    return nil
  elseif not fits then
    error(problem, 0)
  end
  local orders <close> = map:keys()
  unmix(orders)
  local arguments = { orders:sort(), map }
  local results, _ <close> = totals:make_results(#orders, arguments)
  finish:run_unchecked(#orders, table.unpack(arguments))
  return results
end

---@param totals enki.Totals
---@param keys enki.GpuVec
---@param values? enki.GpuVec
---@param is_sorted boolean
---@return enki.GpuVec[]
local function in_runs(totals, keys, values, is_sorted)
  local count_passing, place_passing, add_rests = totals:kernels("algorithms/group_runs")
  local copy <close> = not is_sorted and keys:clone() or nil
  local moved <close> = copy and values and values:clone()
  local bits <close> = (copy and copy:sort(moved) or keys):view(totals.define.KEY)
  local rests <close> = values and GpuVec.new(totals.define.Totals, (#bits - 1) // totals.define.STRETCH)
  if rests then
    add_rests:run(#rests, bits, moved or values, rests)
  end
  local job =
    { count_passing = count_passing, place_passing = place_passing, length = #bits, tested = { bits } }
  return compact_into_results(totals, job, { moved or values, rests })
end

---@param totals enki.Totals
---@param keys enki.GpuVec not empty
---@param values? enki.GpuVec
---@return enki.GpuVec[]
local function in_best_way(totals, keys, values)
  local least, element = groups.LEAST_KEYS[common.device().kind], totals.results[1]
  if #keys < (element.number == "float" and least.sampled or least.measured) then
    return in_runs(totals, keys, values, false)
  end
  local bits <close> = keys:view(totals.define.KEY)
  local extent = survey.extent(bits, element)
  if math.ult(extent.steps, math.min(#keys, LARGEST_ARRAY // totals.define.Totals.size)) then
    return in_array(totals, bits, values, extent)
  end
  local distinct = not extent.is_sorted and #keys >= least.sampled and survey.guess_distinct(bits, element)
  return distinct and distinct <= #keys // LEAST_REPEATS and in_map(totals, bits, values, distinct)
    or in_runs(totals, keys, values, extent.is_sorted)
end

---@param totals enki.Totals
---@param keys enki.GpuVec
---@param values? enki.GpuVec
---@return enki.GpuVec ...
local function gather(totals, keys, values)
  if #keys == 0 then
    local results, _ <close> = totals:make_results(0, {})
    return table.unpack(results)
  end
  local results
  core.flow(function()
    results = in_best_way(totals, keys, values)
  end)
  return table.unpack(results)
end

---@param vec enki.GpuVec
---@return enki.GpuVec distinct
---@return enki.GpuVec counts
function groups.unique(vec)
  return gather(totals_for(common.number(vec, "unique"), nil), vec)
end

---@param keys enki.GpuVec
---@param values enki.GpuVec
---@return table<string, enki.GpuVec>
function groups.group(keys, values)
  local key = common.number(keys, "group")
  check.other_vec("group", "values", values)
  if #values ~= #keys then
    local message = "group needs a value for each key, but there are %d keys and %d values"
    errors.raise("argument", message:format(#keys, #values))
  end
  local distinct, count, sum, mean, min, max =
    gather(totals_for(key, common.number(values, "group")), keys, values)
  return { keys = distinct, count = count, sum = sum, mean = mean, min = min, max = max }
end

return groups
