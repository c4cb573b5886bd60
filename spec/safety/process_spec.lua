local child = require("spec.safety.child")
local support = require("spec.support")

-- Leaves a pipeline's first dispatch in flight. With `index` at 4, it faults.
local function start_work(index)
  return ([[
    local bins = enki.GpuAtomicVec.new("uint", 4)
    local bump = enki.kernel("kernel void bump(uniform int i, atomic uint bins[]) { bins[i].inc(); }")
    bump:run(100000, %d, bins)
  ]]):format(index)
end

describe("the end of a process with work in flight", function()
  for way, ending in pairs({
    ["the end of the script"] = { "", 0 },
    ["an error"] = { "error('stop')", 1 },
    ["os.exit"] = { "os.exit(3)", 3 },
    ["os.exit that closes the state"] = { "os.exit(4, true)", 4 },
    ["os.exit inside a flow"] = { "enki.flow(function() bump:run(9, 0, bins) os.exit(5) end)", 5 },
  }) do
    it("is clean, and prints the fault that nothing waited for, by " .. way, function()
      local result = child.run(start_work(4) .. ending[1])
      assert.equal(ending[2], result.status, result.err)
      assert.matches("script.lua:3: enki[bounds]", result.err, 1, true)
      assert.equal(1, select(2, result.err:gsub("enki%[", "")))
    end)
  end

  it("prints what kernels printed", function()
    local source = [[enki.kernel('kernel void say() { printf("cell %d", space.x); }'):run(1) os.exit(0)]]
    assert.matches("cell 0", child.output(child.run(source)))
  end)

  it("gives an error to a finalizer that runs after enki's own", function()
    local result = support.run_script([[
      local vec
      last = setmetatable({}, { __gc = function() print(pcall(vec.to_table, vec)) print(vec) vec:free() end })
      vec = require("enki").GpuVec.new("int", 3)
    ]])
    assert.matches("^false\t.*enki%[device%]: enki has shut down.*\nGpuVec", child.output(result))
  end)
end)

describe("a program that embeds Lua", function()
  local COUNTS = [[
    local enki = require("enki")
    local add = enki.kernel("kernel void add(in uint x, atomic uint sum) { sum.fetch_add(x); }")
    local sum = enki.GpuAtomic.new("uint")
    for _ = 1, 300 do
      add(enki.GpuVec.new("uint", 100):fill(%d), sum)
    end
    local result = sum:get()
    add(enki.GpuVec.new("uint", 100000), sum)
    return result
  ]]

  it("runs two states on two threads at once, and closes them with work in flight", function()
    local source = ("print(host.threads(%q, %q))"):format(COUNTS:format(1), COUNTS:format(7))
    assert.equal("true\t30000\ttrue\t210000\n", child.output(child.in_host(source)))
  end)

  it("compiles the longest expression on a small stack", function()
    local state = [[
      local enki = require("enki")
      local y = enki.GpuVec.new("int", { 2 })
      enki.kernel("kernel void f(inout int y) { y = y" .. (" + y"):rep(990) .. "; }")(y)
      return y[1]
    ]]
    assert.equal("true\t1982\n", child.output(child.in_host(("print(host.threads(%q))"):format(state))))
  end)

  it("gives a forked child a device error, and leaves the parent working", function()
    local output = child.output(child.in_host(start_work(0) .. [[
      for _, closes in ipairs({ false, true }) do
        local status = host.fork()
        if not status then
          for _, call in ipairs({ enki.wait, enki.devices, function() return bins[1] end, function() bump:run(1, 0, bins) end }) do
            assert(select(2, pcall(call)):find("enki[device]: the device belongs to the process", 1, true))
          end
          assert(tostring(bins):find("forked"))
          bins:free()
          bump = nil
          collectgarbage()
          os.exit(7, closes)
        end
        print(status)
      end
      print(bins[1])
    ]]))
    assert.equal("7\n7\n100000\n", output)
  end)

  it("lets a child that was forked before the first use open its own device", function()
    local output = child.output(child.in_host([[
      local status = host.fork()
      print(status, enki.GpuVec.new("int", { 5 }):clone()[1])
    ]]))
    assert.equal("nil\t5\n0\t5\n", output)
  end)
end)

describe("Ctrl-C during a wait", function()
  -- The shim makes the work seem unfinished, and sends the signal from inside the wait.
  local STALL = start_work(0) .. "shim.stall(1000000, true)\n"

  for name, wait in pairs({
    ["enki.wait"] = "enki.wait()",
    ["a readback"] = "bins:to_table()",
    ["a flow's wait"] = "enki.flow(function() end):wait()",
    ["a coroutine"] = "coroutine.wrap(enki.wait)()",
  }) do
    it("raises once from " .. name .. ", and the wait can be made again", function()
      local output = child.output(child.with_shim(STALL .. ([[
        print(pcall(function() %s end))
        assert(shim.stall(3) > 0)
        print(bins[1])
      ]]):format(wait)))
      assert.matches("^false\t[^\n]*interrupted!\n100000\n$", output)
    end)
  end

  it("lets a coroutine wait again", function()
    local output = child.output(child.with_shim(STALL .. [[
      coroutine.wrap(function()
        print(pcall(enki.wait))
        shim.stall(3)
        print(bins[1])
      end)()
    ]]))
    assert.matches("^false\t[^\n]*interrupted!\n100000\n$", output)
  end)

  it("leaves the REPL alive, each time", function()
    local lines = 'enki, shim = require("enki"), require("shim")\n'
      .. STALL:gsub("local ", "")
      .. "enki.wait()\nshim.stall(1000000, true)\nbins:get(1)\nshim.stall(3)\n'total ' .. bins[1]\n"
    local result = support.shell(("echo %s | %s %s -i"):format(support.quote(lines), child.SHIM, support.LUA))
    assert.matches("total 100000", child.output(result))
    assert.equal(2, select(2, result.err:gsub("interrupted!", "")))
  end)

  it("is not imagined when a debugger is stepping", function()
    local output = child.output(child.with_shim(start_work(0) .. [[
      debug.sethook(function() end, "crl", 1)
      shim.stall(3)
      print(bins[1])
    ]]))
    assert.equal("100000\n", output)
  end)
end)

describe("a wait", function()
  it("has no time-out but the one that it is given", function()
    -- Each of the shim's sleeps moves enki's clock on by an hour.
    local output = child.output(child.with_shim(start_work(0) .. [[
      local start = enki.clock()
      shim.stall(24 * 365)
      print(enki.flow(function() end):wait(60), bins[1], (enki.clock() - start) // (24 * 3600))
    ]]))
    assert.equal("false\t100000\t365.0\n", output)
  end)
end)
