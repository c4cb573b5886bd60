local child = require("spec.safety.child")
local enki = require("enki")
local support = require("spec.support")

local vec, atomic = enki.GpuVec.new, enki.GpuAtomic.new

local function rows_of(body)
  local rows, profile = {}, enki.profile(body)
  for _, row in ipairs(profile) do
    rows[row.kind .. " " .. row.name] = row
  end
  return rows, profile
end

describe("enki.profile #timestamps", function()
  local add = enki.kernel("kernel void add(inout int x) { x++; }")

  it("counts the calls of each kernel and shader, within its function alone", function()
    local xs, shader = vec("int", 1000), enki.shader("buffer B { int ys[]; }; void main() { ys[0]++; }")
    add(xs)
    local rows = rows_of(function()
      enki.flow(function()
        for _ = 1, 300 do
          add(xs)
        end
      end)
      shader:dispatch(1, { ys = xs })
    end)
    assert.same({ "kernel add", "kernel shader" }, support.sorted_keys(rows))
    assert.same({ 300, 1, 302, 301 }, { rows["kernel add"].calls, rows["kernel shader"].calls, xs[1], xs[2] })
    assert.is_true(rows["kernel add"].device_time > 0)
  end)

  it("keeps compile time apart, and stays within the marks around it", function()
    local xs, fresh, start, finish = vec("int", 1000), nil, nil, nil
    local first = rows_of(function()
      fresh = enki.kernel("kernel void fresh(inout int x) { x = x * 3 + 1; }")
      fresh(xs)
    end)["kernel fresh"]
    local second = rows_of(function()
      enki.flow(function(flow)
        start = flow:mark()
        fresh(xs)
        finish = flow:mark()
      end)
    end)["kernel fresh"]
    assert.is_true(first.compile_time > 0)
    assert.equal(0, second.compile_time)
    assert.is_true(second.device_time > 0 and second.device_time <= finish - start)
  end)

  it("names built-ins by their methods, and counts each call once", function()
    local rows = rows_of(function()
      local xs = enki.GpuVec.random("float", 100000, 1)
      xs:sort():sort()
      xs:quantile(0.5)
      xs:map("x * x"):sum()
      assert.is_true(#xs:filter("x > 0.5") > 0)
    end)
    assert.same(
      { "method GpuVec.random", "method filter", "method quantile", "method sort", "method sum" },
      support.sorted_keys(rows)
    )
    assert.same({ 2, 1 }, { rows["method sort"].calls, rows["method sum"].calls })
  end)

  it("counts transfers and their bytes", function()
    local rows = rows_of(function()
      local xs = enki.GpuVec.from_bytes("ivec3", ("\0"):rep(120000))
      xs:fill({ 1, 2, 3 }):clone():to_bytes()
      xs:read_async():to_table()
    end)
    for name, calls in pairs({ upload = 1, fill = 1, copy = 1, download = 2 }) do
      local row = rows["transfer " .. name]
      assert.same({ calls, calls * 120000 }, { row.calls, row.bytes })
    end
  end)

  it("says what did not combine, and prints as a table", function()
    local tally =
      enki.kernel("kernel void tally(in int x, atomic uint n, atomic int last) { n.inc(); last.store(x); }")
    local xs, n, last = vec("int", 1 << 20), atomic("uint"), atomic("int")
    local rows, profile = rows_of(function()
      tally(xs, n, last)
    end)
    assert.same({ "last" }, support.sorted_keys(rows["kernel tally"].not_combined))
    assert.matches(
      "^name +kind +calls +device ms +compile ms +bytes\ntally +kernel +1 +[%d.]+ +[%d.]+ +[^\n]*profile_spec.lua:%d+\n"
        .. "  'last' is not combined, because store [^\n]*\ntotal +[%d.]+ +[%d.]+$",
      tostring(profile)
    )
  end)

  it("leaves sums of floats right", function()
    local sum =
      enki.kernel("kernel void sum(in float x, atomic float bins[]) { bins[space.index % 64].fetch_add(x); }")
    local xs, bins = vec("float", 1 << 16):fill(0.5), enki.GpuAtomicVec.new("float", 64)
    local function thrice()
      for _ = 1, 3 do
        sum(xs, bins)
      end
    end
    enki.flow(function()
      thrice()
      enki.profile(thrice)
      thrice()
    end)
    assert.equal(64, bins:count("x == 9 * 512"))
  end)

  it("rounds a flow's sums once, as they are without it", function()
    local sum = enki.kernel("kernel void sum(in float x, atomic float total) { total.fetch_add(x); }")
    local ones = vec("float", { 1 })
    local function total_of()
      local total = atomic("float", 1 << 24)
      enki.flow(function()
        for _ = 1, 101 do
          sum(ones, total)
        end
      end)
      return total:get()
    end
    local plain, profiled = total_of(), nil
    local rows = rows_of(function()
      profiled = total_of()
    end)
    assert.same({ (1 << 24) + 100, plain, 101 }, { plain, profiled, rows["kernel sum"].calls })
  end)

  it("tells kernels of one name apart by their places", function()
    local xs, line = vec("int", 4), debug.getinfo(1, "l").currentline
    local up = enki.kernel("kernel void k(inout int x) { x++; }")
    local down = enki.kernel("kernel void k(inout int x) { x--; }")
    local calls = {}
    for _, row in
      ipairs(enki.profile(function()
        up(xs)
        up(xs)
        down(xs)
      end))
    do
      calls[row.place:match("profile_spec.lua:(%d+)$") - line] = row.calls
    end
    assert.same({ 2, 1 }, calls)
  end)

  it("nests, and ends with an error in its function or its kernels", function()
    local xs, inner = vec("int", 4), nil
    local outer = rows_of(function()
      add(xs)
      assert.has_error(function()
        enki.profile(function()
          add(xs)
          error("mine", 0)
        end)
      end, "mine")
      support.raises("argument", function()
        xs:quantile(7)
      end)
      inner = rows_of(function()
        add(xs)
        xs:max()
      end)
    end)
    assert.same(
      { 3, 1, 1 },
      { outer["kernel add"].calls, inner["kernel add"].calls, outer["method max"].calls }
    )
    support.raises("bounds", function()
      enki.profile(function()
        xs:take(vec("int", { 9 }))
      end)
    end)
    support.raises("argument", function()
      enki.profile(3)
    end, "takes a function")
    support.raises(
      "argument",
      coroutine.wrap(function()
        enki.profile(coroutine.yield)
      end),
      "cannot yield inside enki.profile"
    )
    local function endless()
      enki.profile(endless)
    end
    support.raises("limit", endless, "nest 8 deep")
  end)

  local SCRIPT =
    'local xs = enki.GpuVec.new("int", 9) enki.kernel("kernel void up(inout int x) { x++; }")(xs) '

  it("covers the whole run with ENKI_PROFILE=1, however that ends", function()
    for _, ending in ipairs({ "", "os.exit(0)", "enki.profile(enki.wait)" }) do
      local result = child.run(SCRIPT .. ending, "ENKI_PROFILE=1")
      assert.equal("", child.output(result))
      assert.equal(1, select(2, result.err:gsub("\nup +kernel +1 ", "")), result.err)
    end
  end)

  it("asks nothing of the device when it is off", function()
    local source = SCRIPT .. "xs:sum() print(shim.calls().vkCreateQueryPool ~= nil)"
    local result = child.with_shim(source, "ENKI_PROFILE=0")
    assert.equal("false\n", child.output(result))
    assert.not_matches("kernel", result.err)
    assert.equal("true\n", child.output(child.with_shim(source, "ENKI_PROFILE=1")))
  end)
end)
