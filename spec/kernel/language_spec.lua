local checks = require("spec.support.checks")
local enki = require("enki")
local support = require("spec.support")

local list, raises, vec = support.list, support.raises, enki.GpuVec.new

-- Runs one cell of a source's kernel, whose parameters are `uniform int one` and `out T y`. Returns `y`.
local function result_of(type, source)
  local kernel = enki.kernel(source)
  local y = vec(type, 1)
  kernel(1, y)
  return y:get(1)
end

describe("a value that is set in a loop's last turn", function()
  for _, loop in ipairs({
    "do { old = next.load(); } while (next.compare_exchange(old, old + 1) != old);",
    "while (true) { old = next.load(); if (next.compare_exchange(old, old + 1) == old) break; }",
    "int seen = 0; do { old = seen; seen = next.compare_exchange(old, old + 1); } while (seen != old);",
    "for (bool won = false; !won; won = next.compare_exchange(old, old + 1) == old) old = next.load();",
  }) do
    it("gives each cell a ticket of its own: " .. loop, function()
      local tickets = vec("int", 1000)
      local source = "kernel void f(atomic int next, out int y) { int old = -1; %s y = old; }"
      enki.kernel(source:format(loop))(enki.GpuAtomic.new("int"), tickets)
      checks.same_entries(
        list(1000, function(i)
          return i - 1
        end),
        checks.sorted(tickets:to_table())
      )
    end)
  end

  it("is kept when cells leave in different turns", function()
    local ys = vec("ivec3", 20)
    enki.kernel([=[
      kernel void f(in int xs[], out ivec3 y) {
        int n = space.index + 1, i = 0, in_body, in_test, in_step = 0;
        do { in_body = xs[i]; } while (++i < n);
        for (i = 0; (in_test = xs[i]) < n; in_step = xs[++i]) {}
        y = ivec3(in_body, in_test, in_step);
      }
    ]=])(vec("int", list(20, math.abs)), ys)
    assert.same(
      list(20, function(n)
        return { n, n, n > 1 and n or 0 }
      end),
      ys:to_table()
    )
  end)
end)

