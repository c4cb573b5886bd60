local child = require("spec.safety.child")
local support = require("spec.support")

describe("the end of a process with work in flight", function()
  for way, ending in pairs({
    ["the end of the script"] = { "", 0 },
    ["an error"] = { "error('stop')", 1 },
    ["os.exit"] = { "os.exit(3)", 3 },
    ["os.exit that closes the state"] = { "os.exit(4, true)", 4 },
    ["os.exit inside a flow"] = { "enki.flow(function() bump:run(9, 0, bins) os.exit(5) end)", 5 },
  }) do
    it("is clean, and prints the fault that nothing waited for, by " .. way, function()
      local result = child.run(child.start_work(4) .. ending[1])
      assert.equal(ending[2], result.status, result.err)
      assert.matches("script.lua:3: enki[bounds]", result.err, 1, true)
      assert.equal(1, select(2, result.err:gsub("enki%[", "")))
    end)
  end

  it("waits for no signal that will never come, when another thread ends it", function()
    local result = child.in_host(child.start_work(0) .. 'host.threads("os.exit(6)")')
    assert.equal(6, result.status, result.err)
  end)

  it("prints what kernels printed", function()
    local source = [[enki.kernel('kernel void say() { printf("cell %d", space.x); }'):run(1) os.exit(0)]]
    assert.matches("cell 0", child.output(child.run(source)))
  end)

  -- With the device's own probe in its cache, Mesa first runs LLVM for the new kernel.
  it("is clean while the driver compiles its first kernel", function()
    local folder <close> = support.folder()
    local source = [[
      enki.kernel('kernel void say() { printf("cell %%d", space.x + %d); }'):run(1)
      local later = enki.clock() + %f
      while enki.clock() < later do end
      os.exit(0)
    ]]
    for turn = 0, 8 do
      local prefix = "MESA_SHADER_CACHE_DISABLE=false MESA_SHADER_CACHE_DIR=" .. folder.path
      local result = child.run(source:format(turn, turn == 0 and 0.2 or turn * 0.002), prefix)
      assert.equal("cell " .. turn, child.output(result))
    end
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
