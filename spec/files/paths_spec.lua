local child = require("spec.safety.child")
local enki = require("enki")
local support = require("spec.support")

-- Writes and reads each kind of file as `stem` and an extension, each time over an older and longer one.
local function assert_usable(stem)
  for _, count in ipairs({ 500, 3 }) do
    local numbers, pixels = enki.GpuVec.random("int", count, 1), enki.GpuVec.random("u8vec4", count, 2)
    numbers:save(stem .. ".npy")
    enki.write_csv(stem .. ".csv", { n = numbers })
    pixels:save_image(stem .. ".png", count, 1)
    assert.same(numbers:to_table(), enki.GpuVec.load(stem .. ".npy"):to_table())
    assert.same(numbers:to_table(), enki.read_csv(stem .. ".csv").n:to_table())
    assert.same(pixels:to_table(), enki.GpuVec.load_image(stem .. ".png"):to_table())
  end
end

describe("a path", function()
  it("may have any letters", function()
    local folder <close> = support.folder()
    local inner = folder.path .. "/данные 数据"
    support.shell("mkdir " .. support.quote(inner))
    assert_usable(inner .. "/größe 📈")
    assert.equal("größe 📈.csv\ngröße 📈.npy\ngröße 📈.png\n", support.listing(inner))
  end)

  it("may be longer than 260 characters", function()
    local folder <close> = support.folder()
    local inner = folder.path .. ("/" .. ("long"):rep(25)):rep(4)
    support.shell("mkdir -p " .. inner)
    assert_usable(inner .. "/a")
    assert.equal("a.csv\na.npy\na.png\n", support.listing(inner))
  end)
end)

if not support.IS_WINDOWS then
  return
end

describe("on Windows,", function()
  -- Wine's drive Z is the root.
  local function on_drive(path)
    return "Z:" .. path:gsub("/", "\\")
  end

  it("a path may have a drive, and either slash", function()
    local folder <close> = support.folder()
    local drive = on_drive(folder.path)
    assert_usable(drive .. "\\a")
    assert_usable(drive:lower():sub(1, 2) .. folder.path .. "\\missing\\../b")
    assert_usable("\\\\?\\" .. drive .. "\\c")
    assert.equal(("?.csv\n?.npy\n?.png\n"):rep(3), (support.listing(folder.path):gsub("%a%.", "?.")))
  end)

  it("a source includes files from its own folder, or by their whole path", function()
    local folder <close> = support.folder()
    support.shell(("mkdir %s/lib"):format(folder.path))
    support.write_file(folder.path .. "/lib/one.glsl", "#pragma once\nconst int ONE = 1;\n")
    support.write_file(folder.path .. "/lib/two.glsl", '#include "one.glsl"\nconst int TWO = 2 * ONE;\n')
    local source =
      '#include "lib\\two.glsl"\n#include "%s\\LIB\\One.glsl"\nkernel void f(out int x) { x = ONE + TWO; }'
    support.write_file(folder.path .. "/f.glsl", source:format(on_drive(folder.path)))
    local xs = enki.GpuVec.new("int", 1)
    enki.load(on_drive(folder.path) .. "\\f.glsl")(xs)
    assert.equal(3, xs[1])
  end)

  it("a script finds files beside it, by a path in the system's code page", function()
    local folder <close> = support.folder()
    support.shell(("mkdir %s/größe"):format(folder.path))
    support.write_by_shell(folder.path .. "/größe/核.glsl", "kernel void f(out int x) { x = 7; }")
    local script = support.write_by_shell(
      folder.path .. "/größe/script.lua",
      'local enki = require "enki" local xs = enki.GpuVec.new("int", 1) enki.kernel([[#include "核.glsl"]])(xs) print(xs[1])'
    )
    assert.equal("7\n", child.output(support.shell(support.LUA .. " " .. support.quote(on_drive(script)))))
  end)

  it("a save leaves the old file whole while another program has it open", function()
    local folder <close> = support.folder()
    local path, vec =
      support.write_file(folder.path .. "/a.bin", "precious"), enki.GpuVec.from_bytes("uint", "new!")
    do
      local _ <close> = assert(io.open(path))
      support.raises("file", function()
        vec:save(path)
      end, "another program has it open")
    end
    assert.same({ "a.bin\n", "precious" }, { support.listing(folder.path), support.read_file(path) })
    vec:save(path)
    assert.same({ "a.bin\n", "new!" }, { support.listing(folder.path), support.read_file(path) })
  end)

  it("a name that is not allowed is an error, and NUL takes anything", function()
    local folder <close> = support.folder()
    local vec = enki.GpuVec.new("int", 1)
    support.raises("file", function()
      vec:save(folder.path .. "/a|b.bin")
    end, "a|b.bin")
    vec:save("NUL")
    assert.equal("", support.listing(folder.path))
  end)
end)
