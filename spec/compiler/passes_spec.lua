-- What each pass of src/compiler/pipeline.c does, and what it leaves alone, as spec/native/compile.c shows it.
local support = require("spec.support")

local PARAMETERS = "uniform int u, in int d, in int xs[], atomic uint n, inout int y"

-- Returns the output, and whether the source compiled.
local function compile(case, pass)
  local heading = case.blocks and case.blocks .. "layout(local_size_x = 64) in; void main()"
    or ("kernel %s void k(%s)"):format(case.tile or "", case.parameters or PARAMETERS)
  local source = ("%s %s { %s }"):format(case.above or "", heading, case[2])
  local command = ("exec %s/compile %s %s %s"):format(
    os.getenv("ENKI_NATIVE"),
    support.quote(source),
    pass and support.quote("after=" .. pass) or "",
    (case.blocks and "shader " or "") .. (case.options or "")
  )
  local result = support.shell(command)
  return result.out, result.status == 0
end

local function count(text, pattern)
  return select(2, text:gsub(pattern, ""))
end

local SUM_TO_U = "for (int i = 0; i < u; i++) y += xs[i];"
local SUM_TO_D = "for (int i = 0; i < d; i++) y += xs[i];"
local TABLE = "int a[4] = {1, 2, 3, 4}; "
local STAGED = "shared int staged[64];"
local PAIR = "struct Pair { int a; float b; }; "
local FLOAT_ATOMIC, INT_ATOMICS = "inout float x, atomic float s", "in int d, atomic int s[]"
local APPENDS = "in int d, atomic uint n, out int ys[]"
local BLOCKS = "buffer B { uint n; uvec2 pair; uint xs[]; };"
local DOUBLING = "int f0(int x) { return x * x + 1; }"
for i = 1, 20 do
  DOUBLING = DOUBLING .. ("int f%d(int x) { return f%d(f%d(x)); }"):format(i, i - 1, i - 1)
end

