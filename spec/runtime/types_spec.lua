local device = require("spec.support.device")
local enki = require("enki")
local support = require("spec.support")

local raises = support.raises
local FLOAT_MAX = string.unpack("f", string.pack("I4", 0x7f7fffff))

-- Names, the format of string.pack, and values at the ends of the range.
local SCALARS = {
  { { "int8_t", "i8" }, "i1", { -128, 127, 0, -1 } },
  { { "uint8_t", "u8" }, "I1", { 0, 255, 128 } },
  { { "int16_t", "i16" }, "i2", { -32768, 32767, -1 } },
  { { "uint16_t", "u16" }, "I2", { 0, 65535, 32768 } },
  { { "int", "i32", "int32_t" }, "i4", { -(1 << 31), (1 << 31) - 1, -1 } },
  { { "uint", "u32", "uint32_t" }, "I4", { 0, (1 << 32) - 1, 1 << 31 } },
  { { "int64_t", "i64", "isize" }, "i8", { math.mininteger, math.maxinteger, (1 << 53) + 1 } },
  { { "uint64_t", "u64", "usize" }, "J", { 0, -1, math.mininteger, (1 << 53) + 1 } },
  { { "float", "f32" }, "f", { -1.5, FLOAT_MAX, -math.huge, 2 ^ -126 } },
  { { "double", "f64" }, "d", { 0.1, 1e300, math.huge, 2 ^ -1022 } },
}

