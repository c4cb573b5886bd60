--- The kernels under shaders/ that enki's own methods run, each compiled once for each set of macros.
local errors = require("enki.errors")
local kernel = require("enki.kernel")

-- Expressions are arbitrary text, so the cache starts afresh when it holds this many sources.
local MOST_CACHED = 256
local cache, cached = {}, 0

--- An error would point into enki's own source, so it shows the user's expression or the missing feature instead.
---@param name string
---@param define table
---@param expression? string
---@return enki.Kernel[]
local function compile(name, define, expression)
  local results = { pcall(kernel.from_embedded, name .. ".glsl", { define = define }, expression) }
  if table.remove(results, 1) then
    return results
  end
  local message = tostring(results[1])
  local problem = expression and message:gsub("kernel source:%d+: ", ""):match("enki%[compile%]: ([^\n]*)")
  if problem then
    local wants_type = name:find("map$") and problem:find("^cannot convert")
    local hint = message:match("\nhint: (.*)")
      or wants_type and 'give the type of the result, as in v:map("x", "float")'
    problem = problem:gsub("but found '[;)]'$", "but the expression ends")
    errors.raise("compile", ("%s\n      | %s"):format(problem, expression), hint or nil)
  end
  local missing = message:match("enki%[limit%]: [^\n]- (needs [%w_]+, which [^\n]* lacks)")
  if missing then
    errors.raise("limit", "this call " .. missing)
  end
  error(results[1], 0)
end

---@param name string such as "algorithms/scan"
---@param define table<string, string|integer|enki.Type>
---@param expression? string the user's text for `#include "expression"`
---@return enki.Kernel ...
return function(name, define, expression)
  local parts = {}
  for macro, value in pairs(define) do
    parts[#parts + 1] = ("%s %s"):format(macro, type(value) == "table" and value.id or value)
  end
  table.sort(parts)
  local key = ("%s %s %s"):format(name, table.concat(parts, " "), expression)
  local found = cache[key]
  if not found then
    found = compile(name, define, expression)
    cache, cached = cached < MOST_CACHED and cache or {}, cached % MOST_CACHED + 1
    cache[key] = found
  end
  return table.unpack(found)
end
