-- Faults of real drivers. On every device each gives the right answer, or `limit` by name.
local enki = require("enki")
local support = require("spec.support")

local list = support.list

local device = enki.device()
-- Mesa 22 does, and 25 does not. Those between are taken at enki's word.
local MESA = device.name:find("llvmpipe") and tonumber(device.driver:match("Mesa (%d+)")) or math.huge
local CAPS_LOOPS = MESA <= 22 or MESA < 25 and require("enki.core").target().loop_cap > 0

local function advanced(steps)
  local state = 1
  for _ = 1, steps do
    state = state * 1664525 + 1013904223 & 0xffffffff
  end
  return state
end

describe("long loops", function()
  local SOURCE = [=[
    kernel void walk(uniform int steps, atomic uint lowest, atomic uint highest) {
      uint state = 1u;
      LOOP state = state * 1664525u + 1013904223u;
      lowest.fetch_min(state);
      highest.fetch_max(state);
    }
  ]=]

  local function walk(loop, cells, steps)
    local lowest, highest = enki.GpuAtomic.new("uint", 0xffffffff), enki.GpuAtomic.new("uint")
    enki.kernel(SOURCE, { define = { LOOP = loop } }):run(cells, steps, lowest, highest)
    assert.same({ advanced(steps), advanced(steps) }, { lowest:get(), highest:get() })
  end

  for _, loop in ipairs({
    "for (int i = 0; i < steps; i++)",
    "for (int i = 0; i < 100000; i++)",
    "for (int i = 0; i < 400; i++) for (int j = 0; j < 250; j++)",
    "int left = steps; while (left-- > 0)",
  }) do
    it("are exact, or raise `limit`: " .. loop, function()
      if CAPS_LOOPS then
        support.raises("limit", function()
          walk(loop, 1, 100000)
        end, "walk", "loop", "65535")
      else
        walk(loop, 1, 100000)
      end
    end)
  end

  it("that fit the driver's budget as written still fit when combined", function()
    walk("for (int i = 0; i < steps; i++)", 600, 60000)
    walk("for (int i = 0; i < 60000; i++)", 600, 60000)
    walk("for (int i = 0; i < 5000; i++)", 20000, 5000)
    walk("for (int i = 0; i < 100; i++)", 300000, 100)
  end)

  it("fit as well beside bins, retries and queues #float64", function()
    local cells = 100000
    local bins, sums = enki.GpuAtomicVec.new("int", 4096), enki.GpuAtomicVec.new("double", 2)
    local found = enki.GpuQueue.new("int", cells)
    enki
      .kernel([=[
        kernel void f(atomic int bins[], atomic double sums[], append int found) {
          for (int i = 0; i < 40; i++) {
            bins[(space.index + i) % 4096].inc();
            sums[i % 2].fetch_add(1.0);
          }
          found.push(space.index);
        }
      ]=])
      :run(cells, bins, sums, found)
    local total = 0
    for _, count in ipairs(bins:to_table()) do
      total = total + count
    end
    assert.same({ 40 * cells, { 20 * cells, 20 * cells }, cells }, { total, sums:to_table(), #found })
  end)

  it("fit when a workgroup would like more cells, to pay for its bins", function()
    local bins = enki.GpuAtomicVec.new("int", 4096)
    local source = [=[
      kernel void f(atomic int bins[]) {
        uint state = uint(space.index);
        for (int i = 0; i < 1000; i++) state = state * 1664525u + (state >> 7);
        bins[state % 4096u].inc();
      }
    ]=]
    enki.kernel(source):run(40000, bins)
    assert.equal(40000, bins:sum())
  end)

  it("fit when each cell has many pushes to flush", function()
    local cells, found = 3000000, enki.GpuQueue.new("uint8_t", 36000000)
    enki
      .kernel("kernel void f(append uint8_t q) {" .. ("q.push(uint8_t(1));"):rep(12) .. "}")
      :run(cells, found)
    assert.equal(12 * cells, found:to_vec():sum())
  end)

  it("fit when each retry of an update runs one", function()
    local cells, total, n = 1000000, enki.GpuAtomic.new("int"), enki.GpuAtomic.new("int")
    enki
      .kernel([=[
      int plus_bits(int sum, int x) { for (int i = 0; i < 64; i++) sum += int(uint64_t(x) >> i & 1ul); return sum; }
      kernel void f(uniform int x, atomic int total, atomic int n) { total.fetch_update(plus_bits, x); n.inc(); }
    ]=])
      :run(cells, 7, total, n)
    assert.same({ 3 * cells, cells }, { total:get(), n:get() })
  end)

  it("that barely fit as written are not cut short by the merge #float64", function()
    local source = [=[
      kernel void f(uniform int steps, atomic double bins[]) {
        uint state = 1u;
        for (int i = 0; i < steps; i++) state = state * 1664525u + 1013904223u;
        bins[space.index].fetch_add(double(state));
      }
    ]=]
    for _, combine in ipairs({ false, true }) do
      local bins = enki.GpuAtomicVec.new("double", 256)
      enki.kernel(source, { combine = combine }):run(256, 65500, bins)
      assert.equal(advanced(65500), bins:get(256))
    end
  end)
end)

describe("local arrays", function()
  local SOURCE = [=[
    kernel void f(uniform int at, out int y) {
      int squares[N];
      for (int i = 0; i < N; i++) squares[i] = i * i + space.index;
      y = squares[at];
    }
  ]=]

  it("work at 1,024 words", function()
    local ys = enki.GpuVec.new("int", 3)
    enki.kernel(SOURCE, { define = { N = 1024 } })(1000, ys)
    assert.same({ 1000000, 1000001, 1000002 }, ys:to_table())
  end)

  it("are refused at a size that crashes a driver, however it is reached", function()
    for _, source in ipairs({
      (SOURCE:gsub("N", "262144")),
      "int table[262144]; kernel void f(out int y) { y = table[space.index]++; }",
      "int g(int i) { int a[12000]; a[i] = i; return a[0]; } kernel void f(out int y) { y = g(1) + g(2) + g(3); }",
    }) do
      support.raises("limit", function()
        enki.kernel(source)
      end, "bytes")
    end
  end)
end)

-- Mesa 26 can run a load at a uniform address although no lane reaches it.
describe("a load that no cell reaches does no harm", function()
  for name, body in pairs({
    ["in a loop that all have left"] = "for (int i = 0; i < space.index % 3; i++) y += xs[i * far * (i - 1)];",
    ["in a loop over an empty vec"] = "for (int i = 0; i < none.length(); i++) y += none[i + far];",
    ["behind a guard"] = "if (space.index < 0) y += xs[far];",
    ["behind a guard of its own index"] = "if (far >= 0 && far < xs.length()) y += xs[far];",
    ["behind a guard that the host can prove"] = "if (far < 1) y += xs[max(far, 0)];",
    ["after the test that ends its loop"] = "for (int i = far; i >= 0 && i < xs.length(); i++) y += xs[i];",
    ["after a break"] = "for (int i = 0; i < 9; i++) { if (far + i > space.index) break; y += xs[far + i]; }",
    ["in an atomic array"] = "for (int i = 0; i < space.index % 3; i++) y += cells[i * far * (i - 1)].load();",
  }) do
    it(name, function()
      local ys = enki.GpuVec.new("int", 100)
      enki.kernel(
        "kernel void f(uniform int far, in int xs[], in int none[], atomic int cells[], inout int y) {"
          .. body
          .. "}"
      )(
        1 << 29,
        enki.GpuVec.new("int", { 1 }),
        enki.GpuVec.new("int", 0),
        enki.GpuAtomicVec.new("int", { 1 }),
        ys
      )
      assert.same(
        list(100, function(i)
          return body:find("% 3", 1, true) and (i - 1) % 3 or 0
        end),
        ys:to_table()
      )
    end)
  end

  it("behind its own check, in a loop that the driver unrolls", function()
    local xs = enki.GpuVec.new("int", 40):fill(1)
    xs[27] = 1 << 30
    local ys = enki.GpuVec.new("int", 10)
    enki.kernel([=[
      kernel void f(uniform int first, in int xs[], inout int y) {
        if (space.index > first)
          for (int turn = 0; turn < 11; turn++)
            for (int i = 32; i > 1; i--) y += xs[xs[first + i]];
      }
    ]=])(0, xs, ys)
    support.raises("bounds", enki.wait, "'xs'", tostring(1 << 30))
    assert.equal(11 * 30, ys[10])
  end)

  it("in a loop over an index, after some cells have returned", function()
    local ys = enki.GpuVec.new("int", 10)
    enki.kernel([=[
      kernel void f(uniform int first, in int xs[], inout int y) {
        if (space.index % 8 == 0) return;
        for (int i = first; i <= space.index; i++) y += xs[i];
      }
    ]=])(2, enki.GpuVec.new("int", 10):fill(1), ys)
    assert.same({ 0, 0, 1, 2, 3, 4, 5, 6, 0, 8 }, ys:to_table())
  end)

  it("and one that all reach, far out of bounds, raises", function()
    local ys = enki.GpuVec.new("int", 100):fill(7)
    enki.kernel("kernel void f(uniform int far, in int xs[], out int y) { y = xs[far]; }")(
      1 << 30,
      enki.GpuVec.new("int", { 1 }),
      ys
    )
    support.raises("bounds", enki.wait, "'xs'", tostring(1 << 30))
    assert.equal(0, ys:get(100))
  end)
end)

describe("a value from a loop's last turn stays each cell's own:", function()
  local CELLS = 24

  -- Each gives the number of its turn, from 1.
  for source, step in pairs({
    ["a load"] = "last = xs[i++ & 7]",
    ["an atomic's result"] = "last = turns[space.index].fetch_add(1) + 1",
  }) do
    for _, loop in ipairs({
      "do STEP; while (last < wanted);",
      "while ((STEP) < wanted) {}",
      "for (;;) { STEP; if (last >= wanted) break; }",
    }) do
      it(("%s, in `%s`"):format(source, loop), function()
        local wanted = list(CELLS, function(i)
          return i * 3 % 8 + 1
        end)
        local ys = enki.GpuVec.new("int", CELLS)
        enki.kernel(
          "kernel void f(in int wanted, in int xs[], atomic int turns[], out int y) { int i = 0, last; "
            .. loop
            .. " y = last; }",
          { define = { STEP = step } }
        )(
          enki.GpuVec.new("int", wanted),
          enki.GpuVec.new("int", { 1, 2, 3, 4, 5, 6, 7, 8 }),
          enki.GpuAtomicVec.new("int", CELLS),
          ys
        )
        assert.same(wanted, ys:to_table())
      end)
    end
  end
end)

describe("arithmetic with a constant zero", function()
  it("keeps NaN, infinities and signs, however the zero gets there", function()
    local ys = enki.GpuVec.new("float", 7)
    enki
      .kernel([=[
        float times(float x, float by) { for (;;) if (x != 2.0) return x * by; }
        kernel void f(uniform float endless, uniform float one, out float ys[]) {
          ys[0] = endless * 0.0;
          ys[1] = (vec2(endless) * vec2(1.0, 0.0)).y;
          ys[2] = times(endless, 0.0);
          ys[3] = 0.0 / (one - 1.0);
          ys[4] = one / 0.0;
          ys[5] = 1.0 / (-one * 0.0);
          ys[6] = 1.0 / (-one * 0.0 + 0.0);
        }
      ]=])
      :run_unchecked(1, math.huge, 1, ys)
    assert.same(
      { "NaN", "NaN", "NaN", "NaN", math.huge, -math.huge, math.huge },
      list(#ys, function(i)
        return ys[i] ~= ys[i] and "NaN" or ys[i]
      end)
    )
  end)
end)

describe("an int that is widened to 64 bits", function()
  it("is ordered rightly against a constant", function()
    local values, ys = { -9, -4, 0, 4, 9 }, enki.GpuVec.new("bvec4", 5)
    enki.kernel([=[
      kernel void f(in int x, out bvec4 y) {
        int64_t wide = x;
        y = bvec4(wide < 4, -4l <= wide, x > 0l, lessThanEqual(i64vec2(x), i64vec2(4, -4)).y);
      }
    ]=])(enki.GpuVec.new("int", values), ys)
    assert.same(
      list(#values, function(i)
        return { values[i] < 4, -4 <= values[i], values[i] > 0, values[i] <= -4 }
      end),
      ys:to_table()
    )
  end)
end)

describe("a switch", function()
  it("may end in a case that does nothing", function()
    local ys = enki.GpuVec.new("int", 3)
    enki.kernel(
      "kernel void f(inout int y) { switch (space.index) { default: y = 5; break; case 1: y + 1; } }"
    )(ys)
    assert.same({ 5, 0, 5 }, ys:to_table())
  end)
end)

describe("subgroups", function()
  it("are whole, and rightly numbered, in a tile whose rows are not", function()
    local ids = enki.GpuVec.new("ivec4", 96)
    enki
      .kernel([=[
        kernel tile(6, 16) void f(out ivec4 id) {
          id = ivec4(gl_SubgroupID, gl_SubgroupInvocationID, gl_NumSubgroups, subgroupAdd(1));
        }
      ]=])
      :run(enki.Space.gpu_xy(6, 16), ids)
    local size = device.subgroup_size
    assert.same(
      list(96, function(i)
        return { (i - 1) // size, (i - 1) % size, 96 // size, size }
      end),
      ids:to_table()
    )
  end)
end)

describe("more workgroups than one dimension holds", function()
  it("each run once", function()
    local tiles = 70001
    local count, sum = enki.GpuAtomic.new("int"), enki.GpuAtomic.new("int64_t")
    enki
      .kernel(
        "kernel tile(1) void f(atomic int count, atomic int64_t sum) { count.inc(); sum.fetch_add(space.tile_index); }"
      )
      :run(tiles, count, sum)
    assert.same({ tiles, tiles * (tiles - 1) // 2 }, { count:get(), sum:get() })
  end)
end)

describe("a narrow integer", function()
  for name, bits in pairs({ int8_t = 8, int16_t = 16, uint8_t = 8, uint16_t = 16 }) do
    it("wraps when it is negated, though it is widened again: " .. name, function()
      local negate = enki.kernel(
        [=[
          kernel void negate(in T x, uniform int by, out ivec4 wide, out uvec4 shifted) {
            T a = -x, b = abs(x), c = 0 - (x + 1) + 1, d = x * -1;
            wide = ivec4(a, b, c, d);
            shifted = -(uvec4(a, b, c, d) << by);
          }
        ]=],
        { define = { T = name } }
      )
      -- The one value besides 0 that is its own negation.
      local own = name:find("^u") and 1 << bits - 1 or -1 << bits - 1
      local wide, shifted = enki.GpuVec.new("ivec4", 1), enki.GpuVec.new("uvec4", 1)
      negate(enki.GpuVec.new(name, { own }), 0, wide, shifted)
      local back = -own & 0xffffffff
      assert.same({ { own, own, own, own }, { back, back, back, back } }, { wide:get(1), shifted:get(1) })
    end)
  end
end)
