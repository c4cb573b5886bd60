---@meta _
-- GpuQueue and GpuAtomicMap, for editors.
-- luacheck: no unused

---@class enki.GpuQueue.class
local queues = {}

---@param type enki.ElementType
---@param capacity number
---@return enki.GpuQueue
function queues.new(type, capacity) end

--- A list that kernels push to, in no set order.
---@class enki.GpuQueue: enki.Elements
---@operator len: integer
local GpuQueue = {}

---@param item any
function GpuQueue:push(item) end

--- Replaces the items.
---@param data any[]|string|enki.GpuVec
---@return self
function GpuQueue:write(data) end

---@return any[]
function GpuQueue:to_table() end

--- A copy of the items.
---@return enki.GpuVec
function GpuQueue:to_vec() end

function GpuQueue:clear() end

---@return integer
function GpuQueue:capacity() end

--- Raises the capacity to at least this, and keeps the items.
---@param capacity number
---@return self
function GpuQueue:reserve(capacity) end

---@class enki.GpuAtomicMap.class
local maps = {}

---@param key_type "int"|"uint"|"int64_t"|"uint64_t"|string
---@param value_type enki.ElementType
---@param capacity number how many keys always fit
---@param initial? any the value that a new key starts with; zero by default
---@return enki.GpuAtomicMap
function maps.new(key_type, value_type, capacity, initial) end

--- Where a key is repeated, its last value counts.
---@param keys enki.Elements
---@param values enki.Elements
---@return enki.GpuAtomicMap
function maps.from(keys, values) end

--- A hash map from integers to atomics.
---@class enki.GpuAtomicMap: enki.Freeable
---@operator len: integer
local GpuAtomicMap = {}

---@param key integer
---@return any value nil if the key is absent
function GpuAtomicMap:get(key) end

---@param key integer
---@param value any
function GpuAtomicMap:set(key, value) end

--- In the order of `values`.
---@return enki.GpuVec
function GpuAtomicMap:keys() end

--- In the order of `keys`.
---@return enki.GpuVec
function GpuAtomicMap:values() end

---@return table<integer, any>
function GpuAtomicMap:to_table() end

function GpuAtomicMap:clear() end

---@return integer
function GpuAtomicMap:capacity() end

--- Raises the capacity to at least this, and keeps the entries.
---@param capacity number
---@return self
function GpuAtomicMap:reserve(capacity) end
