local enki = require("enki")
local support = require("spec.support")

local list, raises, new = support.list, support.raises, enki.GpuVec.new

-- The value of each cell of a shape, in order.
local function each_cell(width, height, depth, value)
  return list(width * height * depth, function(i)
    return value((i - 1) % width, (i - 1) // width % height, (i - 1) // width // height)
  end)
end

local function code(x, y, z)
  return x + 100 * y + 10000 * z
end

local function coded(width, height, depth)
  return new("int", each_cell(width, height, depth or 1, code)):reshape(width, height, depth)
end

local function clamp(x, size)
  return math.max(0, math.min(x, size - 1))
end

describe("a grid in a kernel", function()
  it("is indexed by axis, by vector and clamped, with any integers", function()
    local read = enki.kernel([=[
      kernel void read(in int g[,], out ivec4 seen) {
        ivec2 mirrored = g.size - 1 - space.xy;
        seen = ivec4(g[space.x, uint(space.y)], g[mirrored], g.clamped(space.x - 2, int64_t(space.y) + 3),
                     g.clamped(space.xy * 2) + g.length());
      }
    ]=])
    for _, size in ipairs({ { 1, 1 }, { 37, 19 }, { 3, 70 } }) do
      local width, height = size[1], size[2]
      local seen = new("ivec4", width * height)
      read(coded(width, height), seen)
      local expected = each_cell(width, height, 1, function(x, y)
        return {
          code(x, y, 0),
          code(width - 1 - x, height - 1 - y, 0),
          code(clamp(x - 2, width), clamp(y + 3, height), 0),
          code(clamp(2 * x, width), clamp(2 * y, height), 0) + width * height,
        }
      end)
      assert.same(expected, seen:to_table())
    end
  end)

  it("has three axes, is written, and goes to the helper for its number of axes", function()
    local turn = enki.kernel([=[
      int corner(in int g[,]) { return g[g.size - 1]; }
      int corner(in int g[,,]) { return -g[g.size - 1]; }
      int corner(in int g[]) { return g.length(); }
      void put(out int g[,,], ivec3 at, int value) { g[at] = value; }
      kernel void turn(in int from[,,], in int flat_one[], in int sheet[,], out int to[,,]) {
        put(to, space.xyz.zxy, from[space.x, space.y, space.z] + corner(from) + corner(sheet) + corner(flat_one));
      }
    ]=])
    local from, to = coded(5, 4, 3), new("int", 60):reshape(3, 5, 4)
    turn:run_unchecked(from, from, from, coded(2, 2), to)
    local expected = each_cell(3, 5, 4, function(z, x, y)
      return code(x, y, z) - code(4, 3, 2) + code(1, 1, 0) + 60
    end)
    assert.same(expected, to:to_table())
  end)

  it("counts into atomics", function()
    local count = enki.kernel([=[
      kernel void count(atomic uint hits[,]) { hits[space.index % 7, space.index % 3].inc(); }
    ]=])
    local hits = enki.GpuAtomicVec.new("uint", 21):reshape(7, 3)
    count:run(21 * 4000 + 1, hits)
    assert.same(
      list(21, function(i)
        return i == 1 and 4001 or 4000
      end),
      hits:to_table()
    )
  end)

  it("checks each axis by itself", function()
    local pick = enki.kernel("kernel void pick(in int g[,], in ivec2 at, out int seen) { seen = g[at]; }")
    for _, at in ipairs({ { 4, 0 }, { -1, 1 }, { 0, 3 }, { 1, -1 }, { 0, 1 << 30 } }) do
      local seen = new("int", { 7, 7 })
      pick(coded(4, 3), new("ivec2", { at, { 3, 2 } }), seen)
      raises("bounds", enki.wait, "'g'", "cell 0")
      assert.same({ 0, 203 }, seen:to_table())
    end
  end)

  it("has no nearest element when it is empty", function()
    local near = enki.kernel("kernel void near(in int g[,], out int seen) { seen = g.clamped(1, 1); }")
    near(new("int", 0):reshape(0, 4), new("int", 1))
    raises("bounds", enki.wait, "'g'")
  end)

  it("refuses a vec with no shape, or with other axes", function()
    local first = enki.kernel("kernel void first(in int g[,], out int seen) { seen = g[0, 0]; }")
    for vec, text in pairs({
      [new("int", 6)] = "reshape",
      [coded(1, 2, 3)] = "has 2 axes, but this GpuVec has 3",
    }) do
      raises("argument", function()
        first(vec, new("int", 1))
      end, "'g'", text)
    end
  end)

  it("names the mistakes in a source", function()
    for body, text in pairs({
      ["g[1]"] = "'g' has 2 axes, and this gives an index for 1",
      ["g[1, 2, 3]"] = "write g[x, y]",
      ["g[0.5, 1]"] = "a grid takes an integer for each axis",
      ["g.width"] = "'g' has no field 'width'",
      ["xs[1, 2]"] = "comma",
      ["first(xs)"] = "`in int[,]`",
    }) do
      raises("compile", function()
        enki.kernel(([=[
          int first(in int grid[,]) { return grid[0, 0]; }
          kernel void k(in int g[,], in int xs[], out int y) { y = %s; }
        ]=]):format(body))
      end, text)
    end
  end)
end)

describe("the space over a shaped vec", function()
  local kernels = enki.kernels([=[
    kernel void locate(out int y) { y = space.x + 100 * space.y + 10000 * space.z; }
    kernel void number(out int y) { y = space.x; }
    kernel void add_row(in int x, inout int y) { y += x + space.y; }
  ]=])

  it("has its shape if the kernel names y or z, and is otherwise flat", function()
    local grid = new("int", 60):reshape(5, 4, 3)
    kernels.locate(grid)
    assert.same(each_cell(5, 4, 3, code), grid:to_table())
    local flat = new("int", 60)
    kernels.locate:run(grid, flat)
    assert.same(grid:to_table(), flat:to_table())
    kernels.number(grid)
    assert.same(enki.GpuVec.range(60):to_table(), grid:to_table())
  end)

  it("needs one shape", function()
    raises("argument", function()
      kernels.add_row(coded(2, 3), coded(3, 2))
    end, "'x' is 2 x 3 and 'y' is 3 x 2")
  end)

  it("follows the same rule in an expression", function()
    local grid = coded(5, 4, 3)
    assert.equal(60, grid:count("x == space.x + 100 * space.y + 10000 * space.z"))
    assert.same({ 400, 401 }, coded(2, 5):filter("space.y == space.size.y - 1"):to_table())
    assert.same({ 1, 1, 2, 2 }, coded(2, 3):map("space.y"):slice(3):to_table())
    assert.same({ 0, 1, 2, 3 }, coded(2, 2):map("space.x"):to_table())
    assert.same({}, new("int", 0):reshape(0, 3):map("space.y"):to_table())
  end)
end)
