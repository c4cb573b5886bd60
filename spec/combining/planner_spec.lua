-- The planner, on GPUs that are not here.
local core = require("enki.core")
local enki = require("enki")
local made_up = require("spec.support.made_up")
local support = require("spec.support")
local types = require("enki.types")

local vec, atomic = enki.GpuVec.new, enki.GpuAtomic.new

local function gpu(subgroup_size, max_threads, shared_kib, resident_threads)
  return {
    subgroup_size = subgroup_size,
    max_threads = max_threads,
    shared_bytes = 1024 * shared_kib,
    resident_threads = resident_threads,
    loop_cap = 0,
  }
end

local GPUS = {
  ["the least that Vulkan allows"] = gpu(4, 128, 16, 1024),
  ["an old Intel one"] = gpu(16, 896, 64, 131072),
  ["a phone's"] = gpu(128, 1024, 32, 4096),
  ["a Radeon"] = gpu(64, 1024, 64, 163840),
  ["a large NVIDIA one"] = gpu(32, 1024, 48, 270336),
}
local LARGE = GPUS["a large NVIDIA one"]

local SOURCE = [=[
  kernel void everything(atomic uint n, atomic uint a[], atomic vec3 b[], append uvec2 q) {
    n.inc();
    a[space.index % a.length()].inc();
    b[space.index % b.length()].fetch_add(vec3(1, 2, 3));
    if (space.index % 64 == 0) q.push(uvec2(space.index));
  }
  kernel void count(atomic uint bins[]) { bins[space.index % bins.length()].inc(); }
]=]
local EVERYTHING, COUNT = 1, 2

local loaded = {}

local function plan(device, number, ...)
  local arguments = { ... }
  return made_up.with_gpu(device, function()
    loaded[device] = loaded[device] or { enki.kernel(SOURCE) }
    local kernel = loaded[device][number]
    return core.plan_of(kernel, table.unpack(arguments)), kernel:glsl(table.unpack(arguments))
  end)
end

-- As the generated code declares them. A vec3 may fill a vec4.
local function shared_bytes(glsl)
  local total = 0
  for name, declarators in glsl:gmatch("\nshared ([%w_]+)([^;]*);") do
    local of = types.resolve(name)
    local bytes = of.count == 3 and 4 * of.alignment or of.size
    for length in declarators:gmatch("%[(%d+)u?%]") do
      bytes = bytes * tonumber(length)
    end
    total = total + bytes
  end
  return total
end

