local enki = require("enki")
local philox = require("spec.library.philox")
local python = require("spec.support.python")
local support = require("spec.support")

local GpuVec, list, raises, word = enki.GpuVec, support.list, support.raises, philox.word

local SEED = -0x123456789abcdef

local function filled(type, cells, source, options)
  local ys = GpuVec.new(type, cells)
  enki.kernel(source, options)(SEED, ys)
  return ys
end

-- A struct with a Random in it lets Lua set its position.
local Walker = enki.struct("struct Walker { Random r; uint64_t result; };")

local function walker(drawn, next_word)
  return {
    r = { seed = { 5, 6 }, stream = { 7, 8 }, drawn = drawn, words = { next_word, 0, 0, 0 } },
    result = 0,
  }
end

local function float_bits(x)
  return (("<I4"):unpack(("<f"):pack(x)))
end

describe("a Random", function()
  it("gives Random123's known answer, and then its stream's words in order", function()
    local words = GpuVec.new("uint", 3 * 11)
    local draw = enki.kernel([=[
      uint through_helper(inout Random r) { return r.next_uint(); }
      kernel void draw(uniform int64_t seed, uniform int count, out uint words[]) {
        Random r = random(seed);
        for (int i = 0; i < count; i++) words[space.index * count + i] = i % 3 == 0 ? through_helper(r) : r.next_uint();
      }
    ]=])
    draw:run_unchecked(1, 0, 4, words)
    assert.same({ 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8 }, { table.unpack(words:to_table(), 1, 4) })
    draw:run_unchecked(enki.Space.gpu_xy(1, 3), SEED, 11, words)
    for i, found in ipairs(words:to_table()) do
      assert.equal(word(SEED, (i - 1) // 11, (i - 1) % 11), found)
    end
  end)

  it("takes the value of a seed or a stream of any integer type, wherever it is kept", function()
    local cases = {
      { "random(5)", 5, 1 },
      { "random(-5, -1)", -5, -1 },
      { "random(0xffffffff, 4000000000)", 0xffffffff, 4000000000 },
      { "random(0x123456789abcdef0, 1ul << 63)", 0x123456789abcdef0, 1 << 63 },
      { "random(int(seed), uint(seed))", 0x76543211, 0x76543211 },
      { "random(-int(seed), ~uint(seed))", -0x76543211, 0x89abcdee },
      { "random(uint64_t(seed), seed)", SEED, SEED },
      { "global", 9, 1 },
      { "holder.many[space.index]", SEED, 2 },
      { "made(3)", 3, 1 },
    }
    local draws = list(#cases, function(i)
      return cases[i][1] .. ".next_uint()"
    end)
    local source = [=[
      struct Holder { Random many[2]; };
      struct Words { uint all[%d]; };
      Random global = random(9);
      Random made(int seed) { return random(seed); }
      kernel void draw(uniform int64_t seed, out Words words) {
        Holder holder = Holder(Random[2](global, random(seed, 2)));
        words = Words(uint[](%s));
      }
    ]=]
    source = source:format(#cases, table.concat(draws, ", "))
    local found =
      filled(enki.struct(("struct Words { uint all[%d]; };"):format(#cases)), 2, source):get(2).all
    for i, case in ipairs(cases) do
      assert.equal(word(case[2], case[3], 0), found[i], case[1])
    end
  end)

  it("makes a float or a small bound of one word, and a long bound of two", function()
    local found = filled(
      "i64vec4",
      50,
      [=[kernel void draw(uniform int64_t seed, out i64vec4 y) {
        Random r = random(seed);
        uint large = r.next_below(3000000000);
        y = i64vec4(large, r.next_float() * 16777216.0, r.next_below(1l << 40), r.next_below(uint8_t(space.index + 1)));
      }]=],
      { reproducible = true }
    )
    for cell, y in ipairs(found:to_table()) do
      local stream = cell - 1
      -- The whole part of n times a fraction of three words, of which two are from a block that no stream reaches.
      local later, product = philox.block(1, 1 << 31, stream, 0, SEED), 0
      for _, digit in ipairs({ later[1], later[2], word(SEED, stream, 0) }) do
        product = digit * 3000000000 + (product >> 32)
      end
      assert.equal(product >> 32, y[1])
      assert.equal(word(SEED, stream, 1) >> 8, y[2])
      assert.equal(philox.long_word(SEED, stream, 1) >> 24, y[3])
      assert.equal(word(SEED, stream, 4) * cell >> 32, y[4])
    end
  end)

  it("makes a double of two words #float64", function()
    local found = filled(
      "dvec3",
      20,
      [=[kernel void draw(uniform int64_t seed, out dvec3 y) {
        Random r = random(seed);
        y = dvec3(r.next_double(), r.next_double(), r.next_double());
      }]=]
    )
    for cell, y in ipairs(found:to_table()) do
      for i = 1, 3 do
        assert.equal(philox.double(SEED, cell - 1, i - 1), y[i])
      end
    end
  end)

  it("keeps its place in a vec, and counts on past 2^32 blocks", function()
    local step =
      enki.kernel("kernel void step(inout Walker w) { w.result = w.r.next_uint(); }", { use = { Walker } })
    local first = (1 << 34) - 4
    local walkers = GpuVec.new(Walker, { walker(first, 0) })
    for position = first, first + 8 do
      step(walkers)
      assert.equal(word(6 << 32 | 5, 8 << 32 | 7, position), walkers:get(1).result)
    end
  end)

  it("makes a normal value by inverting the distribution, to the same bits on every device", function()
    local words = { 0, 1, 2, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff }
    for i = 1, 2000 do
      words[#words + 1] = word(1, 1, i) >> i % 2 * (i % 29)
    end
    local walkers = GpuVec.new(
      Walker,
      list(#words, function(i)
        return walker(1, words[i])
      end)
    )
    local normals = GpuVec.new("float", #words)
    local source = "kernel void draw(inout Walker w, out float y) { y = w.r.next_normal(); }"
    enki.kernel(source, { use = { Walker } })(walkers, normals)
    local folder <close> = support.folder()
    local quantiles =
      "from statistics import NormalDist\nprint(*(NormalDist().inv_cdf((w + 0.5) / 2**32) for w in (%s)))"
    local expected = python.run(folder, quantiles:format(table.concat(words, ", "))):gmatch("%S+")
    local digest = 0
    for _, normal in ipairs(normals:to_table()) do
      assert.near(1, normal / tonumber(expected()), 5e-7)
      digest = digest * 1000003 + float_bits(normal)
    end
    assert.equal("8c598c0238371051", ("%x"):format(digest), "the bits that lavapipe gives")
  end)

  it("can be drawn from in a vec's expression", function()
    local cells = GpuVec.range(9)
    local floats = cells:map("random(seed).next_float()", "float", { seed = SEED }):to_table()
    local dice = enki.map("random(4, x * 3).next_below(x + 1)", { x = cells }):to_table()
    for i = 1, 9 do
      assert.equal(philox.float(SEED, i - 1, 0), floats[i])
      assert.equal(word(4, 3 * (i - 1), 0) * i >> 32, dice[i])
    end
    raises("compile", function()
      enki.map("random(x)", { x = cells })
    end, "must be drawn from as it is made")
  end)

  it("raises, at its own line, on a bound that is not above 0", function()
    local draw =
      enki.kernel("kernel void draw(uniform int n, out int y) {\n y = random(1).next_below(n); // here\n}")
    for _, bound in ipairs({ 0, -3 }) do
      local ys = GpuVec.new("int", { 7 })
      draw(bound, ys)
      raises("assert", enki.wait, "next_below needs a bound above 0", "// here")
      assert.equal(0, ys:get(1))
    end
  end)

  it("names what is wrong with a use", function()
    local helpers = [=[
      float copies(Random own) { return own.next_float(); }
      Random hands_back(Random own) { own.next_uint(); return own; }
    ]=]
    local kernel = helpers .. "kernel void k(in Random given, out float y) { Random r = random(1); %s; }"
    enki.kernel(kernel:format("y = copies(random(2)); r = hands_back(r)"))
    for _, case in ipairs({
      { "y = copies(r)", "'copies' draws from a copy of 'r'", "`inout Random own`" },
      { "y = given.next_float()", "next_float changes 'given'", "declare it `inout`" },
      { "y = r.next_below(0)", "a bound above 0" },
      { "y = r.next_below(2.5)", "must be an integer, not float" },
      { "y = r.next_below()", "write r.next_below(n)" },
      { "y = r.next_float", "write r.next_float()" },
      { "y = r.nextFloat()", "did you mean 'next_float'?" },
      { "y = r.drawn", "a Random has no method 'drawn'" },
      { "y = random()", "random takes a seed" },
      { "r = random(y)", "a seed must be an integer, not float" },
      { "r = random(1, ivec2(0))", "a stream must be an integer, not ivec2" },
      { "r = Random(1)", "write random(seed)" },
      { "y = rand()", "random(seed)" },
    }) do
      raises("compile", function()
        enki.kernel(kernel:format(case[1]))
      end, table.unpack(case, 2))
    end
  end)
end)

describe("the numbers from a Random", function()
  local CELLS, BINS = 1 << 17, 256
  -- Each is one of 256 equally likely outcomes. A pair is the top four bits of two words that should be unrelated.
  local OUTCOMES = {
    "r.next_float() * 256.0",
    "r.next_uint() & 255",
    "r.next_below(256)",
    "128.0 + 128.0 * erf(r.next_normal() / sqrt(2.0))",
    -- Scaling a word would give multiples of 3 half of the time, and a remainder would favour the first third.
    "joined(r.next_below(3u << 30), 3u << 30)",
    "joined(r.next_below(3ul << 62), 3ul << 62)",
    "pair(r.next_uint(), r.next_uint())",
    "pair(first, random(seed, space.index + 1).next_uint())",
    "pair(first, random(seed, space.index + 1024).next_uint())",
    "pair(first, random(seed + 1).next_uint())",
    "pair(first, random(seed + (1l << 32)).next_uint())",
    "pair(random(space.index, 0).next_uint(), random(space.index + 1, 0).next_uint())",
  }

  it("are evenly spread, and unrelated between draws, neighbouring cells and neighbouring seeds", function()
    local tallies = list(#OUTCOMES, function(i)
      return ("bins[%d + int(%s)].inc();"):format((i - 1) * BINS, OUTCOMES[i])
    end)
    local tally = enki.kernel([=[
      uint pair(uint a, uint b) { return a >> 28 << 4 | b >> 28; }
      // By its remainder by 3, and then by its size.
      uint64_t joined(uint64_t x, uint64_t n) { return (x % 3 * (n / 3) + x / 3) / (n / 256); }
      kernel void tally(uniform int64_t seed, atomic uint bins[]) {
        Random r = random(seed);
        uint first = r.next_uint();
    ]=] .. table.concat(tallies, "\n") .. "}")
    local bins = enki.GpuAtomicVec.new("uint", #OUTCOMES * BINS)
    tally:run(CELLS, 12, bins)
    local counts, expected = bins:to_table(), CELLS / BINS
    for i, outcome in ipairs(OUTCOMES) do
      local chi_squared = 0
      for bin = 1, BINS do
        chi_squared = chi_squared + (counts[(i - 1) * BINS + bin] - expected) ^ 2 / expected
      end
      assert.near(BINS - 1, chi_squared, 4 * math.sqrt(2 * BINS), outcome)
    end
  end)
end)
