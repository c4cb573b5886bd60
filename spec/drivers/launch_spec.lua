-- While a GPU is busy, short calls outside a flow share a submission. A program must see no difference.
local child = require("spec.safety.child")
local enki = require("enki")

local IS_GPU = enki.device().kind == "gpu"

-- After `hold`, the device seems busy with one dispatch, and a second has been called for.
local PRELUDE = [=[
  local xs = enki.GpuVec.new("uint", 100)
  local step, divide = enki.kernel([[
    kernel void step(inout uint x) { x = x * 3u + 1u; }
    kernel void divide(uniform uint by, inout uint x) { x /= by; }
  ]])
  step(xs)
  divide(1, xs)
  xs:fill(0)
  enki.wait()
  local function submissions() return shim.calls()["submissions of work"] end
  local function hold(action)
    shim.stall(1)
    step(xs)
    local before = submissions()
    if action then action() else step(xs) end
    return before
  end
  local function comes_true(test)
    local deadline = os.time() + 20
    repeat until test() or os.time() > deadline
    return test()
  end
]=]

local function run(source)
  return child.output(child.with_shim(PRELUDE .. source))
end

local function after_steps(count)
  local x = 0
  for _ = 1, count do
    x = x * 3 + 1 & 0xffffffff
  end
  return x
end

describe("short calls outside a flow", function()
  it("share submissions on a busy GPU, and keep their order", function()
    local submissions, last = run([[
      local before = hold(function() for _ = 1, 200 do step(xs) end end)
      shim.stall(0)
      enki.wait()
      print(submissions() - before, xs[100])
    ]]):match("(%d+)\t(%d+)")
    assert.equal(after_steps(201), tonumber(last))
    assert.equal(IS_GPU, tonumber(submissions) < 200, submissions)
  end)

  it("each run once, at any pace and among other calls", function()
    local output = run([[
      math.randomseed(1)
      for _ = 1, 10 do
        shim.stall(1)
        for _ = 1, 100 do
          step(xs)
          local resume_at = enki.clock() + math.random() * 400e-6
          repeat until enki.clock() > resume_at
          local choice = math.random(6)
          if choice == 1 then enki.memory() elseif choice == 2 then xs:clone():free() end
        end
        shim.stall(0)
        enki.wait()
      end
      print(xs[100])
    ]])
    assert.equal(after_steps(1000), tonumber(output))
  end)

  it("start with no further call, whatever comes next", function()
    local output = run([[
      local other = enki.GpuVec.new("uint", 1 << 16)
      for _, next_call in ipairs({
        function(go_on) return go_on() end,
        function(go_on) enki.memory() return go_on() end,
        function(go_on) other:fill(1) return go_on() end,
        function(go_on) pcall(step, "no vec") return go_on() end,
        function(go_on) enki.flow(function() step(xs) go_on() end) end,
      }) do
        enki.wait()
        local before = hold()
        next_call(function() print(comes_true(function() return submissions() > before end)) end)
        shim.stall(0)
      end
    ]])
    assert.equal(("true\n"):rep(5), output)
  end)

  it("start although a later one fails as it is recorded", function()
    local output = run([[
      local say = enki.kernel('kernel void say(in uint x) { if (x == 9u) printf("nine"); }')
      shim.fail("always", 1, "vkCreateBuffer")
      pcall(say, xs)
      local before = hold()
      local is_recorded = pcall(say, xs)
      print(is_recorded, comes_true(function() return submissions() > before end))
      shim.stall(0)
    ]])
    assert.equal("false\ttrue\n", output)
  end)

  it("are kept if the driver has no memory to submit them", function()
    local output = run([[
      hold(function()
        local tries = shim.calls().vkQueueSubmit
        shim.fail("once", 1, "vkQueueSubmit")
        step(xs)
        print(comes_true(function() return shim.calls().vkQueueSubmit > tries end))
      end)
      shim.stall(0)
      step(xs)
      print(xs[1], shim.stop_failing())
    ]])
    assert.equal("true\n13\tvkQueueSubmit\n", output)
  end)

  it("report a fault at exit, with the line of its call", function()
    local result = child.with_shim(PRELUDE .. "hold(function() divide(0, xs) end) shim.stall(0) os.exit(3)")
    local line = select(2, PRELUDE:gsub("\n", "")) + 1
    assert.equal(3, result.status)
    assert.matches((":%d: enki%%[%%a+%%]: .*zero"):format(line), result.err)
  end)

  it("hold up neither a forked child nor an exit from another thread #posix", function()
    local result = child.in_host('local shim = require("shim") ' .. PRELUDE .. [[
      hold()
      print(host.fork() or os.exit(pcall(step, xs) and 1 or 5))
      step(xs)
      shim.stall(0)
      host.threads("os.exit(6)")
    ]], child.SHIM)
    assert.same({ 6, "5\n" }, { result.status, result.out }, result.err)
  end)
end)
