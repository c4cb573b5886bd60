local device = require("spec.support.device")
local enki = require("enki")
local support = require("spec.support")

local list = support.list

local INF, NAN, NEGATIVE_ZERO = math.huge, 0 / 0, -1 / math.huge

-- Tells the zeros apart, and shows every NaN alike.
local function show(x)
  return x ~= x and "nan" or ("%a"):format(x)
end

local function shown(values)
  return list(#values, function(i)
    return show(values[i])
  end)
end

for name, tiny in pairs({ float = 2.0 ^ -149, double = 2.0 ^ -1074 }) do
  local ASCENDING = { -INF, -1.0, -tiny, NEGATIVE_ZERO, 0.0, tiny, 1.0, INF }

  describe(name .. " minimum and maximum" .. device.tags(name), function()
    local values = { NAN, -NAN, table.unpack(ASCENDING) }
    local olds, operands, least, greatest = {}, {}, {}, {}
    for i, old in ipairs(values) do
      for j, operand in ipairs(values) do
        local at = #olds + 1
        olds[at], operands[at] = old, operand
        least[at] = i <= 2 and operand or j <= 2 and old or values[math.min(i, j)]
        greatest[at] = values[math.max(i, j)]
      end
    end

    local function check(source, options)
      options.define = { T = name }
      local lows, highs = enki.GpuAtomicVec.new(name, olds), enki.GpuAtomicVec.new(name, olds)
      enki.kernel(source, options):run(#olds, enki.GpuVec.new(name, operands), lows, highs)
      assert.same(shown(least), shown(lows:to_table()))
      assert.same(shown(greatest), shown(highs:to_table()))
    end

    for _, combine in ipairs({ true, false }) do
      it("skip NaN and put -0 below +0, for every pair, with combine = " .. tostring(combine), function()
        check(
          [=[
            kernel void extremes(in T x, atomic T lows[], atomic T highs[]) {
              lows[space.index].fetch_min(x);
              highs[space.index].fetch_max(x);
            }
          ]=],
          { combine = combine }
        )
      end)
    end

    it("do so in shared memory" .. device.tags(name), function()
      check(
        [=[
          shared atomic T low, high;
          kernel tile(1) void extremes(in T x, inout T lows, inout T highs) {
            low.store(lows);
            high.store(highs);
            low.fetch_min(x);
            high.fetch_max(x);
            lows = low.load();
            highs = high.load();
          }
        ]=],
        {}
      )
    end)

    it("do so in a register, and from Lua", function()
      local extremes = enki.kernel(
        "kernel void extremes(uniform T x, atomic T low, atomic T high) { low.fetch_min(x); high.fetch_max(x); }",
        { define = { T = name } }
      )
      for i, old in ipairs(olds) do
        local low, high = enki.GpuAtomic.new(name, old), enki.GpuAtomic.new(name, old)
        local expected = shown({ least[i], greatest[i] })
        extremes:run(70, operands[i], low, high)
        assert.same(expected, shown({ low:get(), high:get() }))
        low:set(old)
        high:set(old)
        assert.same(shown({ old, old }), shown({ low:fetch_min(operands[i]), high:fetch_max(operands[i]) }))
        assert.same(expected, shown({ low:get(), high:get() }))
      end
    end)

    it("find the greatest of negative numbers", function()
      for _, combine in ipairs({ true, false }) do
        local high = enki.GpuAtomic.new(name, -100)
        enki
          .kernel(
            "kernel void f(atomic T high) { high.fetch_max(T(-1 - space.index)); }",
            { define = { T = name }, combine = combine }
          )
          :run(19, high)
        assert.equal(-1, high:get())
      end
    end)
  end)

  describe(name .. " atomics" .. device.tags(name), function()
    local SUM = "kernel void sum(uniform T x, atomic T total) { total.fetch_add(x); }"

    it("end with NaN when it is in the cell or the operand", function()
      for _, options in ipairs({
        { combine = false, emulate = true },
        { combine = false },
        { emulate = true },
      }) do
        options.define = { T = name }
        local sum = enki.kernel(SUM, options)
        for _, pair in ipairs({ { NAN, 1.0 }, { 1.0, NAN }, { INF, -INF } }) do
          local total = enki.GpuAtomic.new(name, pair[1])
          sum:run(1000, pair[2], total)
          assert.equal("nan", show(total:get()))
        end
      end
    end)

    it("keep the sign of a zero sum as IEEE does", function()
      for _, combine in ipairs({ true, false }) do
        local sum = enki.kernel(SUM, { define = { T = name }, combine = combine })
        for _, old in ipairs({ 0.0, NEGATIVE_ZERO }) do
          for _, x in ipairs({ 0.0, NEGATIVE_ZERO }) do
            local total = enki.GpuAtomic.new(name, old)
            sum:run(300, x, total)
            assert.equal(show(old + x), show(total:get()), ("%s + %s, combine = %s"):format(old, x, combine))
          end
        end
      end
    end)

    it("compare bits in compare_exchange", function()
      local swap = enki.kernel(
        "kernel void swap(in T x, atomic T cells[]) { cells[space.index].compare_exchange(x, T(7)); }",
        { define = { T = name } }
      )
      local cells = enki.GpuAtomicVec.new(name, { NAN, 0.0, NEGATIVE_ZERO })
      swap(enki.GpuVec.new(name, { NAN, NEGATIVE_ZERO, NEGATIVE_ZERO }), cells)
      assert.same(shown({ 7.0, 0.0, 7.0 }), shown(cells:to_table()))
    end)

    it("count 2^25 ones from as many cells", function()
      local total = enki.GpuAtomic.new(name)
      enki.kernel(SUM, { define = { T = name } }):run(1 << 25, 1, total)
      assert.near(1 << 25, total:get(), 1e-6 * (1 << 25))
    end)
  end)
end

describe("combining", function()
  local SOURCE = [=[
    kernel void gather(in T x, atomic T sum, atomic T low, atomic T sums[], atomic T highs[]) {
      sum.fetch_add(x);
      low.fetch_min(x);
      if (space.index % 7 < 5) sums[space.index % 7].fetch_sub(x);
      highs[space.index % 7].fetch_max(x);
    }
  ]=]
  local CELLS = 5003

  for _, row in ipairs({ { "float", 1 }, { "double", 1 }, { "vec3", 3 }, { "dvec2", 2 }, { "i64vec2", 2 } }) do
    local name, width = table.unpack(row)
    local function value_of(make)
      return width == 1 and make(1) or list(width, make)
    end
    local function filled(x)
      return value_of(function()
        return x
      end)
    end

    -- Sums of small whole numbers are exact in any order.
    it("gives what the kernel as written and Lua give, for " .. name .. device.tags(name), function()
      math.randomseed(3)
      local xs = list(CELLS, function()
        return value_of(function()
          return math.random(-1000, 1000)
        end)
      end)
      local function fold(start, join, bin)
        return value_of(function(component)
          local result = start
          for i = bin or 1, CELLS, bin and 7 or 1 do
            result = join(result, width == 1 and xs[i] or xs[i][component])
          end
          return result
        end)
      end
      local expected = {
        fold(9, function(a, b)
          return a + b
        end),
        fold(0, math.min),
        list(7, function(bin)
          return fold(0, function(a, b)
            return bin <= 5 and a - b or a
          end, bin)
        end),
        list(7, function(bin)
          return fold(0, math.max, bin)
        end),
      }
      for _, options in ipairs({ {}, { emulate = true }, { combine = false } }) do
        options.define = { T = name }
        local gather, input = enki.kernel(SOURCE, options), enki.GpuVec.new(name, xs)
        local sum, low = enki.GpuAtomic.new(name, filled(9)), enki.GpuAtomic.new(name)
        local sums, highs = enki.GpuAtomicVec.new(name, 7), enki.GpuAtomicVec.new(name, 7)
        local _, direct = gather:explain(CELLS, input, sum, low, sums, highs):gsub("not combined", "")
        assert.equal(options.combine == false and 4 or 0, direct)
        gather(input, sum, low, sums, highs)
        assert.same(expected, { sum:get(), low:get(), sums:to_table(), highs:to_table() })
      end
    end)
  end

  it("keeps a float sum within 1e-5 of a double one", function()
    local cells, total = device.IS_FAST and 1 << 23 or 1 << 19, enki.GpuAtomic.new("float")
    enki
      .kernel("kernel void sum(atomic float total) { total.fetch_add(float(space.index % 1000) * 0.001); }")
      :run(cells, total)
    local expected = 0
    for i = 0, cells - 1 do
      expected = expected + i % 1000 * 0.001
    end
    assert.near(expected, total:get(), 1e-5 * expected)
  end)

  it("leaves NaN and -0 in slots that nothing touched", function()
    local bins = enki.GpuAtomicVec.new("float", { NAN, NEGATIVE_ZERO, 1 })
    local idle = enki.GpuAtomic.new("float", NEGATIVE_ZERO)
    enki
      .kernel([=[
        kernel void f(atomic float bins[], atomic float idle) {
          bins[2].fetch_add(1.0);
          if (space.index < 0) idle.fetch_add(1.0);
        }
      ]=])
      :run(9999, bins, idle)
    assert.same(shown({ NAN, NEGATIVE_ZERO, 10000.0 }), shown(bins:to_table()))
    assert.equal(show(NEGATIVE_ZERO), show(idle:get()))
  end)
end)
