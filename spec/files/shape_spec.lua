local enki = require("enki")
local python = require("spec.support.python")
local support = require("spec.support")

describe("the shape of a .npy file", function()
  local folder
  local function path(name)
    return ("%s/%s.npy"):format(folder.path, name)
  end
  local function shape_of(name, type)
    return { enki.GpuVec.load(path(name), type):shape() }
  end

  lazy_setup(function()
    folder = support.folder()
    python.run(
      folder,
      [[
def counting(*shape): return np.arange(np.prod(shape), dtype="f4").reshape(shape)
np.save("rows.npy", counting(2, 3))
np.save("fortran.npy", np.asfortranarray(counting(2, 4, 3)))
np.save("column.npy", counting(5, 1))
np.save("four.npy", counting(5, 4, 3, 2))
np.save("empty.npy", counting(0, 3))
np.save("vast.npy", np.zeros((0, 1 << 40), "f4"))
np.save("scalar.npy", np.float32(1))
np.save("pixels.npy", counting(2, 4, 3).astype("u1"))
]]
    )
  end)
  lazy_teardown(function()
    local _ <close> = folder
  end)

  it("loads with its axes reversed, in either order", function()
    assert.same({ 3, 2 }, shape_of("rows"))
    assert.same({ 1, 5 }, shape_of("column"))
    assert.same({ 3, 0 }, shape_of("empty"))
    local turned = enki.GpuAtomicVec.load(path("fortran"))
    assert.same({ 3, 4, 2 }, { turned:shape() })
    assert.same(
      support.list(24, function(i)
        return i - 1
      end),
      turned:to_table()
    )
  end)

  it("leaves out the axes that make an element", function()
    assert.same({ 2 }, shape_of("rows", "vec3"))
    assert.same({ 4, 2 }, shape_of("fortran", "vec3"))
    assert.same({ 3, 4, 5 }, shape_of("four", "vec2"))
    assert.same({ 4, 5 }, shape_of("four", "mat3x2"))
  end)

  it("gives a flat vec where it is no grid's", function()
    assert.same({ 120 }, shape_of("four"))
    assert.same({ 1 }, shape_of("scalar"))
    assert.same({ 0 }, shape_of("vast"))
  end)

  it("does not stop the vec from growing", function()
    local vec = enki.GpuVec.load(path("rows")):append({ 9 })
    assert.same({ 0, 1, 2, 3, 4, 5, 9 }, vec:to_table())
    assert.same({ 7 }, { vec:shape() })
  end)

  it("gives a picture its sides, if the colours are loaded as vectors", function()
    local picture = folder.path .. "/picture.png"
    support.raises("argument", function()
      enki.GpuVec.load(path("pixels")):save_image(picture)
    end, "3 x 4 x 2", '"u8vec3"')
    enki.GpuVec.load(path("pixels"), "u8vec3"):save_image(picture)
    local pixels, width, height = python.read_png(folder, picture)
    assert.same({ 4, 2, "0c0d0eff" }, { width, height, pixels[5] })
  end)

  it("is the vec's when saved, with an element's axes last", function()
    local numbers = enki.GpuVec.range(24):map("x", "float")
    numbers:reshape(6, 4):save(path("a"))
    numbers:reshape(4, 3, 2):save(path("b"))
    numbers:view("vec2"):reshape(4, 3):save(path("c"))
    numbers:view("mat2"):reshape(3, 2, 1):save(path("d"))
    local printed = python.run(
      folder,
      [[
for name in "abcd":
    array = np.load(name + ".npy")
    print(array.shape, np.array_equal(array.ravel(), np.arange(24)))
]]
    )
    assert.equal("(4, 6) True\n(2, 3, 4) True\n(3, 4, 2) True\n(1, 2, 3, 2, 2) True\n", printed)
  end)
end)
