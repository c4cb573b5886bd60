-- Has the driver build the pipelines of every built-in on elements of every size, and of each way to combine. It
-- needs no result, so it serves a driver that has no hardware: see scripts/test-mesa-25.
local enki = require("enki")

local unused = {}
for path in assert(io.popen("cd shaders && ls algorithms/* files/* pictures/*")):lines() do
  unused[path] = true
end

local function mark_used(path)
  unused[path] = nil
  local file <close> = assert(io.open("shaders/" .. path))
  for included in file:read("a"):gmatch('#include "([%w_/]+%.glsl)"') do
    mark_used(included)
  end
end

local loader = require("enki.kernel")
local from_embedded = loader.from_embedded
function loader.from_embedded(path, ...)
  mark_used(path)
  return from_embedded(path, ...)
end

local vec, scratch = enki.GpuVec.new, os.tmpname()
local screen = io.stdout
io.stdout = assert(io.open(scratch, "w")) -- luacheck: ignore

-- Nothing runs, so what a look at the keys would find is made up: that they lie close together, or else far apart.
local survey, steps = require("enki.algorithms.survey"), 0
local looks = { survey.all, survey.sample }
function survey.all(...)
  for _, look in ipairs(looks) do
    look(...)
  end
  return { least = 0, shift = 0, steps = steps, is_sorted = false, most_distinct = 1000 }
end
survey.sample = survey.all

local Row = enki.struct("struct Row { float values[9]; };")
-- Few cells and many have different plans.
for type, length in pairs({
  uint8_t = 100,
  int16_t = 1 << 22,
  uint = 100,
  int64_t = 1 << 22,
  float = 1 << 22,
  double = 100,
}) do
  local v <close> = enki.GpuVec.random(type, length)
  for _, method in ipairs({ "sum", "std", "min", "argmax", "scan", "sort", "argsort", "unique", "plot" }) do
    v[method](v)
  end
  local indices = enki.GpuVec.range(length)
  v:count("x > 1")
  v:filter("x > 1"):clone()
  v:take(indices)
  indices:bincount(9, (v // v % 3) ^ v)
  v:histogram(2, 0, 100)
  v:histogram(100, 0, 100)
  v:sort(vec("int", length))
  v:top(3)
  v:top(300)
  v:quantile(0.5)
  for _, apart in ipairs({ 9, 1 << 30 }) do
    steps = apart
    v:group(v)
  end
  vec(type, 100):sort(vec(Row, 100))
  vec(type, 100):show(10, 10)
end
enki.GpuAtomicMap.from(vec("int", 9), vec("float", 9)):reserve(99)
-- These are for a CPU.
unused["algorithms/sort_stretches.glsl"], unused["algorithms/scan_runs.glsl"] = nil, nil
vec("u8vec4", 100):save_image(scratch, 10, 10)
vec("vec3", 100):save_image(scratch, 10, 10)
-- A window needs a display, so its kernel is called directly.
local fit, size = require("enki.embedded")("pictures/fit", {}), { 10, 10 }
fit:run(enki.Space.gpu_xy(10, 10), vec("uint", 100), size, { 0, 0 }, size, false, vec("uint", 100))
vec("int", 1 << 22):clone()

local header = "{'descr': '<f4', 'fortran_order': True, 'shape': (2, 2), }"
assert(io.open(scratch .. ".npy", "wb"))
  :write(string.pack("<c8s2", "\x93NUMPY\1\0", header), ("\0"):rep(16))
  :close()
enki.GpuVec.load(scratch .. ".npy")
os.remove(scratch .. ".npy")
os.remove(scratch)

for _, type in ipairs({ "uint", "int64_t", "float", "double" }) do
  local kernel = enki.kernel(
    [=[
      kernel void f(in T x, atomic T n, atomic T bins[], atomic T m[int], append T q, atomic mat2 locked) {
        n.fetch_max(x);
        bins[int(x)].fetch_add(x);
        m[int(x)].fetch_add(x);
        q.push(x);
        locked.store(mat2(x));
      }
    ]=],
    { define = { T = type } }
  )
  local xs, n, locked = vec(type, 1 << 22), enki.GpuAtomic.new(type), enki.GpuAtomic.new("mat2")
  local map, queue = enki.GpuAtomicMap.new("int", type, 9), enki.GpuQueue.new(type, 9)
  for _, bins in ipairs({ vec(type, 256), vec(type, 1 << 20) }) do
    kernel(xs, n, bins, map, queue, locked)
    kernel:run(enki.GpuAtomic.new("int"), xs, n, bins, map, queue, locked)
  end
  kernel:run_debug(9, xs, n, vec(type, 1), map, queue, locked)
end
enki.kernel("kernel void f(append int q, out bool kept) { kept = q.try_push(1); }")(
  enki.GpuQueue.new("int", 9),
  vec("bool", 1 << 22)
)
enki.wait()

assert(not next(unused), ("nothing compiled %s"):format(next(unused)))
screen:write(
  ("%s built %d pipelines\n"):format(enki.device().name, require("shim").calls().vkCreateComputePipelines)
)
