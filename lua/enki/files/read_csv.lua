--- enki.read_csv: its options, and the vecs. The reading itself is in src/io/csv.
local Reader = require("enki.files.reader")
local check = require("enki.check")
local columns = require("enki.files.columns")
local core = require("enki.core")
local errors = require("enki.errors")
local formats = require("enki.files.formats")
local guard = require("enki.files.guard")
local types = require("enki.types")
local unfinished = require("enki.files.unfinished")

--- The key of each column.
---@class enki.CsvKeys
---@field [integer] enki.ColumnKey
---@field line integer of the first row
---@field most_rows integer

--- Columns go by their numbers.
---@class enki.CsvDecoder
---@field start fun(self, file: enki.File, options: enki.ReadCsvOptions): enki.CsvKeys
---@field want fun(self, number: integer, type?: enki.Type|false) false is text
---@field next_pass fun(self): table<integer, string>? the type of each column that has to be read, or read again
---@field read_chunk fun(self, vecs: table<integer, enki.GpuVec>): boolean whether there were more rows
---@field result fun(self, number: integer): integer?, string[]? the rows and labels, unless it is no real column

local OPTIONS = {
  types = "table|string",
  columns = "table",
  separator = "string",
  decimal = "string",
  header = "boolean",
  skip = "number",
  rows = "number",
  missing = "table",
  comments = "boolean",
}

---@param holds any
---@param name string
---@param wanted string
---@param value any
local function check_option(holds, name, wanted, value)
  if not holds then
    errors.raise(
      "argument",
      ("the option '%s' must be %s, not %s"):format(name, wanted, errors.describe(value))
    )
  end
end

---@param given any
---@return enki.ReadCsvOptions copy
local function check_options(given)
  local options = {}
  for name, value in pairs(errors.options("enki.read_csv", given, OPTIONS)) do
    options[name] = value
  end
  local separator, decimal = options.separator, options.decimal
  local is_mark = not separator or separator:find("^[\1\t\31 !$%%&*,/:;=@\\^|~]$")
  check_option(is_mark, "separator", 'one character, such as ";", "\\t" or " "', separator)
  check_option(not decimal or decimal == "." or decimal == ",", "decimal", '"." or ","', decimal)
  for _, name in ipairs({ "skip", "rows" }) do
    local count = math.tointeger(options[name] or 0)
    check_option(count and count >= 0, name, "a whole number from 0 up", options[name])
  end
  for _, text in ipairs(columns.list("the option 'missing'", options.missing or {})) do
    check_option(type(text) == "string", "missing", "a list of strings", text)
  end
  check_option(not options.columns or next(options.columns), "columns", "a list of one or more", "{}")
  -- To name a column is to say that there is a header.
  local has_names = false
  for _, key in ipairs(columns.list("the option 'columns'", options.columns or {})) do
    has_names = has_names or type(key) == "string"
  end
  for key in pairs(type(options.types) == "table" and options.types or {}) do
    has_names = has_names or type(key) == "string"
  end
  if has_names and options.header == nil then
    options.header = true
  end
  return options
end

---@param written any
---@return enki.Type|false
local function column_type(written)
  local of = written ~= "text" and types.resolve(written)
  if of and of.shape ~= "scalar" then
    errors.raise("argument", ('a column\'s type must be a scalar or "text", not %s'):format(of.name))
  end
  return of
end

--- The numbers of the columns to read, and the types that are given for them.
---@param path string
---@param keys enki.CsvKeys
---@param options enki.ReadCsvOptions
---@return integer[], table<integer, enki.Type|false>
local function choose(path, keys, options)
  local by_key, all = {}, {}
  for number, key in ipairs(keys) do
    by_key[number], all[number] = { number }, number
    if key ~= number then
      by_key[key] = by_key[key] or {}
      table.insert(by_key[key], number)
    end
  end
  local function numbers_of(key)
    if not by_key[key] then
      columns.refuse_unknown(path, key, keys)
    end
    return by_key[key]
  end
  local chosen, given = options.columns and {} or all, {}
  for _, key in ipairs(options.columns or {}) do
    local numbers = numbers_of(key)
    table.move(numbers, 1, #numbers, #chosen + 1, chosen)
  end
  local wanted = options.types
  for _, number in ipairs(type(wanted) == "string" and chosen or {}) do
    given[number] = column_type(wanted)
  end
  for key, written in pairs(type(wanted) == "table" and wanted or {}) do
    for _, number in ipairs(numbers_of(key)) do
      given[number] = column_type(written)
    end
  end
  return chosen, given
end

---@param reader enki.Reader
---@param keys enki.CsvKeys
---@param chosen integer[]
local function check_distinct(reader, keys, chosen)
  local owners = {}
  for _, number in ipairs(chosen) do
    local key = keys[number]
    if owners[key] == number then
      errors.raise("argument", ("the option 'columns' has %s twice"):format(errors.describe(key)))
    elseif owners[key] then
      reader:fail(
        ("line %d: columns %d and %d are both called %s"):format(
          keys.line,
          owners[key],
          number,
          errors.describe(key)
        ),
        ("choose one by its number in 'columns', or number them all with header = false, skip = %d"):format(
          keys.line
        )
      )
    end
    owners[key] = number
  end
end

--- The file's lines gave only the most rows that it could have.
---@param vecs table<integer, enki.GpuVec>
---@param number integer
---@param rows integer
local function shrink(vecs, number, rows)
  local has_much_room = #vecs[number] > rows + rows // 8 + 1024
  vecs[number]:resize(rows)
  if has_much_room then
    local roomy <close> = vecs[number]
    vecs[number] = roomy:clone()
  end
end

---@param path string
---@param given? enki.ReadCsvOptions
---@return table<enki.ColumnKey, enki.GpuVec>, table<enki.ColumnKey, string[]>, enki.ColumnKey[]
return function(path, given)
  check.path("enki.read_csv(path)", path)
  local options = check_options(given)
  local reader <close> = Reader.open(path)
  if reader:peek(formats.START_BYTES):find("\0", 1, true) then
    guard.expect(reader, formats.TEXT)
  end
  ---@type enki.CsvDecoder
  local decoder <close> = core.csv_decoder(path)
  local keys = decoder:start(reader.file, options)
  local chosen, given_types = choose(path, keys, options)
  check_distinct(reader, keys, chosen)
  for _, number in ipairs(chosen) do
    decoder:want(number, given_types[number])
  end

  local vecs <close> = unfinished()
  for due in decoder.next_pass, decoder do
    for number, of in pairs(due) do
      if vecs[number] then
        vecs[number]:free()
      end
      vecs[number] = core.uninitialized_vec(of, keys.most_rows)
    end
    repeat
      local had_more = decoder:read_chunk(vecs)
    until not had_more
  end

  local by_key, labels, order = {}, {}, {}
  for _, number in ipairs(chosen) do
    local key, rows, list = keys[number], decoder:result(number)
    if rows then
      shrink(vecs, number, rows)
      by_key[key], labels[key], order[#order + 1] = vecs[number], list, key
    elseif options.columns then
      reader:fail(("column %d has nothing in it, not even a name"):format(number))
    end
  end
  for _, number in ipairs(chosen) do
    vecs[number] = not by_key[keys[number]] and vecs[number] or nil
  end
  return by_key, labels, order
end