-- A case is a title and a kernel's body. `has` gives how often each Lua pattern occurs in the kernel's own
-- function after the pass, where `true` is at least once; `anywhere` does so for all the functions, and
-- `in_glsl` for the result of all the passes. With `blocks`, the body is that of a shader.
-- stylua: ignore
local CASES = {
  { "size",
    { "refuses calls that multiply", "y = f20(d);", above = DOUBLING, fails = "operations, with calls inlined" },
    { "lets fewer through", "y = f8(d);", above = DOUBLING, has = { ["call f8"] = 1 } },
  },
  { "fences",
    { "drops one beside a barrier", "memoryBarrierShared(); barrier();", has = { ["synchronize"] = 1 } },
    { "keeps one that stands alone", "memoryBarrierShared(); y++; barrier();", has = { ["synchronize"] = 2 } },
    { "keeps one that reaches other tiles", "memoryBarrier(); barrier();", has = { ["synchronize"] = 2 } },
  },
  { "untile",
    { "works out a shader's workgroup", "n = gl_WorkGroupID.x;", blocks = BLOCKS, has = { ["binary /"] = true } },
    { "leaves one with a barrier in its own", "barrier(); n = gl_WorkGroupID.x;", blocks = BLOCKS, has = { ["binary /"] = 0 } },
  },
  { "inline",
    { "takes in a helper that returns early", "y = g(d);",
      above = "int g(int x) { if (x < 0) return 0; return x * 3; }", has = { ["call g"] = 0, ["binary %*"] = 1 } },
    { "leaves one that returns from a loop", "y = g(d);",
      above = "int g(int x) { for (;; x /= 2) if (x < 9) return x; }", has = { ["call g"] = 1 } },
    { "leaves a precise one", "y = int(g(float(d)));",
      above = "float g(float x) { precise float r = x * x + 1.0; return r; }", has = { ["call g"] = 1 } },
  },
  { "simplify",
    { "checks and reads an element once", "y = xs[d] + xs[d];", has = { ["= check"] = 1, ["= load"] = 1 } },
    { "reads a writable element again", "int a = ys[0]; ys[u] = 1; ys[1] = a + ys[0];",
      parameters = "uniform int u, inout int ys[]", has = { ["= load"] = 2 } },
    { "does not reuse what only a branch computed", "if (u > 0) y = xs[d]; y += xs[d];", has = { ["= check"] = 2 } },
    { "takes a variable's value from its store", "int a = 2; a *= 3; y = a;", has = { ["store y, 6"] = 1 } },
    { "forgets what a loop writes", "int a = 2; while (a < d) a *= 3; y = a;", has = { ["load a"] = 2 } },
    { "takes a settled branch", "int a = 1; a++; if (a > 1) y = 5; else y = 6;",
      has = { ["if "] = 0, ["store y, 5"] = 1, ["store y, 6"] = 0 } },
  },
  { "leaves",
    { "makes every use of a shader's atomic one", "atomicAdd(n, 1); xs[0] = n;", blocks = BLOCKS,
      has = { ["atomic"] = 2, ["store"] = 1 } },
    { "takes a vector apart", "atomicAdd(pair.x, 1); pair = uvec2(3);", blocks = BLOCKS, has = { ["atomic"] = 3 } },
  },
  { "hoist",
    { "moves arithmetic that every turn repeats", "while (y < 99) y += u * d;", has = { ["binary %*.*loop"] = 1 } },
    { "moves a read in the test, with its check", "while (y < xs[d]) y *= 2;", has = { ["= check.*loop"] = 1 } },
    { "leaves a check that may never run", "while (y < 99) y += xs[d];", has = { ["loop.*= check"] = 1 } },
  },
  { "counters",
    { "finds one that `continue` steps too", "for (int i = 0; i < d; i += 2) { if (i == u) continue; y++; }",
      has = { ["= loop %+ %%%d+, 2"] = 1 } },
    { "finds one that halves", "for (int i = d; i > 0; i >>= 1) y++;", has = { ["= loop >>"] = 1 } },
    { "leaves a variable that the body also steps", "for (int i = 0; i < d; i++) if (i == u) i++;", has = { ["= loop"] = 0 } },
    { "leaves one whose step varies", "for (int i = 1; i < d; i += y) y++;", has = { ["= loop"] = 0 } },
  },
  { "simplify counters",
    { "gives a counter its start", SUM_TO_D, has = { ["= loop %+ 0, 1"] = 1 } },
  },
  { "fields",
    { "gives a shared atomic's field its own array", "pairs[d & 3].b.fetch_add(1.0);", above = PAIR .. "shared atomic Pair pairs[4];",
      has = { ["float = part pairs"] = 1 } },
    { "leaves a parameter's", "p.b.fetch_add(1.0);", above = PAIR, parameters = "atomic Pair p", has = { ["float = part p, 1"] = 1 } },
  },
  { "prune counters",
    { "drops a counter's variable", SUM_TO_D, has = { ["store i,"] = 0 } },
    { "keeps it if it is read afterwards", "int i = 0; while (i < d) i++; y = i;", has = { ["store i,"] = 2 } },
  },
  { "guarded",
    { "lets a float past its guard unless it loses", "if (x > s.load()) s.fetch_max(x);", parameters = FLOAT_ATOMIC,
      has = { ["binary <"] = 1, ["unary !"] = 1 } },
    { "leaves a test of another value", "if (x > s.load()) s.fetch_max(x + 1.0);", parameters = FLOAT_ATOMIC, has = { ["unary !"] = 0 } },
    { "leaves one that guards more", "if (x > s.load()) { s.fetch_max(x); x = 0.0; }", parameters = FLOAT_ATOMIC, has = { ["unary !"] = 0 } },
    { "leaves one the wrong way round", "if (x < s.load()) s.fetch_max(x);", parameters = FLOAT_ATOMIC, has = { ["unary !"] = 0 } },
  },
  { "uses",
    { "counts an operation that ranges will remove", "v.fetch_add(ivec2(1)); if (space.index < 0) v.exchange(ivec2(0));",
      parameters = "atomic ivec2 v", fails = "cannot take both" },
  },
  { "ranges",
    { "removes the check of a masked index", TABLE .. "y = a[d & 3];", has = { ["= check"] = 0 } },
    { "keeps it if the mask is too wide", TABLE .. "y = a[d & 4];", has = { ["= check"] = 1 } },
    { "removes it under a guard", "if (d >= 0 && d < xs.length()) y = xs[d];", has = { ["= check"] = 0 } },
    { "keeps it under half a guard", "if (d < xs.length()) y = xs[d];", has = { ["= check"] = 1 } },
    { "keeps it after the guarded branch", "if (d >= 0 && d < 4) y = 1; " .. TABLE .. "y += a[d];", has = { ["= check"] = 1 } },
    { "removes it in a loop to the length", "for (int i = 0; i < xs.length(); i++) y += xs[i];", has = { ["= check"] = 0 } },
    { "keeps it in a loop through the length", "for (int i = 0; i <= xs.length(); i++) y += xs[i];", has = { ["= check"] = 1 } },
    { "keeps it if the counter can wrap", "for (int i = 0; i < xs.length(); i += 2) y += xs[i];", has = { ["= check"] = 1 } },
    { "removes it for a difference that a guard keeps natural", "int i = d & 3, j = u & 3; " .. TABLE .. "if (i >= j) y = a[i - j];",
      has = { ["= check"] = 0 } },
    { "keeps it under the opposite guard", "int i = d & 3, j = u & 3; " .. TABLE .. "if (i <= j) y = a[i - j];",
      has = { ["= check"] = 1 } },
    { "keeps it for a remainder that can be negative", TABLE .. "y = a[d % 4];", has = { ["= check"] = 1 } },
    { "learns nothing from a check that has run", TABLE .. "y = a[d]; int b[8] = {}; b[u & 7] = 1; y += b[d];",
      has = { ["= check"] = 2 } },
  },
  { "simplify ranges",
    { "drops a branch that no cell takes", "if (space.index < 0) y = 5;", has = { ["store y"] = 0 } },
    { "drops the test of a divisor that is never zero", "y = u / max(d, 1) + u / d;", has = { ["assert"] = 1 } },
  },
  { "prefetch",
    { "has a shader's own element loaded ahead", "xs[gl_GlobalInvocationID.x] += 1;", blocks = BLOCKS, options = "linear",
      has = { ["= load"] = 0 } },
    { "leaves one that another cell may have written", "xs[0] = 1; n = xs[gl_GlobalInvocationID.x];", blocks = BLOCKS,
      options = "linear", has = { ["= load"] = 1 } },
    { "leaves one that data guards", "if (pair.x > xs[0]) n = xs[gl_GlobalInvocationID.x];", blocks = BLOCKS,
      options = "linear", has = { ["= load %%"] = 3 } },
  },
  { "prune",
    { "drops an unused read, but not its check", "int a = xs[d] * 3;", has = { ["= check"] = 1, ["= load"] = 0, ["binary"] = 0 } },
    { "keeps an atomic whose result is unused", "uint a = n.fetch_add(2u);", has = { ["atomic"] = 1 } },
    { "leaves a statement in a switch's last case", "switch (d) { default: y = 1; break; case 1: u + 1; }",
      has = { ["case 1\n%s*break"] = 1 } },
  },
  { "strands",
    { "tells constant indices apart", "s[0].inc(); s[1].fetch_max(d);", parameters = INT_ATOMICS, options = "signature",
      anywhere = { ["s has 2 strands"] = 1 } },
    { "and remainders", "s[2 * d].inc(); s[2 * d + 1].fetch_max(d);", parameters = INT_ATOMICS, options = "signature",
      anywhere = { ["s has 2 strands"] = 1 } },
    { "but not indices that may meet", "s[2 * d].inc(); s[3 * d + 1].fetch_max(d);", parameters = INT_ATOMICS, options = "signature",
      anywhere = { ["s has 0 strands"] = 1, ["mixes add with max"] = 1 } },
    { "keeps a field apart from one that is read", "p.a.load(); p.b.fetch_add(1.0);", above = PAIR, parameters = "atomic Pair p",
      options = "signature", anywhere = { ["p has 1 strands"] = 1 } },
    { "splits an update by its fields", "p.fetch_update(f, 3);", parameters = "atomic Pair p", options = "signature",
      above = PAIR .. "Pair f(Pair p, int x) { if (x < p.a) p.a = x; p.b += 1.0; return p; }", anywhere = { ["p has 2 strands"] = 1 } },
    { "but not if one field decides another", "p.fetch_update(f, 3);", parameters = "atomic Pair p", options = "signature",
      above = PAIR .. "Pair f(Pair p, int x) { if (x < p.a) p.b += 1.0; return p; }", anywhere = { ["p has 0 strands"] = 1 } },
  },
  { "extent",
    { "refuses what nests too deeply for the driver", ("if (xs[y++] > 0) "):rep(90) .. "y = 0;", options = "cpu", fails = "nests" },
    { "lets another driver have it", ("if (xs[y++] > 0) "):rep(90) .. "y = 0;", has = { ["if "] = 90 } },
  },
  { "effects",
    { "finds a barrier in a function that is called", "n.fetch_update(g);", tile = "tile(64)",
      above = "uint g(uint x) { barrier(); return x + 1u; }", fails = "cannot have a barrier" },
  },
  { "dependence",
    { "follows a cell's position through a variable", "int a = 0; if (space.cell_index > 3) a = 1; if (a == 1) barrier();",
      tile = "tile(64)", fails = "every cell of the tile" },
  },
  { "tiles",
    { "refuses a barrier that the edge skips", "if (space.in_bounds()) barrier();", tile = "tile(64)", fails = "outside the space" },
    { "allows a return that a whole tile takes", "if (u > 0) return; barrier();", tile = "tile(64)", has = { ["synchronize"] = 1 } },
  },
  { "filling",
    { "spares the zeros of an array that its cells fill", "staged[space.cell_index] = d; barrier(); y = staged[0];",
      above = STAGED, tile = "tile(64)", in_glsl = { ["barrier%(%)"] = 1 } },
    { "keeps those of one that is larger than the tile", "staged[space.cell_index] = d; barrier(); y = staged[0];",
      above = STAGED, tile = "tile(32)", in_glsl = { ["barrier%(%)"] = 2 } },
  },
  { "waiting",
    { "refuses a lock that is released after its loop", "while (n.compare_exchange(0u, 1u) != 0u) {} y++; n.store(0u);",
      fails = "this loop waits for 'n'" },
    { "allows one that is released inside it",
      "for (bool done = false; !done;) if (n.compare_exchange(0u, 1u) == 0u) { y++; n.store(0u); done = true; }",
      has = { ["atomic"] = 2 } },
  },
  { "long loops",
    { "has one of unknown length look for a cancel", "while (y < d) y = y * 2 + 1;", in_glsl = { ["refuel"] = true } },
    { "leaves a short one", "for (int i = 0; i < 99; i++) y = y * 2 + 1;", in_glsl = { ["refuel"] = 0 } },
  },
  { "access",
    { "runs whole tiles for a loop that the cells share", "for (int i = space.cell_index; i < u; i += 64) n.inc();",
      tile = "tile(64)", options = "signature", anywhere = { ["whole_tiles"] = 1 } },
    { "does not for a cell's own loop", "for (int i = 0; i < space.cell_index; i++) n.inc();",
      tile = "tile(64)", options = "signature", anywhere = { ["whole_tiles"] = 0 } },
    { "sees that a transpose crosses rows", "y = xs[space.x * u + space.y];", options = "signature", anywhere = { ["crosses_rows"] = 1 } },
    { "sees that a copy does not", "y = xs[space.y * u + space.x];", options = "signature", anywhere = { ["crosses_rows"] = 0 } },
  },
  { "resources",
    { "refuses too much shared memory", "staged[d] = 1;", above = "shared int staged[16000];", fails = "shared memory" },
    { "lets additions combine", "n.inc();", options = "signature", anywhere = { ["n: "] = 0 } },
    { "does not if a result is used", "y = int(n.fetch_add(1u));", options = "signature", anywhere = { ["n: the result"] = 1 } },
  },
  { "ranks",
    { "takes a used add under a branch", "if (d > 0) y = int(n.inc());", options = "signature", anywhere = { ["and ranks"] = 1 } },
    { "leaves one in a loop", "for (int i = 0; i < d; i++) y = int(n.inc());", options = "signature", anywhere = { ["and ranks"] = 0 } },
    { "leaves one beside a global", "g += d; y = int(n.inc()) + g;", above = "int g;", options = "signature", anywhere = { ["and ranks"] = 0 } },
  },
  { "timing",
    { "refuses a used result in a reproducible kernel", "y = int(n.inc());", options = "reproducible", fails = "the result of inc" },
    { "lets every cell store one flag", "if (d > 0) n.store(1u);", options = "reproducible", has = { ["atomic store"] = 1 } },
  },
  { "formula",
    { "has a claim for an index that follows from the call", "y = xs[space.index + u];", options = "signature",
      anywhere = { ["claims 1"] = 1 } },
    { "has none for one that follows from data", "y = xs[d];", options = "signature", anywhere = { ["claims 0"] = 1 } },
  },
  { "appends",
    { "gives the stores at a counter's result a function", "ys[n.inc()] = d + space.index;", parameters = APPENDS,
      anywhere = { ["call tail"] = 1 } },
    { "leaves a result that is only a value", "ys[space.index] = int(n.inc());", parameters = APPENDS, anywhere = { ["call tail"] = 0 } },
  },
  { "support",
    { "leaves the kernel as it is", "y = xs[d];", has = { ["= check"] = 1, ["call"] = 0 } },
  },
  { "claims",
    { "removes the checks that the host has proved", SUM_TO_U .. "y += xs[d];", options = "proved", has = { ["= check"] = 1 } },
    { "keeps them otherwise", SUM_TO_U .. "y += xs[d];", has = { ["= check"] = 2 } },
    { "removes the test of a proved divisor", "y = d / u + u / d;", options = "proved", has = { ["assert"] = 1 } },
  },
  { "barriers",
    { "has a tile vote where data decides", "if (d > 0) barrier();", tile = "tile(64)", has = { ["call"] = true } },
    { "does not after a guard that the host has proved", "if (space.x >= u) return; barrier();", tile = "tile(64)",
      options = "proved", has = { ["call"] = 0 } },
    { "does not where a uniform does", "if (u > 0) barrier();", tile = "tile(64)", has = { ["call"] = 0 } },
  },
  { "tile loops",
    { "has a tile leave a loop with barriers together", "for (int i = 0; i < u; i++) { barrier(); y++; }", tile = "tile(64)",
      in_glsl = { ["barrier%(%)"] = 3 } },
    { "lets each cell leave its own", "while (y < d) y = y * 2 + 1; barrier();", tile = "tile(64)", in_glsl = { ["barrier%(%)"] = 1 } },
  },
  { "version",
    { "copies a loop without its check", SUM_TO_D, has = { ["= loop"] = 2, ["= check"] = 1, ["else.*= check"] = 1 } },
    { "copies one that moves a cursor", "int i = 0; while (i < d) { if (xs[i] > y) i++; else y--; }",
      has = { ["%sloop\n"] = 2, ["= check"] = 1 } },
    { "leaves an index that has no stride", "for (int i = 0; i < d; i++) y += xs[i * i];", has = { ["= check"] = 2 } },
    { "leaves a loop with a barrier", "for (int i = 0; i < u; i++) { y += xs[i]; barrier(); }", tile = "tile(64)",
      has = { ["= loop"] = 1, ["= check"] = 1 } },
  },
  { "guards",
    { "guards a loop that a bad read can keep going", "while (xs[y] == 0) y++;", has = { ["may_loop"] = 1 } },
    { "does not guard one that cannot fault", "while (y < d) y = y * 2 + 1;", has = { ["may_loop"] = 0 } },
    { "guards only the copy that follows a fault", "y = xs[d]; while (y < d) y *= 2;",
      has = { ["may_loop"] = 1, ["else.*may_loop"] = 1 } },
    { "guards short ones that multiply to a long one",
      "for (int i = 0; i < 999; i++) for (int j = 0; j < 999; j++) for (int k = 0; k < 999; k++) if (xs[y++] == 1) return;",
      has = { ["may_loop"] = 2 } },
    { "does not guard a short one", "for (int i = 0; i < 9; i++) y = xs[y];", has = { ["may_loop"] = 0 } },
  },
  { "strides",
    { "steps the address of a proved index", SUM_TO_U, options = "proved", has = { ["part xs"] = 0 } },
    { "does not on a CPU", SUM_TO_U, options = "proved cpu", has = { ["part xs"] = 1 } },
    { "does not if a turn can skip it", "for (int i = 0; i < u; i++) { if (i == d) continue; y += xs[i]; }",
      options = "proved", has = { ["part xs"] = 1 } },
    { "does not in a loop with no counter", "while (y < 99) { int a = u; if (space.index < 0) a = 1; y += y + xs[a + 1]; }",
      options = "proved", has = { ["part xs"] = 1 } },
  },
  { "polls",
    { "runs an innermost loop in strips", "for (int i = 0; i < d; i++) y = y * 3 + i;", has = { ["call refuel"] = 1, ["call may_go_on"] = 0 } },
    { "counts the turns of a loop around it", "for (int j = 0; j < d; j++) for (int i = 0; i < d; i++) y = y * 3 + i;",
      has = { ["call refuel"] = 1, ["call may_go_on"] = 1 } },
    { "leaves one that the host has proved short", "for (int i = 0; i < u; i++) y = y * 3 + i;", options = "proved",
      has = { ["call"] = 0 } },
  },
  { "tests",
    { "joins two with arithmetic between", "for (int i = 0; i < 99 && y * y < d; i++) y++;", has = { ["while"] = 1 } },
    { "does not move a read ahead of its test", "for (int i = 0; i < 99 && xs[i] > 0; i++) y++;", options = "proved", has = { ["while"] = 2 } },
  },
  { "rehearse",
    { "counts an update in its place", "n.inc();", options = "rehearsal", has = { ["atomic"] = 0, ["call count_update"] = 1 } },
    { "leaves a load", "y = int(n.load());", options = "rehearsal", has = { ["atomic"] = 1 } },
  },
  { "combine",
    { "adds in a register", "n.inc();", options = "combined", has = { ["atomic"] = 0 } },
    { "leaves a plain plan alone", "n.inc();", has = { ["atomic"] = 1 } },
  },
  { "checks",
    { "puts a parameter's read under a branch", "y = xs[d];", has = { ["= check"] = 0, ["index_fault_unless"] = 1, ["if "] = 1 } },
    { "clamps a local's index, with no branch", TABLE .. "y = a[d];", has = { ["select"] = 2, ["if "] = 0 } },
    { "leaves a proved read bare", "y = xs[u];", options = "proved", has = { ["call"] = 0, ["select"] = 0, ["if "] = 0 } },
    { "clamps it where a load can run unreached", "y = xs[u];", options = "proved cpu", has = { ["builtin min"] = 1 } },
  },
  { "races",
    { "watches writable arrays under run_debug", "ys[0] = xs[0];", parameters = "in int xs[], out int ys[]",
      options = "debug", has = { ["call watch"] = 1 } },
    { "does not otherwise", "ys[0] = xs[0];", parameters = "in int xs[], out int ys[]", has = { ["call watch"] = 0 } },
  },
  { "integers",
    { "makes a signed remainder from a quotient", "y = d % u;", has = { ["binary %%"] = 0, ["binary /"] = 1 } },
    { "leaves one of natural numbers", "y = space.index % 7;", has = { ["binary %%"] = 1, ["select"] = 0 } },
    { "guards a shift that can pass the width", "y = d << u;", has = { ["select"] = 1 } },
    { "does not guard one that cannot", "y = d << (u & 31);", has = { ["select"] = 0 } },
    { "saturates a float", "y = int(float(d) * 1.5);", has = { ["select"] = 2 } },
  },
  { "floats",
    { "fuses a product into its sum", "x = x * x + 1.0;", parameters = "inout float x", has = { ["fma"] = 1 } },
    { "does not if it is precise", "precise float r = x * x + 1.0; x = r;", parameters = "inout float x", has = { ["fma"] = 0 } },
    { "rounds a quotient and a root", "x = sqrt(x) / 3.0;", parameters = "inout float x",
      has = { ["call divide"] = 1, ["call square_root"] = 1 } },
    { "multiplies for a power of two", "x /= 4.0;", parameters = "inout float x", has = { ["binary %* %%%d+, 0.25"] = 1 } },
    { "leaves fast_math to the driver", "x = sqrt(x) / 3.0;", parameters = "inout float x", options = "fast_math", has = { ["call"] = 0 } },
  },
  { "containers",
    { "calls a queue's code", "q.push(1);", parameters = "append int q", has = { ["call push"] = 1 } },
    { "makes a key to update, but not to load", "m[1].fetch_add(m[2].load());", parameters = "atomic int m[int]",
      has = { ["call insert"] = 1, ["call find"] = 1 } },
  },
  { "prints",
    { "records a call and each value", 'printf("%d %d", u, d);', has = { ["start_call"] = 1, ["put_value"] = 2 } },
  },
  { "emulate",
    { "leaves a float addition that the device has", "s.fetch_add(1.0);", parameters = "atomic float s", has = { ["atomic fetch_add"] = 1 } },
    { "replaces it on request", "s.fetch_add(1.0);", parameters = "atomic float s", options = "emulate", has = { ["atomic fetch_add"] = 0 } },
    { "replaces it where the device has none", "s.fetch_add(1.0);", parameters = "atomic float s", options = "cpu",
      has = { ["atomic fetch_add"] = 0 } },
  },
  { "returns",
    { "nests what follows one, in a step", "if (d < 0) return; n.inc();", options = "combined", has = { ["return"] = 0 } },
    { "leaves a cell that runs alone", "if (d < 0) return; n.inc();", has = { ["return"] = 1 } },
  },
  { "split",
    { "cuts the body at a rank", "if (d > 0) y = int(n.inc()) + d;", options = "combined", anywhere = { ["call k "] = 2, ["call claim"] = 0 } },
    { "leaves one with none", "n.inc();", options = "combined", anywhere = { ["call k "] = 0 } },
  },
  { "frame",
    { "calls the kernel for a cell", "y = d;", anywhere = { ["call run_cell"] = 1, ["call k "] = 1 } },
  },
  { "prune frame",
    { "keeps what reports a fault", "y = xs[d];", anywhere = { ["store fault_site"] = true } },
    { "drops the count of turns if no loop needs it", "y = xs[d];", anywhere = { ["store strikes"] = 0 } },
  },
  { "large",
    { "copies a long array in a loop", "int a[99] = {}; a[u & 7] = 1; y = a[d & 7];", has = { ["= loop"] = 1 } },
    { "copies a short one whole", "int a[9] = {}; a[u & 7] = 1; y = a[d & 7];", has = { ["= loop"] = 0 } },
  },
  { "addresses",
    { "reads a parameter through a pointer", "y = xs[d];", has = { ["pointer"] = 1 } },
    { "leaves shared memory", "y = staged[d & 63];", above = STAGED, has = { ["pointer"] = 0, ["part staged"] = 1 } },
  },
  { "quirks",
    { "gives a loop a second exit for Mesa 22", "do y = xs[y & 0]; while (y < d);", options = "proved cpu", has = { [">> word"] = 1 } },
    { "does not for another driver", "do y = xs[y & 0]; while (y < d);", options = "proved", has = { [">> word"] = 0 } },
    { "hides a float zero from Mesa", "x *= 0.0;", parameters = "inout float x", options = "cpu", has = { ["bitcast"] = true } },
    { "does not from another driver", "x *= 0.0;", parameters = "inout float x", has = { ["bitcast"] = 0 } },
  },
  { "prune all",
    { "drops the places that addresses have replaced", "y = xs[d];", has = { ["part xs"] = 0 } },
  },
  { "features",
    { "refuses what the device lacks", "x += x;", parameters = "inout double x", options = "bare", fails = "needs float64" },
    { "asks nothing for a value that is never used", "double(x) + 1.0lf; x += x;", parameters = "inout float x",
      options = "bare", has = { ["binary %+"] = 1 } },
  },
}

