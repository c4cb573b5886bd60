-- What the specs of CSV share.
local enki = require("enki")
local support = require("spec.support")

local csv = {}

-- enki.read_csv, of a file with these contents.
function csv.read(contents, options)
  local folder <close> = support.folder()
  return enki.read_csv(support.write_file(folder.path .. "/table.csv", contents), options)
end

-- Lists by key, from what read_csv returns, with labels for codes. NaN equals nothing, so it becomes `false`.
function csv.values(columns, labels)
  local lists = {}
  for key, vec in pairs(columns) do
    lists[key] = vec:to_table()
    for i, value in ipairs(lists[key]) do
      lists[key][i] = labels[key] and labels[key][value + 1] or value == value and value
    end
  end
  return lists
end

function csv.cells(contents, options)
  return csv.values(csv.read(contents, options))
end

-- Asserts a `file` error that holds each of the plain texts.
function csv.refuses(contents, options, ...)
  return support.raises("file", function()
    csv.read(contents, options)
  end, "table.csv: ", ...)
end

return csv
