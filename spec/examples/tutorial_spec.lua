-- The program in the tutorial's "Your own data", on files as people have them.
local enki = require("enki")
local support = require("spec.support")

local PROGRAM =
  support.read_file("docs/tutorial.md"):match("This program takes the first two.-```lua\n(.-)```")

-- Returns the program's points, and what it prints.
local function run(contents)
  local folder <close> = support.folder()
  local said
  local source = PROGRAM:gsub('"mine%.png"', ("%q"):format(folder.path .. "/mine.png")) .. "return points"
  local environment = setmetatable({
    arg = { support.write_file(folder.path .. "/points.csv", contents) },
    print = function(text)
      said = text
    end,
  }, { __index = _G })
  local points = assert(load(source, "=mine.lua", "t", environment))()
  assert.same({ 400, 400 }, { enki.GpuVec.load_image(folder.path .. "/mine.png"):shape() })
  return points:to_table(), said
end

describe("the tutorial's program", function()
  it("takes the first two columns, however the file was saved", function()
    for _, contents in ipairs({
      "1.5,2.5\n-3,4000\n",
      "1,5;2,5\n;\n-3;+4000\n",
      "  1.5   2.5 \n\n -3 4000\n\n",
      '\u{feff}"x1","x2",name\r\n"1.5","2.5",a\r\n7,,b\r\n-3,"4000",c\r\n',
    }) do
      local points, said = run(contents)
      assert.same({ { 1.5, 2.5 }, { -3, 4000 } }, points)
      assert.matches("^2 points are in", said)
    end
  end)

  it("stops at a line that it could misread", function()
    for _, line in ipairs({ "1,234.5;2", "1 234;2", "1,234;2", "7", "1-2;3", "x;y" }) do
      support.raises("file", function()
        run("x;y\n1;2\n3;4\n" .. line)
      end, "points.csv: line 4")
    end
  end)
end)
