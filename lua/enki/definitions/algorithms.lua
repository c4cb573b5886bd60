---@meta _
-- What vecs and queues share, for editors.
-- luacheck: no unused

---@alias enki.Operand enki.Elements|number|number[]
---@alias enki.Names table<string, enki.Operand|boolean>

---@class enki.SortOptions
---@field descending? boolean

--- Each has one element for each key, by ascending key.
---@class enki.Groups
---@field keys enki.GpuVec
---@field count enki.GpuVec
---@field sum enki.GpuVec
---@field mean enki.GpuVec
---@field min enki.GpuVec
---@field max enki.GpuVec

--- A vec, or a queue's items. A component or a field of the elements, such as `v.x`, is a new vec.
---@class enki.Elements: enki.Freeable
---@field [string] enki.GpuVec
local Elements = {}

--- Integers sum in 64 bits, and vectors for each component.
---@return any
function Elements:sum() end

---@return any
function Elements:mean() end

--- The standard deviation of the elements themselves, as `numpy.std`.
---@return number
function Elements:std() end

--- Skips NaN.
---@return any
function Elements:min() end

--- Skips NaN.
---@return any
function Elements:max() end

--- The index of the first least element.
---@return integer
function Elements:argmin() end

--- The index of the first greatest element.
---@return integer
function Elements:argmax() end

--- Interpolates linearly, as `numpy.quantile`.
---@generic Q: number|number[]
---@param q Q from 0 to 1
---@return Q
function Elements:quantile(q) end

--- How many elements pass a GLSL test of `x`, such as "x > 10".
---@param test string
---@param names? enki.Names
---@return integer
function Elements:count(test, names) end

--- The elements that pass a GLSL test of `x`, in order.
---@param test string
---@param names? enki.Names
---@return enki.GpuVec
function Elements:filter(test, names) end

--- A new vec from a GLSL expression in `x`, such as "x * 2".
---@param expression string
---@param type? enki.ElementType of the result, if it differs
---@param names? enki.Names
---@return enki.GpuVec
---@overload fun(self: enki.Elements, expression: string, names: enki.Names): enki.GpuVec
function Elements:map(expression, type, names) end

--- Counts, or adds weights, as `numpy.histogram` does. The range is by default the data's own.
---@param bins integer
---@param low? number
---@param high? number
---@param weights? enki.Elements
---@return enki.GpuAtomicVec
function Elements:histogram(bins, low, high, weights) end

--- How often each integer from 0 to `bins` - 1 occurs, or the sum of its weights.
---@param bins integer
---@param weights? enki.Elements
---@return enki.GpuVec
function Elements:bincount(bins, weights) end

--- Exclusive prefix sums, as a new vec.
---@return enki.GpuVec
function Elements:scan() end

--- A stable sort in place, which moves the other vecs along. Options may come last.
---@generic Vec
---@param self Vec
---@param ... enki.Elements|enki.SortOptions
---@return Vec
function Elements:sort(...) end

--- The indices, from 0, that would sort it.
---@param options? enki.SortOptions
---@return enki.GpuVec
function Elements:argsort(options) end

--- The elements at these indices, which count from 0.
---@param indices enki.Elements
---@return enki.GpuVec
function Elements:take(indices) end

--- The greatest elements, greatest first.
---@param k integer
---@return enki.GpuVec values
---@return enki.GpuVec indices from 0
function Elements:top(k) end

---@return enki.GpuVec values distinct, and sorted
---@return enki.GpuVec counts
function Elements:unique() end

--- Summarizes the values of each distinct key.
---@param values enki.Elements
---@return enki.Groups
function Elements:group(values) end
