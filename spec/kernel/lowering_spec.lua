-- Checks, constants and helpers are rewritten on the way to GLSL. None of that may change what a kernel means.
local enki = require("enki")
local support = require("spec.support")

-- The value that `body` leaves in `r`. shaderc cannot fold `one`, so an index made from it is checked.
local function result(body, above, tile)
  local source = ("%s kernel %s void k(uniform int one, out int r) { %s }"):format(
    above or "",
    tile or "",
    body
  )
  local results = enki.GpuVec.new("int", tile and 8 or 1)
  enki.kernel(source)(1, results)
  return results[1]
end

describe("a checked index", function()
  local ADVANCE = [[
    int advance(inout int state) { return state = state * 3 + 1; }
    int add_next(int value, inout int state) { return value + advance(state); }
    void put(int value, out int place) { place = value; }
  ]]

  it("keeps arguments in their order", function()
    assert.equal(4 + 13, result("int s[2] = {1, 1}; r = add_next(advance(s[one]), s[one]);", ADVANCE))
    assert.equal(1, result("int a[3], i = one; put(i++, a[i]); r = a[2];", ADVANCE))
  end)

  it("gives a compound assignment the result that a constant index does", function()
    local above = "int g[2]; int f() { g[1] = 5; return 1; }"
    assert.equal(result("g[1] += f(); r = g[1];", above), result("g[one] += f(); r = g[1];", above))
  end)
end)

describe("a constant", function()
  it("has one value, as an index, a size and a number", function()
    local above = "const float H = 0.1; const int N = int(0.3 / H) + int(0.59 / 0.01);"
    assert.equal(7, result("int a[99], b[N]; a[N] = 7; r = a[N * one] + b.length() - N;", above))
  end)

  it("can size an array through built-in functions, vectors and structs", function()
    local above = [[
      struct Limits { float low; int most; };
      const Limits L = Limits(0.5, 9);
      const ivec2 T = ivec2(4, 2), H = T + 2;
    ]]
    local body = "int a[int(ceil(3.0 * 1.5))], b[H.x * H.y], c[clamp(abs(-20), 1, L.most)];"
    assert.equal(5 + 24 + 9, result(body .. "r = a.length() + b.length() + c.length();", above))
  end)

  it("can be the size of a fixed tile", function()
    local above = "shared int s[gl_WorkGroupSize.x], t[2 * space.tile_size.x];"
    assert.equal(8 + 16, result("r = s.length() + t.length();", above, "tile(8)"))
  end)

  it("takes no conversion that GLSL refuses", function()
    support.raises("compile", function()
      result("const int n = 1.5; r = n;")
    end, "cannot convert from 'float' to 'int'")
  end)
end)

describe("a helper", function()
  it("takes a local array where it asks for one of any size", function()
    local above = [[
      int total(in int a[]) { int s = 0; for (int i = 0; i < a.length(); i++) s += a[i]; return s; }
      void bump(inout int a[], int i) { a[i] += 10; }
    ]]
    assert.equal(
      16 + 5,
      result("int a[3] = {1, 2, 3}, b[2][2]; bump(a, one); b[1][0] = 5; r = total(a) + total(b[one]);", above)
    )
  end)

  it("may call an overload of its own caller", function()
    local above = [[
      float noise(vec2 p) { return p.x; }
      float layered(vec2 p) { return noise(p * 2.0) + noise(abs(p)); }
      float noise(vec3 p) { return layered(p.xy); }
    ]]
    assert.equal(9, result("r = int(layered(vec2(one)) + noise(vec3(2 * one)));", above))
  end)
end)

