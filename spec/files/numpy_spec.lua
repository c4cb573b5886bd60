local enki = require("enki")
local python = require("spec.support.python")
local support = require("spec.support")

local CODES = {
  b1 = "bool",
  i1 = "int8_t",
  u1 = "uint8_t",
  i2 = "int16_t",
  u2 = "uint16_t",
  i4 = "int",
  u4 = "uint",
  i8 = "int64_t",
  u8 = "uint64_t",
  f4 = "float",
  f8 = "double",
}

local Particle = select(
  2,
  enki.struct([=[
    struct Tag { uint8_t kind; double weight; };
    struct Particle { vec3 pos; bool alive; Tag tags[2]; int16_t charge; };
  ]=])
)

local PARTICLES = support.list(3, function(i)
  local tags = { { kind = i, weight = i / 4 }, { kind = 200 + i, weight = -i / 8 } }
  return { pos = { i, i + 0.5, -i }, alive = i ~= 2, tags = tags, charge = -i }
end)

local PARTICLES_IN_NUMPY = [[
def particles(order="<", align=False, names=("pos", "alive", "tags", "charge")):
    tag = np.dtype([("kind", "u1"), ("weight", order + "f8")], align=align)
    fields = {"pos": (order + "f4", (3,)), "alive": ("?",), "tags": (tag, (2,)), "charge": (order + "i2",)}
    array, i = np.zeros(3, np.dtype([(name, *fields[name]) for name in names], align=align)), np.arange(1, 4)
    array["pos"], array["alive"], array["charge"] = np.stack([i, i + 0.5, -i], 1), i != 2, -i
    array["tags"]["kind"], array["tags"]["weight"] = np.stack([i, 200 + i], 1), np.stack([i / 4, -i / 8], 1)
    return array
]]

describe("loading what NumPy saves", function()
  local folder
  local function load(name, type)
    return enki.GpuVec.load(("%s/%s.npy"):format(folder.path, name), type)
  end
  -- NumPy's own bytes for the array, in C order and enki's layout.
  local function expected(name)
    return support.read_file(("%s/%s.bin"):format(folder.path, name))
  end

  lazy_setup(function()
    folder = support.folder()
    python.run(folder, PARTICLES_IN_NUMPY .. [=[
random = np.random.default_rng(1)
def save(name, array, version=None, loaded_as=None):
    with open(name + ".npy", "wb") as file:
        np.lib.format.write_array(file, array, version)
    plain = "<u4" if array.dtype == bool else array.dtype.newbyteorder("<")
    open(name + ".bin", "wb").write(array.astype(loaded_as or plain).tobytes(order="C"))
for code in "b1 i1 u1 i2 u2 i4 u4 i8 u8 f4 f8".split():
    bits = np.frombuffer(random.bytes(30 * int(code[1])), "u1")
    array = (bits > 127 if code == "b1" else bits.view(code)).reshape(2, 5, 3)
    save(code, array)
    save(code + "-big", array.byteswap().view(array.dtype.newbyteorder(">")))
for code in "b1 u1 >i2 f4 >f8".split():
    save(code.strip(">") + "-fortran", np.asfortranarray(random.integers(0, 2 if code == "b1" else 99, (4, 1, 5, 3)).astype(code)))
for major in 1, 2, 3:
    save(f"version{major}", np.arange(5, dtype="i4"), (major, 0))
save("scalar", np.array(2.5))
save("empty", np.zeros(0, "f4"))
save("empty-rows", np.zeros((0, 3), "f4"))
save("matrices", np.arange(12, dtype="f4").reshape(2, 2, 3))
save("long", random.random((200_001, 3)).astype(">f4"))
save("long-fortran", np.asfortranarray(random.random((701, 503)).astype("f4")))
save("doubles", np.append(random.random(6), [np.inf, np.nan]).reshape(4, 2), loaded_as="f4")
save("integers", np.array([-2**31, 2**31 - 1, 0]), loaded_as="i4")
np.save("huge", np.array([1, 1e300]))
np.save("unsigned", np.array([1, 2, 2**63], "u8"))
np.save("packed", particles())
np.save("aligned", particles(">", True, ("charge", "tags", "alive", "pos")))
np.save("records-fortran", np.asfortranarray(np.stack([particles(), particles()[::-1]])))
np.save("other-fields", np.zeros(2, [("x", "f4"), ("y", "f4")]))
for name, code in dict(complex="c8", extended="g", text="U3", objects="O", dates="M8[s]").items():
    np.save(name, np.zeros(2, code))
np.savez(open("zipped.npy", "wb"), np.zeros(2))
]=])
  end)
  lazy_teardown(function()
    local _ <close> = folder
  end)

  for code, type in pairs(CODES) do
    it("reads " .. type .. " in either byte order", function()
      for _, name in ipairs({ code, code .. "-big" }) do
        assert.equal(type, load(name):type())
        assert.equal(expected(name), load(name):to_bytes())
      end
    end)
  end

  it("reads Fortran order into C order", function()
    for _, name in ipairs({ "b1-fortran", "u1-fortran", "i2-fortran", "f4-fortran", "f8-fortran" }) do
      assert.equal(expected(name), load(name):to_bytes())
    end
    assert.equal(expected("f4-fortran"), load("f4-fortran", "vec3"):to_bytes())
  end)

  it("reads versions 1 to 3", function()
    for major = 1, 3 do
      assert.same({ 0, 1, 2, 3, 4 }, load("version" .. major):to_table())
    end
  end)

  it("reads a scalar and empty arrays", function()
    assert.same({ 2.5 }, load("scalar"):to_table())
    assert.same({}, load("empty"):to_table())
    assert.same({}, load("empty-rows", "vec3"):to_table())
  end)

  it("groups the last axes into vectors and matrices when asked", function()
    assert.same({ 9, 10, 11 }, load("matrices", "vec3"):get(4))
    assert.same({ { 6, 7, 8 }, { 9, 10, 11 } }, load("matrices", "mat2x3"):get(2))
    assert.equal(expected("b1"), load("b1", "bvec3"):to_bytes())
    support.raises("file", function()
      load("matrices", "vec2")
    end, "(2, 2, 3)", "vec2")
  end)

  it("reads files of many chunks", function()
    assert.is_true(expected("long") == load("long", "vec3"):to_bytes())
    assert.is_true(expected("long-fortran") == load("long-fortran"):to_bytes())
  end)

  it("converts to another width, where the values fit", function()
    assert.equal(expected("doubles"), load("doubles", "vec2"):to_bytes())
    assert.equal(expected("integers"), load("integers", "int"):to_bytes())
    for _, case in ipairs({
      { "huge", "float", "item 2" },
      { "integers", "uint", "item 1" },
      { "integers", "uint64_t", "item 1" },
      { "integers", "int16_t", "item 1" },
      { "unsigned", "int64_t", "item 3" },
      { "integers", "float", "holds int64_t, not float" },
    }) do
      support.raises("file", function()
        load(case[1], case[2])
      end, case[3], case[2])
    end
  end)

  it("reads records by the names of their fields", function()
    assert.same(PARTICLES, load("packed", Particle):to_table())
    assert.same(PARTICLES, load("aligned", Particle):to_table())
    local a, b, c = table.unpack(PARTICLES)
    assert.same({ a, b, c, c, b, a }, load("records-fortran", Particle):to_table())
  end)

  it("says how records differ from the type", function()
    for _, case in ipairs({
      { "enki.struct" },
      { "records of (x, y), not float", "float" },
      { "records of (x, y), not Particle", Particle },
      { "records of (x, y), not A", enki.struct("struct A { float x; float z; };") },
      { "'y' holds float, not int", enki.struct("struct A { float x; int y; };") },
      { "'y' has the shape ()", enki.struct("struct A { float x; vec2 y; };") },
    }) do
      support.raises("file", function()
        load("other-fields", case[2])
      end, case[1])
    end
  end)

  it("names what it cannot read", function()
    for name, cause in pairs({
      complex = "complex numbers",
      extended = "wider than 64 bits",
      text = "strings",
      objects = "pickled",
      dates = "dates",
      zipped = "zip archive",
    }) do
      support.raises("file", function()
        load(name)
      end, name .. ".npy", cause)
    end
  end)

  it("loads a GpuAtomicVec", function()
    local bins = enki.GpuAtomicVec.load(folder.path .. "/version1.npy")
    assert.equal(4, bins:fetch_add(5, 1))
  end)
end)

