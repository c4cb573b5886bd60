local enki = require("enki")
local support = require("spec.support")

describe("assert", function()
  local first_line = debug.getinfo(1, "l").currentline
  local check = enki.kernel([=[
    kernel void check(in int x, atomic int n) {
      assert(x >= 0, "x is 100% \"natural\"");
      assert(x < 1000);
      n.inc();
    }
  ]=])

  it("is silent when it holds", function()
    local n = enki.GpuAtomic.new("int")
    check(enki.GpuVec.new("int", 9000), n)
    assert.equal(9000, n:get())
  end)

  it("raises once, with its text, cell and line", function()
    local xs, n = enki.GpuVec.new("int", 9000), enki.GpuAtomic.new("int")
    xs[7778] = -1
    check(xs, n)
    support.raises(
      "assert",
      enki.wait,
      'x is 100% "natural"',
      "7777",
      "debugging_spec.lua:" .. first_line + 3
    )
    enki.wait()
    xs[7778] = 1000
    check(xs, n)
    support.raises("assert", enki.wait, "assert(x < 1000)", "debugging_spec.lua:" .. first_line + 4)
  end)
end)

describe("printf", function()
  it("shows all the digits of a double #float64", function()
    local result =
      support.run_script([[require("enki").kernel('kernel void f() { printf("%.12f", 0.1lf); }'):run(1)]])
    assert.equal("0.100000000000", result.out .. result.err)
  end)

  it("shows the bits of a negative integer at its own width", function()
    local result = support.run_script([==[
      require("enki").kernel([=[
        kernel void f() { printf("%x %#X %o %x|%x %o %x|%.0f", -1l, -2l, -1l, i64vec2(-1, 5), -1, -1, 1l << 32, -3l); }
      ]=]):run(1)
    ]==])
    local wide = ("%x %#X %o %x, 5"):format(-1, -2, -1, -1)
    assert.equal(wide .. "|ffffffff 37777777777 100000000|-3", result.out .. result.err)
  end)

  it("formats as C does, at the next wait or at exit", function()
    local result = support.run_script([==[
      local enki = require "enki"
      local show = enki.kernel [=[
        kernel void show(uniform int n) {
          printf("%d %5d|%-4d|%03u %x %X %o 100%%\n", -n, n, n, 7u, 255, 255u, 8);
          printf("%f %.2f %e %g %.12f\n", 1.5, -0.126, 12345.0, 0.5, 0.125);
          printf("%ld %lu %d %d\t[%v3f] (%d)\n", -(1l << 40), ~0ul, n > 0, uint8_t(200), vec3(1, 2, 3), ivec2(4, 5));
        }
      ]=]
      show:run(1, 42)
      enki.wait()
      print("waited")
      enki.kernel 'kernel void last() { printf("é at exit\\n"); }':run(2)
    ]==])
    assert.same({
      status = 0,
      err = "",
      out = table.concat({
        ("%d %5d|%-4d|%03d %x %X %o 100%%\n"):format(-42, 42, 42, 7, 255, 255, 8),
        ("%f %.2f %e %g %.12f\n"):format(1.5, -0.126, 12345.0, 0.5, 0.125),
        "-1099511627776 18446744073709551615 1 200\t[1.000000, 2.000000, 3.000000] (4, 5)\n",
        "waited\né at exit\né at exit\n",
      }),
    }, result)
  end)

  it("prints every cell's line whole, says when it passes its cap, and then works again", function()
    local result = support.run_script([==[
      local enki = require "enki"
      local show = enki.kernel [=[ kernel void show(uniform int round) { printf("%d %d\n", round, space.index); } ]=]
      for round, cells in ipairs { 5000, 100000, 3 } do
        show:run(cells, round)
        enki.wait()
      end
    ]==])
    local counts, seen = { 0, 0, 0 }, {}
    for line in result.out:gmatch("[^\n]+") do
      local round = tonumber(line:match("^(%d) %d+$"))
      counts[round], seen[line] = counts[round] + (seen[line] and 0 or 1), true
    end
    -- A line takes 8 bytes, and 40 more for each value.
    assert.same({ 5000, (1 << 20) // 88, 3 }, counts)
    assert.equal(1, select(2, result.err:gsub("1 MiB", "")))
    assert.equal(0, result.status)
  end)

  it("refuses a format that does not match its values", function()
    for call, text in pairs({
      ['"%d %d", 1'] = "2 values",
      ['"%s", 1'] = "%d",
      ['"%n", 1'] = "%d",
      ["1"] = "format",
    }) do
      support.raises("compile", function()
        enki.kernel("kernel void f() { printf(" .. call .. "); }")
      end, text)
    end
  end)
end)
