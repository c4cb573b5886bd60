--- Groups measurements by case, and checks each result against the oracle's, or for a method against a peer's.

---@class Verdict: Measurement
---@field problem? string Why the measurement is not to be used. Its `value` is then nil.
---@field deviation? number The largest relative error in its result, or that its runner found.

---@class Case
---@field name string
---@field is_sweep boolean
---@field is_loop boolean
---@field is_glsl boolean
---@field is_method boolean
---@field rows Verdict[]
---@field by table<string, Verdict> The same rows, by runner.

local verdicts = {}

---@param result string
---@return number[]
local function numbers_in(result)
  local numbers = {}
  for word in result:gmatch("%S+") do
    numbers[#numbers + 1] = tonumber(word) or 0 / 0
  end
  return numbers
end

---@param result string
---@param expected string
---@return number deviation Zero only if all are equal; infinite for a NaN or a different count.
local function deviation_of(result, expected)
  local found, wanted = numbers_in(result), numbers_in(expected)
  local worst = #found == #wanted and 0 or math.huge
  for i = 1, math.min(#found, #wanted) do
    if found[i] ~= wanted[i] then
      local relative = math.abs((found[i] - wanted[i]) / wanted[i])
      worst = math.max(worst, relative > 0 and relative or math.huge)
    end
  end
  return worst
end

---A tolerance of 100% or more would pass nearly anything, so such a result does not count as checked.
---@param row Verdict
---@return boolean
function verdicts.is_checkable(row)
  return row.tolerance < 1
end

---@param row Verdict
---@param case Case
---@return string? problem
local function judge(row, case)
  local oracle = case.by.oracle or case.by.cupy or case.by.numpy
  if row.error or not row.result then
    return row.error or "gave no result"
  elseif row == oracle or case.is_method and not oracle then
    return nil
  elseif not (oracle and oracle.result) then
    return "has nothing to be checked against"
  elseif math.type(row.value) == nil then
    return "gave no measurement"
  end
  row.deviation = math.max(row.deviation or 0, deviation_of(row.result, oracle.result))
  if verdicts.is_checkable(row) and row.deviation > row.tolerance then
    return ("gave %.60s, not %.60s (off by %.2g)"):format(row.result, oracle.result, row.deviation)
  end
end

---@param jobs Job[] What should have been measured, in the order to report it.
---@param measurements Measurement[]
---@return Case[]
function verdicts.by_case(jobs, measurements)
  local measured = {}
  for _, row in ipairs(measurements) do
    measured[("%s %s"):format(row.case, row.runner)] = row
  end

  local cases, named = {}, {}
  for _, job in ipairs(jobs) do
    local case = named[job.case]
    if not case then
      case = {
        name = job.case,
        is_sweep = job.case:find("^sweep/") ~= nil,
        is_loop = job.case:find("^loops/") ~= nil,
        is_glsl = job.case:find("^glsl/") ~= nil,
        is_method = job.case:find("^methods/") ~= nil,
        rows = {},
        by = {},
      }
      cases[#cases + 1], named[job.case] = case, case
    end
    local row = measured[job.case .. " " .. job.runner] or job
    case.rows[#case.rows + 1], case.by[job.runner] = row, row
  end

  for _, case in ipairs(cases) do
    for _, row in ipairs(case.rows) do
      row.problem = judge(row, case)
      row.value = not row.problem and row.value or nil
    end
  end
  return cases
end

---@param ours? Verdict
---@param theirs? Verdict
---@return number? ratio Of their times, if both are good.
function verdicts.time_over(ours, theirs)
  return ours and theirs and ours.value and theirs.value and ours.value / theirs.value
end

---@param case Case
---@param peer string
---@return number? ratio enki's time over the peer's, if both are good.
function verdicts.ratio(case, peer)
  return verdicts.time_over(case.by.enki, case.by[peer])
end

---@param case Case
---@return Verdict? peer The quickest whose result is good.
function verdicts.best_peer(case)
  local best
  for _, row in ipairs(case.rows) do
    if row.runner ~= "enki" and row.value and (not best or row.value < best.value) then
      best = row
    end
  end
  return best
end

return verdicts
