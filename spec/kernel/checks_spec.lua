-- The compiler removes and hoists index checks, and reorders cells. None of that may show.
local checks = require("spec.support.checks")
local enki = require("enki")
local generated_loops = require("spec.kernel.generated_loops")
local model = require("spec.numbers.model")
local support = require("spec.support")

local list, raises, vec, Space = support.list, support.raises, enki.GpuVec.new, enki.Space
local named = model.named

local INT_MIN, INT_MAX = model.range(named.int)
local MARGIN, MARGIN_VALUE = 4, 0x5a5a5a

-- A view of these values, and the vec around it, whose margins show a stray read or write.
local function with_margins(type, values)
  local whole = vec(type, #values + 2 * MARGIN):fill(MARGIN_VALUE):write(values, MARGIN + 1)
  return whole:slice(MARGIN + 1, MARGIN + #values), whole
end

local function assert_within_margins(expected, whole)
  checks.same_entries(
    list(#whole, function(i)
      return expected[i - MARGIN] or MARGIN_VALUE
    end),
    whole:to_table()
  )
end

-- Waits. Returns the index and the cell of the `bounds` fault, if there is one.
local function wait_for_fault()
  local finished, message = pcall(enki.wait)
  if finished then
    return nil
  end
  local sign, digits, cell = message:match("enki%[bounds%][^\n]-index (%-?)(%d+) [^\n]- cell (%d+)")
  assert.is_string(digits, message)
  -- Digit by digit, so that a uint64_t keeps its bits.
  local index = 0
  for digit in digits:gmatch(".") do
    index = index * 10 + tonumber(digit)
  end
  return sign == "-" and -index or index, tonumber(cell)
end

describe("a generated loop has the model's values and first fault:", function()
  local CELLS, LOOP_COUNT, LONGEST = generated_loops.CELLS, 51, 500
  local RANGES = { { 2, 12 }, { 0, 5 }, { 0, 4 }, { 5, 5 }, { 9, 2 } }

  -- Four steps of the last scale wrap to where they began, so both ends of a loop can be inside and its middle not.
  local function scales_of(loop)
    return loop.index.is_scaled and { 3, -2, 1 << 32, 1 << (loop.type.bits - 2) } or { 0 }
  end

  -- Pairs of a shift and a length, which put the indices just inside the array and just outside it.
  local function placements(loop, input)
    if math.abs(input.scale) > LONGEST then
      return { { 1, CELLS + 2 } }
    end
    local low, high = loop:reach(input)
    local length = high - low + 1
    return {
      { -low, length + 1 },
      { -low, length },
      { -low, math.max(1, length - 1) },
      { -low - 1, length },
      { -low, length // 2 + 1 },
    }
  end

  local function compare(kernel, loop, input)
    local values = list(input.length, function(i)
      return i * 37 % 101 + 1
    end)
    local xs, whole = with_margins("uint", values)
    local starts = list(CELLS + 1, function(i)
      return generated_loops.row_start(input, i - 1)
    end)
    local sums, scale, shift =
      vec("uint", CELLS), model.wrap(loop.type, input.scale), model.wrap(loop.type, input.shift)
    kernel:run_unchecked(
      CELLS,
      input.from,
      input.to,
      input.stride,
      scale,
      shift,
      vec("int", starts),
      xs,
      sums
    )
    local index, cell = wait_for_fault()

    local expected_sums, faults = {}, {}
    for i = 0, CELLS - 1 do
      input.cell = i
      expected_sums[i + 1], faults[i] = loop:run_cell(input, values)
    end
    local trial = ("from %d, to %d, scale %d, shift %d, length %d"):format(
      input.from,
      input.to,
      scale,
      shift,
      input.length
    )
    assert.equal(next(faults) ~= nil, index ~= nil, "whether it faults, with " .. trial)
    assert.equal(faults[cell], index, "the index, with " .. trial)
    assert.same(expected_sums, sums:to_table(), trial)
    assert_within_margins(values, whole)
  end

  for seed = 1, LOOP_COUNT do
    local loop = generated_loops.new(seed)
    it(("%s: %s"):format(loop.type.name, loop.text), function()
      local kernel = enki.kernel(loop.source, { define = { T = loop.type.name } })
      for _, range in ipairs(RANGES) do
        for _, scale in ipairs(range[1] > range[2] and loop.header.needs_order and {} or scales_of(loop)) do
          local input = { from = range[1], to = range[2], stride = 4, scale = scale }
          for _, placement in ipairs(placements(loop, input)) do
            input.shift, input.length = table.unpack(placement)
            compare(kernel, loop, input)
          end
        end
      end
    end)
  end
end)

describe("a counter that wraps", function()
  local SOURCE = [=[
    kernel void f(uniform int most, in int xs[], out int sum) {
      int turns = 0;
      sum = 0;
      %s
    }
  ]=]

  -- The loop, the array's length, the first bad index, and how many reads are good.
  for _, case in ipairs({
    { "for (uint8_t i = uint8_t(250); i != uint8_t(4); i++) sum += xs[i];", 255, 255, 9 },
    { "for (int8_t i = int8_t(120); i != int8_t(-120); i++) sum += xs[i];", 200, -128, 8 },
    { "for (uint i = 3u; i >= 0u; i--) { if (turns++ == 6) break; sum += xs[i]; }", 4, 0xffffffff, 4 },
    {
      "for (int i = most - 2; i <= most; i++) { if (turns++ == 5) break; sum += xs[i - (most - 2)]; }",
      3,
      3,
      3,
    },
    {
      "for (int i = most - 5; i < most; i += 4) { if (turns++ == 3) break; sum += xs[i - (most - 5)]; }",
      6,
      8,
      2,
    },
    { "for (int i = 2; i < 4; i += most) { if (turns++ == 2) break; sum += xs[i]; }", 4, INT_MIN + 1, 1 },
    { "for (int i = 0; i < 3; i++) sum += xs[i * (most + 1) + i];", 3, INT_MIN + 1, 2 },
    { "for (int i = 254; i < 258; i++) sum += xs[uint8_t(i)];", 255, 255, 3 },
  }) do
    it("is checked at each turn: " .. case[1], function()
      local sum = vec("int", 1)
      local xs = with_margins("int", list(case[2], math.abs)):fill(1)
      enki.kernel(SOURCE:format(case[1]))(INT_MAX, xs, sum)
      assert.equal(case[3], (wait_for_fault()))
      assert.equal(case[4], sum[1])
    end)
  end
end)

describe("an index whose range is nearly that of its array", function()
  local function int(x)
    return model.wrap(named.int, x)
  end

  -- Statements that may read the table of 8, then the index that they use.
  -- stylua: ignore
  local CASES = {
    { "y = table[x & 7];", function(x) return x & 7 end },
    { "y = table[x & 8];", function(x) return x & 8 end },
    { "y = table[(x & 3) + (x >> 2 & 5)];", function(x) return (x & 3) + (x >> 2 & 5) end },
    { "y = table[(x & 4) ^ (x >> 1 & 3) | 1];", function(x) return (x & 4) ~ (x >> 1 & 3) | 1 end },
    { "y = table[x % 8];", function(x) return math.fmod(x, 8) end },
    { "y = table[uint(x) % 9u];", function(x) return (x & 0xffffffff) % 9 end },
    { "y = table[abs(x) % 7];", function(x) return math.fmod(int(math.abs(x)), 7) end },
    { "y = table[min(abs(x), 7)];", function(x) return math.min(int(math.abs(x)), 7) end },
    { "y = table[clamp(x, 0, 8)];", function(x) return math.max(0, math.min(x, 8)) end },
    { "y = table[x >> 29];", function(x) return x // (1 << 29) end },
    { "y = table[uint(x) >> 28];", function(x) return (x & 0xffffffff) >> 28 end },
    { "y = table[int8_t(x & 255) / 32];", function(x) return math.modf(model.wrap(named.int8_t, x) / 32) // 1 | 0 end },
    { "y = table[x < 8 ? x : 7];", function(x) return math.min(x, 7) end },
    { "if (x >= 0 && x + 1 < 9) y = table[x];", function(x) return x >= 0 and int(x + 1) < 9 and x end },
    { "if (x >= 0) y = table[x * 3 % 8];", function(x) return x >= 0 and math.fmod(int(x * 3), 8) end },
    { "if (x >= 0 || x < 8) y = table[x];", function(x) return x end },
    { "if (x < 0 || x > 7) y = 0; else y = table[7 - x];", function(x) return x >= 0 and x <= 7 and 7 - x end },
    { "if (uint(x) < 8u) { x++; y = table[x]; }", function(x) return x >= 0 and x < 8 and x + 1 end },
    { "if (x < 8u) y = table[x];", function(x) return x < 8 and x end },
    { "int i = 0; if (x > 7) i = 8; y = table[i];", function(x) return x > 7 and 8 or 0 end },
    { "int i = 0; for (; i < 8 && i < x; i++) {} y = table[i];", function(x) return math.max(0, math.min(x, 8)) end },
  }

  it("faults exactly where it is outside", function()
    local branches = list(#CASES, function(i)
      return ("if (which == %d) { int x = given; %s }"):format(i, CASES[i][1])
    end)
    local kernel = enki.kernel(([=[
      kernel void f(uniform int which, in int given, out int y) {
        int table[8] = {1, 2, 3, 4, 5, 6, 7, 8};
        y = 0;
        %s
      }
    ]=]):format(table.concat(branches, "\n")))
    local y = vec("int", 1)
    for _, x in ipairs({ 0, 7, 8, 23, 200, -1, -9, INT_MIN, 1 << 30, INT_MAX }) do
      local given = vec("int", { x })
      for which, case in ipairs(CASES) do
        local index = case[2](x) or nil
        local is_inside = index and index >= 0 and index < 8
        kernel(which, given, y)
        local fault = wait_for_fault()
        assert.same(
          { is_inside and index + 1 or 0, not is_inside and index or nil },
          { y[1], fault },
          ("%s with x = %d"):format(case[1], x)
        )
      end
    end
  end)
end)

describe("a space of an awkward size", function()
  local visit = enki.kernel([=[
    kernel void visit(in int key, inout int visits, out int place, in int keys[], out int mirrored,
                      atomic int cells, atomic int by_row[], append int diagonal) {
      visits += 1;
      place = space.x + 1000 * space.y + 1000000 * space.z;
      mirrored = key + keys[(space.z * space.size.x + space.x) * space.size.y + space.y];
      cells.inc();
      by_row[space.y + key / 1000000].fetch_add(space.index % 7);
      if (space.x == space.y) diagonal.push(space.index);
    }
  ]=])

  for _, size in ipairs({
    { 1, 300 },
    { 300, 1 },
    { 33, 70 },
    { 517, 260 },
    { 5, 7, 9 },
    { 1, 1, 70 },
    { 35, 2, 3 },
  }) do
    local width, height, depth = size[1], size[2], size[3] or 1
    local space = size[3] and Space.gpu_xyz(width, height, depth) or Space.gpu_xy(width, height)
    local count = width * height * depth

    local function position(index)
      return index % width, index // width % height, index // (width * height)
    end

    local function run(keys)
      local visits, all_visits = with_margins("int", keys:to_table())
      local places, all_places = with_margins("int", keys:to_table())
      local found = {
        visits = all_visits,
        places = all_places,
        mirrored = vec("int", count),
        cells = enki.GpuAtomic.new("int"),
        by_row = enki.GpuAtomicVec.new("int", height),
        diagonal = enki.GpuQueue.new("int", count),
      }
      visit:run(space, keys, visits, places, keys, found.mirrored, found.cells, found.by_row, found.diagonal)
      return found
    end

    it("runs each cell once, on its own elements: " .. table.concat(size, " x "), function()
      local found = run(vec("int", list(count, math.abs)))
      local visits, places, mirrored, by_row, diagonal = {}, {}, {}, {}, {}
      for i = 1, count do
        local x, y, z = position(i - 1)
        visits[i], places[i] = i + 1, x + 1000 * y + 1000000 * z
        mirrored[i] = i + (z * width + x) * height + y + 1
        by_row[y + 1] = (by_row[y + 1] or 0) + (i - 1) % 7
        diagonal[#diagonal + 1] = x == y and i - 1 or nil
      end
      assert_within_margins(visits, found.visits)
      assert_within_margins(places, found.places)
      checks.same_entries(mirrored, found.mirrored:to_table())
      assert.same(
        { count, by_row, diagonal },
        { found.cells:get(), found.by_row:to_table(), checks.sorted(found.diagonal:to_table()) }
      )
    end)

    it("names the cell that faults, and runs the others: " .. table.concat(size, " x "), function()
      for _, index in ipairs({ 0, count * 2 // 3, count - 1 }) do
        local keys, cell = vec("int", count), { position(index) }
        keys[index + 1] = height * 1000000
        local found = run(keys)
        raises(
          "bounds",
          enki.wait,
          ("index %d "):format(cell[2] + height),
          ("cell (%s)"):format(table.concat(cell, ", ", 1, #size))
        )
        assert.equal(count, found.cells:get())
      end
    end)
  end
end)
