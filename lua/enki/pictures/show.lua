--- v:show: a picture in the terminal.
local check = require("enki.check")
local core = require("enki.core")
local embedded = require("enki.embedded")
local errors = require("enki.errors")
local image = require("enki.pictures.image")
local terminal = require("enki.pictures.terminal")

local OPTIONS = { columns = "number" }
for name, allowed in pairs(image.OPTIONS) do
  OPTIONS[name] = allowed
end

local DARK_TO_LIGHT = " .:-=+*#%@"
local MOST_COLUMNS = 2000

--- Resizes a picture to `across` x `down` dots, by averaging or by repeating its pixels.
---@param pixels enki.GpuVec
---@param width integer
---@param height integer
---@param across integer
---@param down integer
---@return fun(x: integer, y: integer): integer[] dot from 0, as red, green and blue
local function resize(pixels, width, height, across, down)
  local size = { math.min(width, across), math.min(height, down) }
  local cells <close> = core.classes.GpuVec.constructors.new("vec4", size[1] * size[2])
  local space = core.classes.Space.constructors.gpu_xy(width, height)
  embedded("pictures/shrink", {}):run(space, pixels, size, cells)
  local sums = cells:to_table()
  return function(x, y)
    local sum, rgb = sums[1 + x * size[1] // across + size[1] * (y * size[2] // down)], {}
    for channel = 1, 3 do
      rgb[channel] = math.min(255, math.floor(255 * math.sqrt(sum[channel] / sum[4]) + 0.5))
    end
    return rgb
  end
end

---@param rgb integer[]
---@return string
local function shade(rgb)
  local brightness = (299 * rgb[1] + 587 * rgb[2] + 114 * rgb[3]) / 255000
  local index = 1 + math.floor(brightness * (#DARK_TO_LIGHT - 1) + 0.5)
  return DARK_TO_LIGHT:sub(index, index)
end

---@param vec enki.GpuVec
---@param width? integer
---@param height? integer
---@param given? enki.ShowOptions
return function(vec, width, height, given)
  width, height, given = image.check("show", vec, width, height, given)
  local options, screen = errors.options("show", given, OPTIONS), terminal.screen(io.stdout)
  -- A character is about twice as tall as it is wide, and one row is left for the prompt.
  local fitting = math.min(width, screen.columns, 2 * (screen.rows - 1) * width / height)
  local columns = options.columns and math.min(MOST_COLUMNS, check.count("columns", options.columns))
    or fitting
  local across = math.max(1, math.floor(columns))
  local dots_per_row = screen.colors and screen.has_blocks and 2 or 1
  local down = math.max(1, math.floor(columns * height / width * dots_per_row / 2 + 0.5))
  local pixels <close> = image.paint(vec, width, height, options, not screen.colors)
  local dot = resize(pixels, width, height, across, down)
  for y = 0, down - 1, dots_per_row do
    local line = {}
    for x = 0, across - 1 do
      if not screen.colors then
        line[x + 1] = shade(dot(x, y))
      elseif not screen.has_blocks then
        line[x + 1] = terminal.color(screen, "background", dot(x, y)) .. " "
      else
        local lower = y + 1 < down and terminal.color(screen, "background", dot(x, y + 1)) or ""
        line[x + 1] = terminal.color(screen, "text", dot(x, y)) .. lower .. "▀"
      end
    end
    io.stdout:write(table.concat(line), screen.colors and terminal.RESET or "", "\n")
  end
  io.stdout:flush()
end
