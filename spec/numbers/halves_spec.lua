-- float16_t in kernels, against NumPy's. Each case runs on all 65,536 values.
local enki = require("enki")
local python = require("spec.support.python")
local support = require("spec.support")

local GpuVec = enki.GpuVec

-- `a` is every half. `b` and `c` are every half too, in other orders, and begin with the special ones. `f` and `d`
-- lie on, or just beside, the tie between `a` and the next half; in `d`, by less than a float can show.
local INPUTS = [[
np.seterr(all="ignore")
H, F, D = np.float16, np.float32, np.float64
random, count = np.random.default_rng(16), 1 << 16
a = np.arange(count, dtype=np.uint16).view(H)
b, c = random.permutation(a), random.permutation(a)
special = np.array([0, -0.0, np.inf, -np.inf, np.nan, 65504, 6e-8, 1], H)
for at in special.view(np.uint16):
    b[at], c[at] = special[random.integers(8, size=2)]
b[::3] = (a * F(random.uniform(-4, 4, count))).astype(H)[::3]
above = np.where(abs(a) == 65504, np.copysign(F(65536), a), (a.view(np.uint16) + np.uint16(1)).view(H))
tie, side = (F(a) + above) / F(2), random.integers(-1, 2, count)
f = (tie.view(np.int32) + side.astype(np.int32)).view(F)
d = (D(tie).view(np.int64) + side * (1 << random.integers(29, size=count))).view(D)
f[:4], d[:6] = [1e38, -1e-44, 1e-30, 7e4], [1e300, -1e300, 1e-300, -1e-320, 1e39, 1e-46]
i = (random.integers(-1 << 31, 1 << 31, count) >> random.integers(32, size=count)).astype(np.int32)
s = np.arange(count).astype(np.int16)

def once(function, *halves):
    return H(function(*map(D, halves)))

def saturated(x, T):
    limits = np.iinfo(T)
    return np.where(x != x, D(limits.min or limits.max), np.clip(np.trunc(D(x)), limits.min, limits.max) + 0.0)
]]

local TYPES = { a = "f16", b = "f16", c = "f16", f = "float", d = "double", i = "int", s = "int16_t" }

local COMPARE = [[
results = np.fromfile("results.bin", F).reshape(count, -1)
for got, (text, expected, tolerance) in zip(results.T, cases):
    expected = F(expected)
    same = (got.view(np.uint32) == expected.view(np.uint32)) | (got != got) & (expected != expected)
    if tolerance:
        same |= ~np.isfinite(expected) | (abs(got - expected) <= tolerance * np.spacing(H(np.maximum(abs(expected), 1))))
    for at in np.flatnonzero(~same)[:2]:
        print(text, "is", got[at], "and not", expected[at], "at", at, "with", a[at], b[at], c[at], f[at], i[at])
]]

