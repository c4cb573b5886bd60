-- Has the driver build the pipelines of every built-in on every type, and of each way to combine. It reads no
-- result, so it serves a driver that has no hardware: see scripts/test-mesa-25.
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

local Row = enki.struct("struct Row { float values[9]; };")
for type in ("int8_t uint8_t int16_t uint16_t int uint int64_t uint64_t float double"):gmatch("%S+") do
  -- Few cells and many have different plans.
  for _, length in ipairs({ 100, 1 << 22 }) do
    local v <close> = vec(type, length)
    for _, method in ipairs({ "sum", "argmin", "argmax", "scan", "sort", "plot" }) do
      v[method](v)
    end
    v:count("x > 1")
    v:filter("x > 1")
    v:map("x", "float")
    v:histogram(2, 0, 100)
    v:histogram(100, 0, 100)
    v:sort(vec("int", length))
  end
  vec(type, 100):sort(vec(Row, 100))
  vec(type, 100):show(10, 10)
end
vec("u8vec4", 100):save_image(scratch, 10, 10)
vec("vec3", 100):save_image(scratch, 10, 10)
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
enki.wait()

assert(not next(unused), ("nothing compiled %s"):format(next(unused)))
screen:write(
  ("%s built %d pipelines\n"):format(enki.device().name, require("shim").calls().vkCreateComputePipelines)
)
