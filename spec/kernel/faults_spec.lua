local checks = require("spec.support.checks")
local enki = require("enki")
local support = require("spec.support")

local raises = support.raises
local vec = enki.GpuVec.new

describe("a checked index", function()
  local Row = enki.struct("struct Row { int cells[3]; ivec3 v; };")
  local SOURCE = [=[
    const int TABLE[3] = {1, 2, 3};
    int global[3] = {1, 2, 3};
    ivec3 made() { return ivec3(1, 2, 3); }
    void set(out int x) { x = 9; }
    kernel void f(uniform INDEX i, inout int xs[], inout Row rows[], atomic int bins[], out int result) {
      int local[3] = {1, 2, 3}, grid[2][3] = {{7, 7, 7}, {1, 2, 3}};
      ivec3 v = ivec3(1, 2, 3);
      mat3 m = mat3(1, 2, 3, 2, 0, 0, 3, 0, 0);
      Row row = Row(local, v);
      %s
    }
  ]=]

  -- Every place holds 1, 2, 3, between neighbours that hold 7.
  local function run(kernel, index)
    local padded, result = vec("int", { 7, 1, 2, 3, 7, 1, 2, 3, 7 }), vec("int", { -1 })
    local sevens = { cells = { 7, 7, 7 }, v = { 7, 7, 7 } }
    local rows = vec(Row, { sevens, { cells = { 1, 2, 3 }, v = { 1, 2, 3 } }, sevens })
    local before = padded:to_bytes() .. rows:to_bytes()
    kernel:run_unchecked(1, index, padded:slice(2, 4), rows, padded:slice(6, 8), result)
    local _, fault = pcall(enki.wait)
    return result[1], fault, before == padded:to_bytes() .. rows:to_bytes()
  end

  local function assert_checked(body, name, good_result, bad_result, index_type, bad_indices)
    local kernel =
      enki.kernel(SOURCE:format(body), { use = { Row }, define = { INDEX = index_type or "int" } })
    assert.same({ good_result }, { table.unpack({ run(kernel, 2) }, 1, 2) })
    for _, index in ipairs(bad_indices or { 3, -1, 0x7fffffff }) do
      local result, fault, is_untouched = run(kernel, index)
      assert.same({ bad_result, true }, { result, is_untouched })
      for _, text in ipairs({ "enki[bounds]", "index " .. index, name, "length 3", body }) do
        assert.matches(text, fault, 1, true)
      end
    end
  end

  for place, name in pairs({
    ["TABLE[i]"] = "TABLE",
    ["made()[i]"] = "made()",
    ["v.xyz[i]"] = "v.xyz",
    ["int(m[i].x)"] = "m",
    ["bins[i].load()"] = "bins",
    ["bins[i].fetch_max(0)"] = "bins",
  }) do
    it("makes a bad read of " .. place .. " give zero", function()
      assert_checked(("result = %s;"):format(place), name, 3, 0)
    end)
  end

  for _, array in ipairs({
    "xs",
    "local",
    "global",
    "grid[1]",
    "v",
    "m[0]",
    "row.cells",
    "rows[1].cells",
    "rows[1].v",
  }) do
    it("makes a bad read of " .. array .. "[i] give zero, and drops a bad write", function()
      local body = ("result = int(@[i]) * 100; @[i] = 4; @[i] += 1; result += int(@[0] + @[1] + @[2]);"):gsub(
        "@",
        array
      )
      assert_checked(body, array, 308, 6)
    end)
  end

  it("drops a bad write through an `out` parameter, and a bad combined atomic", function()
    assert_checked("set(xs[i]); set(local[i]); result = local[0] + local[2];", "xs", 10, 4)
    assert_checked("bins[i].fetch_add(5); result = 1;", "bins", 1, 1)
  end)

  it("is not cut down to 32 bits, or made signed", function()
    assert_checked("result = xs[i];", "xs", 3, 0, "int64_t", { 1 << 32, (1 << 32) + 1, math.mininteger })
    assert_checked("result = local[i];", "local", 3, 0, "uint64_t", { (1 << 32) + 1 })
    assert_checked("result = xs[i];", "xs", 3, 0, "uint", { 0xffffffff })
    assert_checked("result = xs[i];", "xs", 3, 0, "int8_t", { -1 })
  end)

  it("is not checked where it is not evaluated", function()
    local result = vec("int", 3)
    enki.kernel([=[
      kernel void f(in int xs[], out int x) {
        int i = space.index;
        x = (i < xs.length() ? xs[i] : 50) + int(i < xs.length() && xs[i] > 0) + int(i >= 1 || xs[i] < 0);
      }
    ]=])(vec("int", { 10 }), result)
    assert.same({ 11, 51, 51 }, result:to_table())
  end)
end)

