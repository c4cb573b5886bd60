--- enki.window: pictures on the screen, straight from device memory.
local check = require("enki.check")
local core = require("enki.core")
local embedded = require("enki.embedded")
local errors = require("enki.errors")
local image = require("enki.pictures.image")

local windows = core.windows

local OPTIONS = { title = "string", vsync = "boolean" }
local LONGEST_SIDE, LONGEST_TITLE = 8192, 1000
local ON_BOTH_SIDES = { shift = true, control = true, alt = true }

---@class enki.Glfw see src/glfw/glfw.c
---@field desktop lightuserdata
---@field keys table<string, integer>
---@field buttons table<string, integer>

---@class enki.Picture
---@field pixels enki.GpuVec
---@field size integer[]
---@field is_flipped boolean?
---@field corner integer[] of the box that it was last drawn in, in the window's pixels
---@field box integer[]

---@class enki.WindowState
---@field glfw enki.Glfw
---@field size integer[] that was asked for
---@field pointer number[] where it was last seen, in the window's pixels
---@field picture? enki.Picture the latest

---@type table<enki.Window, enki.WindowState>
local states = setmetatable({}, { __mode = "k" })

---@param method string
---@param window any
---@return enki.WindowState
local function state_of(method, window)
  check.self(method, window, "Window")
  return states[window]
end

---@return enki.Glfw
local function load_glfw()
  local name = "enki.glfw"
  if not (package.loaded[name] or package.preload[name] or package.searchpath(name, package.cpath)) then
    errors.raise(
      "device",
      "enki was built without GLFW, which a window needs",
      "install it (on Debian and Ubuntu: apt install libglfw3-dev), and build enki afresh"
    )
  end
  local is_loaded, glfw = pcall(require, name)
  if not is_loaded then
    errors.raise(
      "device",
      ("a window needs GLFW, which did not load (%s)"):format(tostring(glfw):match("([^\t]-)%s*$")),
      "install it (on Debian and Ubuntu: apt install libglfw3)"
    )
  end
  return glfw
end

---@param title string
local function check_title(title)
  if #title > LONGEST_TITLE then
    errors.raise("limit", ("a title has %d bytes at most, not %d"):format(LONGEST_TITLE, #title))
  elseif title:find("\0", 1, true) or not utf8.len(title) then
    errors.raise("argument", "the title must be UTF-8 text, with no zero byte")
  end
end

---@param width integer
---@param height integer
---@param given? enki.WindowOptions
---@return enki.Window
local function open(width, height, given)
  width, height = check.count("the width", width), check.count("the height", height)
  if math.max(width, height) > LONGEST_SIDE then
    errors.raise(
      "limit",
      ("a window opens with sides of %d at most, not %d x %d"):format(LONGEST_SIDE, width, height),
      "a smaller window shrinks the picture to fit"
    )
  end
  local options = errors.options("enki.window", given, OPTIONS)
  local title = options.title or "enki"
  check_title(title)
  local glfw = load_glfw()
  local window = windows.create(glfw.desktop, width, height, title, options.vsync ~= false)
  states[window] = { glfw = glfw, size = { width, height }, pointer = { 0, 0 } }
  return window
end

--- Puts the picture in the middle of the window, as large as fits. Waits for all work.
---@param window enki.Window
---@param picture enki.Picture
local function draw(window, picture)
  local across, down, is_blue_first = windows.start_frame(window)
  if not across then
    return core.wait()
  end
  local width, height = table.unpack(picture.size)
  local scale = math.min(across / width, down / height)
  local box = { math.max(1, math.floor(width * scale + 0.5)), math.max(1, math.floor(height * scale + 0.5)) }
  picture.box, picture.corner = box, { (across - box[1]) // 2, (down - box[2]) // 2 }
  local frame <close> = core.uninitialized_vec("uint", across * down)
  local space = core.classes.Space.constructors.gpu_xy(across, down)
  embedded("pictures/fit", {}):run(
    space,
    picture.pixels,
    picture.size,
    picture.corner,
    box,
    is_blue_first,
    frame
  )
  windows.present(window, frame)
end

---@param state enki.WindowState
local function free_pixels(state)
  if state.picture then
    state.picture.pixels:free()
  end
end

local methods = {}

---@param window enki.Window
---@param vec enki.GpuVec
---@param given? enki.ImageOptions
function methods.show(window, vec, given)
  local state = state_of("show", window)
  check.other_vec("window:show", "picture", vec)
  local options = errors.options("window:show", given, image.OPTIONS)
  local is_flat = not select(2, vec:shape())
  local sides = is_flat and #vec == state.size[1] * state.size[2] and state.size or {}
  local width, height = image.check("window:show", vec, sides[1], sides[2])
  if not windows.is_open(window) then
    return free_pixels(state)
  end
  local size, pixels = { width, height }, image.paint(vec, width, height, options)
  local _ <close> = state.picture and state.picture.pixels
  state.picture = { pixels = pixels, size = size, is_flipped = options.flip, corner = { 0, 0 }, box = size }
  draw(window, state.picture)
  windows.end_frame(window)
end

---@param window enki.Window
---@return boolean
function methods.is_open(window)
  local state = state_of("is_open", window)
  if state.picture and windows.wants_redrawing(window) then
    draw(window, state.picture)
  end
  local is_open = windows.is_open(window)
  if not is_open then
    free_pixels(state)
  end
  return is_open
end

---@param window enki.Window
---@return number x, number y, boolean left, boolean right, boolean middle
function methods.mouse(window)
  local state = state_of("mouse", window)
  local found, picture, buttons = { windows.find_pointer(window) }, state.picture, state.glfw.buttons
  state.pointer = found[1] and found or state.pointer
  -- From the middle of the pixel, as the picture is sampled.
  local x, y = state.pointer[1] + 0.5, state.pointer[2] + 0.5
  if picture then
    x = (x - picture.corner[1]) * picture.size[1] / picture.box[1]
    y = (y - picture.corner[2]) * picture.size[2] / picture.box[2]
    y = picture.is_flipped and picture.size[2] - y or y
  end
  local take = windows.take_press
  return x, y, take(window, buttons.left), take(window, buttons.right), take(window, buttons.middle)
end

---@param window enki.Window
---@param key string
---@return boolean
function methods.is_down(window, key)
  local keys = state_of("is_down", window).glfw.keys
  if ON_BOTH_SIDES[key] then
    local left = windows.take_press(window, keys["left_" .. key])
    return windows.take_press(window, keys["right_" .. key]) or left
  elseif not keys[key] then
    errors.raise(
      "argument",
      errors.describe(key) .. " is not the name of a key",
      errors.suggest(key, keys)
        or errors.suggest(key, ON_BOTH_SIDES)
        or "keys have names such as 'a', '1', '-', 'f1', 'space', 'escape', 'left' and 'control'"
    )
  end
  return windows.take_press(window, keys[key])
end

---@param window enki.Window
function methods.close(window)
  local state = state_of("close", window)
  windows.close(window)
  free_pixels(state)
end

local class = core.classes.Window
for name, method in pairs(methods) do
  class.methods[name] = method
end
class.metatable.__close = methods.close
function class.metatable.__tostring(window)
  local is_known, is_open = pcall(windows.is_open, window)
  return ("Window(%s)"):format(not is_known and "unusable" or is_open and "open" or "closed")
end

return open