describe("a plan", function()
  for name, device in pairs(GPUS) do
    it("keeps within the limits of " .. name .. ", and covers its cells", function()
      local n, queue, most_shared = atomic("uint"), enki.GpuQueue.new("uvec2", 1), 0
      for _, length in ipairs({ 1, 5, 256, 1000, 4096, 8191, 16384, 100003 }) do
        local a, b = vec("uint", length), vec("vec3", length // 3 + 1)
        for _, cells in ipairs({ 1, 257, 40000, 3000001, (1 << 31) - 1 }) do
          local shape, glsl = plan(device, EVERYTHING, cells, n, a, b, queue)
          local case = ("%d cells, %d bins"):format(cells, length)
          assert.is_true(
            shape.threads <= device.max_threads and shape.threads % device.subgroup_size == 0,
            case
          )
          assert.is_true(shared_bytes(glsl) <= device.shared_bytes, case)
          assert.is_true(shape.groups >= 1 and (shape.groups - 1) * shape.threads < cells, case)
          assert.is_true(shape.many_cells or shape.groups * shape.threads >= cells, case)
          assert.equal("register", shape.parameters[1].strategy, case)
          most_shared = math.max(most_shared, shared_bytes(glsl))
        end
      end
      assert.is_true(most_shared > device.shared_bytes // 2)
    end)
  end

  local function strategy(device, cells, length)
    return plan(device, COUNT, cells, vec("uint", length)).parameters[1].strategy
  end

  it(
    "keeps bins in shared memory if they fit there, in narrow counters if need be, and otherwise caches them",
    function()
      assert.equal("bins", strategy(LARGE, 1 << 26, 8192))
      assert.equal("bins", strategy(LARGE, 1 << 26, 12000))
      assert.equal("narrow", strategy(LARGE, 1 << 26, 1 << 16))
      assert.equal("cache", strategy(LARGE, 1 << 26, 1 << 17))
      assert.equal("narrow", strategy(GPUS["the least that Vulkan allows"], 1 << 26, 4096))
    end
  )

  it("does without either for too few cells to fill the device", function()
    assert.equal("direct", strategy(LARGE, 100000, 4096))
    assert.equal("direct", strategy(LARGE, 100000, 1 << 20))
    assert.equal("bins", strategy(GPUS["a phone's"], 100000, 4096))
    assert.equal("cache", strategy(GPUS["a phone's"], 100000, 1 << 20))
  end)

  it("merges light cells from one wave of workgroups, with a copy of few bins for each lane", function()
    for _, device in pairs(GPUS) do
      local shape = plan(device, COUNT, 1 << 30, vec("uint", 4))
      assert.equal(math.ceil(device.resident_threads / shape.threads), shape.groups)
      assert.equal(device.subgroup_size, shape.parameters[1].replicas)
    end
  end)

  it("is told by explain, for each strategy", function()
    local Best = enki.struct("struct Best { float cost; int at; };")
    local function explained(parameter, body, argument, cells, reproducible)
      return made_up.with_gpu(LARGE, function()
        local source = [=[
          Best better(Best a, Best b) { return b.cost < a.cost || b.cost == a.cost && b.at < a.at ? b : a; }
          Best cheaper(Best a, float cost) { return Best(min(a.cost, cost), a.at + 1); }
          kernel void f(%s, in uint keys[]) { uint key = keys[space.index & 7]; %s }
        ]=]
        local kernel =
          enki.kernel(source:format(parameter, body), { use = { Best }, reproducible = reproducible })
        return kernel:explain(cells or 1 << 26, argument, vec("uint", 8))
      end)
    end
    local long, floats = vec("uint", 1 << 20), vec("float", 1 << 20)
    for _, case in ipairs({
      { "counters of 4 bits", "atomic uint a[]", "a[key].inc();", vec("uint", 1 << 16) },
      { "in a cache of %d+ slots", "atomic uint a[]", "a[key].inc();", long },
      {
        "in a cache of %d+ slots",
        "atomic uint a[int]",
        "a[int(key)].inc();",
        enki.GpuAtomicMap.new("int", "uint", 9),
      },
      { "combined in runs", "atomic uint a[]", "a[key].inc();", long, 1 << 19 },
      {
        "by rank in the workgroup %(256 slots",
        "atomic uint a[]",
        "assert(a[key].inc() < 9u);",
        vec("uint", 256),
      },
      {
        "across the subgroup",
        "atomic uint a",
        "for (int i = 0; i < 2; i++) assert(a.inc() < 9u);",
        atomic("uint"),
      },
      { "each field is updated by itself", "atomic Best a", "a.fetch_update(cheaper, 1.0);", atomic(Best) },
      {
        "in a register[^\n]*in a second dispatch",
        "atomic Best a",
        "a.merge(better, Best(key, 1));",
        atomic(Best),
      },
      { "the rest is not combined, because load", "atomic uint a[]", "a[0].inc(); a[1].load();", long },
      { "summed %a+[^\n]* in a ledger", "atomic float a[]", "a[key].fetch_add(1.0);", floats },
      { "in a hashed ledger", "atomic float a[]", "a[key].fetch_add(1.0);", floats, 10 },
      { "summed exactly", "atomic float a", "a.fetch_add(1.0);", atomic("float"), 10, true },
      {
        "in the order of their cells",
        "append uint a",
        "a.push(key);",
        enki.GpuQueue.new("uint", 9),
        10,
        true,
      },
    }) do
      assert.matches(case[1], explained(table.unpack(case, 2)))
    end
  end)

  for _, threads in ipairs({ 128, 896 }) do
    it(
      ("for a GPU of %d threads and 16 KiB gives right results, by every strategy"):format(threads),
      function()
        local CELLS, seen = 60000, {}
        made_up.with_gpu({ max_threads = threads, shared_bytes = 16384, resident_threads = 2048 }, function()
          local everything = enki.kernel(SOURCE)
          for _, length in ipairs({ 5, 10000, 30000 }) do
            local n, a, b = atomic("uint"), vec("uint", length), vec("vec3", 3)
            local queue = enki.GpuQueue.new("uvec2", CELLS)
            for _, parameter in ipairs(core.plan_of(everything, CELLS, n, a, b, queue).parameters) do
              seen[parameter.strategy] = true
            end
            everything:run(CELLS, n, a, b, queue)
            assert.same(
              { CELLS, math.ceil(CELLS / 64), { 20000, 40000, 60000 } },
              { n:get(), #queue, b:get(3) }
            )
            assert.equal(string.pack("I4", CELLS // length):rep(length), a:to_bytes())
          end
          local keys = vec(
            "int",
            support.list(5000, function(i)
              return i * 37 % 5000
            end)
          )
          assert.equal(5000, keys:sort():count("x == space.index"))
        end)
        assert.same({ register = true, bins = true, narrow = true, cache = true, stage = true }, seen)
      end
    )
  end
end)
