local enki = require("enki")
local support = require("spec.support")

local vec = enki.GpuVec.new

describe("a parameter", function()
  it("that is uniform takes a Lua value of any type, or a GpuAtomic #float64", function()
    local kernel = enki.kernel([=[
      struct Options { int8_t small; double large; };
      kernel void f(uniform bool flag, uniform i64 big, uniform mat2 m, uniform Options options, out dvec4 seen) {
        seen = dvec4(flag, big, m[1][0], options.large + int(options.small));
      }
    ]=])
    local seen, options = vec("dvec4", 1), { small = -3, large = 0.5 }
    kernel(true, 1 << 40, { { 1, 2 }, { 3, 4 } }, options, seen)
    assert.same({ 1, 1 << 40, 3, -2.5 }, seen:get(1))
    local atomic = enki.GpuAtomic.new
    kernel(atomic("bool", false), atomic("i64", -7), atomic("mat2", { { 5, 6 }, { 7, 8 } }), options, seen)
    assert.same({ 0, -7, 7, -2.5 }, seen:get(1))
  end)

  it("that is `out` keeps whatever the cell does not assign", function()
    local points = vec("ivec2", { { 1, 2 }, { 3, 4 }, { 5, 6 } })
    enki.kernel([=[
      kernel void f(out ivec2 p) {
        if (space.index == 0) p = ivec2(0);
        if (space.index == 1) p.y = 9;
      }
    ]=])(points)
    assert.same({ { 0, 0 }, { 3, 9 }, { 5, 6 } }, points:to_table())
  end)

  it("that is an array has the length of the view that it is given", function()
    local data, seen = enki.GpuAtomicVec.new("int", { 1, 2, 3, 4, 5, 6 }), vec("ivec4", 1)
    enki.kernel([=[
      kernel void f(in int xs[], atomic int bins[], out ivec4 seen) {
        seen = ivec4(xs.length(), xs[0], bins.length(), bins[0].load());
      }
    ]=])(data:slice(2, 3), data:slice(4, 6), seen)
    assert.same({ 2, 2, 3, 4 }, seen:get(1))
  end)

  it("that is a writable array takes every kind of assignment, and each index is evaluated once", function()
    local data = vec("ivec3", 4):fill({ 1, 2, 3 })
    enki
      .kernel([=[
        kernel void f(inout ivec3 xs[]) {
          int i = 0;
          xs[i++] *= 2;
          xs[i++].zx = ivec2(7, 8);
          int old = xs[i++][1]++;
          xs[i].x = xs[i].y = old * 10 + i;
          xs[i][i - 1] <<= --xs[0].x;
        }
      ]=])
      :run_unchecked(1, data)
    assert.same({ { 1, 4, 6 }, { 8, 2, 7 }, { 1, 3, 3 }, { 23, 23, 6 } }, data:to_table())
  end)

  it("of bytes leaves its neighbours to the other cells", function()
    local data = vec("uint8_t", 1001):fill(255)
    enki.kernel("kernel void f(inout u8 xs[]) { xs[space.x * 2] = u8(space.x); }"):run_unchecked(501, data)
    assert.same(
      support.list(1001, function(i)
        return i % 2 == 0 and 255 or i // 2 % 256
      end),
      data:to_table()
    )
  end)
end)

