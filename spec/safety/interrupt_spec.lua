local child = require("spec.safety.child")
local support = require("spec.support")

describe("Ctrl-C during a wait", function()
  -- The shim makes the work seem unfinished, and sends the signal from inside the wait.
  local STALL = child.start_work(0) .. "shim.stall(1000000, true)\n"

  for name, wait in pairs({
    ["enki.wait"] = "enki.wait()",
    ["a readback"] = "bins:to_table()",
    ["a flow's wait"] = "enki.flow(function() end):wait()",
    ["tostring"] = "tostring(bins)",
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
    local output = child.output(child.with_shim(child.start_work(0) .. [[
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
    local output = child.output(child.with_shim(child.start_work(0) .. [[
      local start = enki.clock()
      shim.stall(24 * 365)
      print(enki.flow(function() end):wait(60), bins[1], (enki.clock() - start) // (24 * 3600))
    ]]))
    assert.equal("false\t100000\t365.0\n", output)
  end)
end)