local function assert_counts(text, counts)
  for pattern, wanted in pairs(counts or {}) do
    local found = count(text, pattern)
    assert.equal(wanted, wanted == true and found > 0 or found, ("'%s' in\n%s"):format(pattern, text))
  end
end

for _, cases in ipairs(CASES) do
  describe(("the pass '%s'"):format(cases[1]), function()
    for _, case in ipairs({ table.unpack(cases, 2) }) do
      it(case[1], function()
        local text, has_compiled = compile(case, not case.in_glsl and cases[1])
        assert.equal(case.fails == nil, has_compiled, text)
        if case.fails then
          assert.matches(case.fails, text, 1, true)
        elseif case.has then
          local own = ("function %s%%(.-\n(.-)function"):format(case.blocks and "main" or "k")
          assert_counts(assert((text .. "function"):match(own), text), case.has)
        else
          assert_counts(text, assert(case.anywhere or case.in_glsl))
        end
      end)
    end
  end)
end

describe("the passes", function()
  it("each have cases, in their order", function()
    local names = {}
    for name in support.read_file("src/compiler/pipeline.c"):gmatch('\n%s*{"([%l ]+)", [%l_]+},') do
      names[#names + 1] = name
    end
    assert.same(
      names,
      support.list(#CASES, function(i)
        return CASES[i][1]
      end)
    )
  end)

  it("end in GLSL", function()
    local text, has_compiled = compile({ "", SUM_TO_D })
    assert.is_true(has_compiled, text)
    assert.matches("^#version 460\n.*\nvoid main%(%) {", text)
  end)
end)