describe("saving for NumPy", function()
  it("gives NumPy the same type, shape and bytes", function()
    local folder <close> = support.folder()
    local checks = { PARTICLES_IN_NUMPY }
    local function save(vec, array)
      vec:save(("%s/%d.npy"):format(folder.path, #checks))
      checks[#checks + 1] = ("check('%d.npy', %s)"):format(#checks, array)
    end
    for code, type in pairs(CODES) do
      save(
        enki.GpuVec.new(type, code == "b1" and { true, false, true } or { 1, 0, 127 }),
        ("np.array([1, 0, 127], '%s')"):format(code)
      )
    end
    save(enki.GpuVec.new("uint", { 256, 0 }):view("bool"), "np.array([True, False])")
    save(enki.GpuVec.new("vec3", 0), "np.zeros((0, 3), 'f4')")
    save(enki.GpuVec.new("bvec2", { { true, false } }), "np.array([[True, False]])")
    save(enki.GpuVec.new("dmat2x3", { { { 0, 1, 2 }, { 3, 4, 5 } } }), "np.arange(6.0).reshape(1, 2, 3)")
    save(enki.GpuAtomicVec.new("int", { 1, 2, 3, 4 }):slice(2, 3), "np.array([2, 3], 'i4')")
    save(enki.GpuVec.new(Particle, PARTICLES), "particles()")
    local long = enki.GpuVec.new("ivec3", 200001)
    enki.kernel("kernel void count(out ivec3 v) { v = 3 * space.index + ivec3(0, 1, 2); }")(long)
    save(long, "np.arange(600003, dtype='i4').reshape(-1, 3)")
    local printed = python.run(folder, [[
def check(path, wanted):
    found = np.load(path)
    print(found.dtype == wanted.dtype and found.shape == wanted.shape and found.tobytes() == wanted.tobytes())
]] .. table.concat(checks, "\n"))
    assert.equal(("True\n"):rep(#checks - 1), printed)
  end)
end)
