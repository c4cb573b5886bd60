---@meta _
-- GpuVec, for editors.
-- luacheck: no unused

---@class enki.ImageOptions
---@field colormap? "viridis"|"inferno"|"magma"|"gray"|string[] a name, or two or more "#rrggbb"
---@field scale? "linear"|"log"
---@field min? number the value that gets the lowest colour
---@field max? number the value that gets the highest colour
---@field flip? boolean true puts the first row at the bottom

---@class enki.ShowOptions: enki.ImageOptions
---@field columns? integer the width in characters

---@class enki.PlotOptions
---@field bars? integer the most to draw; a longer vec is drawn as means
---@field labels? any[] one for each element
---@field columns? integer the width in characters

--- What every resource has. `local r <close> = ...` frees it too.
---@class enki.Freeable
local Freeable = {}

--- Gives the memory back, once the work that uses it is done.
function Freeable:free() end

--- The element type. A map gives its key type, then its value type.
---@return enki.ElementType, enki.ElementType?
function Freeable:type() end

---@class enki.GpuVec.class
local vecs = {}

--- A vec of `contents` zeros, or of a list's elements.
---@param type enki.ElementType
---@param contents number|any[]
---@return enki.GpuVec
function vecs.new(type, contents) end

---@param type enki.ElementType
---@param bytes string
---@return enki.GpuVec
function vecs.from_bytes(type, bytes) end

--- Reads a NumPy `.npy` file. Any other name is raw bytes, and needs `type`.
--- Text and other known formats are an error, unless `type` is `uint8_t` or `int8_t`.
---@param path string
---@param type? enki.ElementType
---@return enki.GpuVec
function vecs.load(path, type) end

--- An array of fixed length on the device. Indices start at 1.
---@class enki.GpuVec: enki.Freeable
---@field [integer] any
---@operator len: integer
local GpuVec = {}

---@param index integer
---@return any
function GpuVec:get(index) end

---@param index integer
---@param value any
function GpuVec:set(index, value) end

---@return any[]
function GpuVec:to_table() end

---@return string
function GpuVec:to_bytes() end

--- Overwrites elements, starting at index `at`.
---@generic Vec
---@param self Vec
---@param data any[]|string|enki.GpuVec
---@param at? integer
---@return Vec
function GpuVec:write(data, at) end

---@generic Vec
---@param self Vec
---@param value any
---@return Vec
function GpuVec:fill(value) end

---@generic Vec
---@param self Vec
---@return Vec
function GpuVec:clone() end

--- A view of the elements from `first` to `last`, inclusive.
---@generic Vec
---@param self Vec
---@param first integer
---@param last? integer
---@return Vec
function GpuVec:slice(first, last) end

--- A view of the same bytes as another type.
---@generic Vec
---@param self Vec
---@param type enki.ElementType
---@return Vec
function GpuVec:view(type) end

--- Integers sum in 64 bits.
---@return number
function GpuVec:sum() end

--- Skips NaN.
---@return number
function GpuVec:min() end

--- Skips NaN.
---@return number
function GpuVec:max() end

--- The index of the first least element.
---@return integer
function GpuVec:argmin() end

--- The index of the first greatest element.
---@return integer
function GpuVec:argmax() end

--- How many elements pass a GLSL test of `x`, such as "x > 10".
---@param test string
---@return integer
function GpuVec:count(test) end

--- The elements that pass a GLSL test of `x`, in order.
---@param test string
---@return enki.GpuVec
function GpuVec:filter(test) end

--- A new vec from a GLSL expression in `x`, such as "x * 2".
---@param expression string
---@param type? enki.ElementType of the result, if it differs
---@return enki.GpuVec
function GpuVec:map(expression, type) end

--- Counts as `numpy.histogram` does. The range is by default the data's own.
---@param bins integer
---@param low? number
---@param high? number
---@return enki.GpuAtomicVec
function GpuVec:histogram(bins, low, high) end

--- Exclusive prefix sums, as a new vec.
---@return enki.GpuVec
function GpuVec:scan() end

--- A stable sort in place, which moves `values` along.
---@generic Vec
---@param self Vec
---@param values? enki.GpuVec
---@return Vec
function GpuVec:sort(values) end

--- Writes a NumPy `.npy` file, or else raw bytes. Another format's name, such as `.csv`, is an error.
---@param path string
function GpuVec:save(path) end

--- Writes a PNG: scalars through a colour map, and vectors of 3 or 4 as colours.
--- Another format's name, such as `.gif` or `.npy`, is an error.
---@param path string
---@param width integer
---@param height integer
---@param options? enki.ImageOptions
function GpuVec:save_image(path, width, height, options) end

--- Draws the picture of `save_image` in the terminal.
---@param width integer
---@param height integer
---@param options? enki.ShowOptions
function GpuVec:show(width, height, options) end

--- Draws a bar chart in the terminal.
---@param options? enki.PlotOptions
function GpuVec:plot(options) end
