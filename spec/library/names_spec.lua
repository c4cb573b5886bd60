-- Which meaning a name has, and which type a call.
local enki = require("enki")
local support = require("spec.support")

local GpuVec, raises = enki.GpuVec, support.raises

-- The values of some expressions, each stored as the type, where n is 3.
local function values(type, helpers, expressions)
  local lines = support.list(#expressions, function(i)
    return ("ys[%d] = %s;"):format(i - 1, expressions[i])
  end)
  local source = ("%s\nkernel void k(uniform int n, out %s ys[]) { %s }"):format(
    helpers,
    type,
    table.concat(lines)
  )
  local ys = GpuVec.new(type, #expressions)
  enki.kernel(source):run_unchecked(1, 3, ys)
  return ys:to_table()
end

local function type_of(expression)
  local source = "kernel void k(in int n, in int64_t big, in float f, in double d) { bool b = %s; }"
  local message = raises("compile", function()
    enki.kernel(source:format(expression))
  end)
  return message:match("cannot convert from '(.-)' to 'bool'") or message
end

describe("a source's own names", function()
  it("win as functions, whatever their signatures", function()
    local helpers = [=[
      float random(vec2 p) { return p.x; }
      int erf(int x) { return x + 1; }
      float log10(float x, float y) { return x * y; }
      int Random(int x) { return -x; }
      int PI() { return 4; }
    ]=]
    assert.same(
      { 3, 4, 6, -3, 4 },
      values("float", helpers, { "random(vec2(n))", "erf(n)", "log10(n, 2)", "Random(n)", "PI()" })
    )
    for _, call in ipairs({ "random(1)", "erf(0.5)", "log10(2.0)", "PI" }) do
      raises("compile", function()
        values("float", helpers, { call })
      end, call:match("^%w+"))
    end
  end)

  it("win as structs, variables and macros, and leave the rest of the library working", function()
    local helpers = [=[
      #define log10(x) 7
      #define philox nonsense
      struct Random { int state; };
      struct erf { int x; };
      const float PI = 3.0;
      float unit_float(uint word) { return 9.0; }
    ]=]
    local expressions = { "log10(n)", "Random(n).state", "erf(5).x", "PI", "random(0, 0).next_float()" }
    assert.same({ 7, 3, 5, 3, 0x6627e8 / 2 ^ 24 }, values("float", helpers, expressions))
    assert.same({ 10 }, enki.map("x * PI", { x = GpuVec.new("int", { 2 }), PI = 5 }):to_table())
  end)

  it("win over the functions on doubles wherever they take the arguments #float64", function()
    local helpers = [=[
      double exp(double x) { return -x; }
      double pow(double x, uint8_t k) { return x * k; }
    ]=]
    local found = values(
      "double",
      helpers,
      { "exp(double(n))", "pow(2.0lf, n)", "pow(2.0lf, double(n))", "exp(n * 0.1)" }
    )
    assert.same({ -3, 6, 8 }, { table.unpack(found, 1, 3) })
    assert.equal(found[4], (("f"):unpack(("f"):pack(found[4]))), "a call on floats stays one")
  end)
end)

describe("the library", function()
  it("hides its helpers", function()
    for _, name in ipairs({ "philox", "next_uint", "checked_bound", "rounded", "horner", "Pair" }) do
      raises("compile", function()
        values("float", "", { "random(n).next_normal() + erf(n)", name .. "(1)" })
      end, ("there is no function '%s'"):format(name))
    end
  end)

  it("gives doubles only for doubles and 64-bit integers", function()
    for type, expressions in pairs({
      float = {
        "exp(2)",
        "exp(f)",
        "exp(n * 0.1)",
        "pow(f, 2)",
        "erf(n)",
        "log10(1.0hf)",
        "PI * f",
        "sin(n * 2654435761)",
      },
      double = { "exp(d)", "pow(f, d)", "atan(d, 1)", "log(big)", "erf(1.0lf)", "PI * d" },
      dvec3 = { "pow(dvec3(d), vec3(f))" },
    }) do
      for _, expression in ipairs(expressions) do
        assert.equal(type, type_of(expression), expression)
      end
    end
  end)

  it("gives literals, and PI, the precision of their target #float64", function()
    local found =
      values("double", "", { "PI", "exp(0.1)", "exp(n * 0.1)", "sin(PI / n)", "log10(n)", "exp(n * 0.1f)" })
    for i, expected in ipairs({
      math.pi,
      math.exp(0.1),
      math.exp(3 * 0.1),
      math.sin(math.pi / 3),
      math.log(3, 10),
    }) do
      assert.near(expected, found[i], 5e-16)
    end
    assert.equal(found[6], (("f"):unpack(("f"):pack(found[6]))))
    assert.near(math.exp(0.3), GpuVec.new("int", { 3 }):map("exp(x * 0.1)", "double"):get(1), 5e-16)
  end)

  it("folds constants, and needs no float64 for them or for PI", function()
    local helpers =
      "const float SIZED[int(log10(1000.0lf) + erf(9.0lf)) + findMSB(1l << 40) + bitCount(-1l)] = {};"
    local found = values("float", helpers, { "SIZED.length()", "n * PI", "float(sin(1e300lf))" })
    assert.equal(3 + 1 + 40 + 64, found[1])
    assert.near(3 * math.pi, found[2], 1e-6)
    assert.near(math.sin(1e300), found[3], 1e-7)
  end)
end)
