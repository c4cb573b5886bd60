---@meta _
-- GpuAtomic and GpuAtomicVec, for editors.
-- luacheck: no unused

---@class enki.AtomicOptions
---@field live? boolean shares it with running kernels, so that `load` and `store` do not wait

---@class enki.GpuAtomic.class
local atomics = {}

---@param type enki.ElementType
---@param value? any zero by default
---@param options? enki.AtomicOptions
---@return enki.GpuAtomic
function atomics.new(type, value, options) end

--- One value that every cell of a kernel may update.
---@class enki.GpuAtomic: enki.Freeable
local GpuAtomic = {}

--- Waits for earlier work, even if the atomic is live.
---@return any
function GpuAtomic:get() end

---@param value any
function GpuAtomic:set(value) end

---@return any
function GpuAtomic:load() end

---@param value any
function GpuAtomic:store(value) end

--- Stores `value`.
---@param value any
---@return any old
function GpuAtomic:exchange(value) end

--- Stores `desired` if the bits are those of `expected`.
---@param expected any
---@param desired any
---@return any old
function GpuAtomic:compare_exchange(expected, desired) end

---@param value any
---@return any old
function GpuAtomic:fetch_add(value) end

---@param value any
---@return any old
function GpuAtomic:fetch_sub(value) end

---@param value any
---@return any old
function GpuAtomic:fetch_min(value) end

---@param value any
---@return any old
function GpuAtomic:fetch_max(value) end

---@param value integer
---@return integer old
function GpuAtomic:fetch_and(value) end

---@param value integer
---@return integer old
function GpuAtomic:fetch_or(value) end

---@param value integer
---@return integer old
function GpuAtomic:fetch_xor(value) end

---@return integer old
function GpuAtomic:inc() end

---@return integer old
function GpuAtomic:dec() end

---@class enki.GpuAtomicVec.class
local atomic_vecs = {}

--- A vec of `contents` zeros, or of a list's elements.
---@param type enki.ElementType
---@param contents number|any[]
---@return enki.GpuAtomicVec
function atomic_vecs.new(type, contents) end

---@param type enki.ElementType
---@param bytes string
---@return enki.GpuAtomicVec
function atomic_vecs.from_bytes(type, bytes) end

--- Reads a NumPy `.npy` file. Any other name is raw bytes, and needs `type`.
--- Text and other known formats are an error, unless `type` is `uint8_t` or `int8_t`.
---@param path string
---@param type? enki.ElementType
---@return enki.GpuAtomicVec
function atomic_vecs.load(path, type) end

--- A GpuVec that also has the atomic operations, with the index first.
---@class enki.GpuAtomicVec: enki.GpuVec
---@operator len: integer
local GpuAtomicVec = {}

--- Of what `histogram` returns: one more than its bins.
---@return number[]
function GpuAtomicVec:edges() end

---@param index integer
---@return any
function GpuAtomicVec:load(index) end

---@param index integer
---@param value any
function GpuAtomicVec:store(index, value) end

--- Stores `value`.
---@param index integer
---@param value any
---@return any old
function GpuAtomicVec:exchange(index, value) end

--- Stores `desired` if the bits are those of `expected`.
---@param index integer
---@param expected any
---@param desired any
---@return any old
function GpuAtomicVec:compare_exchange(index, expected, desired) end

---@param index integer
---@param value any
---@return any old
function GpuAtomicVec:fetch_add(index, value) end

---@param index integer
---@param value any
---@return any old
function GpuAtomicVec:fetch_sub(index, value) end

---@param index integer
---@param value any
---@return any old
function GpuAtomicVec:fetch_min(index, value) end

---@param index integer
---@param value any
---@return any old
function GpuAtomicVec:fetch_max(index, value) end

---@param index integer
---@param value integer
---@return integer old
function GpuAtomicVec:fetch_and(index, value) end

---@param index integer
---@param value integer
---@return integer old
function GpuAtomicVec:fetch_or(index, value) end

---@param index integer
---@param value integer
---@return integer old
function GpuAtomicVec:fetch_xor(index, value) end

---@param index integer
---@return integer old
function GpuAtomicVec:inc(index) end

---@param index integer
---@return integer old
function GpuAtomicVec:dec(index) end
