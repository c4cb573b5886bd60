-- A GPU gets long work in parts. The results are those of one dispatch.
local checks = require("spec.support.checks")
local child = require("spec.safety.child")
local device = require("spec.support.device")
local enki = require("enki")
local support = require("spec.support")

local vec, atomic = enki.GpuVec.new, enki.GpuAtomic.new
local IS_GPU = enki.device().kind == "gpu"
-- Several waves of workgroups, and a ragged end.
local CELLS = device.MANY

-- Its loop is open, so its first run is in parts.
local function open_loop(parameters, body)
  return enki.kernel(
    ("kernel void f(uniform int turns, %s) { for (int i = 0; i < turns; i++) { %s } }"):format(
      parameters,
      body
    )
  )
end

describe("a kernel with an open loop runs each cell once, at first and when it has been timed:", function()
  local function twice(action)
    action()
    action()
  end

  it("plain cells", function()
    local kernel = open_loop("inout int x", "x += space.index + 1;")
    twice(function()
      local xs = vec("int", CELLS + 1)
      kernel:run(CELLS, 2, xs)
      assert.same({ CELLS, 0 }, { xs:count("x == 2 * space.index + 2"), xs[CELLS + 1] })
    end)
  end)

  it("tiles in two dimensions", function()
    local kernel, height = open_loop("inout int x", "x += space.tile_index + 1;"), CELLS // 333
    twice(function()
      local xs = vec("int", 333 * height)
      kernel:run(enki.Space.gpu_xy(333, height), 1, xs)
      assert.equal(#xs, xs:count("x == space.index % 333 / 16 + space.index / 333 / 16 * 21 + 1"))
    end)
  end)

  it("combined atomics and pushes, over a space of any source", function()
    local kernel = open_loop(
      "atomic uint n, atomic uint bins[], append int q",
      "n.fetch_add(uint(space.index)); bins[space.index % 3].inc(); if (space.index % 100 == 0) q.push(1);"
    )
    for _, cells in ipairs({ CELLS, CELLS // 7, 5 }) do
      for _, space in ipairs({ cells, atomic("int", cells) }) do
        local n, bins, queue = atomic("uint"), vec("uint", 3), enki.GpuQueue.new("int", CELLS)
        kernel:run(space, 1, n, bins, queue)
        assert.same(
          { cells * (cells - 1) // 2 & 0xffffffff, (cells + 2) // 3, cells // 3, (cells + 99) // 100 },
          { n:get(), bins[1], bins[3], #queue }
        )
      end
    end
  end)

  it("with a fault in the last part", function()
    local kernel = open_loop("in int xs[], out int y", "y = xs[space.index];")
    kernel:run(CELLS, 1, vec("int", CELLS - 1), vec("int", CELLS))
    support.raises("bounds", enki.wait, "in cell " .. CELLS - 1, checks.here(-1))
  end)

  it("with a race between the first part and the last", function()
    local kernel = open_loop("out int ys[]", "ys[space.index % ys.length()] = 1;")
    kernel:run_debug(CELLS, 1, vec("int", CELLS - 1))
    support.raises("race", enki.wait, "index 0 ", "cell " .. CELLS - 1)
  end)
end)

describe("the submissions", function()
  local function counted(body)
    local output = child.output(child.with_shim(([[
      local xs = enki.GpuVec.new("uint", %d)
      local open, light = enki.kernel([=[
        kernel void open(uniform int turns, inout uint x) { for (int i = 0; i < min(turns, 2); i++) x = x * x + 1u; }
        kernel void light(inout uint x) { x++; }
      ]=])
      local function count(action)
        enki.wait()
        local before = shim.calls()["submissions of work"]
        enki.flow(action):wait()
        io.write(shim.calls()["submissions of work"] - before, " ")
      end
    ]]):format(CELLS) .. body))
    local counts = {}
    for count in output:gmatch("%d+") do
      counts[#counts + 1] = tonumber(count)
    end
    return counts
  end

  it("of an open loop are many on a GPU until it has been timed with arguments of that size", function()
    local counts = counted([[
      for _, turns in ipairs({ 4, 5, 6, 7, 5000 }) do count(function() open(turns, xs) end) end
    ]])
    if IS_GPU then
      -- A posing driver's first run takes in the time to compile.
      assert.is_true(
        counts[1] >= 8 and counts[5] == counts[1] and counts[4] < counts[1] // 2,
        table.concat(counts, " ")
      )
    else
      assert.same({ 1, 1, 1, 1, 1 }, counts)
    end
  end)

  it("of a flow are one if it is light, and on a GPU one for each dispatch that might be long", function()
    local counts = counted([[
      local few = xs:slice(1, 10)
      count(function() for _ = 1, 500 do light(few) end end)
      count(function() for _ = 1, 20 do open(1, few) end end)
    ]])
    assert.same({ 1, IS_GPU and 20 or 1 }, counts)
  end)
end)

describe("the device's clock", function()
  it("gives intervals that the host's clock encloses, across a wrap too", function()
    local output = child.output(child.run([[
      local xs, marks = enki.GpuVec.new("uint", 1 << 22), {}
      local start = enki.clock()
      for i = 1, 3 do
        enki.flow(function(flow) marks[i] = flow:mark() xs:fill(i) end):wait()
      end
      local first, whole = marks[2] - marks[1], marks[3] - marks[1]
      print(0 < first and first < whole and whole < enki.clock() - start, marks[1] - marks[2] == -first)
    ]]))
    assert.equal("true\ttrue\n", output)
  end)

  if device.POSE == "intel" then
    it("counts the whole turns of a short counter by the host's", function()
      local output = child.output(child.with_shim([[
        local function mark()
          local instant
          enki.flow(function(flow) instant = flow:mark() end):wait()
          return instant
        end
        enki.device()
        shim.stall(2)
        local first = mark()
        print(mark() - first)
      ]]))
      assert.near(2 * 2 ^ 36 * 52.083e-9, tonumber(output), 5)
    end)
  end
end)
