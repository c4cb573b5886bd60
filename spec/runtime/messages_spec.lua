local checks = require("spec.support.checks")
local enki = require("enki")
local support = require("spec.support")

local raises = support.raises

describe("tostring", function()
  local Particle = enki.struct("struct Particle { vec2 pos; bool alive; };")
  local particles = enki.GpuVec.new(Particle, { { pos = { 1, 0.5 }, alive = true } })
  local map = enki.GpuAtomicMap.new("int", "uint", 4)
  local count = enki.kernel("kernel void count(in int key, atomic uint counts[int]) { counts[key].inc(); }")
  count(enki.GpuVec.new("int", { 3, -1, 3 }), map)
  local long = enki.GpuVec.new("int", 100000)
  long[#long] = 9

  for expected, object in pairs({
    ["GpuVec<float>[3] {0.1, -2, inf}"] = enki.GpuVec.new("float", { 0.1, -2, math.huge }),
    ["GpuVec<int>[0] {}"] = enki.GpuVec.new("int", 0),
    ["GpuVec<int>[100000] {0, 0, 0, ... 9}"] = long,
    ["GpuVec<Particle>[1] {{pos = {1, 0.5}, alive = true}}"] = particles,
    ["{alive = true, pos = {1, 0.5}}"] = particles[1],
    ["GpuAtomicVec<uint>[2] {1, 2}"] = enki.GpuAtomicVec.new("u32", { 1, 2 }),
    ["GpuAtomic<int>(-4)"] = enki.GpuAtomic.new("int", -4),
    ["GpuQueue<int>[2 of 5] {7, 8}"] = enki.GpuQueue.new("int", 5):write({ 7, 8 }),
    ["GpuAtomicMap<int, uint>[2 of 4] {[-1] = 1, [3] = 2}"] = map,
    ["Space(4 x 6, tile 2 x 3)"] = enki.Space.gpu_xy(4, 6):tile(2, 3),
    ["kernel void count(in int key, atomic uint counts[int])"] = count,
    ["GpuVec<float16_t>[3] {0.1, 65504, 100.5}"] = enki.GpuVec.new("f16", { 0.1, 65504, 100.5 }),
    ["struct Particle { vec2 pos; bool alive; }"] = Particle,
  }) do
    it("shows " .. expected, function()
      assert.equal(expected, tostring(object))
    end)
  end

  it("shows a flow's state", function()
    local flow = enki.flow(function(flow)
      assert.equal("Flow(recording)", tostring(flow))
      assert.matches("^Instant", tostring(flow:mark()))
    end)
    flow:wait()
    assert.equal("Flow(finished)", tostring(flow))
  end)

  it("shows a pending fault with the values, and leaves it to be raised", function()
    local data = enki.GpuVec.new("int", { 5 })
    local flow = enki.flow(function()
      enki.kernel("kernel void f(in int xs[], out int x) { x = xs[space.index + 9]; }")(data:clone(), data)
    end)
    local shown = { tostring(data) }
    for _, object in ipairs({
      map,
      flow,
      enki.GpuAtomic.new("int"),
      enki.GpuQueue.new("int", 1),
      data:slice(2),
    }) do
      shown[#shown + 1] = tostring(object)
    end
    local message = raises("bounds", enki.wait, "xs")
    assert.equal("GpuVec<int>[1] {0}\npending fault: " .. message, shown[1])
    for _, text in ipairs(shown) do
      assert.equal(message, text:match("\npending fault: (.*)"))
    end
    assert.equal("GpuVec<int>[1] {0}", tostring(data))
  end)
end)

describe("a newcomer's mistake", function()
  local twice = enki.kernel("kernel void twice(in int x, out int y) { y = 2 * x; }")
  local a, b, atomic = enki.GpuVec.new("int", 3), enki.GpuVec.new("int", 3), enki.GpuAtomic.new("int")
  local names = { pairs = pairs, ipairs = ipairs, enki = enki, twice = twice, a = a, b = b, atomic = atomic }
  names.queue, names.map = enki.GpuQueue.new("int", 2), enki.GpuAtomicMap.new("int", "int", 2)

  for _, case in ipairs({
    { "a:totable()", "did you mean 'to_table'?" },
    { "atomic:fetchAdd(1)", "did you mean 'fetch_add'?" },
    { "atomic:add(1)", "fetch_add" },
    { "a:fetch_add(1, 1)", "GpuAtomicVec" },
    { "twice:rnu(3, a, b)", "did you mean 'run'?" },
    { "enki.GPUVec.new('int', 1)", "did you mean 'GpuVec'?" },
    { "enki.Space.gpuxy(1, 1)", "did you mean 'gpu_xy'?" },
    { "enki.kernel('', { defines = {} })", "did you mean 'define'?" },
    { "enki.kernel('', { combine = 'no' })", "boolean" },
    { "enki.init({ memorylimit = 1 })", "did you mean 'memory_limit'?" },
    { "enki.GpuAtomic.new('int', 0, { life = true })", "did you mean 'live'?" },
    { "a.to_table()", "colon" },
    { "atomic.set(1)", "colon" },
    { "twice.run(3, a, b)", "colon" },
    { "enki.GpuVec:new('int', 3)", "dot" },
    { "enki.GpuAtomic:new('int', 3)", "dot" },
    { "twice:run(3, { 1, 2, 3 }, b)", "enki.GpuVec.new(" },
    { "twice:run(a, b)", "the space comes first" },
    { "twice(3, a, b)", "takes no space" },
    { "enki.GpuVec.new('int', 'abcd')", "from_bytes" },
    { "local _ = map[3]", ":get(" },
    { "for _ in ipairs(queue) do end", ":to_table()" },
    { "for _ in pairs(map) do end", ":to_table()" },
    { "enki.GpuVec.new('int', 3, 7)" },
    { "queue:push(1, 2)" },
    { "a:fill(1, 2, 3)" },
    { "enki.wait(0)" },
    { "a:get(0)", "start at 1", kind = "bounds" },
    { "a[0] = 1", "start at 1", kind = "bounds" },
    { "a:slice(0, 2)", "start at 1", kind = "bounds" },
    { "a:write({ 1 }, 0)", "start at 1", kind = "bounds" },
  }) do
    it(case[1] .. " is explained, and the blame goes to its line", function()
      local message = raises(case.kind or "argument", load("\n" .. case[1], "@user.lua", "t", names), case[2])
      assert.matches("^user%.lua:2: enki%[", message)
    end)
  end

  it("inside a flow is blamed on its own line", function()
    raises("borrow", function()
      enki.flow(function()
        twice:run(4, a, b)
      end)
    end, checks.here(-2))
  end)
end)