describe("a long array", function()
  local Row = enki.struct("struct Row { uint8_t tag; ivec3 a[100]; int b[2][392]; };")

  it("in a cell's element is read before any of it is written, and keeps what is not assigned", function()
    local rows = enki.GpuVec.new(Row, 3)
    local fill, mirror = enki.kernel(
      [=[
      kernel void fill(out Row r) { r.tag = uint8_t(space.x); r.a[99].z = 7; for (int i = 0; i < 392; i++) r.b[1][i] = i + space.x; }
      kernel void mirror(in Row from, out Row to) { for (int i = 0; i < 392; i++) to.b[1][i] = from.b[1][391 - i]; }
    ]=],
      { use = { Row } }
    )
    fill(rows)
    mirror(rows, rows)
    local last = rows:get(3)
    assert.same({ 2, { 0, 0, 7 }, 0 }, { last.tag, last.a[100], last.b[1][392] })
    assert.same(
      support.list(392, function(i)
        return 394 - i
      end),
      last.b[2]
    )
  end)

  it("is read whole from an array, and written whole to one", function()
    local Pair = enki.struct("struct Pair { uint8_t tag; int a[2][40]; };")
    local bytes = string.pack("<Bxxx" .. ("i4"):rep(80), 9, table.unpack(support.list(80, math.tointeger)))
    local from, to = enki.GpuVec.from_bytes(Pair, bytes), enki.GpuVec.new(Pair, 2)
    enki
      .kernel("kernel void f(in Pair from[], out Pair to[]) { to[1] = from[0]; }", { use = { Pair } })
      :run_unchecked(1, from, to)
    assert.equal(("\0"):rep(#bytes) .. bytes, to:to_bytes())
  end)

  it("reads as zero in the cells of a tile that lie outside the space", function()
    local rows, total = enki.GpuVec.new(Row, 8), enki.GpuAtomic.new("int")
    local set, sum = enki.kernel(
      [=[
      kernel void set(out Row r) { r.b[1][391] = 1; }
      kernel tile(8) void sum(inout Row r, atomic int total) {
        barrier();
        total.fetch_add(r.b[1][391] + (space.in_bounds() ? 10 : 0));
        r.tag = uint8_t(1);
      }
    ]=],
      { use = { Row } }
    )
    set(rows)
    sum:run(3, rows, total)
    assert.same({ 33, 1, 0 }, { total:get(), rows[3].tag, rows[4].tag })
  end)

  it("is passed to helpers without spending a driver's loop budget", function()
    local above = [=[
      struct Stack { int items[100]; int n; };
      void push(inout Stack s, int x) { s.items[s.n++] = x; }
      int top(Stack s) { return s.items[s.n - 1]; }
    ]=]
    local body = "Stack s; r = 0; for (int i = 0; i < 2000; i++) { push(s, one); r += top(s); s.n--; }"
    assert.equal(2000, result(body, above))
  end)

  it("acts as a copy, when a helper or a later argument changes the original", function()
    local above = [=[
      int both(int old[100], inout int fresh[100], int i) { fresh[i] = 5; return old[i]; }
      int at(int a[100], int i) { return a[i]; }
      void reset(out int a[100]) {}
    ]=]
    local body = "int a[100]; a[1] = 1; r = both(a, a, one); r = r * 10 + at(a, a[1]++ - 4); reset(a);"
    assert.equal(150, result(body .. "r = r * 10 + a[one];", above))
  end)

  it("of bytes is copied in a loop", function()
    local source =
      "kernel void f(uniform int i, out int r) { uint8_t a[200]; a[i] = 3; uint8_t b[200] = a; r = b[1]; }"
    local kernel, results = enki.kernel(source), enki.GpuVec.new("int", 1)
    kernel(1, results)
    assert.equal(3, results[1])
    assert.matches("< 200u", kernel:glsl(1, 1, results), 1, true)
  end)

  it("starts zeroed as a global, in a struct and as an output", function()
    local above = "int g[1024]; struct S { int n; int a[100]; }; void set(out S s, int i) { s.a[i] = 4; }"
    assert.equal(
      6,
      result("S s; set(s, one); g[one] = 2; r = g[one] + g[one + 1] + s.a[one] + s.a[one + 1] + s.n;", above)
    )
  end)
end)

describe("a loop", function()
  local function explain(body)
    local kernel =
      enki.kernel("kernel void k(atomic uint q, atomic uint n, out uint s) { n.inc(); " .. body .. " }")
    return kernel:explain(
      8,
      enki.GpuAtomic.new("uint"),
      enki.GpuAtomic.new("uint"),
      enki.GpuVec.new("uint", 8)
    )
  end

  it("leaves combining on if no atomic read reaches its exit", function()
    for _, body in ipairs({
      "int i = 0; while (i < 4) { s += q.inc(); i++; }",
      "do { s += q.inc(); } while (false);",
    }) do
      assert.matches("uint n: combined", explain(body))
    end
  end)

  it("turns combining off if one does, by way of values or branches", function()
    for _, body in ipairs({
      "uint a, b; while (b == 0u) { b = a; a = q.load(); }",
      "bool done; while (!done) { if (q.load() > 0u) done = true; }",
      "for (int i = 0; i < 9; i++) { uint v = q.load(); if (v > 0u) i = 9; }",
      "while (true) { uint v = q.load(); if (v > 0u) break; }",
    }) do
      assert.matches("uint n: not combined, because the exit", explain(body))
    end
  end)

  for _, body in ipairs({
    "barrier();",
    "if (syncs) barrier();",
    "if (!syncs) continue; barrier();",
    "for (int i = 0; i < int(syncs); i++) barrier();",
    "syncs && waited();",
  }) do
    it(("ends soon after a fault, with the body `%s`"):format(body), function()
      local source = [=[
        bool waited() { barrier(); return true; }
        kernel tile(32) void k(in int xs[], uniform bool syncs, out int steps) {
          for (steps = 0; xs[steps] != 7 && steps < 20000; steps++) { %s }
        }
      ]=]
      local steps = enki.GpuVec.new("int", 32)
      enki.kernel(source:format(body))(enki.GpuVec.new("int", 4), false, steps)
      support.raises("bounds", enki.wait, "index 4")
      assert.is_true(steps:max() < 5000)
    end)
  end

  it("keeps a tile together when one cell's fault uses up an inner loop", function()
    local turns = enki.GpuVec.new("int", 64)
    enki.kernel([=[
      shared int left;
      kernel tile(64) void k(in int xs[], out int turns) {
        turns = 0;
        for (bool more = true; more && turns < 5000; turns++) {
          if (space.cell_index == 0) left = 3 - turns;
          for (int s = 0; s < 2; s++) { barrier(); if (s == 0) more = left > 0; }
          if (space.cell_index == 0) for (int j = 0; xs[j] != -1 && j < 20000; j++) {}
        }
      }
    ]=])(enki.GpuVec.new("int", 3), turns)
    support.raises("bounds", enki.wait, "index 3")
    assert.same({ 4, 4 }, { turns:min(), turns:max() })
  end)

  it("adds many floats in one cell without drifting", function()
    local total = enki.GpuAtomic.new("float")
    enki
      .kernel("kernel void k(atomic float t) { for (int i = 0; i < 30000; i++) t.fetch_add(0.1); }")
      :run(8, total)
    assert.near(24000, total:get(), 0.024)
  end)
end)