local function copy_on_device(of, source)
  local copy = enki.kernel("kernel void copy(in T a, out T b) { b = a; }", { define = { T = of } })
  local target = enki.GpuVec.new(of, #source)
  copy(source, target)
  return target
end

describe("a scalar type", function()
  for _, row in ipairs(SCALARS) do
    local names, format, values = table.unpack(row)
    it(
      names[1] .. " has C's layout under each of its names, in Lua and in kernels" .. device.tags(names[1]),
      function()
        local bytes = string.pack(format:rep(#values), table.unpack(values))
        for _, name in ipairs(names) do
          local vec = enki.GpuVec.new(name, values)
          assert.equal(names[1], vec:type())
          assert.equal(bytes, vec:to_bytes())
          assert.same(values, enki.GpuVec.from_bytes(name, bytes):to_table())
          assert.equal(math.type(values[1]), math.type(vec[1]))
        end
        assert.equal(bytes, copy_on_device(names[#names], enki.GpuVec.new(names[1], values)):to_bytes())
      end
    )

    if format:find("[iI][124]") then
      it(names[1] .. " refuses the numbers just outside its range", function()
        for _, value in ipairs({ values[1] - 1, values[2] + 1 }) do
          raises("argument", function()
            enki.GpuVec.new(names[1], { 0, value })
          end, "[2]", tostring(value), names[1])
        end
      end)
    end
  end

  it("bool takes 4 bytes, and reads any bits but zero as true", function()
    assert.equal(string.pack("I4I4", 1, 0), enki.GpuVec.new("bool", { true, false }):to_bytes())
    local flags = enki.GpuVec.from_bytes("bool", string.pack("I4I4I4", 0, 1, 256))
    assert.same({ false, true, true }, flags:to_table())
    assert.same({ false, true, true }, copy_on_device("bool", flags):to_table())
  end)

  it("takes a whole float as an integer, and an integer as a float", function()
    assert.same({ 1000000, 0 }, enki.GpuVec.new("uint", { 1e6, -0.0 }):to_table())
    assert.equal(math.mininteger, enki.GpuVec.new("uint64_t", { 2 ^ 63 })[1])
    assert.equal("float", math.type(enki.GpuVec.new("float", { 3 })[1]))
    assert.equal(1000, #enki.GpuVec.new("int", 1e3))
  end)

  it("keeps NaN and the sign of zero", function()
    for _, name in ipairs({ "float", "double" }) do
      local values = enki.GpuVec.new(name, { 0 / 0, -0.0 }):to_table()
      assert.is_true(values[1] ~= values[1])
      assert.equal(-math.huge, 1 / values[2])
    end
  end)

  for _, case in ipairs({
    { "uint", 1.5 },
    { "int", 0 / 0 },
    { "int", math.huge },
    { "int", "12" },
    { "int", true },
    { "int", {} },
    { "int64_t", 2 ^ 63 },
    { "uint64_t", 2 ^ 64 },
    { "uint64_t", -1.0 },
    { "float", 1e300 },
    { "float", "1.5" },
    { "bool", 1 },
    { "vec2", 1 },
  }) do
    local name, value = case[1], case[2]
    it(
      ("%s refuses the %s %s everywhere"):format(name, type(value), tostring(value):match("[^:]*")),
      function()
        local vec, queue = enki.GpuVec.new(name, 1), enki.GpuQueue.new(name, 1)
        for _, call in ipairs({
          { enki.GpuVec.new, name, { value } },
          { enki.GpuAtomic.new, name, value },
          { enki.GpuAtomicMap.new, "int", name, 4, value },
          { vec.set, vec, 1, value },
          { vec.fill, vec, value },
          { vec.write, vec, { value } },
          { queue.push, queue, value },
        }) do
          raises("argument", function()
            call[1](table.unpack(call, 2))
          end, name)
        end
        assert.matches("^\0+$", vec:to_bytes())
        assert.equal(0, #queue)
      end
    )
  end

  it("is suggested when its name is misspelt", function()
    raises("argument", function()
      enki.GpuVec.new("flaot", 1)
    end, "'flaot'", "'float'")
    raises("argument", function()
      enki.GpuVec.new({ 1, 2, 3 })
    end, "type")
  end)
end)

describe("vectors and matrices", function()
  for name, row in pairs({
    vec3 = { "fff", { 1, 2, 3 } },
    dvec2 = { "dd", { 0.1, -2 } },
    ivec4 = { "i4i4i4i4", { -1, 2, -3, 4 } },
    u8vec3 = { "BBB", { 1, 2, 255 } },
    i16vec3 = { "i2i2i2", { -1, 2, 3 } },
    u64vec2 = { "JJ", { -1, 1 << 40 } },
  }) do
    it(name .. " is packed with no gaps" .. device.tags(name), function()
      local vec = enki.GpuVec.new(name, { row[2], row[2], row[2] })
      assert.equal(string.pack(row[1], table.unpack(row[2])):rep(3), vec:to_bytes())
      assert.same({ row[2], row[2], row[2] }, copy_on_device(name, vec):to_table())
    end)
  end

  it("a matrix is a table of columns", function()
    local matrices = enki.GpuVec.new("mat2x3", { { { 1, 2, 3 }, { 4, 5, 6 } } })
    assert.equal(string.pack("ffffff", 1, 2, 3, 4, 5, 6), matrices:to_bytes())
    local result = enki.GpuVec.new("vec3", 1)
    enki.kernel("kernel void apply(in mat2x3 m, out vec3 r) { r = m * vec2(1, 10); }")(matrices, result)
    assert.same({ 41, 52, 63 }, result:get(1))
  end)
end)

describe("a struct", function()
  local Inner, Outer = enki.struct([=[
    struct Inner { double weight; uint8_t tag; };
    struct Outer { uint8_t first; Inner inner; int16_t trio[3]; vec3 pos; bool alive; uint8_t last; };
  ]=])
  local FORMAT = "!8 B d B Xd i2i2i2 fff I4 B Xd"
  local function outer(n)
    local inner = { weight = n / 4, tag = n + 1 }
    return { first = n, inner = inner, trio = { -n, 0, n }, pos = { n, 2, 3 }, alive = true, last = 9 }
  end

  it("has C's padding, at the tail of a nested struct too", function()
    assert.equal(16, Inner.size)
    assert.equal(string.packsize(FORMAT), Outer.size)
    assert.equal(
      string.pack(FORMAT, 5, 1.25, 6, -5, 0, 5, 5, 2, 3, 1, 9),
      enki.GpuVec.new(Outer, { outer(5) }):to_bytes()
    )
  end)

  it("has the same layout in a kernel: whole, by field, and as a uniform #float64", function()
    local vec = enki.GpuVec.new(Outer, support.list(5, outer))
    assert.same(support.list(5, outer), copy_on_device(Outer, vec):to_table())
    local sums = enki.GpuVec.new("double", 5)
    enki.kernel(
      [=[
        kernel void add(in Outer all[], uniform Outer extra, out double sum) {
          int i = space.index;
          sum = all[i].inner.weight + int(all[i].inner.tag) + int(all[i].trio[2]) + all[i].pos.x
              + int(all[i].last) + extra.inner.weight + int(extra.trio[0]) + int(extra.alive);
        }
      ]=],
      { use = { Outer } }
    )(vec, outer(100), sums)
    assert.same(
      support.list(5, function(n)
        return n / 4 + (n + 1) + n + n + 9 + 25 - 100 + 1
      end),
      sums:to_table()
    )
  end)

  it("matches a kernel's own declaration, but not one with other fields #float64", function()
    local vec = enki.GpuVec.new(Inner, { { weight = 2, tag = 3 } })
    local SOURCE = "struct Inner { double weight; %s tag; }; kernel void f(inout Inner x) { x.weight *= 2; }"
    enki.kernel(SOURCE:format("u8"))(vec)
    assert.same({ weight = 4, tag = 3 }, vec:get(1))
    raises("argument", function()
      enki.kernel(SOURCE:format("uint"))(vec)
    end, "Inner", "other fields")
  end)

  for expected, spoil in pairs({
    ["[2] lacks the field 'last'"] = function(value)
      value.last = nil
    end,
    ["[2].inner has the key 'wieght'"] = function(value)
      value.inner.wieght = 1
    end,
    ["[2].inner.tag is 256"] = function(value)
      value.inner.tag = 256
    end,
    ["[2].pos[3] is a string"] = function(value)
      value.pos[3] = "x"
    end,
    ["[2].trio is a list of 4"] = function(value)
      value.trio[4] = 1
    end,
  }) do
    it("names the place of a mistake: " .. expected, function()
      local values = support.list(3, outer)
      spoil(values[2])
      raises("argument", function()
        enki.GpuVec.new(Outer, values)
      end, expected)
    end)
  end
end)

describe("a list", function()
  for expected, list in pairs({
    ["[2] is nil"] = { 1, nil, 3 },
    ["hole"] = { 1, 2, [10] = 3 },
    ["start at 1"] = { [0] = 1, 2 },
    ["key 'n'"] = table.pack(1, 2),
  }) do
    it("loses nothing silently: " .. expected, function()
      raises("argument", function()
        enki.GpuVec.new("int", list)
      end, expected)
    end)
  end

  it("is read by index, whatever the order of its keys", function()
    local list = { [5] = 50, [4] = 40, [3] = 30, [2] = 20, [1] = 10 }
    assert.same({ 10, 20, 30, 40, 50 }, enki.GpuVec.new("int", list):to_table())
    list.name = 60
    raises("argument", function()
      enki.GpuVec.new("int", list)
    end, "key 'name'")
  end)
end)
