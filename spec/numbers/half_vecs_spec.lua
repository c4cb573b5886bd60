-- Vecs of float16_t on the host and in files. spec/numpy has their methods and operators.
local child = require("spec.safety.child")
local enki = require("enki")
local python = require("spec.support.python")
local support = require("spec.support")

local GpuVec = enki.GpuVec

describe("a vec of float16_t", function()
  it("reads as NumPy's does, and rounds Lua's numbers to the nearest even", function()
    local folder <close> = support.folder()
    python.run(
      folder,
      [=[
halves = np.arange(0x7c00, dtype=np.uint16).view(np.float16)
ties = (np.float64(halves[1:]) + halves[:-1]) / 2
numbers = np.concatenate([halves, ties, np.nextafter(ties, 0), np.nextafter(ties, 1e9), [65519.99, 1e-300, np.inf]])
numbers = np.concatenate([numbers, -numbers])
np.save("numbers", numbers)
np.save("rounded", numbers.astype(np.float16))
np.save("widened", numbers.astype(np.float16).astype(np.float64))
]=]
    )
    local function load(name, type)
      return GpuVec.load(("%s/%s.npy"):format(folder.path, name), type)
    end
    local rounded, widened = load("rounded"), load("widened"):to_bytes()
    assert.equal("float16_t", rounded:type())
    assert.is_true(rounded:to_bytes() == GpuVec.new("f16", load("numbers"):to_table()):to_bytes())
    assert.is_true(rounded:to_bytes() == load("numbers", "f16"):to_bytes())
    assert.is_true(widened == GpuVec.new("double", rounded:to_table()):to_bytes())
    assert.is_true(widened == load("rounded", "double"):to_bytes())
    local nan = GpuVec.new("f16", { 0 / 0 })[1]
    assert.is_true(nan ~= nan)
  end)

  it("goes to and from NumPy in either byte order, as vectors, and in structs", function()
    local folder <close> = support.folder()
    local Sample = enki.struct("struct Sample { uint8_t tag; f16vec2 level; };")
    GpuVec.new("f16vec2", { { 1, -0.5 }, { 2048, 0.25 } }):save(folder.path .. "/pairs.npy")
    GpuVec.new(Sample, { { tag = 7, level = { 1.5, 3 } } }):save(folder.path .. "/samples.npy")
    local shown = python.run(
      folder,
      [=[
pairs, level = np.load("pairs.npy"), np.load("samples.npy")["level"]
print(pairs.dtype, pairs.tolist(), level.dtype, level.tolist())
np.save("swapped", np.array([1.5, -6e-8], ">f2"))
np.save("large", np.array([1, 65520], "f4"))
]=]
    )
    assert.equal("float16 [[1.0, -0.5], [2048.0, 0.25]] float16 [[1.5, 3.0]]\n", shown)
    assert.same({ 1.5, -2 ^ -24 }, GpuVec.load(folder.path .. "/swapped.npy"):to_table())
    support.raises("file", function()
      GpuVec.load(folder.path .. "/large.npy", "f16")
    end, "float16_t")
  end)

  it("refuses a finite number that would become infinite", function()
    support.raises("argument", function()
      GpuVec.new("f16", { 1, 65520 })
    end, "data[2] is 65520, which does not fit the type float16_t")
    support.raises("argument", function()
      return GpuVec.new("f16", { 1 }) / 100000
    end, "100000 does not fit the type float16_t", 'v:map("x", "float")')
  end)

  it("is widened for a map to a wider float, and adds up past its own range #float16", function()
    local v = GpuVec.new("f16", 5000):fill(300)
    assert.equal(90000, v:map("x * x", "float")[1])
    assert.equal(math.huge, v:map("x * x")[1])
    assert.equal(1500000, v:sum())
    assert.equal(1499700, v:scan()[5000])
    assert.equal(300, enki.GpuAtomicMap.from(GpuVec.range(5000), v):get(9))
  end)

  it("prints from a kernel #float16", function()
    local result = support.run_script([=[
      local enki = require("enki")
      local show = enki.kernel [[kernel void show(in f16vec2 x) { printf("%g; %.1f\n", x.x, x); }]]
      show(enki.GpuVec.new("f16vec2", { { -1.5, 2048 } }))
      enki.wait()
    ]=])
    assert.equal("-1.5; -1.5, 2048.0\n", result.out)
  end)

  it("raises limit in a kernel on a device without float16, where it still sorts", function()
    local output = child.output(child.with_shim([[
      shim.hide("shaderFloat16")
      local v = enki.GpuVec.new("f16", { 2, -1.5 }):sort()
      print(v[1], enki.device().float16, pcall(function() return v + v end))
    ]]))
    assert.matches("^%-1.5\tfalse\tfalse\t.*enki%[limit%]: this call needs float16, which", output)
  end)
end)
