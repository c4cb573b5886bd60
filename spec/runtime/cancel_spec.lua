-- No spec here is timed: work that is not stopped runs to its end, and the counts show that.
local child = require("spec.safety.child")
local device = require("spec.support.device")
local enki = require("enki")
local long_work = require("spec.support.long_work")
local python = require("spec.support.python")
local support = require("spec.support")

local vec, atomic = enki.GpuVec.new, enki.GpuAtomic.new
local IS_CAPPED, CELLS, TURNS = long_work.IS_CAPPED, long_work.CELLS, long_work.TURNS

local PARAMETERS =
  "uniform int turns, in uint steps[], atomic uint finished, atomic float total, append int kept"

-- The body counts its turns in `n`, and stirs `x`.
local function long_kernel(case, options)
  local source = [[
    #define TURN { n++; x = x * 1664525u + (x >> 7); }
    %s
    kernel %s void long_work(%s) {
      int n = 0;
      uint x = uint(space.index) + 1u;
      %s
      if (n == turns && x != 12345u) { finished.inc(); total.fetch_add(1.0); kept.push(space.index); }
    }
  ]]
  return enki.kernel(source:format(case.above or "", case.tile or "", PARAMETERS, case[1]), options)
end

local function start(run)
  assert.is_false(enki.flow(run):wait(0.05))
end

