---@meta _
-- Snapshot, for editors.
-- luacheck: no unused

--- A resource as it was. It has those of these reading calls that its resource has, and `#` and indexing too.
---@class enki.Snapshot
---@operator len: integer
local Snapshot = {}

--- Waits for the copy, for `seconds` at most, and never for later work.
---@param seconds? number
---@return boolean finished
function Snapshot:wait(seconds) end

---@param key? number a vec's index, or a map's key
---@return any
function Snapshot:get(key) end

---@param index? number of a GpuAtomicVec
---@return any
function Snapshot:load(index) end

---@return table
function Snapshot:to_table() end

---@return string
function Snapshot:to_bytes() end

---@param path string
function Snapshot:save(path) end

---@return integer ...
function Snapshot:shape() end

---@return enki.ElementType, enki.ElementType?
function Snapshot:type() end

---@return integer
function Snapshot:capacity() end

--- Gives the memory back. `local s <close> = ...` does too.
function Snapshot:free() end
