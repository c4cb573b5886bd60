--- The kernels under shaders/ that enki's own methods run, each compiled once for each set of macros.
local core = require("enki.core")
local errors = require("enki.errors")
local kernel = require("enki.kernel")

-- There is no end to the chains that a program can write, so the cache keeps only the latest: this many at least,
-- and twice as many at most.
local MOST_RECENT = 128
local recent, older, recent_count = {}, {}, 0

local embedded = {}

---@param name string
---@param define enki.Macros
---@param ... any a chain's source and types
---@return enki.Kernel[]
local function compile(name, define, ...)
  local results = { pcall(kernel.from_embedded, name .. ".glsl", { define = define }, ...) }
  if table.remove(results, 1) then
    return results
  end
  local missing = tostring(results[1]):match("enki%[limit%]: [^\n]-(needs [%w_]+, which [^\n]* lacks)")
  if missing then
    local hint =
      'beside a float, an integer vec gives doubles: first :map("x", "float"). Load doubles as "float"'
    errors.raise(
      "limit",
      "this call " .. missing,
      name == "algorithms/map" and missing:find("float64") and hint or nil
    )
  end
  error(results[1], 0)
end

---@param source string of a chain, or empty
---@return table<any, enki.Kernel[]> kernels that have been compiled for it
local function cache_of(source)
  if not recent[source] then
    local known = older[source] or {}
    if recent_count == MOST_RECENT then
      recent, older, recent_count = {}, recent, 0
    end
    recent[source], recent_count = known, recent_count + 1
  end
  return recent[source]
end

---@alias enki.Macros table<string, string|integer|boolean|enki.Type>

---@class enki.Chain see src/binding/chain.h

--- For a file that includes algorithms/chain.glsl. Keep the result: it finds its kernels again by its own identity.
---@param name string such as "algorithms/sum"
---@param define enki.Macros
---@return fun(chain: enki.Chain, source: string): enki.Kernel
function embedded.fused(name, define)
  local own = {}
  return function(chain, source)
    local cache = cache_of(source)
    cache[own] = cache[own] or compile(name, define, source, core.chain_types(chain))
    return cache[own][1]
  end
end

---@param name string such as "algorithms/scan"
---@param define enki.Macros
---@return enki.Kernel ...
local function plain(_, name, define)
  local parts = {}
  for macro, value in pairs(define) do
    parts[#parts + 1] = ("%s %s"):format(macro, value)
  end
  table.sort(parts)
  local cache = cache_of(table.concat(parts, " "))
  cache[name] = cache[name] or compile(name, define)
  return table.unpack(cache[name])
end

---@overload fun(name: string, define: enki.Macros): enki.Kernel ...
return setmetatable(embedded, { __call = plain })
