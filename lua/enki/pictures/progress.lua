--- flow:progress: waits, with a bar on standard error.
local check = require("enki.check")
local core = require("enki.core")
local errors = require("enki.errors")
local terminal = require("enki.pictures.terminal")
local types = require("enki.types")

local REDRAW_SECONDS = 0.1
local LONGEST_BAR, TEXT_COLUMNS = 40, 32

---@param seconds number
---@return string
local function show_time(seconds)
  local whole = math.floor(math.min(seconds, 1e9) + 0.5)
  return ("%d:%02d"):format(whole // 60, whole % 60)
end

---@param screen enki.Screen
---@param share number from 0 to 1
---@param seconds number
---@return string
local function line(screen, share, seconds)
  local room = math.max(1, math.min(LONGEST_BAR, screen.columns - TEXT_COLUMNS))
  local bar, used = terminal.bar(screen, share * room)
  local left = share > 0 and share < 1 and (", %s left"):format(show_time(seconds / share - seconds)) or ""
  return ("[%s%s] %3d%%  %s%s"):format(
    bar,
    (" "):rep(room - used),
    math.floor(share * 100),
    show_time(seconds),
    left
  )
end

---@param live any
---@param total any
local function check_arguments(live, total)
  if not core.is_live(live) then
    errors.raise(
      "argument",
      "progress takes a live GpuAtomic first, not " .. errors.describe(live),
      'make one with enki.GpuAtomic.new("uint", 0, { live = true })'
    )
  end
  local of = types.resolve(live:type())
  if of.shape ~= "scalar" or of.number == "bool" then
    errors.raise("argument", "progress counts with a number, not a " .. of.name)
  elseif type(total) ~= "number" or not (total >= 0 and total < math.huge) then
    errors.raise("argument", "the total must be a number from 0 up, not " .. errors.describe(total))
  end
end

---@param flow enki.Flow
---@param live enki.GpuAtomic
---@param total number
return function(flow, live, total)
  check.self("progress", flow, "Flow")
  check_arguments(live, total)
  local screen, started, can_watch = terminal.screen(io.stderr), core.clock(), core.device().live_atomics
  local logged_tenths = 0
  -- Whatever follows starts on its own line, after Ctrl-C or a fault too.
  local _ <close> = setmetatable({}, {
    __close = function()
      io.stderr:write(screen.is_terminal and "\n" or "")
    end,
  })
  repeat
    local finished = flow:wait(REDRAW_SECONDS)
    local done = can_watch and live:load() or finished and live:get() or 0
    local share = done >= total and 1 or done > 0 and done / total or 0
    local text, tenths = line(screen, share, core.clock() - started), math.floor(share * 10)
    if screen.is_terminal then
      io.stderr:write("\r", text, "\27[K")
    elseif finished or (tenths > logged_tenths and share < 1) then
      io.stderr:write(text, "\n")
      logged_tenths = tenths
    end
  until finished
end