describe("a fault", function()
  local kernel_line = checks.here(3)
  local count = enki.kernel([=[
    kernel void count(in int key, atomic uint bins[]) {
      bins[key].fetch_add(1);
    }
  ]=])
  local bins
  before_each(function()
    bins = enki.GpuAtomicVec.new("uint", 4)
  end)

  it(
    "names the kernel, its line, the array, the index, the length, the cell and the line of the run",
    function()
      count(vec("int", { 0, 1, 4, 1 }), bins)
      local run_line = checks.here(-1)
      local message = raises("bounds", enki.wait, "count", kernel_line, "bins[key].fetch_add(1);")
      assert.matches(run_line .. " enki[bounds]", message, 1, true)
      assert.matches("index 4 is outside '?bins'?, of length 4, in cell 2", message)
    end
  )

  it("gives the cell's coordinates in a space of more dimensions", function()
    local keys = vec("int", 24)
    keys[1 + 1 + 2 * (2 + 3 * 3)] = 9
    count:run(enki.Space.gpu_xyz(2, 3, 4), keys, bins)
    raises("bounds", enki.wait, "cell (1, 2, 3)")
  end)

  it("is raised once, by whichever call waits next, and the good cells have done their work", function()
    local other, flow = enki.GpuQueue.new("int", 1), nil
    for i, wait in ipairs({
      enki.wait,
      function()
        flow:wait()
      end,
      function()
        return bins[1]
      end,
      function()
        return #other
      end,
      function()
        bins:fetch_add(3, 0)
      end,
    }) do
      flow = enki.flow(function()
        count(vec("int", { 0, -1, 3, 7 }), bins)
      end)
      raises("bounds", wait, "bins")
      assert.same({ i, 0, 0, i }, bins:to_table())
    end
  end)

  it("is the first of its flow, and later work in the flow still runs", function()
    enki.flow(function()
      count(vec("int", { 11 }), bins)
      count(vec("int", { 22, 1 }), bins)
    end)
    raises("bounds", enki.wait, "index 11", checks.here(-3))
    assert.same({ 0, 1, 0, 0 }, bins:to_table())
  end)

  it("is not lost behind many later dispatches", function()
    local good = vec("int", { 1 })
    count(vec("int", { 33 }), bins)
    for _ = 1, 300 do
      count(good, bins)
    end
    raises("bounds", enki.wait, "index 33", checks.here(-4))
    assert.equal(300, bins[2])
  end)

  it("in every cell of a large space is one error, whose parts belong together", function()
    local keys = vec("int", 100001)
    enki.kernel("kernel void f(out int key) { key = space.index + 4; }")(keys)
    count(keys, bins)
    local index, cell = raises("bounds", enki.wait):match("index (%d+).* cell (%d+)")
    assert.equal(4, index - cell)
    assert.same({ 0, 0, 0, 0 }, bins:to_table())
  end)

  it("comes from any index into an empty vec", function()
    count(vec("int", { 0 }), vec("uint", 0))
    raises("bounds", enki.wait, "index 0", "length 0")
  end)

  it("ends a loop that the zero from a bad read would keep going", function()
    local steps = vec("int", 1)
    enki.kernel([=[
      kernel void search(in int xs[], out int steps) {
        for (steps = 0; steps < 10000000 && xs[steps] != 1; steps++) {}
      }
    ]=])(vec("int", 10), steps)
    raises("bounds", enki.wait, "index 10")
    assert.is_true(steps[1] < 10000)
  end)

  it("that nothing waited for is printed at exit", function()
    local result = support.run_script([==[
      local enki = require("enki")
      enki.kernel("kernel void f(atomic int bins[]) { bins[space.x].inc(); }"):run(3, enki.GpuVec.new("int", 2))
    ]==])
    assert.matches("script.lua:2: enki[bounds]", result.err, 1, true)
  end)
end)

describe("a long loop", function()
  it("is exact, or raises limit on a driver that cuts it short", function()
    local state, expected = vec("uint", { 1 }), 1
    for _ = 1, 100000 do
      expected = (expected * expected + 12345) & 0xffffffff
    end
    enki.kernel([=[
      kernel void f(uniform int steps, inout uint x) { for (int i = 0; i < steps; i++) x = x * x + 12345u; }
    ]=])(100000, state)
    local finished, problem = pcall(enki.wait)
    if finished then
      assert.equal(expected, state[1])
    else
      assert.matches("llvmpipe", enki.device().name)
      assert.matches("enki[limit]", problem, 1, true)
    end
  end)
end)
