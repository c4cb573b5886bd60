local device = require("spec.support.device")
local python = require("spec.support.python")
local support = require("spec.support")

local BLACK = "000000ff"

describe("density_map.lua", function()
  local function run(folder, points, bounds)
    python.run(folder, ("np.save('points.npy', %s)"):format(points))
    return support.shell(
      ("%s examples/density_map.lua %s/points.npy %s/map.png %s"):format(
        support.LUA,
        folder.path,
        folder.path,
        bounds or ""
      )
    )
  end

  it("lights the pixels where NumPy's histogram has points, with y upwards", function()
    local folder <close> = support.folder()
    local result = run(folder, "np.random.default_rng(2).integers(-20, 220, (100, 2)) + 0.5", "0 215 0 215")
    local pixels, width, height = python.read_png(folder, folder.path .. "/map.png")
    assert.same({ 215, 215 }, { width, height })
    local lit = {}
    for i, pixel in ipairs(pixels) do
      lit[#lit + 1] = pixel ~= "000004ff" and i - 1 or nil
    end
    local inside, expected = python
      .run(
        folder,
        [[
counts = np.histogram2d(*np.load("points.npy").T, bins=215, range=[(0, 215)] * 2)[0]
print(int(counts.sum()), *np.flatnonzero(counts.T[::-1]))
]]
      )
      :match("^(%d+) (.*)\n$")
    assert.equal(expected, table.concat(lit, " "))
    assert.matches(inside .. " of 100 points", result.out .. result.err, 1, true)
  end)

  it("finds its own bounds, for any points", function()
    local folder <close> = support.folder()
    for points, counted in pairs({
      ["[(0, 0), (5, 1), (np.nan, 0), (0, np.inf)]"] = "2 of 4 points",
      ["[(3.0, 3.0)]"] = "1 of 1 points",
      ["np.zeros((0, 2))"] = "0 of 0 points",
    }) do
      local result = run(folder, points)
      assert.matches(counted, result.out .. result.err, 1, true)
    end
  end)
end)

describe("buddhabrot.lua", function()
  it("draws a figure that is brightest where plain Lua's orbits go", function()
    local folder <close> = support.folder()
    local size, path = 26, folder.path .. "/out.png"
    local result = support.shell(("%s examples/buddhabrot.lua %s 0.2 %d"):format(support.LUA, path, size))
    assert.matches("drew 200000 samples", result.out .. result.err, 1, true)
    local visits = support.list(size * size, function()
      return 0
    end)
    math.randomseed(1)
    for _ = 1, 30000 do
      local cx, cy, x, y, orbit = math.random() * 4 - 2, math.random() * 4 - 2, 0, 0, {}
      while #orbit < 300 and x * x + y * y < 16 do
        x, y = x * x - y * y + cx, 2 * x * y + cy
        local column, row = math.floor(y * 10 + 13), math.floor((x + 1.85) * 10)
        orbit[#orbit + 1] = column >= 0 and column < size and row * size + column + 1 or 0
      end
      for i = 2, #orbit < 300 and #orbit or 0 do
        visits[orbit[i]] = (visits[orbit[i]] or 0) + 1
      end
    end
    local pixels, order = python.read_png(folder, path), support.list(size * size, math.abs)
    table.sort(order, function(a, b)
      return visits[a] < visits[b]
    end)
    local function green(first, last)
      local total = 0
      for i = first, last do
        total = total + tonumber(pixels[order[i]]:sub(3, 4), 16)
      end
      return total / (last - first + 1)
    end
    assert.is_true(green(1, 200) < 20 and green(#order - 99, #order) > 100)
  end)

  it("stops at Ctrl-C, and saves what it has", function()
    local folder <close> = support.folder()
    local path, millions = folder.path .. "/out.png", device.POSE and 200 or 30000
    local command = ("NO_COLOR=1 %s examples/buddhabrot.lua %s %d 20"):format(support.LUA, path, millions)
    -- The time left appears once some work is done.
    local shown = python.in_terminal(command, { interrupt_at = " left" })
    local samples = tonumber(shown:match("stopped after about (%d+) samples"))
    assert.is_true(samples > 0 and samples < millions * 1e6, shown)
    assert.not_equal(BLACK, python.read_png(folder, path)[20 * 12 + 10])
  end)
end)
