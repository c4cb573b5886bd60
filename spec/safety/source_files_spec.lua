local child = require("spec.safety.child")
local enki = require("enki")
local support = require("spec.support")

local BOM = "\239\187\191"

local SAVED_AS = {
  ["a BOM"] = function(text)
    return BOM .. text
  end,
  CRLF = function(text)
    return (text:gsub("\n", "\r\n"))
  end,
  ["trailing spaces and no last line end"] = function(text)
    return (text:gsub("\n", " \t\n"):gsub("\n$", ""))
  end,
  ["UTF-8 and Latin-1 comments"] = function(text)
    return (text:gsub("//", "// größe 大小 \233 "))
  end,
}

local HELPERS =
  "#pragma once\n#define TWICE(x) \\\n  (2 * (x))\n// helpers\nint pick(in int xs[], int i) { return xs[i]; }\n"
local KERNEL =
  '#include "hélpers.glsl"\n\n// the kernel\nkernel void f(in int xs[], inout int i) {\n  i = TWICE(pick(xs, i));\n}\n'

describe("a source file", function()
  for how, save in pairs(SAVED_AS) do
    describe("with " .. how .. ", at a non-ASCII path,", function()
      local function load(folder, kernel)
        local path = folder.path .. "/ядро 核"
        os.execute("mkdir " .. support.quote(path))
        support.write_by_shell(path .. "/hélpers.glsl", save(HELPERS))
        return enki.load(support.write_by_shell(path .. "/größe.glsl", save(kernel)))
      end

      it("runs, and gives the right line for a fault", function()
        local folder <close> = support.folder()
        local kernel, xs = load(folder, KERNEL), enki.GpuVec.new("int", { 10, 20 })
        local indices = enki.GpuVec.new("int", { 1, 0 })
        kernel(xs, indices)
        assert.same({ 40, 20 }, indices:to_table())
        support.raises("bounds", function()
          kernel(xs, indices)
          enki.wait()
        end, "ядро 核/hélpers.glsl:5")
      end)

      it("gives the right line for a compile error", function()
        local folder <close> = support.folder()
        support.raises("compile", function()
          load(folder, (KERNEL:gsub("i = TWICE", "j = TWICE")))
        end, "ядро 核/größe.glsl:5:", "5 | j = TWICE(pick(xs, i));")
      end)
    end)

    it("that is a Lua script with " .. how .. " gives its own line for a compile error", function()
      local script =
        'print(pcall(require("enki").kernel, [=[\n// a kernel\nkernel void f() {\n  nothing;\n}]=]))\n'
      assert.matches("script.lua:4: enki[compile]", child.output(support.run_script(save(script))), 1, true)
    end)
  end

  it("saved as UTF-16 is refused by name", function()
    support.raises("compile", function()
      enki.kernel("\255\254" .. KERNEL:gsub(".", "%0\0"))
    end, "UTF-16")
  end)
end)
