local enki = require("enki")
local support = require("spec.support")

local function grid(width, height, depth)
  local values = support.list(width * height * (depth or 1), function(i)
    return i * 5 % 7
  end)
  return enki.GpuVec.new("int", values):reshape(width, height, depth)
end

local function has_shape(expected, vec)
  assert.same(expected, { vec:shape() })
end

describe("reshape", function()
  it("gives a view with flat indices, and leaves its parent as it was", function()
    for _, class in ipairs({ enki.GpuVec, enki.GpuAtomicVec }) do
      local flat = class.new("int", { 1, 2, 3, 4, 5, 6 })
      local shaped = flat:reshape(3, 2)
      shaped[4] = 40
      assert.same({ 1, 2, 3, 40, 5, 6 }, flat:to_table())
      assert.equal(getmetatable(flat), getmetatable(shaped))
      assert.equal(6, #shaped)
      has_shape({ 3, 2 }, shaped)
      has_shape({ 6 }, flat)
      has_shape({ 1, 2, 3 }, shaped:reshape(1, 2, 3.0))
      has_shape({ 6 }, shaped:reshape(6))
      has_shape({ 2, 2 }, flat:slice(2, 5):reshape(2, 2))
    end
  end)

  it("takes an empty vec, and one that is still to be filtered", function()
    has_shape({ 0, 5 }, enki.GpuVec.new("int", 0):reshape(0, 5))
    has_shape({ 4 }, grid(3, 2):filter("x > 2"))
    assert.same({ 5, 3, 6, 4 }, grid(3, 2):filter("x > 2"):reshape(2, 2):to_table())
  end)

  it("refuses sides that are not the vec's", function()
    local vec = enki.GpuVec.new("int", 6)
    for _, case in ipairs({
      { "a shape of 4 x 2 holds 8 elements, but this GpuVec has 6", 4, 2 },
      { "a shape of 5 holds 5 elements", 5 },
      -- The product is 6 modulo 2^32.
      { "a shape of 1431655766 x 3 x 3 holds 12884901894 elements", 1431655766, 3, 3 },
      { "the width must not be negative", -1, 2 },
      { "the width must be a whole number, not a table", { 3, 2 } },
      { "the width must be a whole number, not nil" },
      { "the height must be a whole number, not 1.5", 4, 1.5 },
      { "the height must be a whole number, not nil", 3, nil, 2 },
      { "three sides at most", 1, 1, 2, 3 },
    }) do
      support.raises("argument", function()
        vec:reshape(table.unpack(case, 2, 5))
      end, case[1])
    end
  end)
end)

describe("a shape", function()
  it("is printed", function()
    assert.equal("GpuVec<int>[3 x 2] {5, 3, 1, 6, 4, 2}", tostring(grid(3, 2)))
    assert.equal("GpuVec<int>[3 x 2 x 2] {5, 3, 1, ... 4}", tostring(grid(3, 2, 2)))
  end)

  it("is kept by a clone, a sort, and a view of elements of the same size", function()
    has_shape({ 3, 2 }, grid(3, 2):clone())
    has_shape({ 3, 2 }, grid(3, 2):sort())
    has_shape({ 3, 2 }, grid(3, 2):view("u8vec4"))
    has_shape({ 3 }, grid(3, 2):view("ivec2"))
  end)

  it("is kept by elementwise results, before they are computed and after", function()
    local shaped, flat = grid(3, 2), enki.GpuVec.range(6)
    for _, case in ipairs({
      { -shaped, { -5, -3, -1, -6, -4, -2 } },
      { flat + shaped, { 5, 4, 3, 9, 8, 7 } },
      { flat:map("x + y", { y = shaped }), { 5, 4, 3, 9, 8, 7 } },
      { enki.map("ivec2(a, b)", { a = flat, b = shaped }).y, { 5, 3, 1, 6, 4, 2 } },
      { enki.GpuVec.range(9):filter("x > 2") + shaped, { 8, 7, 6, 12, 11, 10 } },
    }) do
      has_shape({ 3, 2 }, case[1])
      assert.same(case[2], case[1]:to_table())
      has_shape({ 3, 2 }, case[1])
    end
    has_shape({ 3, 2, 1 }, shaped + grid(3, 2, 1))
    has_shape({ 3, 2, 1 }, grid(3, 2, 1) + shaped)
  end)

  it("must be the same in all the operands that have one", function()
    local wide, tall = grid(3, 2), grid(2, 3)
    support.raises("argument", function()
      return wide + 1 + tall
    end, "one shape, but these are 3 x 2 and 2 x 3", "reshape(#v)")
    support.raises("argument", function()
      return wide:count("x > y", { y = tall })
    end, "one shape")
    assert.same({ 10, 6, 2, 12, 8, 4 }, (wide + tall:reshape(#tall)):to_table())
  end)

  it("is not kept by a result whose elements have other places, even if it has them all", function()
    local vec = grid(3, 2)
    local groups = vec:group(vec)
    for _, result in ipairs({
      vec:slice(1),
      vec:filter("x > 0"),
      vec:scan(),
      vec:argsort(),
      vec:take(enki.GpuVec.range(6)),
      groups.keys,
      groups.mean,
      groups.max,
      (vec:top(6)),
      (vec:unique()),
    }) do
      has_shape({ 6 }, result)
    end
  end)

  it("is dropped by a new length, and only by that", function()
    has_shape({ 3 }, grid(3, 2):clone():resize(3))
    has_shape({ 6 }, grid(3, 2):clone():resize(9):resize(6))
    has_shape({ 9 }, (grid(3, 2) + 1):append({ 1, 2, 3 }))
    has_shape({ 3, 2 }, grid(3, 2):clone():resize(6):append({}))
    support.raises("argument", function()
      grid(3, 2):resize(3)
    end, "a view cannot change its length")
  end)
end)
