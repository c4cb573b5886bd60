--- What read_csv and write_csv both check.
local errors = require("enki.errors")

local columns = {}

local MOST_SHOWN = 12

--- A table that must have the keys 1 to n, and no others.
---@generic T: table
---@param what string
---@param list T
---@return T
function columns.list(what, list)
  if type(list) ~= "table" then
    errors.raise("argument", ("%s must be a list, not %s"):format(what, errors.describe(list)))
  end
  local count = 0
  for _ in pairs(list) do
    count = count + 1
  end
  for key in pairs(list) do
    if math.type(key) ~= "integer" or key < 1 or key > count then
      errors.raise(
        "argument",
        ("%s must be a list from 1, but has the key %s"):format(what, errors.describe(key))
      )
    end
  end
  return list
end

---@param owner string
---@param key any
---@param keys enki.ColumnKey[]
function columns.refuse_unknown(owner, key, keys)
  local known, shown = {}, {}
  for i, other in ipairs(keys) do
    known[other], shown[i] = true, i <= MOST_SHOWN and errors.describe(other) or nil
  end
  errors.raise(
    "argument",
    ("%s has no column %s"):format(owner, errors.describe(key)),
    errors.suggest(key, known)
      or ("it has %s%s"):format(table.concat(shown, ", "), #keys > #shown and ", ..." or "")
  )
end

return columns
