--- The kernels under shaders/ that enki's own methods run, each compiled once for each set of macros.
local errors = require("enki.errors")
local kernel = require("enki.kernel")

-- Expressions are arbitrary text, so the cache starts afresh when it holds this many sources.
local MOST_CACHED = 256
local cache, cached = {}, 0

--- Shows the user's expression, or the missing feature, and never enki's own source.
---@param message any the error from loading
---@param name string
---@param expression? string
local function explain_failure(message, name, expression)
  local kind, text = tostring(message):match("enki%[(%a+)%]: (.*)")
  local missing = kind == "limit" and text:match("^[^\n]-(needs [%w_]+, which [^\n]* lacks)")
  if missing then
    errors.raise("limit", "this call " .. missing)
  end
  local problem, line, mark, hint = (text or ""):match("^(.-)\n *%d+ | ([^\n]*)\n *| ([^\n]*)(.*)$")
  if not (problem and expression) then
    error(message, 0)
  end
  local ends, is_cut_short = problem:gsub("but found '[;)]'$", "but the expression ends")
  if message:find("^enki/") then
    line = expression:gsub("%s+", " "):match("^ ?(.-) ?$")
    mark = (" "):rep(is_cut_short > 0 and utf8.len(line) or 0) .. "^"
    problem = ends
  end
  hint = hint:match("\nhint: (.*)")
  if name:find("map$") and problem:find("cannot convert") and message:find("^enki/") then
    hint = 'give the type of the result, as in v:map("x", "float")'
  end
  errors.raise(
    kind,
    ("%s\n      | %s\n      | %s"):format(problem:gsub("kernel source:%d+: ", ""), line, mark),
    hint
  )
end

---@param name string
---@param define table
---@param expression? string
---@param fallback? table
---@return enki.Kernel[]
local function compile(name, define, expression, fallback)
  local results = { pcall(kernel.from_embedded, name .. ".glsl", { define = define }, expression) }
  if table.remove(results, 1) then
    return results
  elseif fallback and tostring(results[1]):find("enki[compile]", 1, true) then
    return compile(name, fallback, expression)
  end
  return explain_failure(results[1], name, expression) --[[@as any]]
end

---@param name string such as "algorithms/scan"
---@param define table<string, string|integer|enki.Type>
---@param expression? string the user's text for `#include "expression"`
---@param fallback? table the macros to use if the expression does not compile with `define`
---@return enki.Kernel ...
return function(name, define, expression, fallback)
  local parts = {}
  for macro, value in pairs(define) do
    parts[#parts + 1] = ("%s %s"):format(macro, value)
  end
  table.sort(parts)
  local key = ("%s %s %s"):format(name, table.concat(parts, " "), expression)
  local found = cache[key]
  if not found then
    found = compile(name, define, expression, fallback)
    cache, cached = cached < MOST_CACHED and cache or {}, cached % MOST_CACHED + 1
    cache[key] = found
  end
  return table.unpack(found)
end
