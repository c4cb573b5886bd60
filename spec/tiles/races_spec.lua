local enki = require("enki")
local support = require("spec.support")

local list = support.list

local Parts = enki.struct("struct Parts { uint8_t a, b; vec3 v; double d; };")

-- The body's first line is line 1 of the source, which no file holds.
local function debug_run(body, space)
  local kernel = enki.kernel(
    "shared int s[128]; shared Parts sp; kernel void f(inout int xs[], inout Parts ps[], atomic int flag) { int i = space.index; "
      .. body
      .. " }",
    { use = { Parts } }
  )
  local xs = enki.GpuVec.new("int", 1024)
  kernel:run_debug(space or 1024, xs, enki.GpuVec.new(Parts, 1024), enki.GpuAtomic.new("int"))
  return xs:to_table()
end

local function assert_race(body, name, index, cells, space)
  local message = support.raises("race", function()
    debug_run(body, space)
  end, "'" .. name .. "'", "index " .. index .. " ")
  local named = {}
  for cell in message:gmatch("cell (%(?%d[%d, ]*%)?) ") do
    named[#named + 1] = cell
  end
  table.sort(named)
  table.sort(cells)
  assert.same(cells, named, message)
  return message
end

describe("run_debug names the array, the index and both cells of", function()
  it("two writes, and the line", function()
    local message =
      assert_race("\nint unrelated = 0;\nxs[i == 900 ? 17 : i] = i;\n", "xs", 17, { "17", "900" })
    assert.matches("kernel source:3", message, 1, true)
  end)

  it("two writes by neighbours in one subgroup", function()
    assert_race("xs[i == 5 ? 4 : i] = i;", "xs", 4, { "4", "5" })
  end)

  it("a read and a write, whichever cell is first", function()
    assert_race("xs[i] = 1; if (i == 700) flag.fetch_add(xs[3]);", "xs", 3, { "3", "700" })
    assert_race("if (i == 3) flag.fetch_add(xs[700]); xs[i] = 1;", "xs", 700, { "3", "700" })
  end)

  it("a write by one of two readers", function()
    assert_race(
      "int x = i == 8 || i == 600 ? xs[2] : 0; if (i == 600) xs[2] = x + 1;",
      "xs",
      2,
      { "8", "600" }
    )
  end)

  it("a whole struct and one of its fields #float64", function()
    assert_race("if (i == 1) ps[9] = ps[10]; if (i == 2) ps[9].v.y = 1.0;", "ps", 9, { "1", "2" })
  end)

  it("swizzles that overlap", function()
    assert_race("if (i == 1) ps[9].v.xz = vec2(1); if (i == 2) ps[9].v.zy += 1.0;", "ps", 9, { "1", "2" })
  end)

  it("a race in two dimensions", function()
    assert_race("xs[i == 70 ? 1 : i] = 1;", "xs", 1, { "(1, 0)", "(6, 2)" }, enki.Space.gpu_xy(32, 32))
  end)

  it("shared memory with no barrier", function()
    assert_race("if (i == 300) s[6] = 1; if (i == 500) xs[i] = s[6];", "s", 6, { "300", "500" })
  end)

  it("shared memory that is written again before a second barrier", function()
    assert_race(
      "if (i == 9) s[6] = 1; barrier(); if (i == 200) xs[i] = s[6]; if (i == 9) s[6] = 2;",
      "s",
      6,
      { "9", "200" }
    )
  end)

  it("two tiles, which no barrier orders", function()
    assert_race(
      "if (i == 1) xs[0] = 1; barrier(); if (i == 256) flag.fetch_add(xs[0]);",
      "xs",
      0,
      { "1", "256" }
    )
  end)

  it("a message whose flag is relaxed", function()
    assert_race(
      "if (i == 0) { xs[0] = 1; flag.store(1); } if (i == 999) { int f = flag.load(); xs[1] = xs[0] + f; }",
      "xs",
      0,
      { "0", "999" }
    )
  end)

  it("shared memory, after a fence and a barrier that came too early", function()
    assert_race(
      "int turn = flag.inc(); memoryBarrierShared(); barrier(); if (i == 1 || i == 99) s[0] = turn;",
      "s",
      0,
      { "1", "99" }
    )
  end)

  it("two subgroups, which a subgroup's barrier does not order", function()
    assert_race("if (i == 0) xs[0] = 1; subgroupBarrier(); if (i == 200) xs[0] = 2;", "xs", 0, { "0", "200" })
  end)

  it("a message that is acquired, but was written after its release", function()
    assert_race("flag.inc(Ordering.AcqRel); if (i == 0 || i == 999) xs[0] = i;", "xs", 0, { "0", "999" })
  end)

  it("a write through a helper", function()
    local kernel = enki.kernel(
      "void put(out int to[], int at) { to[at] = 1; } kernel void f(out int ys[]) { put(ys, 0); }"
    )
    kernel:run_debug(2, enki.GpuVec.new("int", 1))
    support.raises("race", enki.wait, "'ys'", "index 0", "cell 0", "cell 1")
  end)
end)

describe("run_debug raises nothing, and computes the result, for", function()
  local function check(body, expected)
    assert.same(
      list(1024, function(i)
        return expected(i - 1)
      end),
      debug_run(body)
    )
  end

  it("a permutation that each cell updates again", function()
    check("int j = i ^ 341; xs[j] = i; xs[j] += xs[j];", function(i)
      return 2 * (i ~ 341)
    end)
  end)

  it("an element that all only read", function()
    check("if (i > 0) xs[i] = xs[0] + i;", function(i)
      return i
    end)
  end)

  it("different fields, bytes and components of one element #float64", function()
    check(
      [=[
        int j = i / 8;
        switch (i % 8) {
          case 0: ps[j].a = uint8_t(1); break;
          case 1: ps[j].b++; break;
          case 2: ps[j].v.zx = vec2(1); break;
          case 3: ps[j].v[j % 1 + 1] = 1.0; break;
          case 4: ps[j].d += 1.0; break;
        }
        if (space.cell_index == 0) sp.v.x = 2.0;
        if (space.cell_index == 1) sp.v.yz = vec2(3);
        barrier();
        xs[i] = int(ps[j].a + ps[j].b) + int(dot(ps[j].v, sp.v) + ps[j].d);
      ]=],
      function()
        return 11
      end
    )
  end)

  it("a reduction with barriers, in shared memory that each tile has to itself", function()
    check(
      [=[
        int c = space.cell_index;
        if (c < 128) s[c] = i;
        for (int width = 64; width > 0; width /= 2) {
          barrier();
          if (c < width) s[c] += s[c + width];
        }
        barrier();
        xs[i] = s[0];
      ]=],
      function(i)
        return i // 256 * 256 * 128 + 127 * 64
      end
    )
  end)

  it("a message that is released and acquired", function()
    check(
      "xs[i] = 1; if (flag.inc(Ordering.AcqRel) == 1023) for (int j = 0; j < 1024; j++) xs[j] += j;",
      function(i)
        return i + 1
      end
    )
  end)

  it("a message behind fences", function()
    check(
      "xs[i] = 1; memoryBarrier(); if (flag.inc() == 1023) { memoryBarrier(); for (int j = 0; j < 1024; j++) xs[j] += j; }",
      function(i)
        return i + 1
      end
    )
  end)

  it("an exchange within a subgroup, across its barrier", function()
    check(
      "xs[i] = i; subgroupBarrier(); int other = xs[i ^ 1]; subgroupBarrier(); xs[i] = other;",
      function(i)
        return i ~ 1
      end
    )
  end)

  it("what a whole tile wrote, released by one of its cells after a barrier", function()
    check(
      [=[
        xs[i] = 1;
        barrier();
        if (space.cell_index == 0) s[0] = flag.inc(Ordering.AcqRel);
        barrier();
        if (s[0] == 3) for (int j = space.cell_index; j < 1024; j += 256) xs[j] += j;
      ]=],
      function(i)
        return i + 1
      end
    )
  end)

  it("one run after another over the same vec", function()
    local shift, xs =
      enki.kernel("kernel void f(uniform int by, inout int xs[]) { xs[(space.index + by) % 100]++; }"),
      enki.GpuVec.new("int", 100)
    enki.flow(function()
      for by = 1, 3 do
        shift:run_debug(100, by, xs)
      end
    end)
    assert.same({ 3, 3 }, { xs:get(1), xs:get(100) })
  end)
end)
