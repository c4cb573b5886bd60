local enki = require("enki")
local support = require("spec.support")

local function npy(header, data)
  return "\x93NUMPY\1\0" .. string.pack("<s2", header) .. (data or "")
end

local function header_with(descr, shape)
  return ("{'descr': %s, 'fortran_order': False, 'shape': %s}"):format(descr, shape)
end

describe("raw files", function()
  it("hold the vec's bytes", function()
    local folder <close> = support.folder()
    local path = folder.path .. "/data.bin"
    enki.GpuVec.new("i16vec2", { { 1, -2 }, { 3, 4 } }):save(path)
    assert.equal(string.pack("<hhhh", 1, -2, 3, 4), support.read_file(path))
    assert.same({ 1, -2, 3, 4 }, enki.GpuVec.load(path, "int16_t"):to_table())
    assert.same({}, enki.GpuVec.load(support.write_file(path, ""), "float"):to_table())
  end)

  it("need a type that divides their size", function()
    local folder <close> = support.folder()
    local path = support.write_file(folder.path .. "/data.bin", "12345")
    support.raises("argument", function()
      enki.GpuVec.load(path)
    end, "needs a type")
    support.raises("file", function()
      enki.GpuVec.load(path, "float")
    end, "5 bytes")
  end)
end)

describe("load", function()
  it("refuses every truncation of a file", function()
    local folder <close> = support.folder()
    local path, whole = folder.path .. "/cut.npy", npy(header_with("'<i4'", "(2,)"), string.pack("<ii", 7, 8))
    assert.same({ 7, 8 }, enki.GpuVec.load(support.write_file(path, whole)):to_table())
    for length = 0, #whole - 1 do
      support.raises("file", function()
        enki.GpuVec.load(support.write_file(path, whole:sub(1, length)))
      end, "cut.npy", "truncated")
    end
  end)

  it("reads the headers of Python 2", function()
    local folder <close> = support.folder()
    local old = npy(header_with("u'|u1'", "(2L, 1L)"), "\1\2")
    assert.same({ 1, 2 }, enki.GpuVec.load(support.write_file(folder.path .. "/OLD.NPY", old)):to_table())
  end)

  it("names what is wrong with a header", function()
    local folder <close> = support.folder()
    for contents, cause in pairs({
      ["1.5\n2.5\n"] = "not a .npy file",
      ["\x93NUMPY\4\0"] = "version 4.0",
      ["\x93NUMPY\2\0\xff\xff\xff\xff"] = "damaged",
      [npy("{'descr': '<f4'}")] = "damaged",
      [npy(("("):rep(60000))] = "damaged",
      [npy(header_with("'<f4'", "(-1,)"))] = "damaged",
      [npy(header_with("'<f4'", "('a',)"))] = "damaged",
      [npy(header_with("'<f4'", "(99999999999999999999,)"))] = "damaged",
      [npy(header_with("[1]", "(1,)"))] = "damaged",
      [npy(header_with("[('a', '<f4', (4294967296, 4294967296))]", "(1,)"))] = "too large",
      [npy(header_with("'<f4'", "(4294967296, 4294967296)"))] = "truncated",
    }) do
      support.raises("file", function()
        enki.GpuVec.load(support.write_file(folder.path .. "/bad.npy", contents))
      end, cause)
    end
  end)

  it("gives a vec or an enki error for any changed byte of a header", function()
    local folder <close> = support.folder()
    local Pair = enki.struct("struct Pair { vec2 a; bool b; };")
    local whole =
      npy(header_with("[('a', '>f8', (2,)), ('b', '|b1'), ('', '|V3')]", "(2, 1)"), ("\0"):rep(40))
    for at = 1, #whole - 40 do
      for byte in ("09'(){,\0"):gmatch(".") do
        local path =
          support.write_file(folder.path .. "/bad.npy", whole:sub(1, at - 1) .. byte .. whole:sub(at + 1))
        local loaded, problem = pcall(enki.GpuVec.load, path, Pair)
        assert.is_truthy(loaded or problem:find("enki[file]", 1, true), problem)
      end
    end
  end)

  it("names a missing file and a folder", function()
    local folder <close> = support.folder()
    support.raises("file", function()
      enki.GpuVec.load(folder.path .. "/missing.npy")
    end, "missing.npy", "No such file")
    support.raises("file", function()
      enki.GpuVec.load(folder.path, "float")
    end, "Is a directory")
  end)

  it("refuses more elements than a vec holds", function()
    local folder <close> = support.folder()
    support.shell(("truncate -s 2G %s/sparse"):format(folder.path))
    support.raises("limit", function()
      enki.GpuVec.load(folder.path .. "/sparse", "uint8_t")
    end, "2147483648")
  end)
end)

