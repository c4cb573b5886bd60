local enki = require("enki")
local support = require("spec.support")

local list, Space = support.list, enki.Space

local Place = enki.struct([=[
  struct Place { ivec3 position, cell, tile, tile_size, size; int cell_index, tile_index; bool glsl_agrees; };
]=])

local LOCATE = [=[
  kernel TILE void locate(out Place place) {
    bool glsl_agrees = ivec3(gl_GlobalInvocationID) == ivec3(space.x, space.y, space.z)
      && ivec3(gl_LocalInvocationID) == space.cell && int(gl_LocalInvocationIndex) == space.cell_index
      && ivec3(gl_WorkGroupID) == space.tile && ivec3(gl_WorkGroupSize) == space.tile_size
      && ivec3(gl_NumWorkGroups) == (space.size + space.tile_size - 1) / space.tile_size;
    place = Place(ivec3(space.x, space.y, space.z), space.cell, space.tile, space.tile_size, space.size,
                  space.cell_index, space.tile_index, glsl_agrees);
  }
]=]

local function locator(tile)
  return enki.kernel(LOCATE, { use = { Place }, define = { TILE = tile or "" } })
end

local function check_places(kernel, space, size, tile_size)
  local places = enki.GpuVec.new(Place, size[1] * size[2] * size[3])
  kernel:run(space, places)
  for i, place in ipairs(places:to_table()) do
    local position = { (i - 1) % size[1], (i - 1) // size[1] % size[2], (i - 1) // size[1] // size[2] }
    local cell, tile, cell_index, tile_index = {}, {}, 0, 0
    for axis = 3, 1, -1 do
      cell[axis], tile[axis] = position[axis] % tile_size[axis], position[axis] // tile_size[axis]
      cell_index = cell_index * tile_size[axis] + cell[axis]
      tile_index = tile_index * math.ceil(size[axis] / tile_size[axis]) + tile[axis]
    end
    assert.same({
      position = position,
      cell = cell,
      tile = tile,
      tile_size = tile_size,
      size = size,
      cell_index = cell_index,
      tile_index = tile_index,
      glsl_agrees = true,
    }, place)
  end
end

describe("a cell knows its place", function()
  local locate = locator()

  it("in the default tiles", function()
    check_places(locate, 300, { 300, 1, 1 }, { 256, 1, 1 })
    check_places(locate, Space.gpu_xy(19, 17), { 19, 17, 1 }, { 16, 16, 1 })
    check_places(locate, Space.gpu_xyz(9, 9, 5), { 9, 9, 5 }, { 8, 8, 4 })
  end)

  it("in the tiles that the space asks for", function()
    check_places(locate, Space.gpu_x(20):tile(7), { 20, 1, 1 }, { 7, 1, 1 })
    check_places(locate, Space.gpu_xy(7, 11):tile(3, 5), { 7, 11, 1 }, { 3, 5, 1 })
    check_places(locate, Space.gpu_xyz(5, 4, 7):tile(2, 3, 4), { 5, 4, 7 }, { 2, 3, 4 })
  end)

  it("in the tile that the kernel fixes, which the space may repeat but not contradict", function()
    local fixed = locator("tile(2 + 2, 3)")
    check_places(fixed, Space.gpu_xy(9, 7), { 9, 7, 1 }, { 4, 3, 1 })
    check_places(fixed, Space.gpu_xy(9, 7):tile(4, 3), { 9, 7, 1 }, { 4, 3, 1 })
    check_places(fixed, 9, { 9, 1, 1 }, { 4, 3, 1 })
    support.raises("argument", function()
      fixed:run(Space.gpu_xy(9, 7):tile(3, 4), enki.GpuVec.new(Place, 63))
    end, "tile", "4 x 3", "3 x 4")
  end)
end)

describe("a tile", function()
  local most = enki.device().max_tile_cells

  it("may be as large as the device allows, and no larger", function()
    local source = "shared atomic int n; kernel TILE void f(out int y) { n.inc(); barrier(); y = n.load(); }"
    local count, ys = enki.kernel(source, { define = { TILE = "" } }), enki.GpuVec.new("int", 2 * most)
    count:run(Space.gpu_x(2 * most):tile(most), ys)
    assert.same({ most, most }, { ys:get(1), ys:get(2 * most) })
    support.raises("limit", function()
      count:run(Space.gpu_x(2 * most):tile(2 * most), ys)
    end, tostring(most))
    support.raises("limit", function()
      enki.kernel(source, { define = { TILE = ("tile(%d, 2)"):format(most) } })
    end, tostring(most))
  end)

  it("cannot be empty", function()
    support.raises("argument", function()
      Space.gpu_x(8):tile(0)
    end, "tile")
    support.raises("compile", function()
      enki.kernel("kernel tile(0) void f() {}")
    end, "tile")
  end)
end)

describe("a space that is not whole tiles", function()
  it("is refused if the kernel never asks in_bounds", function()
    local count = enki.kernel("kernel tile(8, 4) void count(atomic int n) { barrier(); n.inc(); }")
    local n = enki.GpuAtomic.new("int")
    for _, space in ipairs({ Space.gpu_xy(9, 4), Space.gpu_xy(8, 5), 8 }) do
      support.raises("argument", function()
        count:run(space, n)
      end, "in_bounds")
    end
    count:run(Space.gpu_xy(16, 8), n)
    count:run(Space.gpu_xy(0, 5), n)
    assert.equal(128, n:get())
  end)

  it("is refused along an axis that the kernel does not ask about", function()
    local count = enki.kernel(
      "kernel tile(8, 4) void count(atomic int n) { barrier(); if (space.in_bounds_x()) n.inc(); }"
    )
    local n = enki.GpuAtomic.new("int")
    support.raises("argument", function()
      count:run(Space.gpu_xy(9, 5), n)
    end, "along y", "in_bounds_y()")
    count:run(Space.gpu_xy(9, 4), n)
    assert.equal(36, n:get())
  end)

  it("runs its outside cells, which read zero and write nothing", function()
    local all = enki.GpuVec.new("int", 40):fill(1)
    local sum, inside = enki.GpuAtomic.new("int"), enki.GpuAtomic.new("ivec4")
    enki
      .kernel([=[
        kernel tile(4, 2, 2) void f(inout int x, atomic int sum, atomic ivec4 inside) {
          barrier();
          sum.fetch_add(x + 1000);
          inside.fetch_add(ivec4(space.in_bounds_x(), space.in_bounds_y(), space.in_bounds_z(), space.in_bounds()));
          x = 5;
        }
      ]=])
      :run(Space.gpu_xyz(5, 3, 1), all, sum, inside)
    assert.equal(8 * 4 * 2 * 1000 + 15, sum:get())
    assert.same({ 5 * 4 * 2, 8 * 3 * 2, 8 * 4 * 1, 15 }, inside:get())
    assert.same(
      list(40, function(i)
        return i <= 15 and 5 or 1
      end),
      all:to_table()
    )
  end)

  it("may take its size from the device", function()
    local careful, careless = enki.kernel([=[
      kernel tile(16) void careful(atomic ivec2 n) { barrier(); n.fetch_add(ivec2(1, space.in_bounds())); }
      kernel tile(16) void careless(atomic ivec2 n) { barrier(); n.fetch_add(ivec2(1)); }
    ]=])
    local n, size = enki.GpuAtomic.new("ivec2"), enki.GpuAtomic.new("int", 35)
    careful:run(size, n)
    assert.same({ 48, 35 }, n:get())
    support.raises("argument", function()
      careless:run(size, n)
      enki.wait()
    end, "in_bounds")
    assert.same({ 48, 35 }, n:get())
  end)
end)
