-- enki.h, through spec/native/c_array.c.
local child = require("spec.safety.child")
local enki = require("enki")
local support = require("spec.support")

local LIBRARY = support.native_module("c_array")
local c = assert(package.loadlib(LIBRARY, "luaopen_c_array"))()
local vec = enki.GpuVec.new

local function ints(...)
  return c.of(string.pack(("i4"):rep(select("#", ...)), ...))
end

local function read(source, first, count)
  local array = c.of(("?"):rep(4 * count))
  c.read(source, "int", first, array)
  return { table.unpack({ string.unpack(("i4"):rep(count), c.bytes(array)) }, 1, count) }
end

describe("enki.h", function()
  it("makes a vec of an array, or of zeros", function()
    assert.same({ { 1, 2 }, { 3, 4 } }, c.new_vec("ivec2", ints(1, 2, 3, 4)):to_table())
    assert.same({ 0, 0, 0 }, c.new_vec("i32", 12):to_table())
    assert.same({}, c.new_vec("int", 0):to_table())
  end)

  it("reads and writes parts of vecs and views, in program order", function()
    local xs, add = vec("int", { 1, 2, 3, 4, 5 }), enki.kernel("kernel void add(inout int x) { x += 10; }")
    add(xs)
    c.write(xs:slice(2), "i32", 1, ints(-1, -2))
    add(xs)
    assert.same({ 22, 9, 8, 25 }, read(xs, 1, 4))
    assert.same({ 8 }, read(xs:slice(3), 1, 1))
    assert.same({}, read(xs, 5, 0))
  end)

  it("computes a pending vec, and keeps a write from reaching one", function()
    local xs = vec("int", { 1, 2, 3 })
    local doubled, odd = xs * 2, xs:filter("x % 2 == 1")
    c.write(xs, nil, 0, ints(7, 7, 7))
    assert.same({ 2, 8 }, { c.measure("int", odd) })
    assert.same({ { 2, 4, 6 }, { 1, 3 } }, { read(doubled, 0, 3), read(odd, 0, 2) })
  end)

  it("reads a snapshot, and does not write one", function()
    local xs = vec("int", { 1, 2, 3 })
    local snapshot = xs:read_async()
    xs:fill(0)
    assert.same({ 2, 3 }, read(snapshot, 1, 2))
    assert.same({ 3, 12 }, { c.measure(nil, snapshot) })
    support.raises("argument", function()
      c.write(snapshot, nil, 0, ints(1))
    end, "enki_write takes a vec, not")
    snapshot:free()
    support.raises("argument", function()
      read(snapshot, 0, 1)
    end, "this Snapshot has been freed")
  end)

  it("takes structs by name", function()
    local pairs = vec(enki.struct("struct Pair { int a; float b; };"), 2)
    c.write(pairs, "Pair", 1, c.of(string.pack("i4f", 5, 0.5)))
    assert.same({ a = 5, b = 0.5 }, pairs:get(2))
  end)

  it("moves many megabytes each way", function()
    for _, length in ipairs({ (1 << 21) + 3, 1 << 23, (1 << 23) + 5 }) do
      local bytes = enki.GpuVec.range(length):to_bytes()
      local xs, back = vec("int", length + 1), c.of(("\0"):rep(#bytes))
      c.write(xs, "int", 1, c.of(bytes))
      assert.equal(length * (length - 1) // 2, xs:sum())
      c.read(xs, "int", 1, back)
      assert.is_true(c.bytes(back) == bytes)
    end
  end)

  it("names each mistake, and changes nothing", function()
    local xs, freed = vec("int", { 1, 2 }), vec("int", 2)
    freed:free()
    for _, case in ipairs({
      { "argument", "expects elements of float, and this vec has int", xs, "float", 0, ints(9) },
      { "argument", "3 bytes are not a whole number of int elements", xs, "int", 0, c.of("abc") },
      { "argument", "was given NULL", xs, "int", 0, 4 },
      { "argument", "has been freed", freed, "int", 0, ints(9) },
      { "argument", "takes a vec", "text", "int", 0, ints(9) },
      { "argument", "takes a vec", enki.GpuQueue.new("int", 1), "int", 0, ints(9) },
      { "bounds", "2 elements from element 1 do not fit in a length of 2", xs, "int", 1, ints(9, 9) },
      { "bounds", "do not fit", xs, "int", -1, ints(9) },
      { "limit", "2^31 - 1", xs, "int", 0, 1 << 40 },
    }) do
      for _, call in ipairs({ c.write, c.read }) do
        support.raises(case[1], function()
          call(table.unpack(case, 3))
        end, case[2])
      end
    end
    for _, type in ipairs({ "flaot", false }) do
      support.raises("argument", function()
        c.new_vec(type, 4)
      end, "type")
    end
    assert.same({ 1, 2 }, xs:to_table())
  end)

  it("gives the fault of an earlier kernel", function()
    local ys = vec("int", 1)
    enki.kernel("kernel void f(uniform int i, in int xs[], out int y) { y = xs[i]; }")(3, vec("int", 1), ys)
    support.raises("bounds", function()
      read(ys, 0, 1)
    end, "index 3")
  end)

  it("says so if the state has not loaded enki", function()
    local source = ("print(pcall(package.loadlib(%q, 'luaopen_c_array')().new_vec, 'int', 4))"):format(
      LIBRARY
    )
    assert.matches('^false\tenki%[argument%].*require "enki"', child.output(support.run_script(source)))
  end)
end)

describe("examples/host.c", function()
  it("smooths its samples", function()
    local example = support.quote(os.getenv("ENKI_NATIVE") .. "/host_example")
    assert.equal("0\n2\n4\n2\n1\n3\n4\n4\n", child.output(support.shell(example)))
  end)
end)
