---@meta _
-- Window, for editors.
-- luacheck: no unused

---@class enki.WindowOptions
---@field title? string
---@field vsync? boolean false lets `show` return without waiting for the display's refresh

--- A window on the desktop. `local w <close> = ...` closes it too.
---@class enki.Window
local Window = {}

--- Draws the picture of `save_image`, scaled to fit. Waits for earlier work. A closed window ignores it.
---@param vec enki.GpuVec with a shape, or with an element for each pixel that the window opened with
---@param options? enki.ImageOptions
function Window:show(vec, options) end

--- False once the user or the program has closed it.
---@return boolean
function Window:is_open() end

--- The pointer, in the cells of the latest picture, and whether each button is down.
---@return number x
---@return number y
---@return boolean left
---@return boolean right
---@return boolean middle
function Window:mouse() end

--- Whether a key is held, or was tapped since the last frame.
---@param key "space"|"escape"|"enter"|"left"|"right"|"up"|"down"|"shift"|"control"|"alt"|string such as "a" or "f1"
---@return boolean
function Window:is_down(key) end

--- May be repeated.
function Window:close() end
