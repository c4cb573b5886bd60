--- v:unique and keys:group, in whichever way suits the keys: see shaders/algorithms/group_*.glsl and
--- unique_tile.glsl.
local check = require("enki.check")
local common = require("enki.algorithms.common")
local compact = require("enki.algorithms.compact")
local core = require("enki.core")
local survey = require("enki.algorithms.survey")
local totals_for = require("enki.algorithms.totals")

local GpuVec, new_map = core.classes.GpuVec.constructors, core.classes.GpuAtomicMap.constructors.new
local new_atomic = core.classes.GpuAtomic.constructors.new

local groups = {}

--- Fewer keys than these are sorted in less time than a look at them could save. Floats seldom lie close together, so
--- they are measured only when they could be sampled too.
groups.LEAST_KEYS =
  { gpu = { measured = 1 << 13, sampled = 1 << 22 }, cpu = { measured = 1 << 11, sampled = 1 << 11 } }
-- Scattered updates of more bytes than this miss a GPU's cache, and lose to a sort.
local LARGEST_ARRAY = 1 << 25
-- A GPU's updates of an array go straight to memory if it has more bytes, and they are fewer, than about these.
local LARGEST_COMBINED, LEAST_CACHED = 1 << 15, 1 << 22
-- A map pays only if it has this many elements for each key.
local LEAST_REPEATS = 16
-- A large map first takes one part in this many of the elements, and is given up if they fill half of it.
local TRIAL_PARTS = 8
-- Results of up to this many bytes are made before their number is known, which saves a wait.
local LARGEST_UNCOUNTED = 12 << 20

---@param results enki.GpuVec[]
---@param total enki.GpuAtomic
---@return enki.GpuVec[] results
local function cut_to(results, total)
  local count = total:get()
  for i, result in ipairs(results) do
    results[i] = common.cut_to(result, count)
  end
  return results
end

---@param totals enki.Totals
---@param keys enki.GpuVec
---@return enki.GpuVec[]
local function in_tile(totals, keys)
  local bits <close> = keys:view(totals.define.KEY)
  local total <close> = new_atomic("uint")
  local arguments = { bits, total }
  local results, _ <close> = totals:make_results(#keys, arguments)
  totals:kernels("algorithms/unique_tile"):run_unchecked(totals.define.THREADS, table.unpack(arguments))
  return cut_to(results, total)
end

--- Fills in a compaction whose PLACED ends with RESULTS, and runs it.
---@param totals enki.Totals
---@param job enki.Compaction
---@param arguments any[] those of PLACED before
---@return enki.GpuVec[]
local function compact_into_results(totals, job, arguments)
  local results, view
  job.room = job.length * totals.row_size <= LARGEST_UNCOUNTED and job.length or nil
  function job.placed(room)
    results, view = totals:make_results(room, arguments)
    return arguments
  end
  local total <close> = compact.run(job)
  view:free()
  return job.room and cut_to(results, total) or results
end

---@param totals enki.Totals
---@param bits enki.GpuVec
---@param values? enki.GpuVec
---@param extent enki.Survey
---@return enki.GpuVec[]
local function in_array(totals, bits, values, extent)
  local add, count_passing, place_passing = totals:kernels("algorithms/group_array")
  local is_crowded = extent.steps * totals.define.Totals.size > LARGEST_COMBINED and #bits < LEAST_CACHED
  local spread = is_crowded and not extent.is_sorted and common.device().kind == "gpu" and 31 or 0
  local slots <close> = GpuVec.new(totals.define.Totals, (extent.steps | spread << 5 | spread) + 1)
  add(slots, spread, extent.least, extent.shift, bits, table.unpack({ values }))
  local job = {
    count_passing = count_passing,
    place_passing = place_passing,
    length = #slots,
    tested = { slots, spread },
  }
  return compact_into_results(totals, job, { extent.least, extent.shift })
end

--- Adds the elements from `first` to `last`, and gives the number of keys, or nil if they do not fit.
---@param add enki.Kernel
---@param map enki.GpuAtomicMap
---@param bits enki.GpuVec
---@param values? enki.GpuVec
---@param first integer
---@param last integer
---@return integer?
local function add_to_map(add, map, bits, values, first, last)
  local some_bits <close> = bits:slice(first, last)
  local some_values <close> = values and values:slice(first, last)
  add(map, some_bits, table.unpack({ some_values }))
  -- The survey has waited for all earlier work, so an overflow can only be this map's.
  local fits, count = pcall(core.classes.GpuAtomicMap.metatable.__len, map)
  if not fits and not tostring(count):find("enki[overflow]", 1, true) then
    error(count, 0)
  end
  return fits and count or nil
end

---@param totals enki.Totals
---@param bits enki.GpuVec
---@param values? enki.GpuVec
---@param capacity integer
---@return enki.GpuVec[]? nil if the keys do not fit
local function in_map(totals, bits, values, capacity)
  local add, unmix, finish = totals:kernels("algorithms/group_map")
  local map <close> = new_map(totals.define.WORD, totals.define.Totals, capacity)
  -- A multiple of 16 keeps the rest aligned.
  local tried = capacity > #bits // LEAST_REPEATS // TRIAL_PARTS and #bits // TRIAL_PARTS & ~15 or 0
  if tried > 0 and (add_to_map(add, map, bits, values, 1, tried) or capacity) > capacity // 2 then
    return nil
  elseif not add_to_map(add, map, bits, values, tried + 1, #bits) then
    return nil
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
---@param keys enki.GpuVec
---@param found enki.Survey
---@return boolean
local function suit_array(totals, keys, found)
  return math.ult(found.steps, math.min(#keys, LARGEST_ARRAY // totals.define.Totals.size))
end

---@param totals enki.Totals
---@param keys enki.GpuVec not empty
---@param values? enki.GpuVec
---@return enki.GpuVec[]
local function in_best_way(totals, keys, values)
  local least, element = groups.LEAST_KEYS[common.device().kind], totals.results[1]
  if #keys <= totals.most_in_tile then
    return in_tile(totals, keys)
  elseif #keys < (element.number == "float" and least.sampled or least.measured) then
    return in_runs(totals, keys, values, false)
  end
  local bits <close> = keys:view(totals.define.KEY)
  -- A sample can show that keys are neither close together nor sorted, but not that they are.
  local sample = element.number == "float" and survey.sample(bits, element)
  local is_known = sample and not (sample.is_sorted or suit_array(totals, keys, sample))
  local found = is_known and sample or survey.all(bits, element)
  if suit_array(totals, keys, found) then
    return in_array(totals, bits, values, found)
  elseif found.is_sorted or #keys < least.sampled then
    return in_runs(totals, keys, values, found.is_sorted)
  end
  local distinct = (sample or survey.sample(bits, element)).most_distinct
  return distinct and distinct <= #keys // LEAST_REPEATS and in_map(totals, bits, values, distinct)
    or in_runs(totals, keys, values, false)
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
  common.check_paired("group", keys, values)
  local distinct, count, sum, mean, min, max =
    gather(totals_for(key, common.number(values, "group")), keys, values)
  return { keys = distinct, count = count, sum = sum, mean = mean, min = min, max = max }
end

return groups
