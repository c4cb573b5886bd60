local enki = require("enki")
local support = require("spec.support")

local function result_of(kernel, of)
  local result = enki.GpuVec.new(of or "int", 1)
  kernel(result)
  return result:get(1)
end

describe("a source", function()
  it("gives each of its kernels, in order", function()
    local kernels = { enki.kernel("kernel void b(out int x) { x = 1; } kernel void a(out int x) { x = 2; }") }
    assert.same({ 2, 1, 2 }, { #kernels, result_of(kernels[1]), result_of(kernels[2]) })
  end)

  it("has GLSL's statements, constants and operators", function()
    local kernel = enki.kernel([=[
      const int PRIMES[] = int[](2, 3, 5, 7), COUNT = PRIMES.length();
      struct Pair { int a, b[COUNT / 2]; };
      kernel void f(out ivec4 x) {
        x = ivec4(0);
        for (int i = 0, j = 10; i < COUNT; i++, j--) {
          switch (PRIMES[i]) {
            case 2: continue;
            case 3: x.x += j;
            case 5: x.x += 100; break;
            default: x.x += 1000;
          }
        }
        do x.y++; while (x.y < 3);
        Pair pair = Pair(1, int[2](2, 3));
        x.z = - -pair.b[x.y - 2] + 2 * 3 << 1 | 0x20 ^ 010 & ~1;
        { int x = 5; pair.a = x; }
        if (x.y > 5) if (x.y > 6) pair.a = 0; else pair.a = 1;
        x.w = x.y > 5 ? 1 : true ^^ false ? pair.a - (2 - 1) : int(1.5e1);
      }
    ]=])
    assert.same({ 9 + 100 + 100 + 1000, 3, (3 + 6 << 1) | 32 ~ 8, 4 }, result_of(kernel, "ivec4"))
  end)

  it("may use GLSL's reserved words, and names like enki's own, as names", function()
    local kernel = enki.kernel([=[
      struct common { int active; int half; };
      int filter(int input) { return input + 1; }
      int resource(int this) { return this; }
      kernel void partition(out int output) {
        common class = common(1, 2);
        int enki_id = 10, enki_lane = 20, cells = 30, a__b = 40, tile = 50, length = 60;
        output = filter(class.active) + resource(class.half) + enki_id + enki_lane + cells + a__b + tile + length;
      }
    ]=])
    assert.equal(214, result_of(kernel))
  end)

  it("takes `define` of numbers, booleans, text and types #float64", function()
    local Pair = enki.struct("struct Pair { T a; T b; };", { define = { T = "double" } })
    local kernel = enki.kernel(
      "kernel void f(out S x) { x = S(ON ? 1 -LOW : 0, double(BIG) * HALF / WHOLE + TEXT); }",
      { define = { S = Pair, ON = true, LOW = -3, BIG = 1 << 40, HALF = 0.5, WHOLE = 2.0, TEXT = "1 + 2" } }
    )
    assert.same({ a = 4, b = (1 << 38) + 3 }, result_of(kernel, Pair))
  end)

  it("gets a struct and the structs inside it from `use`", function()
    local _, Outer = enki.struct("struct Inner { int n; }; struct Outer { Inner inner; };")
    local kernel = enki.kernel("kernel void f(out Outer x) { x = Outer(Inner(3)); }", { use = { Outer } })
    assert.same({ inner = { n = 3 } }, result_of(kernel, Outer))
  end)

  it("has macros and conditionals", function()
    local kernel = enki.kernel([=[
      #define SQUARE(x) ((x) * (x))
      #define JOIN(a, b) a ## b
      #define LONG 1 + \
                   2
      #define GONE
      #undef GONE
      #if defined(GONE) || LONG != 3
        this is never read
      #elif SQUARE(2) == 4 && !defined UNKNOWN
        const int chosen = 100; // kernel void commented(out int x) {}
      #else
        #error wrong branch
      #endif
      kernel void f(out int x) { int SQUARE = 1000; x = SQUARE(SQUARE(LONG)) + JOIN(cho, sen) /* } */ + SQUARE; }
    ]=])
    assert.equal(1181, result_of(kernel))
  end)

  it("includes files relative to the file that names them, however they were saved", function()
    local folder <close> = support.folder()
    assert(os.execute("mkdir " .. folder.path .. "/lib"))
    support.write_file(
      folder.path .. "/lib/ten.glsl",
      "\u{feff}#pragma once\r\n// zehn, десять\r\nconst int TEN = 10;"
    )
    support.write_file(
      folder.path .. "/lib/twice.glsl",
      '#include "ten.glsl"\nint twice() { return 2 * TEN; }\n'
    )
    local SOURCE =
      '#include "lib/twice.glsl"\n#include "lib/ten.glsl"\nkernel void f(out int x) { x = twice() + TEN; }'
    assert.equal(30, result_of(enki.load(support.write_file(folder.path .. "/main.glsl", SOURCE))))
    local script = ('local kernel = require("enki").kernel [=[\n%s]=]\nreturn kernel'):format(SOURCE)
    assert.equal(30, result_of(dofile(support.write_file(folder.path .. "/main.lua", script))))
  end)

  it("that cannot be read is a file error", function()
    local folder <close> = support.folder()
    for _, path in ipairs({ folder.path .. "/missing.glsl", folder.path }) do
      support.raises("file", function()
        enki.load(path)
      end, path)
    end
  end)
end)
