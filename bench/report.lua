--- Prints the Markdown report. Exits with 1 if a job failed, is missing or gave a wrong result.
--- usage: report.lua PLAN MEASUREMENTS
package.path = arg[0]:gsub("[^/]*$", "../?.lua;", 1) .. package.path

local cases = require("bench.lib.cases")
local format = require("bench.lib.format")
local methods = require("bench.lib.methods")
local tsv = require("bench.lib.tsv")
local verdicts = require("bench.lib.verdicts")

local jobs, device = tsv.read(arg[1])
local all_cases = verdicts.by_case(jobs, (tsv.read(arg[2])))
local main_cases, sweep_cases, method_cases, glsl_cases, named = {}, {}, {}, {}, {}
for _, case in ipairs(all_cases) do
  table.insert(
    case.is_sweep and sweep_cases
      or case.is_method and method_cases
      or case.is_glsl and glsl_cases
      or main_cases,
    case
  )
  named[case.name] = case
end

local targets_seen, targets_met = 0, 0

---@param title string
---@param note string
---@param header string[]
---@param rows string[][]
local function print_table(title, note, header, rows)
  if #rows == 0 then
    return
  end
  print(("\n## %s\n\n%s\n"):format(title, note))
  print("| " .. table.concat(header, " | ") .. " |\n" .. ("|---"):rep(#header) .. "|")
  for _, cells in ipairs(rows) do
    print("| " .. table.concat(cells, " | ") .. " |")
  end
end

---@param figure? number
---@param limit number
---@return string
local function score(figure, limit)
  local met = figure and figure <= limit
  targets_seen, targets_met = targets_seen + 1, targets_met + (met and 1 or 0)
  return met and "met" or figure and "**missed**" or "**failed**"
end

---@param row? Verdict
---@return string
local function value_text(row)
  return not row and "" or row.value and format.quantity(row.value, row.unit) or "**failed**"
end

---@param ratio? number
---@return string
local function ratio_text(ratio)
  return ratio and format.number(ratio) .. "x" or "?"
end

---@return number? bytes_per_second Of the quickest device-to-device copy.
local function measured_bandwidth()
  local best
  for _, case in ipairs(main_cases) do
    for _, row in ipairs(case.rows) do
      if row.work == "copy" and row.value then
        best = math.max(best or 0, row.traffic / row.value)
      end
    end
  end
  return best
end

local function print_times()
  local present, runners, header = {}, {}, { "Case", "Elements" }
  for _, case in ipairs(main_cases) do
    for runner in pairs(case.by) do
      present[runner] = true
    end
  end
  for _, runner in ipairs(format.runners) do
    if present[runner] then
      runners[#runners + 1], header[#header + 1] = runner, format.titles[runner]
    end
  end
  header[#header + 1] = "enki's share of bandwidth"

  local bandwidth, rows = measured_bandwidth(), {}
  for i, case in ipairs(main_cases) do
    local ours = case.by.enki
    rows[i] = { case.name, format.size(ours.elements) }
    for _, runner in ipairs(runners) do
      table.insert(rows[i], value_text(case.by[runner]))
    end
    local share = bandwidth and ours.traffic and ours.value and ours.traffic / ours.value / bandwidth
    table.insert(rows[i], share and ("%.0f%%"):format(100 * share) or "")
  end
  local note = bandwidth and "A device-to-device copy reads and writes %s GB/s." or "The copy failed."
  print_table("Times", "Medians. " .. note:format(format.number((bandwidth or 0) / 1e9)), header, rows)
end

---@param case Case
---@param row Verdict A peer's, or enki's if it has a baseline.
---@return number? ratio What the row's limit applies to.
local function limited_ratio(case, row)
  return verdicts.time_over(case.by.enki, row.baseline and named[row.baseline].by.enki or row)
end

---@param ratios (number|false)[]
---@return number? mean Unless one is missing.
local function geometric_mean(ratios)
  local logarithm = 0
  for _, ratio in ipairs(ratios) do
    if not ratio then
      return nil
    end
    logarithm = logarithm + math.log(ratio) / #ratios
  end
  return math.exp(logarithm)
end

---@param case Case
---@param row Verdict One with a limit.
---@return string[]
local function target_cells(case, row)
  if row.baseline then
    local ratio = limited_ratio(case, row)
    return { case.name, row.baseline, ratio_text(ratio), ratio_text(row.limit), score(ratio, row.limit) }
  elseif row.runner == "enki" then
    return {
      case.name,
      "",
      value_text(row),
      format.quantity(row.limit, row.unit),
      score(row.value, row.limit),
    }
  end
  local ratio = limited_ratio(case, row)
  local allowed = ratio_text(row.limit) .. (row.aim and (" (aim: %s)"):format(ratio_text(row.aim)) or "")
  return { case.name, format.titles[row.runner], ratio_text(ratio), allowed, score(ratio, row.limit) }
end

---@return string[]? cells Unless the plan leaves out one of the mean's cases.
local function loops_mean_cells()
  local mean, by_work, ratios = cases.loops_mean, {}, {}
  for _, case in ipairs(main_cases) do
    by_work[case.by.enki.work] = case.by[mean.peer] and case
  end
  for _, work in ipairs(mean.works) do
    if not by_work[work] then
      return nil
    end
    ratios[#ratios + 1] = verdicts.ratio(by_work[work], mean.peer) or false
  end
  if #mean.works == 0 then
    return nil
  end
  local ratio = geometric_mean(ratios)
  return {
    "geometric mean of " .. table.concat(mean.works, ", "),
    format.titles[mean.peer],
    ratio_text(ratio),
    ratio_text(mean.limit),
    score(ratio, mean.limit),
  }
end

local function print_targets()
  local rows = {}
  for _, case in ipairs(main_cases) do
    for _, row in ipairs(case.rows) do
      rows[#rows + 1] = row.limit and target_cells(case, row)
    end
  end
  rows[#rows + 1] = loops_mean_cells()
  local header = { "Case", "Against", "enki", "Most allowed", "Target" }
  print_table(
    "Targets",
    "A ratio is enki's time over the peer's, or over its own in another case.",
    header,
    rows
  )
end

---@param case Case
---@return Verdict? row The one whose limit enki is nearest to, or furthest beyond.
---@return number? ratio
local function tightest_target(case)
  local tightest, its_ratio, its_share = nil, nil, -1
  for _, row in ipairs(case.rows) do
    local ratio = row.limit and limited_ratio(case, row)
    local share = row.limit and (ratio and ratio / row.limit or math.huge)
    if share and share > its_share then
      tightest, its_ratio, its_share = row, ratio, share
    end
  end
  return tightest, its_ratio
end

---@param case Case
---@return string[]
local function method_cells(case)
  local ours, best = case.by.enki, verdicts.best_peer(case)
  local target, ratio = tightest_target(case)
  local allowed = target and ratio_text(target.limit) or ""
  if target and target ~= best then
    local against = target.baseline and named[target.baseline].by.enki.work or format.titles[target.runner]
    allowed = ("%s %s (%s)"):format(allowed, against, ratio_text(ratio))
  end
  return {
    case.name:match("/(.-)/"),
    format.size(ours.elements),
    ours.distribution,
    value_text(ours),
    best and format.titles[best.runner] .. " " .. value_text(best) or "",
    best and ratio_text(verdicts.time_over(ours, best)) or "",
    allowed,
    target and score(ratio, target.limit) or "",
  }
end

local function print_methods()
  local rows, ratios = {}, {}
  for i, case in ipairs(method_cases) do
    rows[i] = method_cells(case)
    if case.by.cupy and methods.mean.works[case.by.enki.work] then
      ratios[#ratios + 1] = verdicts.time_over(case.by.enki, verdicts.best_peer(case)) or false
    end
  end
  if #ratios > 0 then
    local mean, limit = geometric_mean(ratios), methods.mean.limit
    local title = ("geometric mean of %d"):format(#ratios)
    rows[#rows + 1] = { title, "", "", "", "", ratio_text(mean), ratio_text(limit), score(mean, limit) }
  end
  local header = { "Case", "Size", "Data", "enki", "Best peer", "Ratio", "Most allowed", "Target" }
  local note =
    "Medians on the host's clock. A target that is not against the best peer has its own ratio in brackets."
  print_table("Methods", note, header, rows)
end

local function print_glsl()
  local rows = {}
  for i, case in ipairs(glsl_cases) do
    local peer, ratio = tightest_target(case)
    rows[i] = {
      case.name,
      value_text(case.by.enki),
      peer and format.titles[peer.runner] .. " " .. value_text(peer) or "",
      peer and ratio_text(ratio) or "",
      peer and ratio_text(peer.limit) or "",
      peer and score(ratio, peer.limit) or "",
    }
  end
  local header = { "Case", "enki", "Peer", "Ratio", "Most allowed", "Target" }
  print_table(
    "Shaders, grids and random numbers",
    "Medians. Random numbers are on the host's clock.",
    header,
    rows
  )
end

local function print_accuracy()
  local rows = {}
  for _, case in ipairs(main_cases) do
    for _, row in ipairs(case.rows) do
      if row.tolerance > 0 and row.deviation and not case.is_loop then
        rows[#rows + 1] = {
          case.name,
          format.titles[row.runner],
          ("%.2g"):format(row.deviation),
          verdicts.is_checkable(row) and ("%.2g"):format(row.tolerance) or "not checked",
          row.runner == "enki" and score(row.deviation, row.tolerance) or "",
        }
      end
    end
  end
  local header = { "Case", "Runner", "Error", "Most allowed", "Target" }
  print_table(
    "Float sums",
    "Relative error against the exact sum; of a histogram, in its worst bin. Under atomics/, CUDA and PyTorch give 128 bins.",
    header,
    rows
  )
end

---@return integer[] sizes
---@return { name: string, cases: table<integer, Case> }[] series One for each work and distribution.
local function sweep_series()
  local sizes, seen, series = {}, {}, {}
  for _, case in ipairs(sweep_cases) do
    local name, elements = case.name:match("^sweep/(.*)/"), case.by.enki.elements
    if not seen[elements] then
      sizes[#sizes + 1], seen[elements] = elements, true
    end
    if #series == 0 or series[#series].name ~= name then
      series[#series + 1] = { name = name, cases = {} }
    end
    series[#series].cases[elements] = case
  end
  table.sort(sizes)
  return sizes, series
end

local function print_sweep()
  local sizes, series = sweep_series()
  local header, rows = { "Case" }, {}
  for _, elements in ipairs(sizes) do
    header[#header + 1] = format.size(elements)
  end
  table.move({ "Worst", "Most allowed", "Target" }, 1, 3, #header + 1, header)

  for i, line in ipairs(series) do
    local cells, worst, limit = { line.name }, 0, nil
    for _, elements in ipairs(sizes) do
      local case = line.cases[elements]
      local ratio = case and verdicts.ratio(case, "uncombined")
      local counts = not ratio or case.by.uncombined.deviation <= case.by.enki.tolerance
      if case then
        limit = case.by.uncombined.limit
      end
      if case and counts then
        worst = worst and ratio and math.max(worst, ratio)
      end
      cells[#cells + 1] = case and (counts and "%s" or "(%s)"):format(ratio_text(ratio)) or ""
    end
    rows[i] =
      table.move({ ratio_text(worst), ratio_text(limit), score(worst, limit) }, 1, 3, #cells + 1, cells)
  end
  local note = "The default's time over that of `combine = false`, by elements. A ratio in brackets does not count: "
    .. "there `combine = false` has more error than the default is allowed."
  print_table("Sweep", note, header, rows)
end

---@return boolean all_right
local function print_checks()
  local problems, right, unchecked, alone = {}, 0, 0, 0
  for _, case in ipairs(all_cases) do
    for _, row in ipairs(case.rows) do
      if row.problem then
        problems[#problems + 1] = ("- %s, %s: %s"):format(case.name, format.titles[row.runner], row.problem)
      elseif row.deviation and verdicts.is_checkable(row) then
        right = right + 1
      elseif row.deviation then
        unchecked = unchecked + 1
      elseif #case.rows == 1 then
        alone = alone + 1
      end
    end
  end
  print(("\n## Summary\n\n%d of %d targets met."):format(targets_met, targets_seen))
  print(("%d results right, %d wrong or failed."):format(right, #problems))
  if unchecked > 0 then
    print(
      ("%d as-written float sums not checked: from 2^24 terms on, they have no error bound."):format(
        unchecked
      )
    )
  end
  if alone > 0 then
    print(("%d results of methods not checked: that needs the peers."):format(alone))
  end
  if #problems > 0 then
    print("\n" .. table.concat(problems, "\n"))
  end
  return #problems == 0
end

print("# enki on " .. device)
print_times()
print_targets()
print_glsl()
print_methods()
print_accuracy()
print_sweep()
os.exit(print_checks())