describe("a helper function", function()
  it("takes arrays, atomics, queues and maps by name, through other helpers too", function()
    local kernel = enki.kernel([=[
      int last(in int xs[]) { return xs[xs.length() - 1]; }
      void note(atomic int n, atomic int bins[], append int found, int x) {
        n.fetch_add(x);
        bins[x % 2].inc();
        found.push(x);
      }
      void tally(atomic int counts[int], int key) { counts[key].inc(); }
      void both(in int a[], in int b[], atomic int n, atomic int bins[], append int found) {
        note(n, bins, found, last(a));
        note(n, bins, found, last(b));
      }
      kernel void f(in int a[], in int b[], atomic int n, atomic int bins[], append int found, atomic int m[int]) {
        both(b, a, n, bins, found);
        tally(m, last(a));
      }
    ]=])
    local sum, bins = enki.GpuAtomic.new("int"), enki.GpuAtomicVec.new("int", 2)
    local found, map = enki.GpuQueue.new("int", 2), enki.GpuAtomicMap.new("int", "int", 1)
    kernel:run(1, vec("int", { 1, 4 }), vec("int", { 5, 6, 9 }), sum, bins, found, map)
    assert.same({ 13, { 1, 1 }, 2, { [4] = 1 } }, { sum:get(), bins:to_table(), #found, map:to_table() })
  end)

  it("can be overloaded, declared ahead, and given a local array", function()
    local seen = vec("ivec4", 1)
    enki.kernel([=[
      int kind(int x);
      int kind(float x) { return 2; }
      int kind(in int xs[]) { return 3 + 10 * xs.length(); }
      int sum(int pair[2]) { return pair[0] + pair[1]; }
      kernel void f(in int xs[], out ivec4 seen) {
        int pair[2] = {20, 22};
        seen = ivec4(kind(xs[0]), kind(1.0), kind(xs), sum(pair));
      }
      int kind(int x) { return 1; }
    ]=])(vec("int", 5), seen)
    assert.same({ 1, 2, 53, 42 }, seen:get(1))
  end)

  it("writes its `out` and `inout` parameters back to indexed elements", function()
    local data, result = vec("ivec2", { { 1, 2 }, { 3, 4 }, { 5, 6 } }), vec("int", 1)
    enki
      .kernel([=[
        void swap(inout int a, inout int b) { int t = a; a = b; b = t; }
        int produce(out ivec2 p) { p = ivec2(8, 9); return 100; }
        kernel void f(inout ivec2 xs[], out int result) {
          int i = 0, scratch[2] = {30, 40};
          swap(xs[i++].x, xs[1][i]);
          swap(scratch[i], xs[0].y);
          result = produce(xs[i + 1]) + scratch[1];
        }
      ]=])
      :run_unchecked(1, data, result)
    assert.same({ { 4, 40 }, { 3, 1 }, { 8, 9 } }, data:to_table())
    assert.equal(102, result[1])
  end)
end)

describe("space", function()
  local locate = enki.kernel([=[
    kernel void locate(out ivec4 cell, out ivec3 size, atomic uint runs) {
      if (space.in_bounds() && space.in_bounds_x() && space.in_bounds_y() && space.in_bounds_z()) runs.inc();
      cell = ivec4(space.x, space.y, space.z, space.index);
      size = space.size;
    }
  ]=])

  for _, extent in ipairs({
    { 1 },
    { 257 },
    { 17, 19 },
    { 1, 300 },
    { 5, 7, 9 },
    { 67, 11, 13 },
    { 0 },
    { 4, 0, 4 },
  }) do
    it("runs each cell of " .. table.concat(extent, " x ") .. " once", function()
      local space = enki.Space[("gpu_xyz"):sub(1, 4 + #extent)](table.unpack(extent))
      local width, height, depth = extent[1], extent[2] or 1, extent[3] or 1
      local count, expected = width * height * depth, {}
      local cells, sizes, runs = vec("ivec4", count + 1), vec("ivec3", count), enki.GpuAtomic.new("uint")
      locate:run(space, cells, sizes, runs)
      for i = 0, count - 1 do
        expected[i + 1] = string.pack("i4i4i4i4", i % width, i // width % height, i // (width * height), i)
      end
      assert.equal(count, runs:get())
      assert.is_true(table.concat(expected) .. ("\0"):rep(16) == cells:to_bytes())
      assert.is_true(string.pack("i4i4i4", width, height, depth):rep(count) == sizes:to_bytes())
    end)
  end

  it("can need more workgroups than one dimension of a dispatch holds", function()
    local count = enki.kernel(
      "kernel void f(atomic uint n) { if (space.index % 4096 == 0 || space.x == space.size.x - 1) n.inc(); }",
      { combine = false }
    )
    local runs = enki.GpuAtomic.new("uint")
    count:run(4200 * 4096 + 2, runs)
    assert.equal(4202, runs:get())
  end)

  it("is a value that :tile leaves alone", function()
    local space = enki.Space.gpu_xy(4, 6)
    assert.are_not.equal(space, space:tile(2, 2))
    assert.equal("Space(4 x 6)", tostring(space))
  end)

  it("refuses sizes that make no sense", function()
    for _, sizes in ipairs({ { 1 }, { 1, 2, 3 }, { -1, 1 }, { 1, 0.5 }, { 1, "2" } }) do
      support.raises("argument", function()
        enki.Space.gpu_xy(table.unpack(sizes))
      end)
    end
    support.raises("limit", function()
      enki.Space.gpu_xyz(1 << 30, 1 << 30, 16)
    end, "2^31 - 1")
  end)
end)
