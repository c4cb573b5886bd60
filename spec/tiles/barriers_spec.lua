local enki = require("enki")
local support = require("spec.support")

local list, raises, vec, Space = support.list, support.raises, enki.GpuVec.new, enki.Space

local TILE, TILES, STEP = 64, 4, 9

-- ROTATE hands each cell's `y` to a cell of another subgroup, so the result shows how often the tile did it.
-- All of a case is on line 2.
local ROTATE = "slots[space.cell_index] = y; barrier(); y = slots[(space.cell_index + 9) % 64]; barrier();"
local SOURCE = [=[
  shared int slots[64]; shared int agreed; shared atomic int votes;
  %s kernel tile(64) void f(in int take, uniform int never, inout int y, out int extra) { extra = 0; %s }
]=]
local ROTATED = "bool rotated(inout int y) { ROTATE return true; }"

local function load(case)
  return enki.kernel((SOURCE:format(case.helper or "", case[1]):gsub("ROTATE", { ROTATE = ROTATE })))
end

-- `of(lane, tile)`, both from 0, for each cell.
local function by_cell(of)
  return list(TILE * TILES, function(i)
    return of((i - 1) % TILE, (i - 1) // TILE)
  end)
end

local function own_lane(lane)
  return lane
end

local function own_tile(_, tile)
  return tile
end

local function run(kernel, take_of)
  local ys, extras = vec("int", by_cell(own_lane)), vec("int", TILE * TILES)
  kernel(vec("int", by_cell(take_of)), 0, ys, extras)
  enki.wait()
  return ys:to_table(), extras:to_table()
end

-- `turns` has the number of rotations of each tile.
local function rotated(turns)
  return by_cell(function(lane, tile)
    return (lane + STEP * turns[tile + 1]) % TILE
  end)
end

describe("a barrier under a condition on data", function()
  local SPLITS = {
    function(lane, tile)
      return tile == 2 and lane == 37 and 3 or 0
    end,
    function(lane, tile)
      return tile == 3 and lane == 0 and 0 or 3
    end,
    function(lane)
      return lane < 32 and 3 or 0
    end,
  }

  -- The statements, then the rotations when `take` is 0, 1, 2 and 3.
  for _, case in ipairs({
    { "if (take > 1) { ROTATE }", { 0, 0, 1, 1 } },
    { "if (take > 1) { ROTATE } else { ROTATE }", { 1, 1, 1, 1 } },
    { "if (take > 0) { if (take == 2) { ROTATE } ROTATE }", { 0, 1, 2, 1 } },
    { "bool go = false; if (take > 1) go = true; if (go) { ROTATE }", { 0, 0, 1, 1 } },
    { "for (int i = 0; i < take; i++) { ROTATE }", { 0, 1, 2, 3 } },
    { "int left = take; do { ROTATE } while (left-- > 0);", { 1, 2, 3, 4 } },
    { "for (int i = 0; i < 3; i++) { if (i == take) break; ROTATE }", { 0, 1, 2, 3 } },
    { "for (int i = 0; i < 3; i++) { ROTATE if (i == take) break; }", { 1, 2, 3, 3 } },
    { "for (int i = 0; i < 3; i++) { if (i >= take) continue; ROTATE }", { 0, 1, 2, 3 } },
    { "if (take < 2) return; ROTATE", { 0, 0, 1, 1 } },
    { "for (int i = 0; i < 3; i++) { ROTATE if (i == take) return; }", { 1, 2, 3, 3 } },
    { "for (int i = 0; i < 2; i++) { if (i == take) return; } ROTATE", { 0, 0, 1, 1 } },
    {
      "switch (take) { case 1: ROTATE case 2: ROTATE break; case 3: break; default: ROTATE }",
      { 1, 2, 1, 0 },
    },
    { "extra = take > 1 ? int(rotated(y)) : 0;", { 0, 0, 1, 1 }, helper = ROTATED },
    { "extra = int(take > 1 && rotated(y));", { 0, 0, 1, 1 }, helper = ROTATED },
    { "extra = int(take > 1 || rotated(y));", { 1, 1, 0, 0 }, helper = ROTATED },
    { "while (rotated(y) && extra < take) extra++;", { 1, 2, 3, 4 }, helper = ROTATED },
    { "if (take > 1) rotated(y); else rotated(y);", { 1, 1, 1, 1 }, helper = ROTATED },
    {
      "g(true, y); g(take > 1, y);",
      { 1, 1, 2, 2 },
      helper = "void g(bool go, inout int y) { if (!go) return; ROTATE }",
    },
    {
      "note(take); if (go) { ROTATE }",
      { 0, 0, 1, 1 },
      helper = "bool go; void note(int n) { if (n > 1) go = true; }",
    },
  }) do
    it("works when the tile agrees, and raises `barrier` when it splits: " .. case[1], function()
      local kernel = load(case)
      assert.same(rotated(case[2]), (run(kernel, own_tile)))
      for _, split in ipairs(SPLITS) do
        raises("barrier", function()
          run(kernel, split)
        end, "source:2")
      end
      assert.same(rotated(case[2]), (run(kernel, own_tile)))
    end)
  end
end)

describe("a barrier that the whole tile reaches or skips", function()
  -- The statements, the rotations of each tile, then `extra` when `take` is 0 and 1. It is 1 in odd cells.
  for _, case in ipairs({
    { "if (space.tile_index % 2 == 0) return; ROTATE", { 0, 1, 0, 1 } },
    { "if (space.index >= 128) return; ROTATE", { 1, 1, 0, 0 } },
    { "if (space.cell_index < 64) { ROTATE } if (space.cell_index == 64) { ROTATE }", { 1, 1, 1, 1 } },
    {
      "if (space.cell_index == 5) agreed = space.tile_index; barrier(); for (int i = 0; i < agreed; i++) { ROTATE }",
      { 0, 1, 2, 3 },
    },
    {
      "votes.fetch_add(take * space.tile_index); barrier(); if (votes.load() > 32) { ROTATE }",
      { 0, 0, 1, 1 },
    },
    { "for (int i = 0; i < 3; i++) { ROTATE if (take == 1) continue; extra++; }", { 3, 3, 3, 3 }, { 3, 0 } },
    {
      "for (int i = 0; i < 2; i++) { ROTATE if (i == 1 && take == 1) break; extra++; }",
      { 2, 2, 2, 2 },
      { 2, 1 },
    },
    {
      "for (int i = 0; i < 2; i++) { for (int j = 0; j < 4; j++) { if (j > take) break; extra++; } ROTATE }",
      { 2, 2, 2, 2 },
      { 2, 4 },
    },
    {
      "for (int i = 0; i < 3; i++) { if (i == 0) { ROTATE } if (i > take) break; extra++; } ROTATE",
      { 2, 2, 2, 2 },
      { 1, 2 },
    },
    {
      "for (int i = 0; i < 2; i++, rotated(y)) { if (take == 1) continue; extra++; }",
      { 2, 2, 2, 2 },
      { 2, 0 },
      helper = ROTATED,
    },
    { "switch (take) { case 0: extra = 5; break; default: extra = 7; } ROTATE", { 1, 1, 1, 1 }, { 5, 7 } },
    {
      "if (take == 1) { if (never > 0) { ROTATE } extra = 1; } else extra = 2; ROTATE",
      { 1, 1, 1, 1 },
      { 2, 1 },
    },
    {
      "for (int i = 0; i <= take; i++) { extra++; for (int j = 0; j < never; j++) { ROTATE } } ROTATE",
      { 1, 1, 1, 1 },
      { 1, 2 },
    },
    { "ROTATE if (take == 1) return; extra = 1; if (never > 0) { ROTATE }", { 1, 1, 1, 1 }, { 1, 0 } },
    {
      "extra = g(take, y); ROTATE",
      { 2, 2, 2, 2 },
      { 4, 3 },
      helper = "int g(int n, inout int y) { ROTATE if (n == 1) return 3; return 4; }",
    },
  }) do
    it("is legal: " .. case[1], function()
      local ys, extras = run(load(case), function(lane)
        return lane % 2
      end)
      assert.same(rotated(case[2]), ys)
      assert.same(
        by_cell(function(lane)
          return case[3] and case[3][lane % 2 + 1] or 0
        end),
        extras
      )
    end)
  end
end)

it("combines an atomic in a kernel that checks its barriers", function()
  local total = enki.GpuAtomic.new("int")
  enki
    .kernel([=[
    shared int turns;
    kernel void f(atomic int total) { for (int i = 0; i < turns + 2; i++) { barrier(); total.inc(); } }
  ]=])
    :run(4096, total)
  assert.equal(8192, total:get())
end)

describe("a split that is certain, or rests on in_bounds,", function()
  for _, case in ipairs({
    { "if (space.in_bounds()) { ROTATE }" },
    { "if (space.in_bounds_x() && never == 0) { ROTATE }" },
    { "if (!space.in_bounds()) return; ROTATE" },
    { "bool inside = space.in_bounds(); if (inside) { ROTATE }" },
    { "if (space.in_bounds()) rotated(y);", helper = ROTATED },
    { "if (space.cell_index < 32) { ROTATE }" },
    { "if (space.cell.x == 0) { ROTATE }" },
    { "if (gl_LocalInvocationIndex >= 32u) return; ROTATE" },
    { "if (space.cell_index != 63) rotated(y);", helper = ROTATED },
  }) do
    it("is refused at load, with a hint: " .. case[1], function()
      raises("compile", function()
        load(case)
      end, "source:2", "barrier", "hint")
    end)
  end

  it("has a right form, with only the accesses under the test", function()
    local total = enki.GpuAtomic.new("int")
    enki.kernel([=[
      shared int sums[256];
      kernel void add_up(in int x, atomic int total) {
        int lane = space.cell_index;
        if (space.in_bounds()) sums[lane] = x;
        for (int half = 128; half > 0; half /= 2) {
          barrier();
          if (lane < half) sums[lane] += sums[lane + half];
        }
        if (lane == 0) total.fetch_add(sums[0]);
      }
    ]=])(vec("int", 1000):fill(1), total)
    assert.equal(1000, total:get())
  end)
end)

describe("a fault that splits a tile is reported as that fault", function()
  for _, case in ipairs({
    { "int ones[2] = {1, 1}; if (ones[take] == 1) { ROTATE }", "bounds", 2 },
    { "int threes[2] = {3, 3}; for (int i = 0; i < threes[take]; i++) { ROTATE }", "bounds", 2 },
    { "if (8 / take == 0) return; ROTATE", "arithmetic", 0 },
    { "assert(take == 1); if (take == 1) { ROTATE }", "assert", 0 },
  }) do
    it(case[1], function()
      raises(case[2], function()
        run(load(case), function(lane, tile)
          return tile == 1 and lane == 37 and case[3] or 1
        end)
      end, "cell " .. TILE + 37)
    end)
  end
end)

describe("a partial tile", function()
  local SOURCE_OF_TEST = "kernel tile(4, 4, 2) void f(atomic int n) { barrier(); if (%s) n.inc(); }"

  -- The test, then the axes that it asks about.
  for _, case in ipairs({
    { "space.in_bounds_x()", "x" },
    { "space.in_bounds_y()", "y" },
    { "space.in_bounds_z() && space.in_bounds_x()", "xz" },
    { "space.in_bounds()", "xyz" },
  }) do
    it("is refused on each axis that the kernel does not ask about: " .. case[1], function()
      local count = enki.kernel(SOURCE_OF_TEST:format(case[1]))
      for axis, size in pairs({ x = { 5, 4, 2 }, y = { 4, 7, 2 }, z = { 8, 4, 3 } }) do
        local n = enki.GpuAtomic.new("int")
        local function run_count()
          count:run(Space.gpu_xyz(table.unpack(size)), n)
        end
        if case[2]:find(axis) then
          run_count()
          assert.equal(size[1] * size[2] * size[3], n:get())
        else
          raises("argument", run_count, "in_bounds")
          assert.equal(0, n:get())
        end
      end
    end)
  end
end)

describe("a loop that strides over 100,000 ones", function()
  local SOURCE_OF_LOOP = [=[
    kernel void f(in int xs[], atomic int total) {
      int sum = 0;
      for (int i = int(%s); i < xs.length(); i += int(%s)) sum += xs[i];
      total.fetch_add(sum);
    }
  ]=]

  -- The start, the stride, and the total that four tiles should reach.
  for _, case in ipairs({
    { "gl_GlobalInvocationID.x", "gl_NumWorkGroups.x * gl_WorkGroupSize.x", 100000 },
    { "space.index", "gl_NumWorkGroups.x * 256u", 100000 },
    { "space.cell_index", "space.tile_size.x", 400000 },
    { "gl_LocalInvocationID.x", "gl_WorkGroupSize.x", 400000 },
    { "space.index", "space.size.x", 100000, is_always_right = true },
  }) do
    it(("by %s misses none, or is refused on partial tiles"):format(case[2]), function()
      local add_up, ones = enki.kernel(SOURCE_OF_LOOP:format(case[1], case[2])), vec("int", 100000):fill(1)
      for _, cells in ipairs({ 1024, 1000 }) do
        local total = enki.GpuAtomic.new("int")
        local ran, problem = pcall(add_up.run, add_up, cells, ones, total)
        if ran or cells == 1024 or case.is_always_right then
          assert.equal(case[3], total:get(), problem)
        else
          assert.matches("enki[argument]", problem, 1, true)
        end
      end
    end)
  end

  local GRID = "int(gl_NumWorkGroups.x * gl_WorkGroupSize.x)"
  for _, loop in ipairs({
    "for (int i = 99999 - space.index; i >= 0; i -= GRID)",
    "if (space.in_bounds()) for (int i = space.index; i < 100000; i += GRID)",
    "for (int k = 0; k < 400; k++) if (k * 256 + space.cell_index < 100000)",
  }) do
    it("is refused on partial tiles: " .. loop, function()
      local count =
        enki.kernel(("kernel void f(atomic int n) { %s n.inc(); }"):format(loop:gsub("GRID", GRID)))
      raises("argument", function()
        count:run(1000, enki.GpuAtomic.new("int"))
      end, "whole tiles", "stride by `space.size.x`")
    end)
  end
end)