describe("a statement means the same, however its parts are written:", function()
  it("a compound assignment reads its target after its right side has run", function()
    local lines = {}
    for _, target in ipairs({ "g[1]", "g[one]", "g[abs(one)]" }) do
      for _, value in ipairs({ "set()", "abs(set())", "ivec2(set()).y", "max(set(), 0) * one" }) do
        lines[#lines + 1] = ("g[1] = 0; %s += %s; y = y * 10 + g[1];"):format(target, value)
      end
    end
    local source = [=[
      int g[2];
      int set() { g[1] = 5; return 1; }
      kernel void f(uniform int one, out int64_t y) { y = 0; %s }
    ]=]
    assert.equal(666666666666, result_of("int64_t", source:format(table.concat(lines, "\n"))))
  end)

  it("a built-in's `out` argument may be an element, whatever the other arguments are", function()
    local source = [=[
      kernel void f(uniform int one, out vec4 y) {
        int exponents[2];
        float wholes[2], x = -12.5 * one;
        y.x = frexp(abs(x), exponents[one]);
        y.y = modf(max(-x, 0.0), wholes[one]);
        y.zw = vec2(exponents[1], wholes[1]);
      }
    ]=]
    assert.same({ 12.5 / 16, 0.5, 4, 12 }, result_of("vec4", source))
  end)

  it("an overload is chosen by the type of a built-in's result", function()
    local source = [=[
      int kind(int x, in int xs[]) { return xs[0]; }
      int kind(float x, in int xs[]) { return xs[1]; }
      int kind(double x, in int xs[]) { return xs[2]; }
      int kinds[3] = {1, 2, 3};
      kernel void f(uniform int one, out ivec4 y) {
        double d = one;
        y = ivec4(kind(abs(one), kinds), kind(sqrt(one), kinds), kind(abs(d), kinds), kind(max(d, 1), kinds));
      }
    ]=]
    assert.same({ 1, 2, 3, 3 }, result_of("ivec4", source))
  end)
end)

describe("an `out` or `inout` argument", function()
  -- Each cell writes its own part. A copy that went back whole would undo the other cells' writes.
  local HELPERS = [=[
    struct Row { int cells[4]; };
    void mark(inout int cells[4]) { barrier(); cells[space.x] = space.x + 1; barrier(); }
    void fill(out int cells[4]) { barrier(); cells[space.x] = space.x + 1; barrier(); }
    void mark(inout Row row) { mark(row.cells); }
    void set_if(bool is_mine, inout int cell) { barrier(); if (is_mine) cell = space.x + 1; barrier(); }
    int read_later(inout int cell) { barrier(); if (space.x == 3) cell = 9; barrier(); return cell; }
    shared int flat_cells[4], grid[2][4];
    shared Row row, rows[2];
  ]=]
  local Row = enki.struct("struct Row { int cells[4]; };")

  -- The call, then the array that it fills.
  for _, case in ipairs({
    { "mark(flat_cells);", "flat_cells" },
    { "fill(flat_cells);", "flat_cells" },
    { "mark(grid[one]);", "grid[1]" },
    { "mark(row);", "row.cells" },
    { "fill(rows[one].cells);", "rows[1].cells" },
    { "for (int i = 0; i < 4; i++) set_if(i == space.x, flat_cells[i]);", "flat_cells" },
    { "grid[1][space.x] = read_later(flat_cells[one]) - 8 + space.x;", "grid[1]" },
    { "mark(stored[one]);", "stored[1].cells" },
    { "fill(stored[one].cells);", "stored[1].cells" },
    { "for (int i = 0; i < 4; i++) set_if(i == space.x, stored[one].cells[i]);", "stored[1].cells" },
  }) do
    it("in shared memory or a vec is passed by name: " .. case[1], function()
      local source = HELPERS
        .. "kernel tile(4) void f(uniform int one, inout Row stored[], out int y) { %s barrier(); y = %s[3 - space.x]; }"
      local ys = vec("int", 4)
      enki.kernel(source:format(case[1], case[2])):run_unchecked(4, 1, vec(Row, 2), ys)
      assert.same({ 4, 3, 2, 1 }, ys:to_table())
    end)
  end

  it("that is passed by name has its index evaluated once, at the call", function()
    local source = [=[
      shared int cells[3];
      int at = 0;
      void add_twice(inout int cell) { cell += 1; at = 2; cell += 1; }
      kernel tile(1) void f(uniform int one, out ivec3 y) {
        add_twice(cells[at += one]);
        y = ivec3(cells[0], cells[1], cells[2]);
      }
    ]=]
    assert.same({ 0, 2, 0 }, result_of("ivec3", source))
  end)

  it("that belongs to the cell is still copied in and out", function()
    local source = [=[
      int own = 1;
      int set(inout int x) { x = 5; return own; }
      kernel void f(uniform int one, out ivec2 y) { y.x = set(own); y.y = own; }
    ]=]
    assert.same({ 1, 5 }, result_of("ivec2", source))
  end)
end)

describe("a lock", function()
  local WORK = "total.store(total.load() + 1);"
  local function load(body)
    return enki.kernel(([=[
      void acquire(atomic int lock) { while (lock.exchange(1, Ordering.Acquire) == 1) {} }
      kernel void f(atomic int lock, atomic int next, atomic int total) { %s }
    ]=]):format(body))
  end

  local function total_after(body, space)
    local total = enki.GpuAtomic.new("int")
    load(body):run(space, enki.GpuAtomic.new("int"), enki.GpuAtomic.new("int"), total)
    return total:get()
  end

  for _, wait in ipairs({
    "while (lock.compare_exchange(0, 1) == 1) {}",
    "while (atomicCompSwap(lock, 0, 1) != 0);",
    "int held; do { held = lock.exchange(1); } while (held != 0);",
    "for (;;) { if (lock.compare_exchange(0, 1) == 0) break; }",
    "acquire(lock);",
    "int seen; do seen = lock.load(); while (seen != 0 || lock.compare_exchange(seen, 1) != seen);",
    "while (lock.load() != 0 || lock.exchange(1) != 0) {}",
    "while (lock.inc() > 0) lock.dec();",
    "int tries = 0; while (lock.exchange(1) == 1) { tries++; next.inc(); } next.fetch_add(tries);",
    "int ticket = next.inc(); while (ticket - atomicAdd(lock, 0) > 0) {}",
  }) do
    it("that every cell spins on is refused, with a hint: " .. wait, function()
      raises("compile", function()
        load(wait .. WORK .. "lock.store(0);")
      end, "hint")
    end)
  end

  it("that every cell queues for, by ticket, is refused, with a hint", function()
    raises("compile", function()
      load("int ticket = next.inc(); while (lock.load() != ticket) {}" .. WORK .. "lock.inc();")
    end, "hint")
  end)

  it("works with the work inside the attempt", function()
    local body = [=[
      for (bool done = false; !done;) {
        if (lock.compare_exchange(0, 1, Ordering.Acquire) == 0) { %s lock.store(0, Ordering.Release); done = true; }
      }
    ]=]
    assert.equal(100, total_after(body:format(WORK), 100))
  end)

  it("works when one cell of each tile takes it", function()
    local body = "if (space.cell_index == 0) { acquire(lock); %s lock.store(0, Ordering.Release); }"
    assert.equal(3, total_after(body:format(WORK), enki.Space.gpu_x(3 * 64):tile(64)))
  end)

  it("works when one lane of each subgroup takes it", function()
    local body = "if (space.index %% 128 == 0) { acquire(lock); %s lock.store(0, Ordering.Release); }"
    assert.equal(3, total_after(body:format(WORK), 3 * 128))
  end)

  it("is not seen in a flag that all cells wait for, or in a search", function()
    assert.equal(9, total_after("while (lock.load() < 0) {} lock.inc(); total.inc();", 9))
    local search = "int h = 1; while (lock.fetch_or(0) > h) h = h * 2 ^ space.index; lock.store(0);"
    assert.equal(9, total_after(search .. "total.inc();", 9))
  end)

  it("may be tried a bounded number of times", function()
    local body = "for (int i = 0; i < 10 && lock.compare_exchange(0, 1) == 1; i++) total.inc();"
    assert.equal(99 * 10, total_after(body, 100))
  end)
end)

describe("valid GLSL is accepted:", function()
  it("integers where a built-in takes floats", function()
    local source = [=[
      kernel void f(uniform int one, out vec4 y) {
        y = vec4(sqrt(4) + sqrt(9 * one), length(ivec2(3, 4) * one), mix(0, 10, 0.5), floor(pow(2, 2 + one) + 0.5));
      }
    ]=]
    assert.same({ 5, 5, 5, 8 }, result_of("vec4", source))
  end)

  it("what a kernel cannot run, in a function that it never calls, and a prototype with no body", function()
    local unused = [=[
      vec4 sampled(sampler2D picture, vec2 at) { return texture(picture, at); }
      vec4 twice(sampler2D picture) { return 2.0 * sampled(picture, vec2(textureSize(picture, 0))); }
      float missing(float x);
    ]=]
    assert.equal(1, result_of("int", unused .. "kernel void f(uniform int one, out int y) { y = one; }"))
    raises("compile", function()
      enki.kernel(unused .. "kernel void f(out float y) { y = missing(1.0); }")
    end, "missing")
  end)

  it("a switch of 100 returns", function()
    local cases = list(100, function(i)
      return ("case %d: return %d;"):format(i, i * i)
    end)
    local source =
      "int square(int n) { switch (n) { %s } return -1; } kernel void f(inout int x) { x = square(x); }"
    local xs = vec("int", { 1, 57, 100, 0, 101 })
    enki.kernel(source:format(table.concat(cases, "\n")))(xs)
    assert.same({ 1, 57 * 57, 10000, -1, -1 }, xs:to_table())
  end)

  it("the predefined macros", function()
    local source = [=[
      #if __VERSION__ < 130 || !defined(VULKAN) || !defined(__FILE__)
      #error a macro of the language is missing
      #endif
      #if !GL_EXT_shader_explicit_arithmetic_types_int64 || !GL_KHR_shader_subgroup_basic
      #error a macro of an extension is missing
      #endif
      kernel void f(uniform int one, out ivec2 y) { y = ivec2(__VERSION__, VULKAN); }
    ]=]
    assert.same({ 460, 100 }, result_of("ivec2", source))
  end)

  it("a guarded header, included more often than the limit on source would allow", function()
    local folder <close> = support.folder()
    local constants = list(800, function(i)
      return ("const int NUMBER_%d = %d;"):format(i, i)
    end)
    local header = "// Numbers.\n#ifndef NUMBERS\n#define NUMBERS\n"
      .. table.concat(constants, "\n")
      .. "\n#endif\n"
    support.write_file(folder.path .. "/numbers.glsl", header)
    local source = ('#include "numbers.glsl"\n'):rep(60) .. "kernel void f(out int y) { y = NUMBER_800; }"
    assert.is_true(60 * #header > 1 << 20)
    local y = vec("int", 1)
    enki.load(support.write_file(folder.path .. "/main.glsl", source))(y)
    assert.equal(800, y[1])
  end)
end)

describe("a kernel", function()
  it("has its loops' whole budget when enki loops to add doubles #float64", function()
    local add = enki.kernel([=[
      kernel void f(uniform int turns, atomic double bins[]) {
        for (int i = 0; i < turns; i++) bins[i % 4].fetch_add(1.0);
      }
    ]=])
    local bins = enki.GpuAtomicVec.new("double", 4)
    add:run(8, 8000, bins)
    assert.same({ 16000, 16000, 16000, 16000 }, bins:to_table())
  end)

  it("pushes a struct of 256 floats", function()
    local Block = enki.struct("struct Block { float values[256]; };")
    local blocks, kept = vec("float", list(512, math.abs)):view(Block), enki.GpuQueue.new(Block, 2)
    enki.kernel(
      "kernel void f(in Block b, append Block kept) { if (b.values[0] > 1.0) kept.push(b); }",
      { use = { Block } }
    )(blocks, kept)
    assert.same({ blocks:get(2) }, kept:to_table())
  end)
end)

describe("a mistake", function()
  local SOURCE = [=[
    float blend(vec3 colour, float weight) { return colour.x * weight; }
    float blend(vec4 colour) { return colour.w; }
    kernel void f(in float img[], in vec2 p, out float y) {
      %s
    }
  ]=]

  -- The line, the texts at which its mark may stand, then what the message must say beside showing the line.
  for _, case in ipairs({
    { "y = 2.0 * blend(p, 1);", { "blend" }, "vec2", "int", "vec3", "vec4" },
    { "y = 2.0 * dot(p, vec3(y));", { "dot" }, "vec2", "vec3" },
    { "y = 2.0 * lerp(p.x, p.y, 0.5);", { "lerp" }, "mix" },
    { "y = 1.0; Particle q;", { "Particle" }, "use" },
    { "y = (p + vec3(1.0)).x;", { "+" }, "vec2", "vec3" },
    { "y = 1.0 + p.z;", { "z", ".z" }, "vec2" },
    { "y = img[space.x, space.y];", { "img", "[", ",", "space" }, "img" },
    { "float grid[2][2]; grid[0, 1][0] = y;", { "grid[0,", "[0,", ",", "0,", "1]" }, "hint" },
  }) do
    it("is explained, with a mark under its column: " .. case[1], function()
      local message = raises("compile", function()
        enki.kernel(SOURCE:format(case[1]))
      end, "source:4")
      local before, shown, indent, after = message:match("^(.-)\n([^\n]*)\n([ |]*)%^(.*)$")
      assert.is_string(shown, message)
      assert.matches(case[1], shown, 1, true)
      local is_marked = false
      for _, text in ipairs(case[2]) do
        is_marked = is_marked or shown:sub(#indent + 1, #indent + #text) == text
      end
      assert.is_true(is_marked, message)
      for _, text in ipairs({ table.unpack(case, 3) }) do
        assert.matches(text, before .. after, 1, true)
      end
    end)
  end

  it("has a traceback with little of enki's own", function()
    local function depth_of(action, ...)
      local _, traceback = xpcall(action, debug.traceback, ...)
      return select(2, traceback:match("stack traceback:(.-)xpcall"):gsub("\n", ""))
    end
    assert.is_true(
      depth_of(enki.kernel, SOURCE:format("y = ((((lerp(y)))));")) <= depth_of(error, "plain") + 4
    )
  end)
end)
