--- v:plot: a bar chart in the terminal.
local check = require("enki.check")
local describe = require("enki.describe")
local errors = require("enki.errors")
local histogram = require("enki.algorithms.histogram")
local summarize = require("enki.algorithms.summarize")
local terminal = require("enki.pictures.terminal")

local OPTIONS = { bars = "number", columns = "number", labels = "table" }
local USUAL_BARS = 32
local SHORTEST_BARS, MOST_COLUMNS = 10, 2000

---@class enki.Bar
---@field label string
---@field value number
---@field text string

--- A histogram's edges, with the fewest digits that tell each from the next.
---@param vec enki.GpuVec
---@return string[]?
local function edge_labels(vec)
  local edges, element = histogram.find_edges(vec)
  if not edges then
    return nil
  end
  local labels = {}
  for digits = 4, 17 do
    local are_distinct = true
    for i, edge in ipairs(edges) do
      local is_plain = edge % 1 == 0 and math.abs(edge) < 1e9
      labels[i] = math.type(edge) == "integer" and describe.value(edge, element)
        or (is_plain and "%.0f" or "%." .. digits .. "g"):format(edge)
      are_distinct = are_distinct and labels[i] ~= labels[i - 1]
    end
    if are_distinct then
      break
    end
  end
  return labels
end

---@param vec enki.GpuVec
---@param of enki.Type
---@param group integer elements in each bar
---@param labels? any[]
---@return enki.Bar[]
local function measure(vec, of, group, labels)
  local bars, exact = {}, group == 1 and vec:to_table()
  local edges = not labels and edge_labels(vec)
  for i, summary in ipairs(summarize(vec, group)) do
    local first, last, mean = (i - 1) * group + 1, math.min(i * group, #vec), summary.sum / summary.count
    local range = edges and ("%s to %s"):format(edges[first], edges[last + 1])
      or first == last and tostring(first)
      or first .. "-" .. last
    bars[i] = {
      label = labels and tostring(labels[first]) or range,
      value = mean,
      text = exact and describe.value(exact[i], of) or mean ~= mean and "nan" or ("%.6g"):format(mean),
    }
  end
  return bars
end

---@param text string
---@return integer
local function width_of(text)
  return utf8.len(text) or #text
end

---@param bars enki.Bar[]
---@param screen enki.Screen
---@param columns integer
local function draw(bars, screen, columns)
  local label_width, text_width, low, high = 0, 0, 0, 0
  for _, bar in ipairs(bars) do
    label_width, text_width = math.max(label_width, width_of(bar.label)), math.max(text_width, #bar.text)
    if math.abs(bar.value) < math.huge then
      low, high = math.min(low, bar.value), math.max(high, bar.value)
    end
  end
  local room = math.max(SHORTEST_BARS, columns - label_width - text_width - 4)
  -- Halved, so that the widest range does not overflow.
  local span = high > low and high / 2 - low / 2 or 1
  local left = math.floor(-low / 2 / span * room + 0.5)
  for _, bar in ipairs(bars) do
    local length = bar.value == bar.value and math.abs(bar.value) / 2 / span * room or 0
    local before, used, after = "", 0, ""
    if bar.value < 0 then
      -- There are no partial blocks that grow leftwards.
      before, used = terminal.bar(screen, math.floor(math.min(length + 0.5, left)))
    else
      after = terminal.bar(screen, math.min(length, room - left))
    end
    local label = (" "):rep(label_width - width_of(bar.label)) .. bar.label
    local text = (" "):rep(text_width - #bar.text) .. bar.text
    io.stdout:write(
      label,
      "  ",
      text,
      " ",
      (" "):rep(left - used),
      before,
      screen.has_blocks and "│" or "|",
      after,
      "\n"
    )
  end
end

---@param vec enki.GpuVec
---@param given? enki.PlotOptions
return function(vec, given)
  local of, options = check.vec("plot", vec), errors.options("plot", given, OPTIONS)
  if of.shape ~= "scalar" then
    errors.raise("argument", "plot draws scalars, not " .. of.name, "pick a number out of each with :map")
  elseif options.labels and #options.labels ~= #vec then
    errors.raise("argument", ("there are %d labels for %d elements"):format(#options.labels, #vec))
  end
  local screen = terminal.screen(io.stdout)
  local most = check.count("bars", options.bars or options.labels and math.max(1, #vec) or USUAL_BARS)
  local columns = math.min(MOST_COLUMNS, check.count("columns", options.columns or screen.columns))
  local group = math.max(1, (#vec - 1) // most + 1)
  draw(measure(vec, of, group, options.labels), screen, columns)
  if #vec == 0 then
    io.stdout:write("(no elements)\n")
  elseif group > 1 then
    io.stdout:write(("(each bar is the mean of %d elements)\n"):format(group))
  end
  io.stdout:flush()
end
