-- The types and values that read_csv gives.
local checks = require("spec.support.checks")
local child = require("spec.safety.child")
local csv = require("spec.files.csv")
local enki = require("enki")
local python = require("spec.support.python")
local support = require("spec.support")

local refuses = csv.refuses

-- The type and the values of a column with these cells.
local function column(lines, type)
  local columns, labels =
    csv.read("x,other\n" .. lines:gsub("[^\n]*", "%0,k") .. "\n", { types = { x = type } })
  return { labels.x and "text" or columns.x:type(), csv.values(columns, labels).x }
end

describe("a column of read_csv", function()
  it("is int64_t if it is whole, and else double", function()
    assert.same({ "int64_t", { 1, -2, 3, 9 } }, column("1\n-2\n+3\n09"))
    assert.same({ "double", { 1, 2 } }, column("1\n2.0"))
    assert.same(
      { "double", { 1000, 0.5, 5, 150, -math.huge, math.huge } },
      column("1e3\n.5\n5.\n1.5D+02\n-inf\nInfinity")
    )
    assert.same({ "double", { 1, false, false, false, false, false } }, column("1\nNA\n\nnan\n#N/A\nNULL"))
  end)

  it("keeps every digit of a whole number, or refuses it", function()
    local ENDS = "9007199254740993\n9223372036854775807\n-9223372036854775808"
    assert.same({ "int64_t", { (1 << 53) + 1, math.maxinteger, math.mininteger } }, column(ENDS))
    assert.same(
      { "uint64_t", { 1, math.mininteger, -1 } },
      column("1\n9223372036854775808\n18446744073709551615")
    )
    assert.same({ "double", { 1e20, 0.5 } }, column("100000000000000000000\n0.5"))
    for _, lines in ipairs({ "9007199254740993\nNA", "18446744073709551617\n1", "9223372036854775809\n-1" }) do
      refuses("x\n" .. lines, nil, "line 2: a double would round", 'types = {x = "text"}')
    end
    assert.same({ "double", { 2 ^ 64 } }, column("18446744073709551617", "double"))
    refuses("x\n1e999\n", nil, "line 2: '1e999' in column 'x' is too large")
  end)

  it("holds codes for text, in the order of first appearance", function()
    local columns, labels = csv.read("k,n\nb,1\na,2\nb,3\n,4\nNA,5\n1984,6\n")
    assert.same({ "int", { 0, 1, 0, 2, 3, 4 } }, { columns.k:type(), columns.k:to_table() })
    assert.same({ k = { "b", "a", "", "NA", "1984" } }, labels)
    assert.same({ "text", { "02134", "2134", "007" } }, column("02134\n2134\n007"))
    assert.same({ "text", { "'90s", "'007'" } }, column("'90s\n'007'"))
  end)

  it("is refused if its numbers are dressed up", function()
    for _, cell in ipairs({ "$5", "12%", "(1.5)", "1.5-", "5 €", "1'234" }) do
      refuses(
        "x;y\n" .. cell .. ";1\n",
        nil,
        ("line 2: '%s' in column 'x' is not a plain number"):format(cell)
      )
    end
  end)

  it("takes the type that it is given, if every cell fits", function()
    assert.same({ "int8_t", { -128, 127, 12, 100, 7 } }, column("-128\n127\n12.0\n1e2\n007", "i8"))
    assert.same({ "bool", { true, false, true } }, column("TRUE\nfalse\n1", "bool"))
    assert.same({ "float16_t", { 0.5, 65504 } }, column("0.5\n65504", "f16"))
    assert.same({ "text", { "1.50", "2" } }, column("1.50\n2", "text"))
    for type, cell in pairs({ i8 = "128", uint = "-1", int = "1.5", i64 = "NA", float = "1e39", bool = "2" }) do
      refuses("x\n1\n" .. cell, { types = type }, ("line 3: '%s' in column 'x' does not fit"):format(cell))
    end
  end)

  it("of integers has no empty cells, though trailing separators are none", function()
    assert.same({ { 1, 3 }, { 2, 4 } }, csv.cells("1,2,\n3,4,\n", { types = "int" }))
    refuses("1,2,\n3,4,5\n", { types = "int" }, "line 1: '' in column 3 does not fit", "a type of float")
  end)

  it("is not judged unless it is chosen", function()
    local columns, _, order = csv.read("a,b,c\n1,2,3\n4,oops,6\n", { columns = { "c", 1 } })
    assert.same({ { "c", "a" }, { 3, 6 }, { 1, 4 } }, { order, columns.c:to_table(), columns.a:to_table() })
  end)

  it("gets its type from its last row as much as its first", function()
    local ROWS = 200000
    local start = "a,b,c,d\n-0,1,10,4\n" .. ("1,2,3,4\n"):rep(ROWS)
    local columns = csv.read(start .. "0.5,,9223372036854775808,4\n")
    assert.same({ "double", "double", "uint64_t", "int64_t" }, {
      columns.a:type(),
      columns.b:type(),
      columns.c:type(),
      columns.d:type(),
    })
    checks.same_bytes(("<d"):pack(-0.0) .. ("<d"):pack(1):rep(ROWS) .. ("<d"):pack(0.5), columns.a:to_bytes())
    assert.same(
      { 2, "nan", 10, 4 * (ROWS + 2) },
      { columns.b[ROWS], tostring(columns.b[ROWS + 2]), columns.c[1], columns.d:sum() }
    )
    refuses(start .. "1,2,x,4\n", nil, ("line %d: 'x' is not a number"):format(ROWS + 3))

    local words = support.list(3000, function(i)
      return i <= 1000 and ("%d.50"):format(i) or "word" .. i
    end)
    assert.same({ "text", words }, column(table.concat(words, "\n")))
  end)

  it("rounds as Python does, for doubles and for floats", function()
    local folder <close> = support.folder()
    python.run(
      folder,
      [[
from decimal import Decimal, getcontext
from fractions import Fraction
getcontext().prec = 1200
random = np.random.default_rng(1)
def near_ties(values):
    for x in values:
        middle = (Decimal(float(x)) + Decimal(float(np.nextafter(x, x.dtype.type(np.inf))))) / 2
        yield from (f"{middle:e}", f"{middle.next_plus():e}", f"{middle.next_minus():e}", f"{middle:.18e}", f"{middle:.16e}")
everyday = random.normal(size=3000) * 10.0 ** random.integers(-12, 25, 3000)
texts = [*near_ties(everyday[:500]), *near_ties(random.integers(0, 0x7FE << 52, 300).view("f8")), "4.9e-324", "2e-324"]
texts += [format % x for x in everyday for format in ("%.17g", "%.18e", "%.2f", "%.9f", "%.30f")]
open("double.csv", "w").write("\n".join(texts))
np.array([float(text) for text in texts]).tofile("double.bin")

def nearest_float(text):
    guess = np.float32(text)
    around = [np.nextafter(guess, np.float32(side)) for side in (-np.inf, np.inf)] + [guess]
    return min(around, key=lambda x: (abs(Fraction(float(x)) - Fraction(text)), int(x.view("u4")) % 2))
texts = [*near_ties(random.integers(1, 0xFE << 23, 500).astype("u4").view("f4")), "7.038531e-26"]
open("float.csv", "w").write("\n".join(texts))
np.array([nearest_float(text) for text in texts]).tofile("float.bin")
]]
    )
    for _, type in ipairs({ "double", "float" }) do
      local path = folder.path .. "/" .. type
      checks.same_bytes(
        support.read_file(path .. ".bin"),
        enki.read_csv(path .. ".csv", { types = type })[1]:to_bytes()
      )
    end
  end)
end)

