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

  it("show the user's own expression in errors", function()
    local vec = enki.GpuVec.new("float", 1)
    for _, text in ipairs({ "y > 10", "x + 1", "x >", "(x > 1" }) do
      local message = support.raises("compile", function()
        vec:count(text)
      end, "expression_spec.lua", "| " .. text .. "\n", "^")
      assert.not_matches("select.glsl", message, 1, true)
    end
    support.raises("argument", function()
      vec:filter(math.floor)
    end, "a GLSL expression in x")
  end)
end)
