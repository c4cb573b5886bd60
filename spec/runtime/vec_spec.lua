local checks = require("spec.support.checks")
local enki = require("enki")
local support = require("spec.support")

local raises = support.raises

local function splice(bytes, at, new)
  return bytes:sub(1, at - 1) .. new .. bytes:sub(at + #new)
end

for _, class in ipairs({ "GpuVec", "GpuAtomicVec" }) do
  local new = enki[class].new
  describe(class, function()
    it("starts zeroed, even in memory that was used before", function()
      new("int", 1000):fill(-1):free()
      enki.wait()
      assert.equal(("\0"):rep(4000), new("int", 1000):to_bytes())
    end)

    it("reads and writes like a Lua list", function()
      local vec = new("int", { 10, 20, 30 })
      vec[1] = 11
      vec:set(3.0, 33)
      assert.same({ 3, 11, 20, 33 }, { #vec, vec[1], vec:get(2), vec[3.0] })
      for _, iterate in ipairs({ ipairs, pairs }) do
        local seen = {}
        for i, value in iterate(vec) do
          seen[i] = value
        end
        assert.same({ 11, 20, 33 }, seen)
      end
      assert.equal("11 20 33", table.concat(vec, " "))
    end)

    it("gives nil for v[i] out of range, and raises for get, set and assignment", function()
      local vec = new("int", { 1, 2, 3 })
      for _, index in ipairs({ 0, 4, -1, (1 << 32) + 1, math.mininteger }) do
        assert.is_nil(vec[index])
        raises("bounds", function()
          vec:get(index)
        end, "index " .. index, "length 3")
        raises("bounds", function()
          vec:set(index, 9)
        end)
        raises("bounds", function()
          vec[index] = 9
        end)
      end
      assert.is_nil(vec[1.5])
      assert.same({ 1, 2, 3 }, vec:to_table())
    end)

    it("shares memory with its slices and views, but not with its clones", function()
      local vec = new("uint", { 1, 2, 3, 4, 5 })
      local slice, clone = vec:slice(2, 4), vec:clone()
      slice:slice(2, 3):fill(7)
      slice:view("uint8_t"):set(2, 1)
      assert.same({ 1, 258, 7, 7, 5 }, vec:to_table())
      assert.same({ 1, 2, 3, 4, 5 }, clone:to_table())
      assert.same({ { 258, 7, 7 } }, slice:view("uvec3"):to_table())
      assert.matches("^" .. class, tostring(clone))
    end)

    it("can be empty", function()
      local double = enki.kernel("kernel void twice(inout int x) { x *= 2; }")
      for _, vec in ipairs({
        new("int", 0),
        new("int", {}),
        enki[class].from_bytes("int", ""),
        new("int", 3):slice(4, 3),
      }) do
        double(vec)
        double:run(vec, vec)
        assert.same({}, vec:fill(1):write({}):write(""):write(vec):clone():view("double"):to_table())
        assert.same({ 0, "" }, { #vec, vec:to_bytes(), vec[1] })
      end
    end)
  end)
end

describe("an element", function()
  local Particle = enki.struct("struct Particle { vec3 pos; float mass; };")

  it("is a copy, so assigning to a part of it raises", function()
    local vec = enki.GpuVec.new(Particle, { { pos = { 1, 2, 3 }, mass = 4 } })
    raises("argument", function()
      vec[1].mass = 2
    end, "copy", ":get(")
    raises("argument", function()
      vec[1].pos[2] = 0
    end, "copy")
    assert.same({ 4, 2, 3 }, { vec[1].mass, vec[1].pos[2], #vec[1].pos })
  end)

  it("can be stored again, as it is or from :get", function()
    local vec = enki.GpuVec.new(Particle, 3)
    local plain = vec:get(1)
    plain.mass, plain.pos[3] = 2, 5
    vec[1] = plain
    vec[2] = vec[1]
    vec[3] = { pos = vec[1].pos, mass = 2 }
    assert.is_nil(getmetatable(plain))
    assert.same({ plain, plain, plain }, vec:to_table())
  end)
end)

describe("a range", function()
  it("outside the vec is refused, and nothing is written", function()
    local vec = enki.GpuVec.new("int", { 1, 2, 3 })
    for _, range in ipairs({ { 0, 2 }, { 2, 4 }, { 3, 1 }, { -2, -1 }, { 1, math.maxinteger } }) do
      raises("bounds", function()
        vec:slice(range[1], range[2])
      end, "length of 3")
    end
    for _, at in ipairs({ 0, 3, math.maxinteger, math.mininteger }) do
      raises("bounds", function()
        vec:write({ 8, 9 }, at)
      end, "2 elements")
    end
    raises("argument", function()
      vec:write({ 8, 9, 0.5 })
    end, "[3]")
    assert.same({ 1, 2, 3 }, vec:to_table())
  end)

  it("must hold whole, aligned elements of the right type", function()
    local bytes = enki.GpuVec.new("uint8_t", 9)
    raises("argument", function()
      bytes:view("uint")
    end, "9 bytes")
    raises("argument", function()
      bytes:slice(2, 9):view("uint")
    end, "multiple of 4", "clone")
    raises("argument", function()
      enki.GpuVec.from_bytes("float", "12345")
    end, "5 bytes")
    raises("argument", function()
      bytes:write(enki.GpuVec.new("int", 1))
    end, "int", "uint8_t")
  end)

  it("has a length from 0 to 2^31 - 1", function()
    for _, length in ipairs({ -1, 1.5, 0 / 0 }) do
      raises("argument", function()
        enki.GpuVec.new("int", length)
      end, "length")
    end
    raises("limit", function()
      enki.GpuVec.new("uint8_t", 1 << 31)
    end, "2^31 - 1")
  end)
end)

describe("transfers", function()
  for name, size in pairs({ uint8_t = 1, uint16_t = 2, u8vec3 = 3, uint = 4, uvec3 = 12 }) do
    it("of " .. name .. " at any offset agree with a Lua string", function()
      math.randomseed(size)
      local LENGTH = 301
      local model = checks.noise(LENGTH * size)
      local vec = enki.GpuVec.from_bytes(name, model)
      for step = 1, 120 do
        local count = math.random(0, step % 2 == 0 and 6 or LENGTH)
        local at, from = math.random(LENGTH - count + 1), math.random(LENGTH - count + 1)
        local slice, action, bytes = vec:slice(at, at + count - 1), math.random(4), checks.noise(count * size)
        if action == 1 then
          local pattern = math.random(2) == 1 and checks.noise(size) or checks.noise(1):rep(size)
          slice:fill(enki.GpuVec.from_bytes(name, pattern):get(1))
          bytes = pattern:rep(count)
        elseif action == 2 then
          vec:write(bytes, at)
        elseif action == 3 then
          slice:write(enki.GpuVec.from_bytes(name, bytes):to_table())
        else
          vec:write(vec:slice(from, from + count - 1), at)
          bytes = model:sub((from - 1) * size + 1, (from - 1 + count) * size)
        end
        model = splice(model, (at - 1) * size + 1, bytes)
        if step % 4 == 0 then
          checks.same_bytes(bytes, slice:clone():to_bytes())
          checks.same_bytes(model, vec:to_bytes())
        end
      end
    end)
  end

  it("of many megabytes arrive whole, and overlapping copies act as memmove", function()
    math.randomseed(1)
    local SIZE = (13 << 20) + 3
    local model = checks.noise(SIZE)
    local vec = enki.GpuVec.from_bytes("uint8_t", model)
    checks.same_bytes(model, vec:to_bytes())
    for _, move in ipairs({ { 1, 2 }, { 4, 1 }, { 1, 5 << 20 }, { (3 << 20) + 1, 2 }, { 7, 7 } }) do
      local from, to = move[1], move[2]
      local last = from + SIZE - math.max(from, to)
      vec:write(vec:slice(from, last), to)
      model = splice(model, to, model:sub(from, last))
      checks.same_bytes(model, vec:to_bytes())
    end
    local bytes = checks.noise((9 << 20) + 1)
    vec:write(bytes, 4)
    vec:slice(2, 1 + 3 * 1700001):view("u8vec3"):fill({ 1, 2, 3 })
    model = splice(splice(model, 4, bytes), 2, ("\1\2\3"):rep(1700001))
    checks.same_bytes(model:sub(2, -2), vec:slice(2, SIZE - 1):clone():to_bytes())
  end)

  it("that outgrow the staging memory inside one flow keep their order", function()
    local vec, expected = enki.GpuVec.new("uint8_t", 3 << 20), {}
    local kept = enki.GpuVec.new("uint8_t", 40)
    enki.flow(function()
      for i = 1, #kept do
        vec:write(string.char(i):rep(#vec))
        kept:write(vec:slice(#vec - i, #vec - i), i)
        expected[i] = i
      end
    end)
    assert.same(expected, kept:to_table())
  end)

  it("reach the last element of a 5 GiB vec, or the vec is refused", function()
    local LENGTH = 5 << 28
    local made, vec = pcall(enki.GpuVec.new, "uint", LENGTH)
    if not made then
      assert.is_true(
        enki.device().max_allocation < 4 * LENGTH or vec:find("enki[memory]", 1, true) ~= nil,
        vec
      )
      assert.truthy(vec:find("enki[limit]", 1, true) or vec:find("enki[memory]", 1, true), vec)
      return
    end
    local _ <close> = vec
    local last = enki.GpuVec.new("uint", 1)
    enki.kernel("kernel void number(out uint x) { x = uint(space.index); }")(vec)
    enki.kernel("kernel void last(in uint xs[], out uint x) { x = xs[xs.length() - 1]; }")(vec, last)
    assert.same({ LENGTH - 1, LENGTH - 1, 1 << 30 }, { vec[LENGTH], last[1], vec[(1 << 30) + 1] })
  end)
end)
