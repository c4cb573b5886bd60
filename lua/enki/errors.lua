--- Errors raised from enki's Lua, in the same form as those from its C.
local core = require("enki.core")

local errors = {}

---@alias enki.RuleKind "compile"|"argument"|"borrow"|"bounds"|"arithmetic"|"barrier"|"overflow"|"race"|"assert"
---@alias enki.ErrorKind enki.RuleKind|"memory"|"limit"|"device"|"file"

--- Blames the user's line that called into enki.
---@param kind enki.ErrorKind
---@param message string
---@param hint? string
function errors.raise(kind, message, hint)
  local place = core.caller()
  error(
    ("%senki[%s]: %s%s"):format(
      place and place .. ": " or "",
      kind,
      message,
      hint and "\nhint: " .. hint or ""
    ),
    0
  )
end

--- A value as messages show it.
---@param value any
---@return string
function errors.describe(value)
  if type(value) == "string" then
    return ("'%s'"):format(#value > 60 and value:sub(1, 60) .. "..." or value)
  elseif value == nil or type(value) == "number" or type(value) == "boolean" then
    return tostring(value)
  end
  return "a " .. (core.class_of(value) or type(value))
end

---@param names table<any, any>
---@return string[]
local function sorted_names(names)
  local sorted = {}
  for name in next, names do
    if type(name) == "string" then
      sorted[#sorted + 1] = name
    end
  end
  table.sort(sorted)
  return sorted
end

--- "did you mean ...?" for the key of `names` that is nearest to `wrong`, if any is near.
---@param wrong any
---@param names table<any, any>
---@return string?
function errors.suggest(wrong, names)
  local best = type(wrong) == "string" and core.nearest_key(wrong, names) or nil
  return best and ("did you mean '%s'?"):format(best)
end

--- A suggestion, or else all the names.
---@param wrong any
---@param names table<any, any>
---@return string
function errors.choices(wrong, names)
  return errors.suggest(wrong, names) or ("the choices are " .. table.concat(sorted_names(names), ", "))
end

--- Makes reading a missing name an error that suggests the right one. Names that start with an underscore stay
--- nil, because test frameworks and printers probe for them.
---@generic T: table
---@param names T
---@param owner string
---@param what string
---@param hints? table<string, string> for particular wrong names
---@param refuse_number? fun() called for a key that is a number
---@return T
function errors.strict(names, owner, what, hints, refuse_number)
  return setmetatable(names, {
    __index = function(_, key)
      if type(key) == "string" and key:sub(1, 1) ~= "_" then
        local message = ("%s has no %s %s"):format(owner, what, errors.describe(key))
        errors.raise("argument", message, hints and hints[key] or errors.choices(key, names))
      elseif type(key) == "number" and refuse_number then
        refuse_number()
      end
    end,
  })
end

--- Checks a table of options against the Lua types allowed for each, such as `{ scale = "string|number" }`.
---@param owner string
---@param given any
---@param allowed table<string, string>
---@return table<string, any>
function errors.options(owner, given, allowed)
  if given ~= nil and type(given) ~= "table" then
    errors.raise(
      "argument",
      ("the options of %s must be a table, not %s"):format(owner, errors.describe(given))
    )
  end
  for name, value in pairs(given or {}) do
    if not allowed[name] then
      errors.raise(
        "argument",
        ("%s has no option %s"):format(owner, errors.describe(name)),
        errors.choices(name, allowed)
      )
    elseif not allowed[name]:find(type(value), 1, true) then
      local wanted = allowed[name]:gsub("|", " or a ")
      errors.raise(
        "argument",
        ("the option '%s' must be a %s, not %s"):format(name, wanted, errors.describe(value))
      )
    end
  end
  return given or {}
end

return errors
