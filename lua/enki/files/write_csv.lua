--- enki.write_csv, a chunk of rows at a time.
local check = require("enki.check")
local chunks = require("enki.files.chunks")
local columns = require("enki.files.columns")
local core = require("enki.core")
local errors = require("enki.errors")
local guard = require("enki.files.guard")
local types = require("enki.types")

---@class enki.CsvColumn
---@field vec enki.GpuVec
---@field type enki.Type
---@field shown string its key, for messages
---@field bytes? string of the rows that are being written

-- Each column of a chunk is a trip to the device, so a wide table gets larger chunks.
local MOST_ROW_BYTES = 1 << 12

--- Numbers come first. Names go by their bytes, since `<` would follow the locale.
---@param a enki.ColumnKey
---@param b enki.ColumnKey
---@return boolean
local function is_before(a, b)
  if type(a) == "number" or type(b) == "number" then
    return type(b) ~= "number" or type(a) == "number" and a < b
  end
  local at = 1
  while at <= #a and a:byte(at) == b:byte(at) do
    at = at + 1
  end
  return (a:byte(at) or -1) < (b:byte(at) or -1)
end

---@param vecs any
---@param order enki.ColumnKey[]
---@return enki.ColumnKey[]
local function ordered_keys(vecs, order)
  if type(vecs) ~= "table" or next(vecs) == nil then
    errors.raise(
      "argument",
      ("write_csv takes a table of one or more vecs, not %s"):format(
        type(vecs) == "table" and "an empty one" or errors.describe(vecs)
      ),
      "name each column, as in enki.write_csv(path, {x = xs, y = ys})"
    )
  end
  local sorted, keys, placed = {}, {}, {}
  for key in pairs(vecs) do
    if type(key) ~= "string" and not math.tointeger(key) then
      errors.raise(
        "argument",
        ("a column goes by a name or a number, not by %s"):format(errors.describe(key))
      )
    end
    sorted[#sorted + 1] = key
  end
  table.sort(sorted, is_before)
  for i, key in ipairs(order) do
    if vecs[key] == nil then
      columns.refuse_unknown("the table for write_csv", key, sorted)
    elseif placed[key] then
      errors.raise("argument", ("the option 'order' has %s twice"):format(errors.describe(key)))
    end
    keys[i], placed[key] = key, true
  end
  for _, key in ipairs(sorted) do
    keys[#keys + 1] = not placed[key] and key or nil
  end
  return keys
end

---@param text any
---@param what string
---@return string field
local function encode(text, what)
  if type(text) ~= "string" then
    errors.raise("argument", ("%s must be strings, not %s"):format(what, errors.describe(text)))
  elseif not utf8.len(text) or text:find("\0", 1, true) then
    errors.raise(
      "argument",
      ("%s must be UTF-8 with no zero byte, and %q is not"):format(what, text:sub(1, 60))
    )
  end
  return core.csv_label(text)
end

--- Nothing if no column has a name.
---@param keys enki.ColumnKey[]
---@return string
local function header_line(keys)
  local fields, has_names = {}, false
  for i, key in ipairs(keys) do
    local is_name = type(key) == "string"
    -- A blank field would be no name, and a date would look like data, so they get an apostrophe too.
    fields[i] = not is_name and ""
      or (key:find("^[' ]*$") or key:find("^%d%d%d%d%-%d%d%-%d%d[T %d:.+Z-]*$")) and ([["'%s"]]):format(key)
      or encode(key, "the names of columns")
    has_names = has_names or is_name
  end
  return has_names and table.concat(fields, ",") .. "\n" or ""
end

---@param key enki.ColumnKey
---@param vec any
---@param first? enki.CsvColumn
---@return enki.CsvColumn
local function check_column(key, vec, first)
  local shown = errors.describe(key)
  local of = check.other_vec("write_csv", "column " .. shown, vec)
  if of.shape ~= "scalar" then
    errors.raise(
      "argument",
      ("column %s must hold scalars, not %s"):format(shown, of.name),
      "give each part a column, as in {x = points.x, y = points.y}"
    )
  elseif first and #vec ~= #first.vec then
    errors.raise(
      "argument",
      ("column %s has %d elements, but %s has %d"):format(shown, #vec, first.shown, #first.vec)
    )
  end
  return { vec = vec, type = of, shown = shown }
end

---@param column enki.CsvColumn
---@param labels any
---@return string[] fields
local function encode_labels(column, labels)
  local what, fields = "the labels of column " .. column.shown, {}
  if not types.is_integer(column.type) then
    errors.raise("argument", ("%s need codes that are integers, not %s"):format(what, column.type.name))
  end
  for i, label in ipairs(columns.list(what, labels)) do
    fields[i] = encode(label, what)
  end
  return fields
end

---@param path string
---@param vecs table<enki.ColumnKey, enki.GpuVec>
---@param options? enki.WriteCsvOptions
return function(path, vecs, options)
  check.path("enki.write_csv(path, columns)", path)
  guard.check_csv_name(path)
  options = errors.options("enki.write_csv", options, { labels = "table", order = "table" })
  local keys, labels =
    ordered_keys(vecs, columns.list("the option 'order'", options.order or {})), options.labels or {}
  for key in pairs(labels) do
    if vecs[key] == nil then
      columns.refuse_unknown("the table for write_csv", key, keys)
    end
  end
  local list, fields, row_bytes = {}, {}, 0
  for i, key in ipairs(keys) do
    list[i] = check_column(key, vecs[key], list[1])
    fields[i] = labels[key] ~= nil and encode_labels(list[i], labels[key]) or nil
    row_bytes = row_bytes + list[i].type.size
  end
  local header = header_line(keys)
  core.replace_file(path, function(file)
    local problem = file:write(header)
    for first, count in chunks(#list[1].vec, math.min(row_bytes, MOST_ROW_BYTES)) do
      if problem then
        break
      end
      for _, column in ipairs(list) do
        local part <close> = column.vec:slice(first, first + count - 1)
        column.bytes = part:to_bytes()
      end
      problem = core.write_csv_rows(file, list, fields, first, count)
    end
    return problem
  end)
end
