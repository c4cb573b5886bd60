local checks = require("spec.support.checks")
local enki = require("enki")
local support = require("spec.support")

local raises = support.raises
local add, total, churn = enki.kernel([=[
  kernel void add(uniform uint amount, atomic uint sum) { sum.fetch_add(amount); }
  kernel void total(in uint x, atomic uint sum) { sum.fetch_add(x); }
  kernel void churn(inout uint x) { for (int i = 0; i < 2000; i++) x = x * x + 12345u; }
]=])

describe("a flow", function()
  local sum
  before_each(function()
    sum = enki.GpuAtomic.new("uint")
  end)

  it("counts the particles faster than 10", function()
    local count_active = enki.kernel([=[
      kernel void count_active(in float speed, atomic uint counter) {
        if (speed > 10.0) counter.fetch_add(1);
      }
    ]=])
    local speeds = enki.GpuVec.new("float", { 5, 12, 3, 15, 8 })
    enki.flow(function()
      count_active:run(#speeds, speeds, sum)
    end)
    assert.equal(2, sum:get())
  end)

  it("returns the Flow that its function was given, which can be waited for again and again", function()
    local given
    local flow = enki.flow(function(inside)
      given = inside
      add:run(3, 1, sum)
    end)
    assert.equal(given, flow)
    assert.same({ true, true, true }, { flow:wait(), flow:wait(0), flow:wait(math.huge) })
    assert.is_true(enki.flow(function() end):wait())
  end)

  it("nests, and a readback or a wait inside sees what came before it", function()
    enki.flow(function()
      add:run(1, 1, sum)
      local inner = enki.flow(function()
        add:run(1, 10, sum)
        assert.equal(11, sum:get())
        add:run(1, 100, sum)
      end)
      assert.is_true(inner:wait())
      add:run(1, 1000, sum)
    end)
    assert.equal(1111, sum:get())
  end)

  it("passes an error on untouched, and leaves the earlier work done", function()
    local thrown = {}
    local succeeded, caught = pcall(enki.flow, function()
      add:run(1, 1, sum)
      enki.flow(function()
        add:run(1, 10, sum)
        error(thrown)
      end)
      add:run(1, 100, sum)
    end)
    assert.is_false(succeeded)
    assert.equal(thrown, caught)
    assert.equal(11, sum:get())
  end)

  it("refuses a yield inside, but works in a coroutine", function()
    local step = coroutine.wrap(function()
      raises("argument", function()
        enki.flow(function()
          add:run(1, 1, sum)
          coroutine.yield()
        end)
      end, "yield")
      local flow = enki.flow(function()
        add:run(1, 10, sum)
      end)
      coroutine.yield("submitted")
      return flow:wait()
    end)
    assert.same({ "submitted", true }, { step(), step() })
    assert.equal(11, sum:get())
  end)

  it("returns before its work is done, and a wait can time out", function()
    -- The work doubles until the device is still busy when Lua asks, however fast either is.
    local data, timed_out = enki.GpuVec.new("uint", 4096), false
    for doublings = 0, 14 do
      local flow = enki.flow(function()
        for _ = 1, 1 << doublings do
          churn(data)
        end
      end)
      timed_out = not flow:wait(0) and not flow:wait(1e-4)
      assert.is_true(flow:wait())
      if timed_out then
        break
      end
    end
    assert.is_true(timed_out)
  end)

  it("marks instants, whose differences add up", function()
    local data, marks = enki.GpuVec.new("uint", 1024), {}
    local flow = enki.flow(function(flow)
      for i = 1, 200 do
        marks[i] = flow:mark()
        if i % 50 == 1 then
          churn(data)
        end
      end
    end)
    local whole = marks[200] - marks[1]
    assert.is_true(whole > 0)
    assert.near(whole, (marks[200] - marks[77]) + (marks[77] - marks[1]), 1e-9)
    assert.near(-whole, marks[1] - marks[200], 1e-9)
    raises("argument", function()
      flow:mark()
    end, "submitted")
    raises("argument", function()
      return marks[1] - 1
    end, "instants")
  end)

  it("refuses what is not a function, or not a time", function()
    raises("argument", enki.flow, "function")
    for _, seconds in ipairs({ -1, 0 / 0, "1" }) do
      raises("argument", function()
        enki.flow(function() end):wait(seconds)
      end, "seconds")
    end
  end)
end)

describe("program order", function()
  local mix, reverse, add_atomic = enki.kernel([=[
    kernel void mix_in(in uint from, inout uint to) { to = to * 3u + from; }
    kernel void reverse(in uint from[], out uint to) { to = from[from.length() - 1 - space.index]; }
    kernel void add_atomic(uniform uint amount, inout uint to) { to += amount; }
  ]=])
  local MASK, LENGTH = 0xffffffff, 6000

  -- Each acts on two slices of different vecs, and does the same to `to`, in the model.
  local STEPS = {
    function(from, to, source, target)
      mix(source, target)
      return function(i)
        return to[i] * 3 + from[i] & MASK
      end
    end,
    function(from, _, source, target)
      reverse(source, target)
      return function(i)
        return from[#from + 1 - i]
      end
    end,
    function(from, _, source, target)
      target:write(source)
      return function(i)
        return from[i]
      end
    end,
    function(_, to, _, target)
      local value = math.random(0, MASK)
      target:slice(1, #to // 8):fill(value)
      target[#to] = value
      return function(i)
        return (i <= #to // 8 or i == #to) and value or to[i]
      end
    end,
    function(from, _, _, target)
      target:write(from)
      return function(i)
        return from[i]
      end
    end,
    function(from, to, source, target)
      local sum <close> = enki.GpuAtomic.new("uint", 5)
      local expected = 5
      for _, value in ipairs(from) do
        expected = expected + value
      end
      total(source, sum)
      add_atomic(sum, target)
      sum:set(0)
      return function(i)
        return to[i] + expected & MASK
      end
    end,
  }

  local function take_random_steps(seed)
    math.randomseed(seed)
    local models, vecs = {}, {}
    for i = 1, 3 do
      models[i] = support.list(LENGTH, function()
        return math.random(0, MASK)
      end)
      vecs[i] = enki.GpuVec.new("uint", models[i])
    end
    for _ = 1, 200 do
      local a, count = math.random(3), math.random(math.random(2) == 1 and 64 or LENGTH)
      local b, from, to =
        (a + math.random(0, 1)) % 3 + 1, math.random(LENGTH - count + 1), math.random(LENGTH - count + 1)
      local result = STEPS[math.random(#STEPS)](
        table.move(models[a], from, from + count - 1, 1, {}),
        table.move(models[b], to, to + count - 1, 1, {}),
        vecs[a]:slice(from, from + count - 1),
        vecs[b]:slice(to, to + count - 1)
      )
      table.move(support.list(count, result), 1, count, to, models[b])
    end
    for i = 1, 3 do
      checks.same_entries(models[i], vecs[i]:to_table())
    end
  end

  it("holds among random dispatches and transfers, each a flow of its own", function()
    take_random_steps(1)
  end)

  it("holds among them in one flow", function()
    enki.flow(function()
      take_random_steps(2)
    end)
  end)

  it("holds through thousands of dependent dispatches", function()
    local value, expected = enki.GpuVec.new("uint", 1), 0
    local one = enki.GpuVec.new("uint", { 1 })
    enki.flow(function()
      for _ = 1, 3000 do
        mix(one, value)
        expected = expected * 3 + 1 & MASK
      end
    end)
    assert.equal(expected, value[1])
  end)

  it("takes a uniform's value at the call", function()
    local store = enki.kernel("kernel void store(uniform ivec2 value, out ivec2 x) { x = value; }")
    local vec, value = enki.GpuVec.new("ivec2", 2), { 1, 2 }
    enki.flow(function()
      store(value, vec:slice(1, 1))
      value[1] = 9
      store(value, vec:slice(2, 2))
    end)
    assert.same({ { 1, 2 }, { 9, 2 } }, vec:to_table())
  end)
end)
