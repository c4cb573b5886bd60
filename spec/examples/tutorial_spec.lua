-- The program in the tutorial's "Your own data", on files as people have them.
local enki = require("enki")
local support = require("spec.support")

local PROGRAM = support.read_file("docs/tutorial.md"):match("For text, read.-```lua\n(.-)```")

-- Returns the rows that the program gives to enki, or nil and its error; then what it says on the way.
local function run(contents, decimal)
  local folder <close> = support.folder()
  local rows, said = nil, {}
  local function say(...)
    said[#said + 1] = table.concat({ ... })
  end
  local function new(type, values)
    rows = values
    return enki.GpuVec.new(type, values)
  end
  local source = PROGRAM:gsub('DECIMAL = "%."', ("DECIMAL = %q"):format(decimal or "."))
    :gsub('"mine%.png"', ("%q"):format(folder.path .. "/mine.png"))
  local environment = setmetatable({
    arg = { support.write_file(folder.path .. "/points.csv", contents) },
    print = say,
    io = {
      lines = io.lines,
      stderr = {
        write = function(_, ...)
          say(...)
        end,
      },
    },
    require = function()
      return setmetatable({ GpuVec = { new = new } }, { __index = enki })
    end,
  }, { __index = _G })
  local finished, problem = pcall(assert(load(source, "=mine.lua", "t", environment)))
  return finished and rows or nil, problem or table.concat(said)
end

describe("the tutorial's reader", function()
  local POINTS = { { 1.5, 2.5 }, { -3, 4000 } }

  it("reads two numbers a line, however they are separated", function()
    for _, contents in ipairs({
      "1.5,2.5\n-3,4000\n",
      "1.5, 2.5\n-3 ,4e3",
      "1.5;2.5\n;\n-3;+4000\n",
      "1.5\t2.5\n-3\t4000\n",
      "  1.5   2.5 \n\n -3 4000\n\n",
      "\u{feff}1.5,2.5\r\n\r\n-3,4000\r\n",
      '\u{feff}"x1","x2"\r\n"1.5","2.5"\r\n-3,"4000"\r\n',
    }) do
      local rows, said = run(contents)
      assert.same(POINTS, rows, said)
      assert.matches("2 points are in", said)
    end
  end)

  it("reads decimal commas when it is told to, and otherwise names the line", function()
    for _, contents in ipairs({
      "1,5;2,5\n-3;4000\n",
      "1,5\t2,5\r\n-3\t4000\r\n",
      "1,5 2,5\n-3 4000\n",
      '"1,5","2,5"\n"-3","4000"\n',
    }) do
      assert.same(POINTS, run(contents, ","))
      assert.matches("points.csv:1: expected two numbers such as 1.5", select(2, run(contents)), 1, true)
    end
  end)

  it("stops at a line that it could misread, first or later", function()
    for decimal, lines in pairs({
      ["."] = {
        "1,234.5;2",
        "1 234;2",
        "1'234;2",
        '"1,234",2',
        "1,5,2,5",
        "1,,2",
        '"1,5"',
        "1;NA",
        "7",
        "1-2;3",
      },
      [","] = { "1.234;2,5", "1.234,5;2", "1 234,5;2", "1,5,2", "1,5", "1.5;2.5" },
    }) do
      for _, line in ipairs(lines) do
        assert.matches("points.csv:1: expected", select(2, run(line .. "\n1;2\n", decimal)))
        assert.matches("points.csv:3: expected", select(2, run("x;y\n1;2\n" .. line, decimal)))
      end
    end
    for _, line in ipairs({ "1,5", "1 234", "NaN;NaN", "x;y" }) do
      assert.matches("points.csv:2: expected", select(2, run("1;2\n" .. line)))
    end
  end)

  it("says what it takes for a heading, and when there are no points", function()
    assert.matches("skipping the heading NaN,NaN", select(2, run("NaN,NaN\n1,2\n3,4\n")))
    assert.matches("points.csv has no points", select(2, run("x,y\n")))
  end)
end)
