-- read_csv has short ways through plain and simple lines. They must give what libcsv's way does.
local csv = require("spec.files.csv")
local support = require("spec.support")

-- stylua: ignore
local CELLS = {
  "0", "-0", "7", "-12", "007", "1.5", "-0.25", "1.234", "0.125", "1e3", "2.", " 3", "4 ", "", '""', '"5"', '"a b"',
  "9007199254740993", "9223372036854775808", "0.1234567890123456789", "12345678901234567890.5", "1,5", "x", "-",
  '"-1.5"', '"1,5"', '"7" ', '"7"7', '7"',
}
local WORDS =
  { "x", "y", '"x"', "x ", '"x "', " x", "x\t", "a b", "a#", "7", "'7", "''7", "'x", "NA", "", "é" }

local function outcome(contents, options)
  local is_read, columns, labels = pcall(csv.read, contents, options)
  if not is_read then
    return (columns:match("table%.csv: (.*)"))
  end
  local all = { labels = labels }
  for key, vec in pairs(columns) do
    all[key] = vec:type() .. vec:to_bytes()
    vec:free()
  end
  return all
end

describe("read_csv", function()
  it("gives one result for a random table, whichever way its lines go", function()
    math.randomseed(1)
    local tables = 0
    for turn = 1, 900 do
      local separator = ({ ",", ";", "\t", " " })[math.random(4)]
      local usual = { CELLS[math.random(9)], CELLS[math.random(#CELLS)] }
      local rows = support.list(6, function()
        return table.concat(
          support.list(2, function(i)
            if turn % 3 == 0 and i == 1 + turn % 2 then
              return WORDS[math.random(math.random(#WORDS))]
            end
            return math.random(5) > 1 and usual[i] or CELLS[math.random(#CELLS)]
          end),
          separator
        )
      end)
      local options = { separator = separator, header = false, skip = 0, columns = { 2, 3 } }
      options.types = turn % 9 == 0 and "text" or nil
      local function with_first(cell)
        return cell .. separator .. table.concat(rows, "\n" .. cell .. separator)
      end
      local short = outcome(with_first("1"), options)
      -- Only libcsv reads a doubled quote.
      assert.same(outcome(with_first('"a""b"'), options), short, with_first("1"))
      tables = tables + (type(short) == "table" and 1 or 0)
    end
    assert.is_true(tables > 150)
  end)
end)
