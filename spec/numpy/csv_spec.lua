-- Tables that pass between enki and other programs.
local csv = require("spec.files.csv")
local enki = require("enki")
local python = require("spec.support.python")
local support = require("spec.support")

describe("read_csv, below a name with a comma,", function()
  it("reads one column of decimal commas if told the mark", function()
    assert.same({ ["Price, net"] = { 1.5, 2.25 } }, csv.cells("Price, net\n1,5\n2,25\n", { decimal = "," }))
  end)

  it("asks for the mark where the second halves look like fractions", function()
    local contents = "Price (EUR, net)\n1,5\n2,05\n"
    csv.refuses(contents, nil, "line 1:", 'decimal = ","')
    assert.same({ ["Price (EUR, net)"] = { 1.5, 2.05 } }, csv.cells(contents, { decimal = "," }))
  end)

  it("reads two columns otherwise", function()
    local expected = { x = { 1, 2 }, y = { 5, 7 } }
    for _, contents in ipairs({
      "x, y\n1,5\n2,7",
      "x, y\n1, 5\n2, 07",
      "x,y\n1,5\n2,07",
      "Points\nx, y\n1,5\n2,7",
    }) do
      assert.same(expected, csv.cells(contents))
    end
    assert.same(expected, csv.cells("x,y\n1,5\n2,7", { decimal = "," }))
    assert.same(expected, csv.cells("x, y\n1, 5\n2, 7", { decimal = "," }))
  end)
end)

describe("read_csv, of a first row that counts from 0,", function()
  it("asks whether a long one is a header, as pandas writes it", function()
    local contents = "0,1,2,3,4\n7,7,7,7,9\n"
    csv.refuses(contents, nil, "line 1:", "header = true")
    assert.same({ 9 }, csv.cells(contents, { header = true })["4"])
    assert.same({ 4, 9 }, csv.cells(contents, { header = false })[5])
  end)

  it("takes a short one for data", function()
    assert.same({ { 0, 2 }, { 1, 3 }, { 2, 0 } }, csv.cells("0,1,2\n2,3,0\n"))
  end)
end)

describe("read_csv, of words in a column that is given a type of number,", function()
  it("does not claim that the column holds numbers", function()
    csv.refuses("name\nAnn\nBob\n", { types = "float" }, "line 2:", "column 'name' is read as numbers")
  end)
end)

describe("write_csv", function()
  it("writes dates and truth values that Python reads as such", function()
    local folder <close> = support.folder()
    local columns, labels, order =
      csv.read("when,ok\n2024-01-02,true\n2024-01-03 10:30:00,False\n2024-01-04T10:30:00.250+01:00,TRUE\n")
    enki.write_csv(folder.path .. "/a.csv", columns, { labels = labels, order = order })
    local seen = python.run(
      folder,
      [[
import csv, datetime
for row in csv.DictReader(open("a.csv", newline="")):
    print(datetime.datetime.fromisoformat(row["when"]).day, row["ok"])
]]
    )
    assert.equal("2 true\n3 False\n4 TRUE\n", seen)
    assert.same(csv.values(columns, labels), csv.values(enki.read_csv(folder.path .. "/a.csv")))
  end)
end)