local TILE = "tile(64)"
local ALL_SHARED = ("shared uint words[%d];"):format(enki.device().shared_memory // 4)
local IN_STEP =
  "for (int i = 0; i < turns; i++) { words[space.cell_index] = x; barrier(); TURN; x ^= words[0]; barrier(); }"

local LOOPS = {
  ["counts up"] = { "for (int i = 0; i < turns; i++) TURN" },
  ["counts down, in steps"] = { "for (int64_t i = 3l * turns; i >= 1l; i -= 3l) TURN" },
  ["reads an array"] = { "for (int i = 0; i < turns; i++) { TURN x += steps[x & 1u]; }" },
  ["has no counter"] = { "while (true) { TURN if (n * int(steps[0]) >= turns) break; }" },
  ["holds a short one"] = { "while (n < turns) for (uint j = 0u; j < steps[0]; j++) TURN" },
  ["is in a helper"] = {
    "spin(turns / 2, n, x); spin(turns - turns / 2, n, x);",
    above = "void spin(int turns, inout int n, inout uint x) { for (int i = 0; i < turns; i++) TURN }",
  },
  ["has barriers"] = { IN_STEP, tile = TILE, above = "shared uint words[64];" },
  ["has barriers, and no shared memory to spare"] = { IN_STEP, tile = TILE, above = ALL_SHARED },
  ["has barriers that are checked"] = {
    "for (int i = 0; i < turns * int(steps[space.index & 1]); i++) { barrier(); TURN }",
    tile = TILE,
  },
  ["decides the barriers after it"] = {
    "uint y = 1u; for (int i = 0; i < turns; i++) { TURN y = y * 5u + 1u; } for (uint i = 0u; i < y % 8u; i++) barrier();",
    tile = TILE,
  },
}

describe("enki.cancel", function()
  local steps = vec("uint", { 1, 1 })

  for name, case in pairs(LOOPS) do
    it("stops a loop that " .. name .. ", and the kernel works afterwards", function()
      local kernel = long_kernel(case)
      local function results_of(run)
        local finished, total, kept = atomic("uint"), atomic("float"), enki.GpuQueue.new("int", CELLS)
        run(finished, total, kept)
        return { finished:get(), total:get(), #kept }
      end
      local function briefly(...)
        kernel:run(CELLS, 6, steps, ...)
      end
      assert.same({ CELLS, CELLS, CELLS }, results_of(briefly))
      local stopped = results_of(function(finished, total, kept)
        start(function()
          kernel:run(CELLS, TURNS, steps, finished, total, kept)
        end)
        enki.cancel()
      end)
      assert.is_true(stopped[1] < CELLS // 2, stopped[1])
      assert.same({ CELLS, CELLS, CELLS }, results_of(briefly))
    end)
  end

  local counting = long_kernel(LOOPS["counts up"])
  local function block()
    counting:run(CELLS, TURNS, steps, atomic("uint"), atomic("float"), enki.GpuQueue.new("int", CELLS))
  end

  it("stops a loop under run_debug, in a shader, and over a space that is held on the device", function()
    local shader = enki.shader([[
      layout(local_size_x = 64) in;
      buffer B { uint finished; uint xs[]; };
      layout(push_constant) uniform P { int turns; };
      void main() {
        int n = 0;
        for (uint x = gl_GlobalInvocationID.x; n < turns && x != 77u; n++) x = x * 6u + 2u;
        if (n == turns) atomicAdd(finished, 1u);
      }
    ]])
    local total, kept = atomic("float"), enki.GpuQueue.new("int", CELLS)
    for _, run in ipairs({
      function(finished)
        counting:run_debug(CELLS, TURNS, steps, finished, total, kept)
      end,
      function(finished)
        shader:dispatch(CELLS // 64, { finished = finished, turns = TURNS })
      end,
      function(finished)
        counting:run(atomic("uint", CELLS), TURNS, steps, finished, total, kept)
      end,
    }) do
      local finished = atomic("uint")
      start(function()
        run(finished)
      end)
      enki.cancel()
      assert.is_true(finished:get() < CELLS // 2)
    end
  end)

  if not device.IS_FAST then
    it("stops loops that never end", function()
      for _, loop in ipairs({
        "while (true) n.inc();",
        "for (uint i = 5u; i >= 0u; i--) n.inc();",
        "for (int i = 0; i < 9; i += zero) n.inc();",
        "for (int i = 0; i <= 0x7fffffff - zero; i++) n.inc();",
        "for (int i = zero; i != 7; i += 2) n.inc();",
        "uint i = 7u, j = 0u; while (i > 0u && j < 9u) { if (zero == 0) i -= 2u; else j++; n.inc(); }",
        "int i = 0, j = 0; while (i < 9 && j < 9) { if (zero > 0) i++; else if (zero < 0) j++; n.inc(); }",
        "while (n.load() == 0u) {}",
      }) do
        local kernel = enki.kernel(("kernel void f(uniform int zero, atomic uint n) { %s }"):format(loop))
        start(function()
          kernel:run(1 << 22, 0, atomic("uint", 0, { live = true }))
        end)
        enki.cancel()
        assert.matches("finished", tostring(enki.flow(function() end)))
        if IS_CAPPED then
          pcall(enki.wait) -- the driver has ended some cells' loops itself, which is a fault
        end
      end
    end)

    if not IS_CAPPED then
      it("stops a merge function that never ends, in whichever dispatch runs it", function()
        local kernel = enki.kernel([[
          int gcd(int a, int b) { while (a != b) { if (a > b) a -= b; else b -= a; } return a; }
          kernel void f(in int x, atomic int common_factor) { common_factor.merge(gcd, x); }
        ]])
        local xs, factor = vec("int", device.MANY):fill(6), atomic("int", 9)
        kernel(xs, factor)
        assert.equal(3, factor:get())
        start(function()
          kernel(xs, atomic("int", 0))
        end)
        enki.cancel()
        factor:set(4)
        kernel(xs, factor)
        assert.equal(2, factor:get())
      end)
    end
  end

  if enki.device().kind == "cpu" then
    it("stops heavy cells that do not look for it, over a space that is held on the device", function()
      local kernel = enki.kernel([[
        kernel void f(atomic uint finished) {
          float x = float(space.index);
          for (int i = 0; i < 2000; i++) x = sin(x) + exp(cos(x));
          if (x != 77.0) finished.inc();
        }
      ]])
      local finished, cells = atomic("uint"), 1 << 19
      kernel:run(atomic("int", 8), finished)
      enki.wait()
      start(function()
        kernel:run(atomic("int", cells), finished)
      end)
      enki.cancel()
      assert.is_true(finished:get() < cells // 2)
    end)
  end

  it("skips a long queue of kernels that have no loop, and an expression behind them", function()
    local step = enki.kernel("kernel void step(inout uint x) { x++; }")
    local xs, queued = vec("uint", device.IS_FAST and 1 << 27 or 1 << 22), 3000
    local function marked(mark)
      return xs:map("x * x * 0u + mark", { mark = mark }):slice(1)
    end
    step(xs)
    marked(1)
    local later
    start(function()
      block()
      for _ = 1, queued do
        step(xs)
      end
      later = marked(0x5a5a5a5)
    end)
    enki.cancel()
    assert.is_true(xs:max() < queued // 2)
    assert.is_true(later:count("x == 0x5a5a5a5u") < #xs // 2)
  end)

  it("leaves alone what the kernels were not writing", function()
    local inputs, written = vec("int", { 1, 2, 3 }), vec("int", 3)
    local doubled, out, copy = inputs * 2, vec("int", 3), nil
    local pass = enki.kernel("kernel void pass(in int x, out int y) { y = x; }")
    start(function()
      -- Enough that later kernels are skipped.
      for _ = 1, 3 do
        block()
      end
      written:write({ 7, 8, 9 })
      copy = inputs:clone()
      pass(doubled, out)
    end)
    enki.cancel()
    assert.same({ { 1, 2, 3 }, { 7, 8, 9 }, { 1, 2, 3 }, { 2, 4, 6 } }, {
      inputs:to_table(),
      written:to_table(),
      copy:to_table(),
      doubled:to_table(),
    })
  end)

  it("leaves sums, merges and ordered pushes right for the next call", function()
    local source = [[
      vec2 widen(vec2 a, vec2 b) { return vec2(min(a.x, b.x), max(a.y, b.y)); }
      kernel void f(uniform int turns, atomic float sums[], atomic vec2 span, append int kept) {
        for (int i = 0; i < turns; i++) sums[space.index %% 5000].fetch_add(1.0);
        %s
      }
    ]]
    for _, case in ipairs({
      { "span.merge(widen, vec2(space.index));" },
      { "if (space.index < 3) kept.push(space.index);", { reproducible = true }, { 0, 1, 2 } },
    }) do
      local kernel = enki.kernel(source:format(case[1]), case[2])
      local function run()
        local sums, span, kept =
          enki.GpuAtomicVec.new("float", 5000), atomic("vec2"), enki.GpuQueue.new("int", 3)
        kernel:run(10000, 2, sums, span, kept)
        return sums, span, kept
      end
      start(function()
        block()
        run()
      end)
      enki.cancel()
      local sums, span, kept = run()
      assert.same({ 5000, case[3] or {} }, { sums:count("x == 4.0"), kept:to_table() })
      assert.same({ 0, case[3] and 0 or 9999 }, span:get())
    end
  end)

  describe("and faults", function()
    local pick = enki.kernel("kernel void pick(uniform int i, in int xs[], out int y) { y = xs[i]; }")
    local xs = vec("int", 2)

    it("forgets those that come after it", function()
      pick(0, xs, vec("int", 1))
      start(function()
        block()
        local flag = vec("int", 1)
        -- The fill makes a barrier, so the kernel cannot run beside the long one.
        pick(6, xs, flag:fill(1):fill(2))
      end)
      enki.cancel()
      assert.has_no_error(enki.wait)
    end)

    it("keeps one that came before, in the same flow", function()
      local reached, ys = atomic("uint", 0, { live = true }), vec("int", 1)
      local tell = enki.kernel("kernel void tell(in int y, atomic uint reached) { reached.store(1u); }")
      enki.flow(function()
        pick(5, xs, ys)
        tell(ys, reached)
        block()
      end)
      repeat
      until reached:load() == 1
      enki.cancel()
      support.raises("bounds", enki.wait, "index 5")
    end)
  end)

  it("works inside a flow, and spares what follows", function()
    local count, n = enki.kernel("kernel void count(atomic uint n) { n.inc(); }"), atomic("uint")
    enki.flow(function()
      block()
      enki.cancel()
      count:run(100, n)
    end)
    assert.equal(100, n:get())
  end)

  it("opens no device", function()
    local output = child.output(child.with_shim("enki.cancel() print(shim.calls().vkCreateDevice)"))
    assert.equal("nil\n", output)
  end)
end)

describe("exit after Ctrl-C", function()
  local SLOW = long_work.source('if (finished.inc() == uint(space.size.x / 2)) printf("finished");')
  local SCRIPT = ([[
    local enki = require("enki")
    local slow = enki.kernel(%q)
    local flow = enki.flow(function() slow:run(%d, %d, enki.GpuAtomic.new("uint")) end)
    print("started")
  ]]):format(SLOW, CELLS, TURNS)

  local function assert_stops(ending, options)
    local folder <close> = support.folder()
    local path = support.write_file(folder.path .. "/script.lua", SCRIPT .. ending)
    local command = ("%s %s %s"):format(support.LUA, options or "", path)
    local shown = python.in_terminal(command, { interrupt_at = "started", status = 1, columns = 500 })
    assert.matches("interrupted!", shown)
    assert.not_matches("finished", shown)
  end

  for name, ending in pairs({ ["a wait"] = "flow:wait()", ["Lua"] = "repeat until flow:wait(0)" }) do
    it("in " .. name .. " stops the kernel", function()
      assert_stops(ending)
    end)
  end

  it("stops it if an earlier chunk opened the device", function()
    assert_stops("repeat until flow:wait(0)", [[-e 'require("enki").device()']])
  end)
end)

describe("a long loop that is not cancelled", function()
  -- Long enough to look for a cancel many times. Lua takes the same turns.
  local LAST = IS_CAPPED and 20001 or 300001

  local function sum(first, last, step, skips)
    local total = 0
    for i = first, last, step do
      total = total + ((skips and skips(i)) and 0 or i)
    end
    return total
  end

  -- stylua: ignore
  for loop, expected in pairs({
    ["for (int i = -5; i < n; i++) y += i;"] = sum(-5, LAST - 1, 1),
    ["for (int i = n; i > -9; i--) y += i;"] = sum(LAST, -8, -1),
    ["for (int i = n; i < 3; i++) y += i;"] = 0,
    ["for (uint i = 1u; i <= n; i += 3u) y += xs[i];"] = sum(1, LAST, 3),
    ["for (int i = n; i >= 0; i -= seven) y += xs[i];"] = sum(LAST, 0, -7),
    ["for (int i = n; i >= 0; i += -seven) y += xs[i];"] = sum(LAST, 0, -7),
    ["for (int i = 2; i != n; i++) y += xs[i];"] = sum(2, LAST - 1, 1),
    ["for (int i = -n; i < uint(n); i++) y += xs[i + n >> 1] + i;"] = 2 * sum(0, LAST - 1, 1) - LAST,
    ["for (uint i = 0u; i <= -n; i++) y += xs[i] + 1;"] = 0,
    ["for (int64_t i = 0; i < n; i++) y += i;"] = sum(0, LAST - 1, 1),
    ["for (int i = 0x7fffffff - n; i < 0x7fffffff - seven; i++) y += i;"] = sum(0x7fffffff - LAST, 0x7fffffff - 8, 1),
    ["for (uint i = 0x80000000u - 99u; i < 0x80000000u + n; i++) y += i;"] = sum(0x80000000 - 99, 0x7fffffff + LAST, 1),
    ["int i = 0; for (; i < 2 * n && y >= 0; i++) if (i == n) break; y = i;"] = LAST,
    ["int i = 0, j = n; while (i < n && j > 0) { if (xs[i] % 3 == 0 && j + i == n) j--; else i++; y++; }"] = LAST + 1,
    ["int i = 0, j = 0; while (i < n && j < n) { if (i < j) i++; else j++; y += xs[j]; if (j == n - 9) break; }"] = 2 * sum(0, LAST - 9, 1) - (LAST - 9),
    ["for (uint x = uint(n); x != 0u; x = x * uint(seven) / 7u - 1u) y += x;"] = sum(1, LAST, 1),
    ["for (int i = 0; i < n; i += seven) y += i;"] = sum(0, LAST - 1, 7),
    ["int i = 0; while (i < n) i++; y = i;"] = LAST,
    ["for (int i = 0; i < 2 * n; i++) { if (i > n) return; y += i; }"] = sum(0, LAST, 1),
    ["for (int i = 0; i < n; i++) { if (i % 3 == 0) continue; y += i; }"] = sum(0, LAST - 1, 1, function(i)
      return i % 3 == 0
    end),
    ["for (int i = 0; y += 1, i < n; i++) {}"] = LAST + 1,
    ["for (int j = 0; j < seven / 3; j++) for (int i = 0; i < n; i++) y += xs[i];"] = 2 * sum(0, LAST - 1, 1),
  }) do
    it("takes every turn of " .. loop, function()
      local source = "kernel void f(uniform int n, uniform int seven, in int xs[], inout int64_t y) { %s }"
      local ys = vec("int64_t", 3)
      enki.kernel(source:format(loop))(LAST, 7, enki.GpuVec.range(LAST + 1), ys)
      assert.same({ expected, expected, expected }, ys:to_table())
    end)
  end
end)
