local child = require("spec.safety.child")

-- A forked child must not free what it inherits.
local KEEPS_LEAKS = "LSAN_OPTIONS=detect_leaks=0"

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

  it("gives a forked child a device error, and leaves the parent working #posix", function()
    local output = child.output(child.in_host(child.start_work(0) .. [[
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
    ]], KEEPS_LEAKS))
    assert.equal("7\n7\n100000\n", output)
  end)

  -- A driver's handler hangs only if one of its threads held a lock at the fork, so the host's stands in for it.
  it("ends a forked child with its output, and without the exit handlers of the driver #posix", function()
    local output = child.output(child.in_host(
      [[
      host.announce_exit()
      enki.GpuAtomic.new("uint")
      local status = host.fork()
      if not status then
        io.write("child\n")
        os.exit(7)
      end
      print(status)
    ]],
      KEEPS_LEAKS
    ))
    assert.equal("child\n7\nexit handler\n", output)
  end)

  it("lets a child that was forked before the first use open its own device #posix", function()
    local output = child.output(child.in_host([[
      local status = host.fork()
      print(status, enki.GpuVec.new("int", { 5 }):clone()[1])
    ]]))
    assert.equal("nil\t5\n0\t5\n", output)
  end)
end)
