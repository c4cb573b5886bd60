local checks = require("spec.support.checks")
local data = require("spec.algorithms.data")
local device = require("spec.support.device")
local enki = require("enki")
local support = require("spec.support")

-- Enough for two levels of tiles on any device.
local LARGE = device.IS_FAST and 70000003 or 1100003

describe("scan", function()
  data.for_each_type(it, "agrees with plain Lua", function(name, values, vec)
    local expected, sum = {}, 0
    for i, value in ipairs(values) do
      local wraps = name == "int" or name == "uint"
      expected[i], sum =
        wraps and string.unpack("<" .. data.FORMATS[name], string.pack("<i8", sum)) or sum, sum + value
    end
    assert.same(expected, vec:scan():to_table())
  end, device.tags)

  for _, name in ipairs({ "float", "double" }) do
    local tags = device.tags(name)

    it(("of %ss of one sign never steps back, and stays put at a zero%s"):format(name, tags), function()
      math.randomseed(7)
      for case, length in ipairs({ 41, 1025, 9001, 70001, 1100003, 5003, 70001 }) do
        local sign, share = case > 5 and -1 or 1, ({ 0.5, 0.05, 0.9 })[case % 3 + 1]
        local vec = enki.GpuVec.new(
          name,
          support.list(length, function()
            return math.random() > share and 0
              or sign * (case % 2 == 1 and 0.1 or 10 ^ (8 * math.random() - 6))
          end)
        )
        local values, sums, exact = vec:to_table(), vec:scan():to_table(), 0
        for i = 2, length do
          local step = (sums[i] - sums[i - 1]) * sign
          exact = exact + values[i - 1]
          if
            step < 0
            or step > 0 and values[i - 1] == 0
            or math.abs(sums[i] - exact) > 2e-6 * math.abs(exact)
          then
            error(("%d of %d: %a, then %a, for %a"):format(i, length, sums[i - 1], sums[i], exact))
          end
        end
      end
    end)

    it(("of %ss keeps subnormals, whatever follows them%s"):format(name, tags), function()
      local least = name == "float" and 2 ^ -149 or 2 ^ -1074
      local huge = name == "float" and 2 ^ 127 or 2 ^ 1023
      math.randomseed(8)
      for _, length in ipairs({ 1, 6, 4099, 20011, device.MANY }) do
        local values, expected = {}, { 0 }
        for i = 1, length do
          values[i] = math.random(length == 6 and -300 or 0, math.min(700, (1 << 24) // length)) * least
          expected[i + 1] = expected[i] + values[i]
        end
        table.move({ 1, huge, 0 }, 1, 3, length + 1, values)
        table.move({ 1, huge }, 1, 2, length + 2, expected)
        checks.same_entries(expected, enki.GpuVec.new(name, values):scan():to_table())
      end
    end)
  end

  it("of floats gives the same bits on every run, wherever its data lies", function()
    for _, length in ipairs({ 1001, 70001, device.MANY }) do
      local values = enki.GpuVec.random("float", length, length):map("tan(3.0 * x)")
      local moved = enki.GpuVec.new("float", length + 1):slice(2):write(values)
      local first = values:scan():to_bytes()
      for run = 1, 4 do
        checks.same_bytes(first, (run == 4 and moved or values):scan():to_bytes())
      end
    end
  end)

  it("of floats is not spoilt by later ones that cancel", function()
    local values = enki.GpuVec.new("float", 20000):write({ 1, 2, 3, 1e30, -1e30 })
    assert.same({ 0, 1, 3, 6 }, values:scan():slice(1, 4):to_table())
  end)

  it("is right across several levels of tiles", function()
    assert.equal(LARGE, enki.GpuVec.new("uint", LARGE):fill(3):scan():count("x == 3 * space.index"))
  end)

  it("keeps an infinity from reaching the sums before it", function()
    assert.same({ 0, 1, 3, math.huge }, enki.GpuVec.new("float", { 1, 2, math.huge, 4 }):scan():to_table())
  end)

  it("keeps no memory", function()
    collectgarbage()
    local used = enki.memory().used
    do
      local vec <close> = enki.GpuVec.new("uint16_t", 50000)
      vec:sort():scan():free()
    end
    assert.equal(used, enki.memory().used)
  end)
end)
