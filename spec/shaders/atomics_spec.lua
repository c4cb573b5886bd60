local checks = require("spec.support.checks")
local device = require("spec.support.device")
local enki = require("enki")
local shader = require("spec.shaders.shader")
local support = require("spec.support")

local list, new, atomic = support.list, enki.GpuVec.new, enki.GpuAtomic.new

local N = device.MANY
local GROUPS = N // 64 + 1
local KEYS = list(N, function(i)
  return i * 7919 % 1009 % 16
end)

-- `body` runs for each key, as `key`.
local function over_keys(declarations, body, options)
  local source = [=[
    layout(local_size_x = 64) in;
    layout(binding = 0) readonly buffer Keys { uint keys[]; };
    %s
    void main() {
      uint i = gl_GlobalInvocationID.x;
      if (i >= keys.length()) return;
      uint key = keys[i];
      %s
    }
  ]=]
  return shader(source:format(declarations, body), options)
end

describe("a shader's atomics", function()
  local keys = new("uint", KEYS)
  local counts = list(16, function()
    return 0
  end)
  for _, key in ipairs(KEYS) do
    counts[key + 1] = counts[key + 1] + 1
  end

  for _, combine in ipairs({ true, false }) do
    describe(combine and "combined" or "as written", function()
      it("count, and fill bins", function()
        local tally = over_keys(
          "layout(binding = 1) buffer Result { uint zeros; int least; uint bins[16]; };",
          "if (key == 0) atomicAdd(zeros, 1); atomicMin(least, 3 - int(key)); atomicAdd(bins[key], 1u);",
          { combine = combine }
        )
        local arguments =
          { keys = keys, zeros = atomic("uint"), least = atomic("int"), bins = new("uint", 16) }
        tally:dispatch(GROUPS, arguments)
        assert.same({ counts[1], -12 }, { arguments.zeros:get(), arguments.least:get() })
        assert.same(counts, arguments.bins:to_table())
        local how = tally:explain(GROUPS, arguments)
        assert.equal(combine, how:find("zeros: combined in a register") ~= nil, how)
        assert.equal(combine, how:find("bins%[%]: combined in") ~= nil, how)
      end)

      for _, step in ipairs({ 1, 3, -2 }) do
        it("hand out each place once, in steps of " .. step, function()
          local append = over_keys(
            "layout(binding = 1) buffer Result { int next; uint kept[]; };",
            "if (key < 5) kept[(atomicAdd(next, STEP) - 10) / STEP] = i;",
            { combine = combine, define = { STEP = step } }
          )
          local expected = {}
          for i, key in ipairs(KEYS) do
            expected[#expected + 1] = key < 5 and i - 1 or nil
          end
          local next, kept = atomic("int", 10), new("uint", #expected)
          append:dispatch(GROUPS, { keys = keys, next = next, kept = kept })
          assert.equal(10 + step * #expected, next:get())
          checks.same_entries(expected, checks.sorted(kept:to_table()))
        end)
      end

      it("work on fields and components beside plain ones, in either layout", function()
        local CELL = "struct Cell { float mark; uvec3 seen; };"
        local tally = over_keys(
          CELL .. "layout(binding = 1) buffer Cells { Cell cells[]; };",
          "atomicAdd(cells[key].seen[key % 2], 1); if (i < 16) cells[i].mark = 0.5;",
          { combine = combine }
        )
        local cells, padded = new(enki.struct(CELL), 16), new("uint", 16 * 8)
        tally:dispatch(GROUPS, { keys = keys, cells = cells })
        tally:dispatch(GROUPS, { keys = keys, Cells = padded:view("uint8_t") })
        for key = 0, 15 do
          local seen, at = { 0, 0, 0 }, key * 8
          seen[key % 2 + 1] = counts[key + 1]
          assert.same({ mark = 0.5, seen = seen }, cells:get(key + 1))
          assert.same(
            { 0x3F000000, 0, 0, 0, seen[1], seen[2], 0, 0 },
            padded:slice(at + 1, at + 8):to_table()
          )
        end
      end)
    end)
  end

  it("add floats to the accuracy of a kernel's sum", function()
    local sum = over_keys(
      "#extension GL_EXT_shader_atomic_float : require\nlayout(binding = 1) buffer Result { float total; };",
      "atomicAdd(total, 0.25);"
    )
    local total = atomic("float", 2 ^ 24)
    sum:dispatch(GROUPS, { keys = keys, total = total })
    assert.near(2 ^ 24 + N / 4, total:get(), 2)
  end)

  it("mix with plain reads and writes of shared memory", function()
    local tally = shader([=[
      layout(local_size_x = 64) in;
      layout(binding = 0) readonly buffer Keys { uint keys[]; };
      layout(binding = 1) buffer Bins { uint bins[]; };
      shared uint near[16];
      void main() {
        uint i = gl_GlobalInvocationID.x, lane = gl_LocalInvocationIndex;
        if (lane < 16) near[lane] = 0;
        memoryBarrierShared();
        barrier();
        if (i < keys.length()) atomicAdd(near[keys[i]], 1);
        memoryBarrierShared();
        barrier();
        if (lane < 16) atomicAdd(bins[lane], near[lane]);
      }
    ]=])
    local bins = new("uint", 16)
    tally:dispatch(GROUPS, { keys = keys, bins = bins })
    assert.same(counts, bins:to_table())
  end)

  it("give GLSL's results, and are seen by the cell's plain reads and by an alias", function()
    local swap = shader([=[
      layout(binding = 0) buffer Words { uint word; uint seen[4]; };
      layout(binding = 0) buffer Alias { uint same; };
      void main() {
        word = 5;
        seen[0] = atomicCompSwap(word, 5, 6);
        seen[1] = atomicExchange(word, word + 1);
        atomicOr(word, 8);
        seen[2] = word;
        atomicAdd(word, 1);
        seen[3] = same;
      }
    ]=])
    local words = new("uint", 5)
    swap:dispatch(1, { Words = words:view("uint8_t") })
    assert.same({ 16, 5, 6, 15, 16 }, words:to_table())
  end)

  it("check their indices", function()
    local tally = over_keys("layout(binding = 1) buffer Bins { uint bins[]; };", "atomicAdd(bins[key], 1);")
    local room = new("uint", 16)
    tally:dispatch(GROUPS, { keys = keys, bins = room:slice(1, 15) })
    support.raises("bounds", enki.wait, "index 15 is outside 'bins'")
    assert.same({ counts[15], 0 }, room:slice(15):to_table())
  end)
end)
