local checks = require("spec.support.checks")
local enki = require("enki")
local support = require("spec.support")

local raises = support.raises

local function assert_points_at(place, line, action, ...)
  local message = raises("compile", action, "| " .. line, ...)
  assert.equal(place .. ": ", message:sub(1, #place + 2))
  assert.is_nil(message:find("enki_"), message)
  assert.is_nil(message:find("%f[%w_][usf]%d*_%a"), message)
end

describe("a compile error", function()
  local SCRIPT = [==[
local enki = require("enki")
local kernel = enki.kernel [=[
  struct Body { vec3 pos; };  /* a comment
  of two lines */ float half_of(float x) { return x / 2.0; }
  %s
  kernel void f(in float speed, uniform int limit, out float result, in Body bodies[], atomic uint n,
                atomic uint bins[], append int found) {
    %s
  }
]=]
]==]

  -- The line at fault, then what the message must say. `top` puts the line outside the kernel.
  for _, case in ipairs({
    { "result = sped;", "'sped'", "speed" },
    { "result = halfof(speed);", "half_of" },
    { "result = bodies[0].poss.x;", "'poss'", "pos" },
    { "result = (speed + ;", "expected" },
    { "result = 1.0", "';'" },
    { "result = speed @ 2;", "@" },
    { "result = vec3(1.0);", "vec3", "float" },
    { "result = half_of(bodies[0]);", "half_of" },
    { "Body b = speed;", "float" },
    { "if (limit) result = 1.0;", "boolean" },
    { "result = bodies[speed].pos.x;", "index", "integer" },
    { "found.push(bodies[0].pos);", "int" },
    { "n.fetch_add(speed);", "uint" },
    { "speed = 0.0;", "'speed'", "inout" },
    { "limit++;", "'limit'", "uniform" },
    { "bodies[0].pos.x = 1.0;", "'bodies'", "inout" },
    { "bins[limit] = bins[limit] + 1;", "fetch_add" },
    { "bins[limit]++;", ".fetch_add(1)" },
    { "n = 0;", "n.store(" },
    { "result = float(n);", "n.load()" },
    { "n.fetch_ad(1);", "fetch_add" },
    { "found[0] = 1;", "push" },
    { "result = float(space.w);", "'w'" },
    { "float pair[2]; result = pair[2];", "index 2" },
    { "n:fetch_add(1);", "hint" },
    { "if (limit ~= 1) return;", "!=" },
    { "if (limit > 1 and limit < 3) return;", "&&" },
    { "result = float(#bodies);", ".length()" },
    { "result = float(bodies.length);", ".length()" },
    { "return 1;", "return" },
    { "break;", "break" },
    { "kernel void g(float x) {}", "qualifier", "in float x", top = true },
    { "kernel void g(in flaot x) {}", "'flaot'", "float", top = true },
    { "kernel void g(atomic uint8_t x) {}", "8- or 16-bit", top = true },
    { "kernel void g(in int x, in int x) {}", "twice", top = true },
    { "kernel int g() { return 1; }", "void", top = true },
    { "int unused() { return vec2(1.0); }", "return", top = true },
    { "int again(int x) { return again(x); }", "recursion", top = true },
    { "layout(local_size_x = 64) in;", "kernel void", top = true },
    { "#error unfinished", "#error", top = true },
    { "#if 1", "#endif", top = true },
  }) do
    it("gives and shows the line " .. case[1], function()
      local folder <close> = support.folder()
      local script = SCRIPT:format(case.top and case[1] or "", case.top and "" or case[1])
      local path = support.write_file(folder.path .. "/user.lua", script)
      assert_points_at(path .. (case.top and ":5" or ":8"), case[1], loadfile(path))
      local explanation = select(2, pcall(dofile, path)):gsub("\n[^\n]*|[^\n]*", "")
      for i = 2, #case do
        assert.matches(case[i], explanation, 1, true)
      end
    end)
  end

  it("points into a loaded file, or into what that includes", function()
    local folder <close> = support.folder()
    local main, part = folder.path .. "/main.glsl", folder.path .. "/part.glsl"
    support.write_file(
      main,
      '\u{feff}// main\r\n#include "part.glsl"\r\n\r\nkernel void f(out int x) { x = one(); }\r\n'
    )
    local function load_main()
      enki.load(main)
    end
    support.write_file(part, "\n\n\n\n\nint one() {\n  return true;\n}")
    assert_points_at(part .. ":7", "return true;", load_main)
    support.write_file(part, "\n\n\n\n\nfloat one() { return 1.0; }")
    assert_points_at(main .. ":4", "kernel void f(out int x) { x = one(); }", load_main)
    os.remove(part)
    assert.matches("main.glsl:2:.*part.glsl", select(2, pcall(load_main)))
  end)

  it("in a macro points at its use", function()
    raises("compile", function()
      enki.kernel([=[
        #define TWICE(x) (x + missing)
        kernel void f(out int x) { x = TWICE(1); }
      ]=])
    end, checks.here(-2), "'missing'")
  end)

  it("in generated text gives the Lua line, and the line of the text", function()
    raises("compile", function()
      enki.kernel(("kernel void f(out int x) {\n x = %s;\n}"):format("missing"))
    end, checks.here(-1), "kernel source:2", "x = missing;")
  end)

  it("explains a source that ]] cut short", function()
    raises("compile", function()
      enki.kernel("kernel void f(in int a[], in int b[], out int x) { x = a[b[0")
    end, "[=[ ]=]")
  end)

  it("explains a pasted shader", function()
    raises("compile", function()
      enki.kernel("#version 460\nvoid main() { }")
    end, "kernel void")
  end)

  it("says when there is no kernel", function()
    for _, source in ipairs({ "", "// nothing", "int one() { return 1; }" }) do
      raises("compile", function()
        enki.kernel(source)
      end, "no kernel")
    end
  end)
end)
