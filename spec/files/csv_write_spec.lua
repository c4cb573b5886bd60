local checks = require("spec.support.checks")
local child = require("spec.safety.child")
local csv = require("spec.files.csv")
local enki = require("enki")
local python = require("spec.support.python")
local support = require("spec.support")

local new = enki.GpuVec.new

local function written(columns, options)
  local folder <close> = support.folder()
  enki.write_csv(folder.path .. "/out.csv", columns, options)
  return support.read_file(folder.path .. "/out.csv")
end

describe("write_csv", function()
  it("writes the columns in order, and then sorted", function()
    local columns =
      { b = new("int8_t", { -128, 1 }), a = new("u64", { -1, 0 }), Z = new("bool", { true, false }) }
    assert.equal("Z,a,b\n1,18446744073709551615,-128\n0,0,1\n", written(columns))
    assert.matches("^b,Z,a\n", written(columns, { order = { "b" } }))
    assert.equal(
      "-9223372036854775808,2\n",
      written({ new("i64", { math.mininteger }), new("int", { 1 }) + 1 })
    )
    assert.equal("x\n", written({ x = new("float", 0) }))
  end)

  it("keeps a float a float", function()
    local values = { 1, -0.0, 0.1, 1e15, 1e16, 1e-4, 1.5e-5, math.huge, -math.huge, math.abs(0 / 0) }
    local text = written({ x = new("double", values) })
    assert.equal("x\n1.0\n-0.0\n0.1\n1000000000000000.0\n1.0e+16\n0.0001\n1.5e-5\ninf\n-inf\nNaN\n", text)
    checks.same_bytes(new("double", values):to_bytes(), csv.read(text).x:to_bytes())
    assert.equal("double", csv.read(written({ x = new("float", { 1, 2 }) })).x:type())
  end)

  it("gives as few digits as NumPy, which both read back to the same bits", function()
    local folder <close> = support.folder()
    python.run(
      folder,
      [=[
random = np.random.default_rng(2)
for size in (2, 4, 8):
    values = np.arange(65536).astype("u2").view("f2") if size == 2 else np.frombuffer(random.bytes(20000 * size), f"f{size}")
    info = np.finfo(values.dtype)
    twos = np.ldexp(1.0, np.arange(info.minexp - info.nmant, info.maxexp))
    values = np.concatenate([values[~np.isnan(values)], twos, random.normal(size=5000).round(3), [np.nan, -np.nan]])
    np.save(f"{size}.npy", values.astype(f"f{size}"))
]=]
    )
    for _, size in ipairs({ 2, 4, 8 }) do
      local path = folder.path .. "/" .. size
      local vec = enki.GpuVec.load(path .. ".npy")
      enki.write_csv(path .. ".csv", { vec })
      checks.same_bytes(vec:to_bytes(), enki.read_csv(path .. ".csv", { types = vec:type() })[1]:to_bytes())
    end
    python.run(
      folder,
      [[
digits = lambda text: len(text.split("e")[0].replace(".", "").strip("-0"))
for size in (2, 4, 8):
    values, texts = np.load(f"{size}.npy"), open(f"{size}.csv").read().split()
    assert np.array([float(text) for text in texts]).astype(values.dtype).tobytes() == values.tobytes()
    for value, text in zip(values, texts):
        assert digits(text) <= digits(np.format_float_scientific(value)), (value, text)
]]
    )
  end)

  -- stylua: ignore
  local RISKY = {
    "=1+1", "+1", "-x", "@x", "\t=1", "\r=1", " =1", "＝1", "007", "1e5", "1,5", "12%", "$5", "1/2",
    "10:30 pm", "MARCH1", "'TRUE", "#N/A", "NA", "inf", "'=1", "''7",
  }
  -- stylua: ignore
  local HARMLESS = {
    "#x", "", " ", "'", "''", "'90s", "a,b", "a;b", "a b", 'a"b', "a\nb", "a\r\nb", " a ", "é", "\u{feff}a", "E1", "sep=;",
    "2024-01-02", "TRUE",
  }
  local ALL = table.move(HARMLESS, 1, #HARMLESS, #RISKY + 1, { table.unpack(RISKY) })

  it("puts an apostrophe before a label that a spreadsheet would not keep, and before no other", function()
    local folder <close> = support.folder()
    enki.write_csv(folder.path .. "/a.csv", { k = enki.GpuVec.range(#ALL) }, { labels = { k = ALL } })
    local seen = python.run(
      folder,
      [[
import csv
for (cell,) in csv.reader(open("a.csv", newline="", encoding="utf-8")):
    print(cell.encode().hex())
]]
    )
    local expected = { "k", table.unpack(ALL) }
    for i, label in ipairs(expected) do
      expected[i] = ((i > 1 and i <= #RISKY + 1 and "'" or "") .. label):gsub(".", function(byte)
        return ("%02x"):format(byte:byte())
      end) .. "\n"
    end
    assert.equal(table.concat(expected), seen)
    assert.equal('"\'=A1"\n1\n', written({ ["=A1"] = new("int", { 1 }) }))
  end)

  it("writes any label or name so that it reads back unchanged", function()
    local codes = new("uint8_t", { 0, 0 })
    for _, text in ipairs(ALL) do
      assert.same({ k = { text, text } }, csv.cells(written({ k = codes }, { labels = { k = { text } } })))
      assert.same({ [text] = { 0, 0 } }, csv.cells(written({ [text] = codes })))
      assert.same(
        { [text] = { "a", "a" } },
        csv.cells(written({ [text] = codes }, { labels = { [text] = { "a" } } }))
      )
      local both = written({ [text] = codes, z = codes }, { labels = { z = { text } } })
      assert.same({ [text] = { 0, 0 }, z = { text, text } }, csv.cells(both))
    end
  end)

  it("writes back what read_csv returns, over many chunks", function()
    local text = ",name,x\n" .. ("1,a,0.5\n2,b,NaN\n3,a,-1.25\n"):rep(40000)
    local columns, labels, order = csv.read(text)
    checks.same_bytes(text, written(columns, { labels = labels, order = order }))
  end)

  it("refuses what it cannot write, and leaves the old file", function()
    local folder <close> = support.folder()
    local path, ints = support.write_file(folder.path .. "/a.csv", "precious"), new("int", { 0, 1 })
    for _, case in ipairs({
      { "argument", "a table of one or more vecs", ints },
      { "argument", "a table of one or more vecs", {} },
      { "argument", "must be a vec", { x = { 1 } } },
      { "argument", "must hold scalars", { x = new("vec2", 1) } },
      { "argument", "'y' has 3 elements, but 'x' has 2", { x = ints, y = new("int", 3) } },
      { "argument", "has no column 'y'", { x = ints }, { order = { "y" } } },
      { "argument", "has no column 'y'", { x = ints }, { labels = { y = {} } } },
      { "argument", "codes that are integers", { x = new("float", 1) }, { labels = { x = { "a" } } } },
      { "argument", "a list from 1", { x = ints }, { labels = { x = { [0] = "a", "b" } } } },
      { "argument", "must be UTF-8", { x = ints }, { labels = { x = { "a", "\xe9" } } } },
      { "bounds", "row 2 of column 'x' has the code 1", { x = ints }, { labels = { x = { "a" } } } },
    }) do
      support.raises(case[1], function()
        enki.write_csv(path, case[3], case[4])
      end, case[2])
    end
    support.raises("argument", function()
      enki.write_csv(folder.path .. "/a.xlsx", { ints })
    end, "write_csv writes only text")
    assert.equal("precious", support.read_file(path))
  end)

  it("leaves the old file and no other when writing fails, in a coroutine too #posix", function()
    local folder <close> = support.folder()
    local path = support.write_file(folder.path .. "/a.csv", "precious")
    local source = ("print(coroutine.resume(coroutine.create(enki.write_csv), %q, { enki.GpuVec.range(3e6) })) os.exit()"):format(
      path
    )
    assert.matches(
      "enki%[file%]: cannot write .*too large",
      child.run(source, "trap '' XFSZ; ulimit -f 8000;").out
    )
    assert.same({ "a.csv\n", "precious" }, { support.listing(folder.path), support.read_file(path) })
  end)
end)
