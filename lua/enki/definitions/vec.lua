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

--- Starts to copy it to the host, in program order, and returns without waiting.
---@return enki.Snapshot
function Freeable:read_async() end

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

--- Reads a NumPy `.npy` file, with its shape. Any other name is raw bytes, and needs `type`.
--- Text and other known formats are an error, unless `type` is `uint8_t` or `int8_t`.
---@param path string
---@param type? enki.ElementType
---@return enki.GpuVec
function vecs.load(path, type) end

--- Reads a PNG as a vec with a shape, row by row from the top.
---@param path string
---@param type? enki.ElementType `uint8_t`, `uint16_t` or a float for grey, or a vector of those; `u8vec4` by default
---@return enki.GpuVec
function vecs.load_image(path, type) end

--- The `int`s from 0 to `length` - 1.
---@param length number
---@return enki.GpuVec
function vecs.range(length) end

--- Uniform values: floats in [0, 1), and integers over their whole range.
---@param type enki.ElementType
---@param length number
---@param seed? integer
---@return enki.GpuVec
function vecs.random(type, length, seed) end

--- An array on the device. Indices start at 1.
---@class enki.GpuVec: enki.Elements
---@field [integer] any
---@operator len: integer
---@operator add(enki.Operand): enki.GpuVec
---@operator sub(enki.Operand): enki.GpuVec
---@operator mul(enki.Operand): enki.GpuVec
---@operator div(enki.Operand): enki.GpuVec
---@operator idiv(enki.Operand): enki.GpuVec
---@operator mod(enki.Operand): enki.GpuVec
---@operator pow(enki.Operand): enki.GpuVec
---@operator band(enki.Operand): enki.GpuVec
---@operator bor(enki.Operand): enki.GpuVec
---@operator bxor(enki.Operand): enki.GpuVec
---@operator shl(enki.Operand): enki.GpuVec
---@operator shr(enki.Operand): enki.GpuVec
---@operator unm: enki.GpuVec
---@operator bnot: enki.GpuVec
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

--- A view with a shape, `x` fastest. The sides multiply to the length, and one side alone gives a flat view.
---@generic Vec
---@param self Vec
---@param width integer
---@param height? integer
---@param depth? integer
---@return Vec
function GpuVec:reshape(width, height, depth) end

--- The sides. A flat vec gives its length alone.
---@return integer width, integer? height, integer? depth
function GpuVec:shape() end

--- Keeps the elements that remain, and adds zeros. Views follow it. A new length drops the shape.
---@generic Vec
---@param self Vec
---@param length number
---@return Vec
function GpuVec:resize(length) end

--- Adds elements at the end, in amortized constant time.
---@generic Vec
---@param self Vec
---@param data any[]|string|enki.GpuVec
---@return Vec
function GpuVec:append(data) end

--- Writes a NumPy `.npy` file with the vec's shape, or else raw bytes.
--- Another format's name, such as `.csv`, is an error.
---@param path string
function GpuVec:save(path) end

--- Writes a PNG: scalars through a colour map, and vectors of 3 or 4 as colours.
--- Another format's name, such as `.gif` or `.npy`, is an error.
---@param path string
---@param width? integer by default, the sides are those of the vec's shape
---@param height? integer
---@param options? enki.ImageOptions
---@overload fun(self: enki.GpuVec, path: string, options: enki.ImageOptions)
function GpuVec:save_image(path, width, height, options) end

--- Draws the picture of `save_image` in the terminal.
---@param width? integer
---@param height? integer
---@param options? enki.ShowOptions
---@overload fun(self: enki.GpuVec, options: enki.ShowOptions)
function GpuVec:show(width, height, options) end

--- Draws a bar chart in the terminal.
---@param options? enki.PlotOptions
function GpuVec:plot(options) end
