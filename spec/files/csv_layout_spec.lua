-- How read_csv finds the table in a file.
local csv = require("spec.files.csv")
local enki = require("enki")
local support = require("spec.support")

local cells, refuses = csv.cells, csv.refuses

local function each_gives(expected, files)
  for _, contents in ipairs(files) do
    local is_read, actual = pcall(cells, contents)
    assert.same(expected, actual, ("%q%s"):format(contents, is_read and "" or actual))
  end
end

describe("read_csv gives the clean table", function()
  it("with a header", function()
    each_gives({ city = { "Oslo", "New York" }, temp = { 1.5, -2.25 }, n = { 3, 4000 } }, {
      "city,temp,n\nOslo,1.5,3\nNew York,-2.25,4000\n",
      "\u{feff}city,temp,n\r\nOslo,1.5,3\r\nNew York,-2.25,4000",
      "city,temp,n\rOslo,1.5,3\rNew York,-2.25,4000\r",
      "city;temp;n\nOslo;1,5;3\nNew York;-2,25;4000\n",
      "city\ttemp\tn\nOslo\t1,5\t3\nNew York\t\u{2212}2,25\t+4000\n",
      "city|temp|n\nOslo|1.5|3\nNew York|-2.25|4000\n",
      ' city  temp n\nOslo \t 15e-1 3 \n"New York"\t -2.25 4000\n',
      '"city","temp","n"\n"Oslo","1,5","3"\n"New York" , "-2,25","4000"\n',
      "city , temp , n \n\n Oslo , 1.5 , 3\n  \nNew York, -2.25, 4000\n\n\n",
      '# made by "x, y\ncity,temp,n\n#old\nOslo,1.5,3\n # a, b, c\nNew York,-2.25,4000\n',
      "Weather\ncity,temp,n\nOslo,1.5,3\nNew York,-2.25,4000\n",
      "Weather, 2024\ncity;temp;n\nOslo;1,5;3\nNew York;-2,25;4000\n",
      "The weather today\ncity\ttemp\tn\nOslo\t1.5\t3\nNew York\t-2.25\t4000\n",
      "Weather,,\n,,\ncity,temp,n\nOslo,1.5,3\n,,\nNew York,-2.25,4000\n,,\n",
      "Weather, in, 2024\n\ncity,temp,n\nOslo,1.5,3\nNew York,-2.25,4000\n",
      'Weather in 2024\n"city","temp","n"\n"Oslo","1.5","3"\n"New York","-2.25","4000"\n',
      "Station,7\nBy,me\n\ncity,temp,n\nOslo,1.5,3\nNew York,-2.25,4000\n",
      "sep=:\ncity:temp:n\nOslo:1.5:3\nNew York:-2.25:4000\n",
      "city,temp,n,,\nOslo,1.5,3,,\nNew York,-2.25,4000,,\n",
      "city,temp,n\nOslo,1.5,3,\nNew York,-2.25,4000,\n",
      "city,temp,n,\nOslo,1.5,3\nNew York,-2.25,4000\n",
    })
  end)

  it("without one", function()
    each_gives({ { 1.5, -3 }, { 2.5, 4000 } }, {
      "1.5,2.5\n-3,4000\n",
      "1,5;2,5\n-3;4000\n",
      "1,5 2,5\n-3 4000\n",
      "1,5\t2,5\n-3\t4000\n",
      "1.5,\t2.5\n-3,\t4000\n",
      "1.5 2.5\t\n-3 4000\t\n",
      "# x y\n1.5 2.5 # the first\n#9 9\n-3 4000\n",
      "Points\n1.5,2.5\n-3,4000\n",
      "Some of my points\n\n1.5 2.5\n-3 4000\n",
      "Points,\n,\n1.5,2.5,\n-3,4000,\n",
    })
    assert.same({ { "a", "b" }, { 1, 3 }, { 2, 4 } }, cells("a,1,2\nb,3,4\n"))
    assert.same({ { "a", "b" }, { false, 3 } }, cells("a,\nb,3\n"))
    assert.same({ { 1, 3 }, { "a;b", "c;d" }, { 2, 4 } }, cells("1,a;b,2\n3,c;d,4\n"))
    assert.same({ { "2024-01-02", "2024-01-03" }, { "on", "off" } }, cells("2024-01-02,on\n2024-01-03,off\n"))
    assert.same({ { 1, 3 }, { 2, 4 }, { false, 5 } }, cells("1,2,\n3,4,5\n"))
    assert.same({ { 1, 4 }, { false, 5 }, { 3, 6 } }, cells("1\t\t3\n4\t5\t6\n"))
  end)

  it("of many rows, with spaces and decimal commas", function()
    local columns = csv.read(("5,5 48865\n"):rep(200))
    assert.same({ 1100, 200 * 48865 }, { columns[1]:sum(), columns[2]:sum() })
  end)

  it("of one column", function()
    each_gives(
      { temp = { 1.5, 2 } },
      { "temp\n1.5\n\n2\n", 'temp\n"1,5"\n2\n', "temp;\n1,5;\n2;\n", "A title\n\ntemp\n1.5\n2" }
    )
    assert.same({ ["wind speed"] = { 1, false, 2 } }, cells('wind speed\n1\n""\n2\n'))
    assert.same({ city = { "New York", "San Jose" } }, cells("city\nNew York\nSan Jose\n"))
    assert.same({ wind = { false, 1, 2 } }, cells('wind\n""\n1\n2\n'))
    assert.same({ { 7 } }, cells("7"))
  end)

  it("with quotes, and text of any script", function()
    assert.same({
      ["a,b"] = { 'say "hi"', "two\r\n# lines", " x ", '12" pipe', "Apt #4", "東京" },
      n = { 1, 2, 3, 4, 5, 6 },
    }, cells('"a,b",n\n"say ""hi""",1\n"two\r\n# lines",2\n" x ",3\n12" pipe,4\nApt #4,5\n東京,6\n'))
  end)

  it("whose header has years, a #, or gaps", function()
    assert.same({ land = { "a" }, ["2020"] = { 5 }, ["2021"] = { 6 } }, cells("land,2020,2021\na,5,6\n"))
    assert.same({ ["#"] = { 1 }, name = { "a" } }, cells("#,name\n1,a\n"))
    local columns, labels, order = csv.read(",x,,y\n0,1,2,3\n")
    assert.same({ { 0 }, x = { 1 }, [3] = { 2 }, y = { 3 } }, csv.values(columns, labels))
    assert.same({ 1, "x", 3, "y" }, order)
  end)

  it("that has a header alone", function()
    assert.same({ x = {}, y = {} }, cells("x,y\n"))
  end)

  it("wherever a line end falls in the reader's buffer", function()
    for padding = 0, 7 do
      local contents = "#" .. ("."):rep(padding) .. "\r\nx,y\r\n" .. ("12,34\r\n"):rep(20000)
      local columns = csv.read(contents)
      assert.same({ 20000, 12 * 20000, 34 * 20000 }, { #columns.x, columns.x:sum(), columns.y:sum() })
      refuses(contents .. "5\r\n", nil, "line 20003:")
    end
    local long = ("x"):rep(300000)
    assert.same({ a = { long, "y" }, b = { 1, 2 } }, cells("a,b\n" .. long .. ",1\ny,2"))
  end)

  it("from a pipe, even if it has to be read twice #posix", function()
    local source = 'local c = require("enki").read_csv("/dev/stdin") print(#c[1], c[1]:type(), c[1][100001])'
    local result = support.run_script(source, "(seq 100000; echo 0.5) |")
    assert.same({ "100001\tdouble\t0.5\n", "" }, { result.out, result.err })
  end)
end)

describe("read_csv names the line and the option, where a file could mean two things:", function()
  -- The contents, the line, and then pairs of options and what they give.
  for name, case in pairs({
    ["decimal commas, or two columns"] = {
      "t\n1,5\n2,25\n",
      2,
      { { decimal = "," }, { t = { 1.5, 2.25 } } },
      { { separator = "," }, { { 1, 2 }, { 5, 25 } } },
    },
    ["a fraction with a leading zero"] = { "1,05\n2,50\n", 1, { { decimal = "," }, { { 1.05, 2.5 } } } },
    ["a comma before three digits"] = {
      "a;b\n7;1,234\n",
      2,
      { { decimal = "," }, { a = { 7 }, b = { 1.234 } } },
      { { decimal = "." }, { a = { 7 }, b = { 1234 } } },
    },
    ["a point before three digits, among semicolons"] = {
      "7;1.234\n",
      1,
      { { decimal = "," }, { { 7 }, { 1234 } } },
    },
    ["both marks"] = { "1,5;2\n3;1.200\n", 2, { { decimal = "," }, { { 1.5, 3 }, { 2, 1200 } } } },
    ["thousands"] = {
      'x\n"1,234.5"\n"12,34,567"\n',
      2,
      { { decimal = "." }, { x = { 1234.5, 1234567 } } },
    },
    ["European thousands"] = {
      "x;y\n1.234,5;1\u{a0}234\u{a0}567\n",
      2,
      { { decimal = "," }, { x = { 1234.5 }, y = { 1234567 } } },
    },
    ["two separators"] = {
      "a;b,c\nd;e,f\n",
      1,
      { { separator = ";" }, { a = { "d" }, ["b,c"] = { "e,f" } } },
    },
    ["words with spaces"] = { "a b\nc d\n", 1, { { separator = " " }, { a = { "c" }, b = { "d" } } } },
    ["a header with a number"] = { "id,7\n1,2\n", 1, { { header = true }, { id = { 1 }, ["7"] = { 2 } } } },
    ["a header of numbers"] = {
      "0,1,2\n" .. (".5,.5,.5\n"):rep(3),
      1,
      { { header = false, columns = { 3 } }, { [3] = { 2, 0.5, 0.5, 0.5 } } },
    },
    ["a spoilt first number"] = { "about 1.5\n2\n", 1, { { skip = 1 }, { { 2 } } } },
    ["a first word that comes again"] = {
      "red\nblue\nred\n",
      1,
      { { header = false }, { { "red", "blue", "red" } } },
    },
    ["text that starts with #"] = {
      "color,n\nred,1\n#ff0,2\n",
      3,
      { { comments = false }, { color = { "red", "#ff0" }, n = { 1, 2 } } },
      { { comments = true }, { color = { "red" }, n = { 1 } } },
    },
    ["a total"] = {
      "k,n\na,1\nb,2\nTotal,3\n",
      4,
      { { rows = 2 }, { k = { "a", "b" }, n = { 1, 2 } } },
      { { rows = 3 }, { k = { "a", "b", "Total" }, n = { 1, 2, 3 } } },
    },
    ["a title above one column of text"] = {
      "People\n\nname\nAnn\n",
      1,
      { { skip = 2 }, { name = { "Ann" } } },
    },
    ["a title with a comma, above text"] = {
      "Staff, north\n\nname,town\nAnn,Oslo\n",
      1,
      { { skip = 2 }, { name = { "Ann" }, town = { "Oslo" } } },
    },
    ["a phrase above an empty cell"] = {
      'Wind speed\n""\n1\n2\n',
      1,
      { { skip = 2 }, { { 1, 2 } } },
      { { skip = 0 }, { ["Wind speed"] = { false, 1, 2 } } },
    },
    ["text below a header that is a comment"] = {
      "# name,town\nAnn,Oslo\nBob,Rome\n",
      2,
      { { header = false }, { { "Ann", "Bob" }, { "Oslo", "Rome" } } },
    },
    ["columns that pandas has numbered"] = {
      ",0,1\n0,5,6\n",
      1,
      { { header = true }, { { 0 }, ["0"] = { 5 }, ["1"] = { 6 } } },
    },
    ["0 and 1 above fractions"] = {
      "0,1\n" .. (".5,.25\n"):rep(3),
      1,
      { { header = true }, { ["0"] = { 0.5, 0.5, 0.5 }, ["1"] = { 0.25, 0.25, 0.25 } } },
    },
    ["spaces between thousands"] = {
      "n\n1 234\n56 789\n",
      2,
      { { separator = ";", decimal = "," }, { n = { 1234, 56789 } } },
    },
    ["a name twice"] = { "a,b,a\n1,2,3\n", 1, { { columns = { 3, "b" } }, { a = { 3 }, b = { 2 } } } },
    ["a placeholder"] = { "x\n1\n-\n-\n", 3, { { missing = { "-" } }, { x = { 1, false, false } } } },
    ["a stray word"] = { "x\n1\noops\n2\n", 3, { { types = { x = "text" } }, { x = { "1", "oops", "2" } } } },
  }) do
    it(name, function()
      local hint = refuses(case[1], nil, ("line %d:"):format(case[2])):match("hint: .*")
      for i = 3, #case do
        local options, expected = table.unpack(case[i])
        assert.same(expected, cells(case[1], options))
        local is_named = false
        for option in pairs(options) do
          is_named = is_named or hint:find(option) ~= nil
        end
        assert.is_true(is_named, hint)
      end
    end)
  end

  it("a bare column of tenths or hundredths, but not keys beside digits", function()
    local function pairs_of(row)
      return table.concat(support.list(30, row), "\n")
    end
    local tenths = pairs_of(function(i)
      return ("4,%d"):format(i % 10)
    end)
    refuses(tenths, nil, "line 1:", 'decimal = ","')
    assert.equal(4.9, cells(tenths, { decimal = "," })[1][9])
    refuses(("4,25\n"):rep(90) .. "4,05\n", nil, "line 1:", 'decimal = ","')
    local keyed = cells(pairs_of(function(i)
      return ("%d,%d"):format(i, i % 10)
    end))
    assert.same({ 19, 9 }, { keyed[1][19], keyed[2][19] })
  end)
end)

describe("read_csv refuses", function()
  it("a ragged file, counting the lines inside quotes", function()
    refuses('a,b\n"x\ny\r\nz",1\n\nw\n', nil, "line 6: it has 1 cell, but line 1 has 2")
    refuses("a,b\r1,2\r1,2,3\r", nil, "line 3: it has 3 cells")
    refuses("a,b\n1,2,3\n4,5,6\n", nil, "line 2: it has 3 cells")
    refuses("1,2\n1,2,3\n4,5,6\n", nil, "line 2: it has 3 cells")
    refuses("1,2,\n3,4,5\n6,7\n", nil, "line 3: it has 2 cells")
    refuses("a;b\nx;1,5\ny;2,5;9\n", nil, "line 3: it has 3 cells")
    refuses("city n\nOslo 4\nRome 5\nNew York 3\n", nil, "line 4: it has 3 cells")
    refuses("name\nAnn\nBob\nSmith, J\n", nil, "line 4: it has 2 cells")
  end)

  it("quotes that do not close", function()
    refuses('a,b\n1,2\n"x,3\n4,5\n', nil, "line 3: a quote is never closed")
    refuses('a,b\n"x,3\n"y",5\n', nil, "line 2:", "after its closing quote, on line 3")
  end)

  it("what is not UTF-8", function()
    refuses("a,b\n1,2\nJos\xe9,3\n", nil, "line 3: the byte 0xE9 is not UTF-8")
    refuses("\xff\xfe" .. ("a,b\n1,2\n"):gsub(".", "%0\0"), nil, "line 1:", "UTF-16")
    refuses(("a,b\n1,2\n"):gsub(".", "\0%0"), nil, "line 1:", "UTF-16")
    refuses("\x89PNG\r\n\26\n\0\0\0\rIHDR", nil, "it is a PNG image", "load_image")
  end)

  it("a file with no rows, or no file", function()
    refuses("", nil, "it has no rows")
    refuses("\n,,\n# nothing\n", nil, "it has no rows")
    for path, cause in pairs({
      ["no-such.csv"] = "No such file",
      spec = "directory",
      ["/dev/zero"] = "zero byte",
    }) do
      support.raises("file", function()
        enki.read_csv(path)
      end, "cannot read " .. path, cause)
    end
  end)

  it("a row past the limits", function()
    for contents, limit in pairs({
      [("1,"):rep(100001)] = "100000 columns",
      [("1"):rep(17 << 20)] = "16777216 bytes",
    }) do
      support.raises("limit", function()
        csv.read(contents)
      end, "line 1:", limit)
    end
    refuses('"' .. ("123456789\n"):rep(2000000), nil, "line 1: a quote is not closed within the limit")
  end)

  it("wrong options", function()
    for text, options in pairs({
      ["'separator' must be one character"] = { separator = ";;" },
      ["'decimal' must be"] = { decimal = ";" },
      ["'skip' must be a whole number"] = { skip = -1 },
      ["did you mean 'separator'"] = { seperator = ";" },
      ["did you mean 'price'"] = { columns = { "prize" } },
      ["has no column 3"] = { types = { [3] = "int" } },
      ["has 'n' twice"] = { columns = { "n", 2 } },
      ["must be a list from 1"] = { columns = { n = true } },
      ["a list of strings"] = { missing = { -999 } },
      ["must be a scalar"] = { types = "vec2" },
    }) do
      support.raises("argument", function()
        csv.read("price,n\n1,2\n", options)
      end, text)
    end
  end)
end)
