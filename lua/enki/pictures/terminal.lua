--- What a stream can show, and the pieces that drawings on it share.
local core = require("enki.core")

local terminal = {}

---@class enki.Screen
---@field is_terminal boolean and one that can move its cursor
---@field columns integer
---@field rows integer
---@field colors? "24-bit"|"256"
---@field has_blocks boolean Unicode's block characters

---@param name string
---@return string?
local function variable(name)
  local value = os.getenv(name)
  return value ~= "" and value or nil
end

---@param stream file*
---@return enki.Screen
function terminal.screen(stream)
  local columns, rows, is_utf8 = core.terminal(stream)
  local is_terminal = columns ~= nil and variable("TERM") ~= "dumb"
  local is_deep = variable("COLORTERM") == "truecolor" or variable("COLORTERM") == "24bit"
  return {
    is_terminal = is_terminal,
    columns = columns and columns > 0 and columns or 80,
    rows = rows and rows > 0 and rows or 24,
    colors = is_terminal and not variable("NO_COLOR") and (is_deep and "24-bit" or "256") or nil,
    has_blocks = is_terminal and is_utf8,
  }
end

terminal.RESET = "\27[0m"

--- The nearest of a terminal's 256 colours: in its 6 x 6 x 6 cube, or among its 24 greys.
---@param rgb integer[]
---@return integer
local function nearest_of_256(rgb)
  local gray = math.max(0, math.min(23, ((rgb[1] + rgb[2] + rgb[3]) // 3 - 3) // 10))
  local cube, cube_error, gray_error = 0, 0, 0
  for _, channel in ipairs(rgb) do
    local step = channel < 48 and 0 or math.max(1, (channel - 35) // 40)
    cube = cube * 6 + step
    cube_error = cube_error + (channel - (step > 0 and 55 + 40 * step or 0)) ^ 2
    gray_error = gray_error + (channel - (8 + 10 * gray)) ^ 2
  end
  return gray_error < cube_error and 232 + gray or 16 + cube
end

--- The escape sequence that sets a colour, on a screen that has them.
---@param screen enki.Screen
---@param layer "text"|"background"
---@param rgb integer[] from 0 to 255
---@return string
function terminal.color(screen, layer, rgb)
  local color = screen.colors == "24-bit" and "2;" .. table.concat(rgb, ";") or "5;" .. nearest_of_256(rgb)
  return ("\27[%d;%sm"):format(layer == "text" and 38 or 48, color)
end

local EIGHTHS = { [0] = "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" }
local BAR_COLOR = { 40, 174, 128 }

---@param screen enki.Screen
---@param length number in columns
---@return string bar, integer columns
function terminal.bar(screen, length)
  local eighths = screen.has_blocks and math.floor(length * 8 + 0.5) or 8 * math.floor(length + 0.5)
  local bar = (screen.has_blocks and "█" or "#"):rep(eighths // 8) .. EIGHTHS[eighths % 8]
  if screen.colors and bar ~= "" then
    bar = terminal.color(screen, "text", BAR_COLOR) .. bar .. terminal.RESET
  end
  return bar, (eighths + 7) // 8
end

return terminal
