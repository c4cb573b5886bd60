-- What needs no display.
local child = require("spec.safety.child")
local enki = require("enki")
local server = require("spec.window.server")
local support = require("spec.support")

describe("enki.window", function()
  it("refuses bad arguments before it looks for a display", function()
    for _, case in ipairs({
      { "argument", "the width must be a whole number above 0, not 0", 0, 10 },
      { "argument", "the height must be a whole number above 0, not nil", 10 },
      { "argument", "not 2.5", 10, 2.5 },
      { "limit", "sides of 8192 at most, not 10 x 8193", 10, 8193 },
      { "argument", "must be a table, not 'Life'", 10, 10, "Life" },
      { "argument", "did you mean 'title'?", 10, 10, { titel = "Life" } },
      { "argument", "'vsync' must be a boolean, not 1", 10, 10, { vsync = 1 } },
      { "argument", "UTF-8", 10, 10, { title = "\xff" } },
      { "argument", "no zero byte", 10, 10, { title = "a\0b" } },
      { "limit", "1000 bytes at most, not 1001", 10, 10, { title = ("a"):rep(1001) } },
    }) do
      support.raises(case[1], function()
        enki.window(table.unpack(case, 3))
      end, case[2], "absent_spec.lua")
    end
  end)

  it("says that GLFW is missing, or does not load", function()
    local folder <close> = support.folder()
    support.shell(("cd %s && mkdir enki && echo damaged >enki/glfw.so"):format(folder.path))
    local output = child.output(child.run(([[
      assert(not package.loaded["enki.glfw"])
      package.cpath = ""
      print(pcall(enki.window, 10, 10))
      package.cpath = "%s/?.so"
      print(pcall(enki.window, 10, 10))
    ]]):format(folder.path)))
    assert.matches("script.lua:3: enki[device]: enki was built without GLFW", output, 1, true)
    -- Windows' own message names no file.
    local cause = support.IS_WINDOWS and "[^\n]+%)\n" or "[^\n]*glfw.so"
    assert.matches(
      "script.lua:5: enki%[device%]: a window needs GLFW, which did not load %(" .. cause,
      output
    )
  end)

  local with_module = server.HAS_MODULE and it or pending
  with_module(
    "says that there is no display, and then Vulkan is asked for nothing of windows #posix",
    function()
      local output = child.output(child.with_shim(
        [[
      print(pcall(enki.window, 10, 10))
      print(pcall(enki.window, 10, 10))
      print(enki.GpuVec.new("int", {7})[1], shim.calls()["extensions for windows"])
    ]],
        server.NONE
      ))
      assert.equal(2, select(2, output:gsub("enki%[device%]: there is no display to open a window on", "")))
      assert.matches("\n7\tnil\n$", output)
    end
  )
end)
