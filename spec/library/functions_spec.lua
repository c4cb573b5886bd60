local enki = require("enki")
local python = require("spec.support.python")
local support = require("spec.support")

local GpuVec = enki.GpuVec

local OF_ONE = "exp exp2 log log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf"

-- Writes the arguments, and what the C library gives for them.
local REFERENCE = [[
import ctypes, ctypes.util
np.seterr(all="ignore")
libm, random, n = ctypes.CDLL(ctypes.util.find_library("m")), np.random.default_rng(1), 300
uniform, signs = random.uniform, lambda: random.choice([-1, 1], n)
edges = np.array([0, np.inf, np.nan, 0.5, 1, 2, 3, 5e-324, 1e-310, 2.0**-1022, 1.7976931348623157e308, 1e300, 1e22, 1e-17, 2**53 - 1,
                  2**53, 1 + 2**-52, 1 - 2**-53, 709.782712893384, 710.4758600739439, 745.13, 1024, 1074, 0.625, 6, 2**20, 2**28])
edges = np.r_[edges, -edges]
x = np.r_[random.integers(0, 2**64, 2 * n, dtype=np.uint64).view(float), uniform(-1, 1, n), uniform(-4, 4, n), uniform(-760, 760, n),
          signs() * 2 ** uniform(-30, 30, n), signs() * (1 + signs() * 2 ** uniform(-53, 0, n)),
          np.pi / 2 * np.floor(2 ** uniform(0, 24, n))]
bases = np.r_[2 ** uniform(-1000, 1000, n), uniform(0.5, 2, n), 1 + signs() * 2 ** uniform(-50, -1, n)]
powers = uniform(-745, 709, 3 * n) / np.log(bases)
x, y = (np.r_[x, bases, -bases, np.repeat(edges, len(edges))],
        np.r_[random.permutation(x), powers, np.round(powers), np.tile(edges, len(edges))])

def call(name, *arguments):
    function = getattr(libm, name)
    function.restype, function.argtypes = ctypes.c_double, [ctypes.c_double] * len(arguments)
    return np.array([function(*each) for each in zip(*arguments)])

floats = x.astype("f")
results = [call(name, x) for name in %q.split()] + [call("pow", x, y), call("atan2", x, y), np.radians(x), np.degrees(x)]
for name, values in dict(x=x, y=y, doubles=np.ravel(results, "F"), floats=floats,
                         of_floats=np.ravel([call("log10", floats), call("erf", floats)], "F").astype("f")).items():
    np.save(name, values)
]]

local FORMATS = {
  float = { real = "<f", bits = "<i4", least_normal = 2 ^ -126 },
  double = { real = "<d", bits = "<i8", least_normal = 2 ^ -1022 },
}

-- Zeros of two signs are far apart.
local function ulps(type, a, b)
  local format = FORMATS[type]
  local first, second = format.bits:unpack(format.real:pack(a)), format.bits:unpack(format.real:pack(b))
  if a ~= a or b ~= b or (first < 0) ~= (second < 0) then
    return a ~= a and b ~= b and 0 or math.huge
  end
  return math.abs(first - second)
end

local function keeps_subnormals(type)
  return GpuVec.new(type, { FORMATS[type].least_normal / 4 }):map("x * 0.5"):get(1) ~= 0
end

-- Each call's result follows the last's, for one pair of arguments after another.
local function check(type, calls, xs, ys, expected, options)
  local lines = support.list(#calls, function(i)
    return ("results[space.index * %d + %d] = %s;"):format(#calls, i - 1, calls[i])
  end)
  local source = ("kernel void all(in T x, in T y, out T results[]) { %s }"):format(table.concat(lines, "\n"))
  local results = GpuVec.new(type, #expected)
  enki.kernel(("#define T %s\n%s"):format(type, source), options):run_unchecked(#xs, xs, ys, results)
  local smallest = keeps_subnormals(type) and 0 or FORMATS[type].least_normal
  local function is_flushed(x)
    return x ~= 0 and math.abs(x) < smallest
  end
  xs, ys, expected = xs:to_table(), ys:to_table(), expected:to_table()
  for i, found in ipairs(results:to_table()) do
    local x, y, wanted = xs[(i - 1) // #calls + 1], ys[(i - 1) // #calls + 1], expected[i]
    if found ~= wanted or found == 0 then
      if ulps(type, found, wanted) > 4 and not (is_flushed(x) or is_flushed(y) or is_flushed(wanted)) then
        error(("%s of %a, %a is %a, not %a"):format(calls[(i - 1) % #calls + 1], x, y, found, wanted))
      end
    end
  end
end

describe("the library's functions", function()
  local saved = {}
  setup(function()
    local folder <close> = support.folder()
    python.run(folder, REFERENCE:format(OF_ONE))
    for _, name in ipairs({ "x", "y", "doubles", "floats", "of_floats" }) do
      saved[name] = GpuVec.load(("%s/%s.npy"):format(folder.path, name))
    end
  end)

  local calls = {}
  for name in OF_ONE:gmatch("%S+") do
    calls[#calls + 1] = name .. "(x)"
  end
  table.move({ "pow(x, y)", "atan(x, y)", "radians(x)", "degrees(x)" }, 1, 4, #calls + 1, calls)

  it("are within 4 ulp of the C library on doubles, even with fast_math #float64", function()
    check("double", calls, saved.x, saved.y, saved.doubles, { fast_math = true })
  end)

  it("are within 4 ulp of the C library on floats", function()
    check("float", { "log10(x)", "erf(x)" }, saved.floats, saved.floats, saved.of_floats)
  end)

  it("are exact at whole powers, and at the double nearest to a multiple of pi / 2 #float64", function()
    local found = enki.map("dvec4(pow(10, x), log10(pow(10, x)), exp2(-x), log2(exp2(-x)))", {
      x = GpuVec.range(23):map("x", "double"),
    })
    for i, each in ipairs(found:to_table()) do
      assert.same({ tonumber("1e" .. i - 1), i - 1, 1 / (1 << i - 1), 1 - i }, each)
    end
    -- From arithmetic to 400 digits, as glibc is 8 ulp out here.
    local cosine = GpuVec.new("double", { 6381956970095103 * 2 ^ 797 }):map("cos(x)"):get(1)
    assert.is_true(ulps("double", -4.687165924254628e-19, cosine) <= 1)
  end)

  it("give whole numbers for the log10 of a float's powers of ten", function()
    local powers = support.list(21, function(i)
      return 10 ^ (i - 11)
    end)
    for i, found in ipairs(GpuVec.new("float", powers):map("log10(x)"):to_table()) do
      assert.equal(i - 11, found)
    end
  end)

  it("work on each component of a vector #float64", function()
    local v = { 0.25, 1.5, 2, 7 }
    local found = GpuVec.new("dvec4", { v }):map("exp(x) + atan(x, x.wzyx) + dvec4(log10(vec3(x)), 0)"):get(1)
    for i, x in ipairs(v) do
      assert.near(math.exp(x) + math.atan(x, v[5 - i]) + (i < 4 and math.log(x, 10) or 0), found[i], 1e-6)
    end
  end)
end)
