local enki = require("enki")
local python = require("spec.support.python")
local support = require("spec.support")

local NAN, INF = 0 / 0, math.huge

local function saved(vec, width, height, options)
  local folder <close> = support.folder()
  vec:save_image(folder.path .. "/picture.png", width, height, options)
  return python.read_png(folder, folder.path .. "/picture.png")
end

-- The grey levels of a one-row picture. A transparent pixel is false.
local function grays(type, values, options)
  options = options or {}
  options.colormap = "gray"
  local pixels = saved(enki.GpuVec.new(type, values), #values, 1, options)
  return support.list(#pixels, function(i)
    return pixels[i]:sub(7) == "ff" and tonumber(pixels[i]:sub(1, 2), 16)
  end)
end

describe("save_image", function()
  it("writes rows from the top, or with flip from the bottom", function()
    local vec = enki.GpuAtomicVec.new("uint", { 0, 1, 2, 3, 4, 5 })
    local pixels, width, height = saved(vec, 3, 2, { colormap = "gray" })
    assert.same({ 3, 2 }, { width, height })
    assert.equal("000000ff 333333ff 666666ff 999999ff ccccccff ffffffff", table.concat(pixels, " "))
    pixels = saved(vec, 3, 2, { colormap = "gray", flip = true })
    assert.equal("999999ff ccccccff ffffffff 000000ff 333333ff 666666ff", table.concat(pixels, " "))
  end)

  it("takes its sides from the vec's shape, unless it is given others", function()
    local vec, look = enki.GpuVec.range(6):reshape(3, 2), { colormap = "gray", flip = true }
    local flipped = { { "999999ff", "ccccccff", "ffffffff", "000000ff", "333333ff", "666666ff" }, 3, 2 }
    assert.same(flipped, { saved(vec, look) })
    assert.same(flipped, { saved(vec:reshape(3, 2, 1), nil, nil, look) })
    assert.same({ 3, 2 }, { select(2, saved(vec)) })
    assert.same({ 1, 6 }, { select(2, saved(vec, 1, 6)) })
    for _, case in ipairs({
      { "needs a width and a height, and this vec has no shape", vec:reshape(6), look },
      { "draws two dimensions, and this vec is 1 x 2 x 3", vec:reshape(1, 2, 3) },
      { "the height must be a whole number above 0, not a table", vec, 3, look },
      { "the width must be a whole number above 0, not a table", vec, look, 3, 2 },
      { "the width must be a whole number above 0, not 0", vec:slice(1, 0):reshape(0, 2) },
    }) do
      support.raises("argument", function()
        saved(table.unpack(case, 2))
      end, case[1])
    end
  end)

  it("uses viridis by default, or the colours given", function()
    local vec = enki.GpuVec.new("float", { 0, 0.5, 1 })
    assert.same({ "440154ff", "21918cff", "fde725ff" }, (saved(vec, 3, 1)))
    assert.same(
      { "fe0000ff", "7f0040ff", "000080ff" },
      (saved(vec, 3, 1, { colormap = { "#FE0000", "#000080" } }))
    )
  end)

  it("spans the data, whatever its type", function()
    assert.same({ 0, 255 }, grays("bool", { false, true }))
    assert.same({ 0, 51, 255 }, grays("int8_t", { -100, -60, 100 }))
    assert.same({ 0, 51, 255 }, grays("int64_t", { 1 << 40, (1 << 40) + 1, (1 << 40) + 5 }))
    assert.same({ 0, 51, 255 }, grays("float", { -3e38, -1.8e38, 3e38 }))
    assert.same({ 0, 51, 255 }, grays("double", { -1e308, -0.6e308, 1e308 }))
  end)

  it("spans subnormals, and integers that a float could not tell apart", function()
    assert.same({ 0, 51, 255 }, grays("float", { 0, 2 ^ -149, 5 * 2 ^ -149 }))
    assert.same({ 0, 51, 255 }, grays("double", { -2 ^ -1074, 0, 4 * 2 ^ -1074 }))
    assert.same({ 0, 51, 255 }, grays("float", { 2 ^ -149, 2 ^ -145, 2 ^ -129 }, { scale = "log" }))
    assert.same({ 0, 51, 255 }, grays("uint", { 4000000000, 4000000001, 4000000005 }))
    assert.same({ 0, 51, 255 }, grays("uint64_t", { 0, 0x3333333333333333, -1 }))
    assert.same({ 0, 51, 255 }, grays("int64_t", { math.mininteger, -0x4ccccccccccccccc, math.maxinteger }))
    assert.same({ 0, 0, 255 }, grays("float", { 0, 3e38, INF }, { max = 1e300 }))
  end)

  it("clamps to min and max", function()
    assert.same({ 0, 51, 255 }, grays("uint64_t", { 0, 0x3333333333333333, -1 }, { min = 0, max = -1 }))
    assert.same({ 51, 255 }, grays("uint64_t", { 0, 4 }, { min = -1, max = 4 }))
    assert.same({ 0, 0, 51, 255, 255 }, grays("float", { 0, 10, 12, 20, 30 }, { min = 10, max = 20 }))
    assert.same({ 0, 51, 255 }, grays("float", { 0, 2, 30 }, { max = 10 }))
    assert.same({ 255, 255 }, grays("float", { 20, 30 }, { max = 10 }))
    assert.same({ 0, 0 }, grays("float", { 20, 30 }, { min = 40 }))
  end)

  it("leaves NaN transparent, and puts infinities at the ends", function()
    assert.same({ false, 0, 0, 51, 255, 255 }, grays("float", { NAN, -INF, 0, 1, 5, INF }))
    assert.same({ false, 0, 255 }, grays("float", { NAN, -INF, INF }))
  end)

  it("gives constant data the lowest colour", function()
    assert.same({ 0, 0 }, grays("float", { 7, 7 }))
    assert.same({ 0, 0 }, grays("float", { 0, 0 }, { scale = "log" }))
  end)

  it("has a log scale, on which a count of 1 stands out from 0", function()
    assert.same({ 0, 51, 255 }, grays("double", { 1e-100, 1e-40, 1e200 }, { scale = "log" }))
    assert.same({ 0, 0, 51, 102, 255 }, grays("int", { -3, 0, 1, 2, 16 }, { scale = "log" }))
  end)

  it("takes vectors as colours", function()
    assert.same(
      { "ff3300ff", "00ff00ff" },
      (saved(enki.GpuVec.new("vec3", { { 1, 0.2, 0 }, { -1, 2, NAN } }), 1, 2))
    )
    assert.same({ "33000066" }, (saved(enki.GpuVec.new("vec4", { { 2, 0, 0, 0.4 } }), 1, 1, { max = 10 })))
    assert.same({ "0180fe07" }, (saved(enki.GpuVec.new("u8vec4", { { 1, 128, 254, 7 } }), 1, 1)))
  end)

  it("refuses what it cannot draw, and writes nothing", function()
    local folder <close> = support.folder()
    for _, case in ipairs({
      { "needs 6 elements, and the vec has 4", "float", 2, 3 },
      { "the height must be a whole number", "float", 4 },
      { "the width must be a whole number", "float", -2, -2 },
      { "not vec2", "vec2", 2, 2 },
      { "not mat3", "mat3", 2, 2 },
      { "did you mean 'colormap'", "float", 2, 2, { colourmap = "gray" } },
      { "did you mean 'gray'", "float", 2, 2, { colormap = "grey" } },
      { "colormap[2] is nil", "float", 2, 2, { colormap = { "#000000" } } },
      { "linear, log", "float", 2, 2, { scale = "sqrt" } },
      { "above 0 on a log scale", "float", 2, 2, { scale = "log", min = 0 } },
      { "must be finite", "float", 2, 2, { max = NAN } },
      { "min must be below max", "float", 2, 2, { min = 1, max = 1 } },
      { "colours already", "vec3", 2, 2, { scale = "log" } },
    }) do
      support.raises("argument", function()
        enki.GpuVec.new(case[2], 4):save_image(folder.path .. "/a.png", case[3], case[4], case[5])
      end, case[1])
    end
    assert.equal("", support.listing(folder.path))
  end)
end)
