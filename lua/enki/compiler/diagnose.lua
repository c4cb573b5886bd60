--- Rewrites shaderc's complaints about generated code as complaints about the user's source.

local PREFIXES = { float = "", double = "d", int = "i", uint = "u", bool = "b" }

-- What it means when one of enki's own functions has no overload for an argument.
local MEANINGS = {
  enki_check = "an index must be an integer",
  enki_widen = "an index must be an integer",
  enki_pick = "only an array, a vector or a matrix can be indexed here",
  enki_print = "printf prints numbers, bools and vectors",
}

-- For operators that Lua applies to floats, and GLSL does not.
local FLOAT_OPERATORS = { ["^"] = "a power is pow(x, y)", ["%"] = "the remainder of floats is mod(x, y)" }

-- Applied in order.
local REWRITES = {
  { "%f[%w_][usf]%d*_([%w_]+)", "%1" },
  { "layout%b()", "" },
  { "structure%b{}", "a struct" },
  { "%f[%w]%l+p ", { ["highp "] = "", ["mediump "] = "", ["lowp "] = "", ["temp "] = "" } },
  { "([' ]) ?const (%S)", "%1%2" },
  {
    "' +%l+ +%f[%w]",
    function(found)
      return found:gsub("%l+", { global = "", ["in"] = "", out = "", inout = "", shared = "", uniform = "" })
    end,
  },
  { "%(read only%)", "" },
  { "null%-init ", "" },
  {
    "(%d)%-component vector of +([%w_]+)",
    function(count, scalar)
      return (PREFIXES[scalar] or scalar:gsub("^(.)%a*(%d+)_t$", "%1%2")) .. "vec" .. count
    end,
  },
  {
    "(%d)X(%d) matrix of +(%w+)",
    function(columns, rows, scalar)
      return ("%smat%sx%s"):format(PREFIXES[scalar] or "", columns, rows)
    end,
  },
  { "(%s)' +", "%1'" },
  { "^'assign' : ", "" },
  { "^'=' : ", "" },
  { "^'' : ", "" },
  { "^'enki_[%w_]+' : ", "" },
  { "enki_[%w_]+", "a value" },
  { " : ", ": " },
  { "  +", " " },
  { "^ ", "" },
  { " $", "" },
}

--- Gives the place of shaderc's first error, if it has one, and what went wrong there.
---@param log string
---@param origins enki.Token[]
---@return enki.Token?, string
return function(log, origins)
  local line, message = log:match("glsl:(%d+): error: ([^\n]*)")
  message = message or log:match("error: ([^\n]*)") or log
  if message:find("Recursion detected") then
    return nil, "a function calls itself, and GLSL has no recursion"
  end
  if message:find("same parameter precision qualifiers") then
    return origins[tonumber(line)], "GLSL already has this function: delete yours, or rename it"
  end
  local meaning = MEANINGS[message:match("^'(enki_%a+)' : no matching")]
  local operator = message:match("^'(.)' : +wrong operand types.*float")
    or message:match("^'(.)' : +wrong operand types.*double")
  if FLOAT_OPERATORS[operator] then
    meaning = ("'%s' takes integers; %s"):format(operator, FLOAT_OPERATORS[operator])
  end
  for _, rewrite in ipairs(meaning and {} or REWRITES) do
    message = message:gsub(rewrite[1], rewrite[2])
  end
  return origins[tonumber(line)], meaning or message
end
