local python = require("spec.support.python")
local support = require("spec.support")

describe("exposure.lua", function()
  local function run(folder)
    return support.shell(("%s examples/exposure.lua %s/picture.npy"):format(support.LUA, folder.path))
  end

  it("counts the stops that NumPy does", function()
    local folder <close> = support.folder()
    -- Each luminance is well inside its stop, so that rounding cannot move it.
    local expected = python.run(
      folder,
      [[
rng = np.random.default_rng(5)
stops, tints = rng.integers(-10, 6, (45, 70)), rng.uniform(0.1, 1, (45, 70, 3))
picture = tints * (1.5 * 2.0**stops / (tints @ [0.2126, 0.7152, 0.0722]))[..., None]
picture[0, :3], stops[0, :3] = np.array([[0], [np.nan], [np.inf] ]), [-8, -8, 3]
np.save("picture.npy", picture)
print(*np.bincount(np.clip(stops, -8, 3).ravel() + 8))
]]
    )
    local result, counts = run(folder), {}
    assert.equal(0, result.status, result.err)
    for count in result.out:gmatch("stops +(%d+)") do
      counts[#counts + 1] = count
    end
    assert.equal(expected, table.concat(counts, " ") .. "\n")
  end)

  it("refuses an array that is no picture", function()
    local folder <close> = support.folder()
    python.run(folder, 'np.save("picture.npy", np.zeros((4, 3)))')
    local result = run(folder)
    assert.equal(1, result.status)
    assert.matches("must hold colours", result.err)
  end)
end)