-- A case is GLSL and its value in NumPy. One that gives a tolerance, in last places of a number that is at least 1,
-- is held only to the finite values. `names` are the inputs that the kernel takes.
local function agree(names, helpers, cases)
  local folder <close> = support.folder()
  python.run(folder, INPUTS .. names:gsub("%a", '%0.tofile("%0.bin")\n'))
  local parameters, arguments, stores, expected = {}, {}, {}, {}
  for name in names:gmatch("%a") do
    parameters[#parameters + 1] = ("in %s %s"):format(TYPES[name], name)
    arguments[#arguments + 1] =
      GpuVec.from_bytes(TYPES[name], support.read_file(folder.path .. "/" .. name .. ".bin"))
  end
  for at, case in ipairs(cases) do
    stores[at] = ("results.of[%d] = float(%s);"):format(at - 1, case[1])
    expected[at] = ("(%q, %s, %d),"):format(case[1], case[2], case[3] or 0)
  end
  local Results = enki.struct(("struct Results { float of[%d]; };"):format(#cases))
  local source = ("%s\nkernel void check(out Results results, %s) {\n%s\n}"):format(
    helpers,
    table.concat(parameters, ", "),
    table.concat(stores, "\n")
  )
  local results = GpuVec.new(Results, 1 << 16)
  enki.kernel(source, { use = { Results } })(results, table.unpack(arguments))
  support.write_file(folder.path .. "/results.bin", results:to_bytes())
  assert.equal("", python.run(folder, INPUTS .. "cases = [" .. table.concat(expected) .. "]\n" .. COMPARE))
end

describe("float16_t #float16", function()
  it("converts, and rounds to the nearest even", function()
    agree("afis", "f16 stored(float x) { f16 y; y = x; return y; }", {
      { "a", "a" },
      { "float16_t(f)", "H(f)" },
      { "stored(f)", "H(f)" },
      { "f16vec3(vec3(1, f, 2)).y", "H(f)" },
      { "float16BitsToUint16(f16(f)) & (isnan(f) ? 0 : 0xffff)", "H(f).view(np.uint16) * (f == f)" },
      { "f16(i)", "H(i)" },
      { "f16(uint(i))", "H(i.view(np.uint32))" },
      { "f16(int64_t(i) << 3)", "H(np.int64(i) << 3)" },
      { "f16(s)", "H(s)" },
      { "f16(i > 0)", "i > 0" },
      { "bool(a)", "a != 0" },
      { "int(a)", "saturated(a, np.int32)" },
      { "uint(a)", "saturated(a, np.uint32)" },
      { "int8_t(a)", "saturated(a, np.int8)" },
      { "int16_t(a)", "saturated(a, np.int16)" },
      { "uint16_t(a)", "saturated(a, np.uint16)" },
      { "int64_t(a)", "saturated(a, np.int64)" },
      { "int16BitsToHalf(s)", "a" },
      { "halfBitsToInt16(a)", "s" },
      { "unpackFloat2x16(uint(i)).y", "i.view(H)[1::2]" },
      { "packFloat2x16(f16vec2(a, 1)) >> 8", "np.arange(count) // 256 + 0x3c0000" },
    })
  end)

  it("rounds a double once #float64", function()
    agree("ad", "", {
      { "f16(d)", "H(d)" },
      { "f16vec2(dvec2(0, d)).y", "H(d)" },
      { "double(a)", "a" },
      { "a < d", "D(a) < d" },
    })
  end)

  it("does arithmetic in the type that GLSL gives it", function()
    local helpers = [[
      f16 added(f16 x, float y) { x += y; return x; }
      f16 scaled(f16 x) { x *= 100000; return x; }
      f16 stepped(f16 x) { return ++x; }
    ]]
    agree("abcis", helpers, {
      { "a + b", "a + b" },
      { "a - b", "a - b" },
      { "a * b", "a * b" },
      { "a / b", "a / b" },
      { "(f16vec2(a, c) / f16vec2(b)).y", "c / b" },
      { "a / 4.0hf", "a / H(4)" },
      { "sqrt(a)", "np.sqrt(a)" },
      { "-a", "-a" },
      { "a + c + b", "a + c + b" },
      { "a * 0.0hf", "a * H(0)" },
      { "a + 0.0hf", "a + H(0)" },
      { "a * 0.1hf", "a * H(0.1)" },
      { "a + 1.2e-7HF", "a + H(1.2e-7)" },
      { "a * (0.1hf * 0.3hf - 0.7hf)", "a * (H(0.1) * H(0.3) - H(0.7))" },
      { "a * 1e5hf", "a * H(np.inf)" },
      { "a * 0.1", "F(a) * F(0.1)" },
      { "a * 3", "a * H(3)" },
      { "a * 2049", "F(a) * F(2049)" },
      { "b * s", "b * H(s)" },
      { "a * i", "F(a) * F(i)" },
      { "added(a, 0.3)", "H(F(a) + F(0.3))" },
      { "scaled(a)", "H(F(a) * F(100000))" },
      { "stepped(a)", "a + H(1)" },
      { "a < b", "a < b" },
      { "a != b", "a != b" },
      { "a >= i", "D(a) >= i" },
      { "b == s", "D(b) == s" },
      { "a > 2049", "D(a) > 2049" },
      { "a <= 0.1", "F(a) <= F(0.1)" },
      { "s > 2050.0hf", "s > 2050" },
      { "i > 0 ? a : b", "np.where(i > 0, a, b)" },
    })
  end)

  it("has GLSL's functions", function()
    local helpers = [[
      f16vec2 parts(f16 x) { f16 whole, rest = modf(x, whole); return f16vec2(whole, rest); }
      vec2 split(f16 x) { int exponent; f16 rest = frexp(x, exponent); return vec2(rest, exponent); }
      f16 small(f16 x) { return abs(x) < 4 ? x : 1.0hf; }
      f16mat2 matrix(f16 x) { return f16mat2(small(x), 1, -2, 3); }
    ]]
    local small = "D(np.where(abs(a) < 4, a, 1))"
    agree("abci", helpers, {
      { "abs(a)", "abs(a)" },
      { "floor(a) + 1", "np.floor(a) + H(1)" },
      { "isnan(a)", "np.isnan(a)" },
      { "isinf(a)", "np.isinf(a)" },
      { "max(a, b)", "np.maximum(a, b)", 1 },
      { "clamp(a, 0, 1)", "np.clip(a, 0, 1)", 1 },
      { "fma(small(a), 3.0hf, c)", "H(" .. small .. " * 3 + c)", 8 },
      { "ldexp(a, i)", "once(lambda x: np.ldexp(x, np.clip(i, -99, 99)), a)" },
      { "parts(a).x", "np.modf(a)[1]", 1 },
      { "parts(small(a)).y", "np.modf(" .. small .. ")[0]", 1 },
      { "split(a).x", "np.frexp(a)[0]", 1 },
      { "isinf(a) || isnan(a) ? 0.0 : split(a).y", "np.where(np.isfinite(a), np.frexp(D(a))[1], 0)" },
      { "exp(a)", "once(np.exp, a)", 1 },
      { "log2(a)", "once(np.log2, a)", 1 },
      { "sin(small(a))", "H(np.sin(" .. small .. "))", 1 },
      { "length(f16vec2(a, b))", "once(np.hypot, a, b)", 1 },
      { "dot(f16vec2(small(a), 2), f16vec2(0.5, 4))", "H(" .. small .. " / 2 + 8)", 1 },
      { "(matrix(a) * f16vec2(2, 1)).x", "H(" .. small .. " * 2 - 2)", 1 },
      { "determinant(transpose(matrix(a)))", "H(" .. small .. " * 3 + 2)", 1 },
    })
  end)

  it("passes through uniforms, structs, shared memory and subgroups #subgroup_arithmetic", function()
    local source = [=[
      struct Sample { uint8_t tag; f16 level; f16vec3 place; float weight; };
      const f16 STEPS[3] = {0.5hf, -6e-8hf, 65504.0hf};
      shared f16vec4 staged[8];
      kernel void pass(in f16vec4 x, uniform f16 scale, uniform Sample given, out f16vec4 y, out Sample made) {
        staged[7 - space.cell_index] = x * scale;
        barrier();
        y = staged[space.cell_index];
        made = given;
        made.level = STEPS[space.index % 3];
        made.weight = subgroupAdd(given.level) / subgroupAdd(1);
      }
    ]=]
    local xs = GpuVec.new(
      "f16vec4",
      support.list(8, function(i)
        return { i, -i, i / 4, 100 * i }
      end)
    )
    local ys, made = GpuVec.new("f16vec4", 8), GpuVec.new(enki.struct(source), 8)
    local given = { tag = 7, level = 1.5, place = { 0.25, -3, 1024 }, weight = 0 }
    enki.kernel(source):run(enki.Space.gpu_x(8):tile(8), xs, -2, given, ys, made)
    assert.same({ -16, 16, -4, -1600 }, ys:get(1))
    assert.same({ tag = 7, level = -2 ^ -24, place = given.place, weight = 1.5 }, made:get(5))
    assert.equal(65504, made:get(3).level)
  end)
end)

describe("float16_t", function()
  it("cannot be atomic, or take a double without a conversion", function()
    support.raises("compile", function()
      enki.kernel("kernel void k(atomic float16_t total) { total.fetch_add(1); }")
    end, "float16_t cannot be atomic")
    support.raises("compile", function()
      enki.kernel("kernel void k(out f16 y) { y = 1.0lf; }")
    end, "cannot convert from 'double' to 'float16_t'")
  end)
end)