describe("save", function()
  it("leaves the old file whole when writing fails #posix", function()
    local elsewhere <close> = support.folder()
    for name, call in pairs({ ["old.npy"] = "save(%q)", ["old.png"] = "save_image(%q, 1000, 1000)" }) do
      local folder <close> = support.folder()
      local path = support.write_file(folder.path .. "/" .. name, "precious")
      local result = support.run_script(
        ([[
        local enki = require "enki"
        local v = enki.GpuVec.new("uint", 1000000)
        enki.kernel("kernel void noise(out uint x) { x = space.index * 2654435761u; x ^= x >> 15; x *= x; }")(v)
        -- Mesa 26 keeps device memory in a file, so the limit comes after a rehearsal has grown that.
        v:%s
        assert(os.execute("prlimit --pid $PPID --fsize=262144"))
        v:%s
      ]]):format(call:format(elsewhere.path .. "/" .. name), call:format(path)),
        "trap '' XFSZ;"
      )
      assert.matches("enki%[file%]: cannot write .*" .. name .. ": File too large", result.err)
      assert.equal("precious", support.read_file(path))
      assert.equal(name .. "\n", support.listing(folder.path))
    end
  end)

  it("leaves the old file whole when the kernel before it faults", function()
    local folder <close> = support.folder()
    local path, vec = support.write_file(folder.path .. "/old.npy", "precious"), enki.GpuVec.new("int", 4)
    enki.kernel("kernel void wrong(out int x) { assert(space.x < 3); }")(vec)
    support.raises("assert", function()
      vec:save(path)
    end)
    assert.equal("precious", support.read_file(path))
    assert.equal("old.npy\n", support.listing(folder.path))
  end)

  it("keeps a file's permissions, and follows a link to it #posix", function()
    local folder <close> = support.folder()
    support.shell(("cd %s && echo old >real && chmod 640 real && ln -s real link"):format(folder.path))
    enki.GpuVec.from_bytes("uint", "new!"):save(folder.path .. "/link")
    local found =
      support.shell(("cd %s && stat -c %%a real && readlink link && cat real"):format(folder.path))
    assert.equal("640\nreal\nnew!", found.out)
  end)

  it("writes into a pipe #posix", function()
    local script = [[require("enki").GpuVec.from_bytes("uint", "data"):save("/dev/stdout")]]
    assert.equal("data", support.shell(("%s -e %s | cat"):format(support.LUA, support.quote(script))).out)
  end)

  it("refuses a bad path or a missing colon", function()
    local folder <close> = support.folder()
    local vec = enki.GpuVec.new("int", 1)
    for _, case in ipairs({
      { "file", "No such file", vec, folder.path .. "/missing/a.npy" },
      { "file", "Is a directory", vec, folder.path },
      { "argument", "takes a path", vec },
      { "argument", "takes a path", vec, folder.path .. "/a\0b" },
      { "argument", "use a colon", folder.path .. "/a.npy" },
    }) do
      support.raises(case[1], function()
        vec.save(case[3], case[4])
      end, case[2])
    end
    assert.equal("", support.listing(folder.path))
  end)
end)

describe("a large file", function()
  it("passes through Lua's memory a little at a time", function()
    local folder <close> = support.folder()
    local result = support.run_script(([[
      local enki = require "enki"
      local path, most = %q, 0
      local vec = enki.GpuVec.new("uint", 1 << 24):fill(7)
      debug.sethook(function() most = math.max(most, collectgarbage("count")) end, "r")
      vec:save(path)
      print(enki.GpuVec.load(path):get(1 << 24), most < 32 * 1024)
    ]]):format(folder.path .. "/64MiB.npy"))
    assert.equal("7\ttrue\n", result.out, result.err)
  end)
end)
