-- The kernel option `reproducible`. Every expected value is worked out in Lua, so it is the same on every device.
local checks = require("spec.support.checks")
local device = require("spec.support.device")
local enki = require("enki")
local exact_sum = require("spec.support.sums.exact")
local sum_rows = require("spec.support.sums.rows")
local sums = require("spec.support.sums")
local support = require("spec.support")
local variant = require("spec.support.variant")

local vec, atomic, queue = enki.GpuVec.new, enki.GpuAtomic.new, enki.GpuQueue.new
local FLOAT, DOUBLE = exact_sum.FORMATS.float, exact_sum.FORMATS.double

local function reproducible(source)
  return enki.kernel(source, { reproducible = true })
end

describe("a reproducible sum", function()
  local containers = {}
  for _, container in ipairs(sums.CONTAINERS) do
    containers[#containers + 1] = not container.is_exposed and container or nil
  end

  local function check(pair, format, seed)
    local title = "of %ss in %s, with %s, is the exact sum rounded once" .. device.tags(format.name)
    it(title:format(format.name, pair.container.name, pair.plan.name), function()
      math.randomseed(seed)
      sums.check(pair.container, pair.plan, format, sum_rows.exact(format), true)
    end)
  end

  for i, pair in ipairs(sums.pairs(containers, device.IS_FAST and 3 or 1)) do
    local is_double = (i + variant) % 4 == 0
    check(pair, is_double and DOUBLE or FLOAT, i)
  end

  it("is rounded by each dispatch, in program order", function()
    local add = reproducible("kernel void f(uniform float x, atomic float sum) { sum.fetch_add(x); }")
    local sum = atomic("float", 2 ^ 24)
    enki.flow(function()
      for _, cells in ipairs({ 1, 1, 1, 3, 1 }) do
        add:run(cells, 1, sum)
      end
    end)
    -- Each single one is a tie that rounds back, and the three are one that rounds up.
    assert.equal(2 ^ 24 + 4, sum:get())
  end)

  it("refuses a live atomic", function()
    local add, sum =
      reproducible("kernel void f(atomic float sum) { sum.fetch_add(1.0); }"),
      atomic("float", 5, { live = true })
    support.raises("argument", function()
      add:run(10, sum)
    end, "live")
    assert.equal(5, sum:get())
  end)

  it("refuses arguments that overlap", function()
    local add = reproducible(
      "kernel void f(atomic float a[], atomic float b[]) { a[1].fetch_add(1.0); b[0].fetch_add(2.0); }"
    )
    local bins = vec("float", 4)
    support.raises("argument", function()
      add:run(10, bins:slice(1, 2), bins:slice(2, 4))
    end, "overlap")
    add:run(10, bins:slice(1, 2), bins:slice(3, 4))
    assert.same({ 0, 10, 20, 0 }, bins:to_table())
  end)
end)

describe("reproducible pushes arrive in the order of their cells", function()
  local CELLS = device.IS_FAST and 1200001 or 40001
  local CHOSEN = "bool chosen() { return uint(space.index) * 2654435761u >> 30 != 0u; }\n"
  local PUSH_CHOSEN = CHOSEN .. "kernel void f(append int q) { if (chosen()) q.push(space.index); }"

  local function is_chosen(cell)
    return cell * 2654435761 >> 30 & 3 ~= 0
  end

  local function chosen_below(cells, items)
    items = items or {}
    for cell = 0, cells - 1 do
      items[#items + 1] = is_chosen(cell) and cell or nil
    end
    return items
  end

  local function assert_items(expected, found)
    checks.same_entries(expected, found:to_table())
  end

  it("after the items that are there", function()
    local push, found = reproducible(PUSH_CHOSEN), queue("int", CELLS + 200):write({ -1, -2, -3 })
    enki.flow(function()
      push:run(CELLS, found)
      push:run(0, found)
      push:run(101, found)
    end)
    assert_items(chosen_below(101, chosen_below(CELLS, { -1, -2, -3 })), found)
  end)

  it("among those that fit, when the queue overflows", function()
    local found, wanted = queue("int", CELLS // 2), chosen_below(CELLS)
    reproducible(PUSH_CHOSEN):run(CELLS, found)
    support.raises("overflow", enki.wait)
    -- Which items found room depends on timing.
    local kept, next_wanted = found:to_table(), 1
    for _, item in ipairs(kept) do
      while wanted[next_wanted] and wanted[next_wanted] ~= item do
        next_wanted = next_wanted + 1
      end
      assert.equal(item, wanted[next_wanted])
      next_wanted = next_wanted + 1
    end
    assert.equal(CELLS // 2, #kept)
  end)

  it("when an atomic is the space", function()
    local found = queue("int", CELLS)
    reproducible(PUSH_CHOSEN):run(atomic("uint", CELLS), found)
    assert_items(chosen_below(CELLS), found)
  end)

  it("in two dimensions", function()
    local SOURCE = CHOSEN
      .. [=[
      kernel void f(in int xs[], append int q) { if (chosen()) q.push(xs[space.y] + space.x); }
    ]=]
    local width, height = 203, CELLS // 203
    local found, starts =
      queue("int", CELLS), support.list(height, function(y)
        return (y - 1) * width
      end)
    reproducible(SOURCE):run(enki.Space.gpu_xy(width, height), vec("int", starts), found)
    assert_items(chosen_below(width * height), found)
  end)

  it("in tiles, on both sides of a barrier", function()
    local SOURCE = CHOSEN
      .. [=[
      kernel tile(8, 4, 2) void f(append int q) {
        if (space.in_bounds() && chosen()) q.push(space.index);
        barrier();
        if (space.in_bounds()) q.push(~space.index);
      }
    ]=]
    local depth, expected = CELLS // (37 * 21) | 1, {}
    for cell = 0, 37 * 21 * depth - 1 do
      expected[#expected + 1] = is_chosen(cell) and cell or nil
      expected[#expected + 1] = ~cell
    end
    local found = queue("int", #expected)
    reproducible(SOURCE):run(enki.Space.gpu_xyz(37, 21, depth), found)
    assert_items(expected, found)
  end)

  it("from loops and helpers, into two queues, while all else happens once", function()
    local SOURCE = [=[
      void both(append int a, append u16vec3 b, int i) {
        a.push(space.index * 512 + i);
        if (i % 2 == 1) b.push(u16vec3(i, space.index, space.index >> 16));
      }
      kernel void f(inout int turns, append int a, append u16vec3 b, atomic uint n) {
        n.inc();
        int count = turns++;
        for (int i = 0; i < count; i++) {
          both(a, b, i);
          if (i == 2 && space.index % 2 == 0) return;
        }
        a.push(-space.index);
      }
    ]=]
    local turns = support.list(CELLS // 2, function(i)
      return i % 1000 == 0 and 300 or i % 5
    end)
    local turns_vec, expected_a, expected_b = vec("int", turns), {}, {}
    for at, count in ipairs(turns) do
      local cell = at - 1
      local leaves = count > 2 and cell % 2 == 0
      for i = 0, leaves and 2 or count - 1 do
        expected_a[#expected_a + 1] = cell * 512 + i
        expected_b[#expected_b + 1] = i % 2 == 1 and string.pack("<I2I4", i, cell) or nil
      end
      expected_a[#expected_a + 1], turns[at] = not leaves and -cell or nil, count + 1
    end
    local a, b, n = queue("int", #expected_a), queue("u16vec3", #expected_b), atomic("uint")
    reproducible(SOURCE):run(#turns, turns_vec, a, b, n)
    assert_items(expected_a, a)
    checks.same_bytes(table.concat(expected_b), b:to_vec():to_bytes())
    assert_items(turns, turns_vec)
    assert.equal(#turns, n:get())
  end)
end)

describe("a reproducible kernel", function()
  local SOURCE = [=[
    shared atomic float partial;
    shared atomic uint tally;
    uint take(atomic uint from) { return from.inc(); }
    kernel void f(in float x, in uint k, out uint y, atomic uint n, atomic float sum, atomic uint a[], atomic uint m[uint]) {
      %s
    }
  ]=]

  for _, case in ipairs({
    { "y = n.inc();", "inc" },
    { "y = take(n);", "inc" },
    { "y = a[k].fetch_add(2u);", "fetch_add" },
    { "y = m[k].fetch_or(k);", "fetch_or" },
    { "if (sum.fetch_add(x) > 1.0) y = 1u;", "fetch_add" },
    { "if (n.fetch_max(k) < k) y = 1u;", "fetch_max" },
    { "y = tally.inc();", "inc" },
    { "n.inc(); y = n.load();", "load" },
    { "y = uint(sum.load()); sum.fetch_add(x);", "load" },
    { "n.exchange(k);", "exchange" },
    { "a[k].compare_exchange(0u, k);", "compare_exchange" },
    { "n.inc(); n.fetch_max(k);", "max" },
    { "sum.fetch_add(x); sum.fetch_min(x);", "min" },
    { "a[0].inc(); a[k].fetch_xor(k);", "xor" },
    { "partial.fetch_add(x);", "fetch_add" },
  }) do
    it("cannot have " .. case[1], function()
      local source = SOURCE:format(case[1])
      enki.kernel(source)
      local message = support.raises("compile", function()
        reproducible(source)
      end, "reproducible")
      -- The later lines quote the source.
      assert.matches(case[2], message:match("enki%[compile%][^\n]*"), 1, true)
    end)
  end

  describe("that merges", function()
    local MERGING = [=[
      float product(float a, float b) { return a * b; }
      void scale(inout float a, float b) { for (int i = 0; i < 2; i++) a *= sqrt(b); }
      vec2 f(vec2 a, vec2 b) { %s }
      kernel void k(in vec2 x, atomic vec2 kept) { kept.merge(f, x); }
    ]=]

    for _, body in ipairs({
      "return a * b;",
      "return vec2(a.x + b.x, (a.x * a.y + b.x * b.y) / (a.x + b.x));",
      "return vec2(length(vec2(a.x, b.x)), max(a.y, b.y));",
      "a.y = product(a.y, b.y); return a;",
      "scale(a.x, b.x); return a;",
      "for (int i = 0; i < int(b.y); i++) { a.x = b.x; b.x = a.y * 0.1; } return vec2(a.x);",
    }) do
      it("cannot keep a float that it rounds: " .. body, function()
        enki.kernel(MERGING:format(body))
        support.raises("compile", function()
          reproducible(MERGING:format(body))
        end, "merge's function rounds floats")
      end)
    end

    for _, case in ipairs({
      { "return a + b;", { 1, 7 } },
      { "return max(abs(a), abs(b));", { 2 ^ 100, 4 } },
      { "float p = product(a.y, a.y), q = b.y * b.y; if (q > p) a = b; return a;", { 1, 4 } },
    }) do
      it("can add by fields, or choose by what it rounds: " .. case[1], function()
        local kept = atomic("vec2")
        reproducible(MERGING:format(case[1]))(
          vec("vec2", { { 2 ^ 100, 1 }, { 1, 4 }, { -2 ^ 100, 2 } }),
          kept
        )
        assert.same(case[2], kept:get())
      end)
    end
  end)

  it("can have what does not depend on timing", function()
    local kernel = reproducible([=[
      kernel void f(in int x, atomic int limit, atomic int n, atomic float top, atomic int s[], atomic int m[int]) {
        if (x > limit.load()) return;
        n.inc();
        n.fetch_sub(x);
        top.fetch_max(float(x));
        s[0].fetch_add(x);
        s[1].fetch_min(x);
        m[x & 1].fetch_or(x);
      }
    ]=])
    local n, top, s, m =
      atomic("int"), atomic("float"), vec("int", { 0, 99 }), enki.GpuAtomicMap.new("int", "int", 2)
    kernel(vec("int", { 4, 9, 50, 2, 3 }), atomic("int", 10), n, top, s, m)
    assert.same({ -14, 9, { 18, 2 }, { [0] = 6, 11 } }, { n:get(), top:get(), s:to_table(), m:to_table() })
  end)
end)
