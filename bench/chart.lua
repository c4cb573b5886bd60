--- Prints an SVG chart: for each case, every peer's time as a multiple of enki's, on a log scale.
--- usage: chart.lua MEASUREMENTS
package.path = arg[0]:gsub("[^/]*$", "../?.lua;", 1) .. package.path

local format = require("bench.lib.format")
local tsv = require("bench.lib.tsv")
local verdicts = require("bench.lib.verdicts")

local WIDTH, MARGIN, PLOT_LEFT, PLOT_RIGHT, PLOT_TOP, ROW_HEIGHT = 1020, 16, 420, 990, 84, 20

-- Shapes differ as well as colours, for readers who cannot tell the colours apart.
local MARKERS = {
  cub = { colour = "#009e73", path = "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0" },
  cuda = { colour = "#555555", path = "m-4-4h8v8h-8z" },
  cupy = { colour = "#0072b2", path = "m0-6l6 6l-6 6l-6-6z" },
  torch = { colour = "#d55e00", path = "m0-6l6 10h-12z" },
  uncombined = { colour = "#e69f00", path = "m0 6l6-10h-12z" },
  lua = { colour = "#cc79a7", path = "m-2-6h4v4h4v4h-4v4h-4v-4h-4v-4h4z" },
}

---@param template string
---@param ... any
local function emit(template, ...)
  print(template:format(...))
end

---@param x number
---@param y number
---@param anchor "start"|"middle"|"end"
---@param words string
local function draw_text(x, y, anchor, words)
  local escaped = words:gsub("[<>&]", { ["<"] = "&lt;", [">"] = "&gt;", ["&"] = "&amp;" })
  emit('<text x="%.1f" y="%.1f" text-anchor="%s">%s</text>', x, y + 4, anchor, escaped)
end

---@param x number
---@param y number
---@param peer string
local function draw_marker(x, y, peer)
  emit(
    '<path d="M%.1f %.1f%s" fill="%s" fill-opacity="0.85"/>',
    x,
    y,
    MARKERS[peer].path,
    MARKERS[peer].colour
  )
end

local measurements, device = tsv.read(arg[1])
local lines, peers_shown, lowest, highest = {}, {}, 0.5, 2
for _, case in ipairs(verdicts.by_case(measurements, measurements)) do
  local multiples = {}
  for peer in pairs(MARKERS) do
    local ratio = not (case.is_sweep or case.is_method or case.is_glsl) and verdicts.ratio(case, peer)
    if ratio then
      multiples[peer], peers_shown[peer] = 1 / ratio, true
      lowest, highest = math.min(lowest, 1 / ratio), math.max(highest, 1 / ratio)
    end
  end
  if next(multiples) then
    lines[#lines + 1] = { name = case.name, seconds = case.by.enki.value, multiples = multiples }
  end
end
lowest, highest = lowest / 1.2, highest * 1.2

---@param multiple number
---@return number
local function x_of(multiple)
  return PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * math.log(multiple / lowest) / math.log(highest / lowest)
end

local plot_bottom = PLOT_TOP + #lines * ROW_HEIGHT

local function draw_legend()
  draw_text(MARGIN, 20, "start", "Time as a multiple of enki's, on " .. device)
  local x = MARGIN + 6
  for _, runner in ipairs(format.runners) do
    if peers_shown[runner] then
      draw_marker(x, 44, runner)
      draw_text(x + 12, 44, "start", format.titles[runner])
      x = x + 40 + 7 * #format.titles[runner]
    end
  end
  draw_text(PLOT_LEFT - 10, PLOT_TOP - 12, "end", "enki's time")
  draw_text(x_of(1) + 6, PLOT_TOP - 12, "start", "right of this line, enki is quicker")
end

local function draw_axis()
  for exponent = math.floor(math.log(lowest, 10)), math.ceil(math.log(highest, 10)) do
    for _, digit in ipairs({ 1, 2, 5 }) do
      local multiple = digit * 10 ^ exponent
      if lowest <= multiple and multiple <= highest then
        local colour, top = "#dddddd", PLOT_TOP
        if multiple == 1 then
          colour, top = "#222222", PLOT_TOP - ROW_HEIGHT
        end
        emit('<path d="M%.1f %dV%d" stroke="%s"/>', x_of(multiple), top, plot_bottom, colour)
        draw_text(x_of(multiple), plot_bottom + 14, "middle", format.number(multiple) .. "x")
      end
    end
  end
end

local height = plot_bottom + 2 * MARGIN
emit(
  '<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %d %d"',
  WIDTH,
  height,
  WIDTH,
  height
)
emit('  font-family="sans-serif" font-size="12" fill="#222222">')
emit('<rect width="%d" height="%d" fill="#ffffff"/>', WIDTH, height)
for i = 1, #lines, 2 do
  local top = PLOT_TOP + (i - 1) * ROW_HEIGHT
  emit('<rect y="%d" width="%d" height="%d" fill="#f4f4f4"/>', top, WIDTH, ROW_HEIGHT)
end
draw_legend()
draw_axis()
for i, line in ipairs(lines) do
  local y = PLOT_TOP + (i - 0.5) * ROW_HEIGHT
  draw_text(MARGIN, y, "start", line.name)
  draw_text(PLOT_LEFT - 10, y, "end", format.quantity(line.seconds, "s"))
  for _, runner in ipairs(format.runners) do
    if line.multiples[runner] then
      draw_marker(x_of(line.multiples[runner]), y, runner)
    end
  end
end
emit("</svg>")
