local data = require("spec.algorithms.data")
local device = require("spec.support.device")
local enki = require("enki")
local support = require("spec.support")

describe("count, filter and map", function()
  data.for_each_type(it, "agree with plain Lua", function(name, values, vec)
    local less, kept, flags = data.less(name), {}, {}
    for i, value in ipairs(values) do
      flags[i] = less(10, value)
      kept[#kept + 1] = flags[i] and value or nil
    end
    assert.equal(#kept, vec:count("x > 10"))
    assert.same(kept, vec:filter("x > 10"):to_table())
    assert.same(flags, vec:map("x > 10", "bool"):to_table())
  end, device.tags)

  it("work on structs", function()
    local Body = enki.struct("struct Body { vec3 at; float mass; };")
    local light, heavy = { at = { 1, 2, 3 }, mass = 1 }, { at = { 4, 5, 6 }, mass = 9 }
    local bodies = enki.GpuVec.new(Body, { light, heavy, light })
    assert.same({ heavy }, bodies:filter("x.mass > 2 // the heavy ones"):to_table())
    assert.same({ { 3, 1 }, { 54, 36 }, { 3, 1 } }, bodies:map("x.at.zx * x.mass", "vec2"):to_table())
    assert.same({ at = { 0, 0, 0 }, mass = 9 }, bodies:map("Body(vec3(0), x.mass)"):get(2))
  end)

  it("keep the type unless given one, and then convert", function()
    local bytes = enki.GpuVec.new("uint8_t", { 1, 200 })
    assert.same({ 2, 144 }, bytes:map("x * 2"):to_table())
    assert.same({ 0, 100 }, bytes:map("x * 0.5", "int"):to_table())
    support.raises("compile", function()
      bytes:map("x * 0.5")
    end, "cannot convert from 'float'", "expression_spec.lua", "x * 0.5")
  end)

  it("widen x for a result of 64 bits, if the expression allows #float64", function()
    local ints, uints = enki.GpuVec.new("int", { -100000 }), enki.GpuVec.new("uint", { 4000000000 })
    assert.equal(10000000000, ints:map("x * x", "int64_t")[1])
    assert.equal(-4000000000, uints:map("-x", "int64_t")[1])
    assert.equal(8000000000, uints:map("x + x", "uint64_t")[1])
    assert.same({ 1 << 40, 9 }, enki.GpuVec.new("ivec2", { { 1 << 20, 3 } }):map("x * x", "i64vec2"):get(1))
    local floats = enki.GpuVec.new("float", { 4097 })
    assert.equal(4097 * 4097, floats:map("x * x", "double")[1])
    assert.equal(0x45800800, floats:map("floatBitsToUint(x)", "double")[1])
  end)

  it("mean what they would in a kernel, whatever their form", function()
    local texts = {
      "x - (x - 3) - 1 - -x << 1 | 1",
      "x > 2 ? ivec3(x, 1, 2).zx[x & 1] : int[](4, 5, 6)[x % 3]",
      "int(any(not(lessThan(vec2(x, 1), vec2(2.5))))) + bitCount(int64_t(x) << 40) + space.x + space.size.x",
      '(x += 2, assert(x++ > 0, "a \\"quote\\""), x * (mat2(x) * vec2(1, 2)).y)',
      "x" .. (" + x * 3"):rep(300),
    }
    local numbers, expected = enki.GpuVec.new("int", { 0, 1, 2, 3, 4 }), enki.GpuVec.new("int", 5)
    for _, text in ipairs(texts) do
      enki.kernel(("kernel void f(in int y, out int z) { int x = y; z = int(%s); }"):format(text))(
        numbers,
        expected
      )
      assert.same(expected:to_table(), numbers:map(text, "int"):to_table(), text)
    end
  end)

  it("give a name's numbers the meaning of literals #float64", function()
    local doubles, bytes = enki.GpuVec.new("dvec2", { { 1, 2 } }), enki.GpuVec.new("uint", { 7 })
    assert.same({ 0.1 + 0.7, 0.2 + 3 }, doubles:map("x * k + by", { k = 0.1, by = { 0.7, 3 } }):get(1))
    assert.same({ 1, 0 }, { bytes:count("x > low", { low = -1 }), bytes:count("on", { on = false }) })
    assert.equal(7 << 40, enki.map("a * k", { a = bytes, k = 1 << 40, ["not a name"] = 1 })[1])
  end)

  it("take a uint64_t as Lua holds it", function()
    local words = enki.GpuVec.new("uint64_t", { -1, 5 })
    assert.same({ 5 }, words:filter("x < most && -1 < x && 0 > most", { most = words:max() }):to_table())
  end)

  it("refuse names that they cannot use", function()
    local vec = enki.GpuVec.new("vec2", 3)
    for message, names in pairs({
      ["'limit' is unknown"] = {},
      ["did you mean 'limits'"] = { limits = 1 },
      ["have 3 and 2 elements"] = { limit = 1, unused = enki.GpuVec.new("int", 2) },
      ["'limit' must be a number"] = { limit = "1" },
      ["strings as keys"] = { 1 },
      ["the vec's own element"] = { x = 1, limit = 1 },
    }) do
      support.raises("argument", function()
        vec:count("x.y > limit", names)
      end, "expression_spec.lua", message)
    end
    support.raises("argument", function()
      enki.map("k", { k = 1 })
    end, "needs a vec")
    support.raises("argument", function()
      return vec[vec]
    end, "v:take(indices)")
    support.raises("argument", function()
      return vec.z
    end, "no method or field 'z'", "x, y")
  end)

  it("show the user's own expression in errors", function()
    local vec = enki.GpuVec.new("float", 1)
    for _, text in ipairs({ "x + 1", "x >", "(x > 1" }) do
      local message = support.raises("compile", function()
        vec:count(text)
      end, "expression_spec.lua", "| " .. text .. "\n", "^")
      assert.not_matches(".glsl", message, 1, true)
    end
    support.raises("argument", function()
      vec:filter(math.floor)
    end, "a GLSL expression in x")
  end)
end)