describe("CSV", function()
  it("is read and written alike in a locale with a decimal comma", function()
    local folder <close> = support.folder()
    support.write_file(
      folder.path .. "/source",
      'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n'
    )
    -- It warns of the categories that are missing.
    support.shell(("cd %s && localedef -c -i ./source ./comma"):format(folder.path))
    local TEXT = "x\n1.5\n1.2345678901234568e-300\n"
    local path = support.write_file(folder.path .. "/a.csv", TEXT)
    local source = [[
      assert(os.setlocale("comma", "numeric") or os.setlocale("German", "numeric")) -- the second is Windows'
      local columns = enki.read_csv(%q)
      enki.write_csv(%q, columns)
      print(("%%.2f"):format(columns.x[1]))
    ]]
    assert.equal("1,50\n", child.output(child.run(source:format(path, path), "LOCPATH=" .. folder.path)))
    assert.equal(TEXT, support.read_file(path))
  end)

  it("leaves no vec behind when it fails", function()
    collectgarbage()
    collectgarbage("stop")
    finally(function()
      collectgarbage("restart")
    end)
    local before = enki.memory().used
    refuses("a,b\n" .. ("1,2\n"):rep(100000) .. "x,3\n", nil, "line 100002")
    enki.wait()
    assert.is_true(enki.memory().used <= before)
  end)

  it("and PNG survive a failure of each of Lua's allocations", function()
    local folder <close> = support.folder()
    local TEXT = "k,x\na,1.5\nb,2.0\n"
    support.write_file(folder.path .. "/a.csv", TEXT)
    local source = [[
      local path = %q .. "/a."
      enki.GpuVec.new("u8vec4", { { 1, 2, 3, 4 } }):save_image(path .. "png", 1, 1)
      local function work()
        local columns, labels = enki.read_csv(path .. "csv", { missing = { "-" } })
        enki.write_csv(path .. "csv", columns, { labels = labels })
        return enki.GpuVec.load_image(path .. "png")[1][4]
      end
      local nth = 0
      repeat
        nth = nth + 1
        local has_failed, succeeded, result = host.pcall_failing(nth, 2, work)
        assert(succeeded and result == 4 or result:find("not enough memory"), result)
      until not has_failed
      print(nth > 50, work())
    ]]
    assert.equal("true\t4\n", child.output(child.in_host(source:format(folder.path))))
    assert.equal(TEXT, support.read_file(folder.path .. "/a.csv"))
    assert.equal("a.csv\na.png\n", support.listing(folder.path))
  end)

  it("raises `memory` past the device's limit, and goes on working", function()
    local folder <close> = support.folder()
    local path = support.write_file(folder.path .. "/a.csv", ("1,2,3,4\n"):rep(1000000))
    local source = [[
      enki.init({ memory_limit = 20e6 })
      print(select(2, pcall(enki.read_csv, %q)):match("enki%%[%%a+"), #enki.read_csv(%q, { columns = { 1, 2 } })[2])
    ]]
    assert.equal("enki[memory\t1000000\n", child.output(child.run(source:format(path, path))))
  end)
end)
