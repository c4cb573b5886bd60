-- What laziness promises. That it cannot be seen in results is the call fuzzer's to show.
local child = require("spec.safety.child")
local enki = require("enki")
local support = require("spec.support")

local vec = enki.GpuVec.new

local function lines_of(result)
  return (child.output(result):gsub("\t", " "):gsub("\n$", ""))
end

local COUNTING = [[
  local function count(call, action)
    local function so_far() return (shim.calls()[call] or 0) + (shim.calls()[call .. "Indirect"] or 0) end
    local before = so_far()
    action()
    enki.wait()
    return so_far() - before
  end
  local v = enki.GpuVec.new("int", { 1, 2, 3, 4 })
]]

describe("a chain", function()
  it("runs as one kernel, with the reduction or the histogram that ends it", function()
    assert.equal(
      "0\n1\n1\n1",
      lines_of(child.with_shim(COUNTING .. [[
        local function chain() return (v * v + 1):filter("x > k", { k = 2 }):map("x * 3"):filter("x < 40") - 1 end
        print(count("vkCmdDispatch", chain))
        print(count("vkCmdDispatch", function() assert(chain():sum() == 14 + 29) end))
        print(count("vkCmdDispatch", function() assert(chain():histogram(2, 0, 40)[2] == 1) end))
        print(count("vkCmdDispatch", function() assert(#chain() == 2) end))
      ]]))
    )
  end)

  it("compiles nothing for a new number, however that is written", function()
    assert.equal(
      "0",
      lines_of(child.with_shim(COUNTING .. [[
        local floats = v:map("x", "float"):clone()
        local function with(t, k)
          local above = math.max(0, math.min(4, 4 - math.floor(t)))
          assert(floats:count("x > " .. t) == above and floats:count("x > t", { t = t }) == above)
          assert(floats:count(("x > (%s + 1) - 1"):format(t)) == above)
          assert((v * k % k):sum() == 0 and v:count(("x * %d / %d == x"):format(k, k)) == 4)
        end
        with(0.5, 3)
        print(count("vkCreateComputePipelines", function()
          for i, t in ipairs({ 2, -7, 3.25, 0, 1e20, -0.125, 5000000000 }) do with(t, 7 * i - 30) end
        end))
      ]]))
    )
  end)

  it("of any length takes a few kernels, and a few vecs' memory", function()
    assert.equal(
      "true true true",
      lines_of(child.with_shim([[
        enki.init({ memory_limit = 1 << 20 })
        local v, steps = enki.GpuVec.new("int", 1 << 15), 3000
        for i = 1, steps do v = v + i end
        local is_right = v[1 << 15] == steps * (steps + 1) // 2
        for _ = 1, 40 do
          v = v - 1
          is_right = is_right and (-v):max() < 0
        end
        print(is_right, shim.calls().vkCreateComputePipelines < 12, shim.calls().vkCmdDispatch < steps // 10)
      ]]))
    )
  end)

  it("may read more vecs, and more kinds of struct, than one kernel takes", function()
    local total = vec("int", 2)
    for i = 1, 70 do
      total = total + vec("int", { i, -i })
    end
    assert.same({ 2485, -2485 }, total:to_table())
    local first = vec(enki.struct("struct Body { int mass; };"), { { mass = 3 } })
    local second = vec(enki.struct("struct Body { float age; int mass; };"), { { age = 1, mass = 4 } })
    assert.same({ 12, 3, 4 }, { (first.mass * second.mass)[1], first.mass:sum(), second.mass:sum() })
  end)

  it("takes structs and fields of any name", function()
    local places = vec(
      enki.struct("struct Place { float TOTAL; int KEY; };"),
      { { TOTAL = 1, KEY = 2 }, { TOTAL = 3, KEY = 9 } }
    )
    local others = vec(enki.struct("struct X { int Place; };"), { { Place = 5 }, { Place = 0 } })
    assert.same({ 2, 1 }, { places.KEY:argmax(), places:count("x.TOTAL > 2") })
    assert.same(
      { { Place = 7 } },
      others:map("X(x.Place + p.KEY)", { p = places }):filter("x.Place < 9"):to_table()
    )
  end)

  it("keeps NaN beside a zero that the driver can foresee", function()
    local n = vec("int16_t", { 3 })
    local product = ((n - n) * vec("float", { math.huge }))[1]
    assert.is_true(product ~= product)
  end)

  it("rounds each operator, whether or not its operands were settled", function()
    local a = vec("float", { 1 + 2 ^ -12 })
    assert.equal(0, (a * a - (1 + 2 ^ -11))[1])
  end)

  it("numbers the elements of a filtered vec as they are after the filter", function()
    local odd = enki.GpuVec.range(6):filter("x % 2 == 1")
    assert.same({ 1, 13, 25 }, odd:map("x + 10 * space.index"):to_table())
    assert.equal(3, enki.GpuVec.range(6):filter("x % 2 == 1"):argmax())
  end)

  it("names the line that wrote a fault, though nothing uses its result", function()
    local line, numbers = debug.getinfo(1, "l").currentline, vec("int", { 0, 5 })
    local _ = (7 // (numbers * 2)) + 1
    support.raises("arithmetic", enki.wait, ("pending_spec.lua:%d:"):format(line + 1), "cell 0")
    assert.same({ 2 }, numbers:filter("x != 0"):map("10 / x"):to_table())
  end)

  it("leaves an earlier fault to the next real wait", function()
    local kept = vec("int", { 1, 2 }):filter("x > 1")
    vec("int", 1):take(vec("int", { 1 }))
    kept:fill(0)
    support.raises("bounds", enki.wait, "index 1", "of length 1")
  end)
end)

describe("the memory of a pending vec's input", function()
  it("is given back when that is freed", function()
    collectgarbage()
    local used, large = enki.memory().used, vec("int", 1 << 16):write({ 7 }, 9)
    local few = large:filter("x > 0")
    large:free()
    assert.is_true(enki.memory().used - used < 1 << 15)
    assert.same({ 7 }, few:to_table())
  end)

  it("is not kept for each of its changes, nor needed twice", function()
    assert.equal(
      "1 20",
      lines_of(child.run([[
        enki.init({ memory_limit = 3 << 19 })
        local v, found = enki.GpuVec.new("int", 1 << 18), {}
        for i = 1, 20 do
          v[i] = i
          found[i] = v:filter("x > 0")
        end
        print(#found[1], found[20]:max())
      ]]))
    )
  end)
end)

describe("a program that fits its memory if each vec is computed at once", function()
  for name, case in pairs({
    ["frees an input"] = {
      2.5,
      "local a, b = new(1), new(2) local rare = a:filter('x > 1') a:free() print((b * 2)[1] + #rare)",
    },
    ["sums its temporaries"] = {
      3.2,
      "local v = new(0) for _ = 1, 4 do local term <close>, old = new(1), v v = v + term old:free() end print(v[1])",
    },
    ["writes to its inputs"] = {
      3.2,
      "local a, b = new(1), new(3) local sum = a + b a:fill(0) b:fill(0) print(sum[1])",
    },
  }) do
    it("fits when it " .. name, function()
      local start =
        "enki.init({ memory_limit = %d }) local function new(x) return enki.GpuVec.new('int', 1 << 18):fill(x) end "
      assert.equal("4", lines_of(child.run(start:format(math.floor(case[1] * 2 ^ 20)) .. case[2])))
    end)
  end
end)

describe("filter", function()
  it("keeps elements whose size is no power of two", function()
    local kept = (enki.GpuVec.range(5000) * { 1, 2, 3 }):filter("x.x % 4 != 0")
    assert.same(
      { 3750, 0 },
      { #kept, kept:count("x != (space.index + space.index / 3 + 1) * ivec3(1, 2, 3)") }
    )
  end)

  -- With these macros in the shader of that name.
  local function filtered_with(shader, define)
    return lines_of(child.run(([[
      enki.init({ memory_limit = 1 << 24 })
      local loader = require("enki.kernel")
      local load = loader.from_embedded
      function loader.from_embedded(path, options, chain, ...)
        return load(path, options, path:find("%s") and chain .. "\n" .. %q or chain, ...)
      end
      local kept = enki.GpuVec.range(100003):filter("x %% 3 == 1 && (x < 50000 || x %% 100 == 0)")
      print(#kept, kept:count("x != (space.index < 16667 ? 3 * space.index + 1 : 50200 + 300 * (space.index - 16667))"))
    ]]):format(shader, define)))
  end

  it("is right when no earlier tile has started", function()
    local backwards = "#undef TAKES_TICKETS\n#define TILE_ORDER posts.length() - 2 - space.tile_index\n"
    assert.equal("16834 0", filtered_with("filter", backwards))
  end)

  it("is right when its sample misses all that it keeps", function()
    assert.equal("16834 0", filtered_with("sample", "#undef KEPT_TERM\n#define KEPT_TERM false\n"))
  end)
end)
