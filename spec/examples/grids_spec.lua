local python = require("spec.support.python")
local support = require("spec.support")

describe("find_lines.lua", function()
  local function run(folder, picture)
    python.run(folder, picture)
    local command = "%s examples/find_lines.lua %s/picture.npy %s/lines.png"
    return support.shell(command:format(support.LUA, folder.path, folder.path))
  end

  it("finds the edge in a PNG", function()
    local folder <close> = support.folder()
    local path = folder.path .. "/half.png"
    require("enki").GpuVec
      .range(60 * 40)
      :map("int(x % 60 >= 40)")
      :save_image(path, 60, 40, { colormap = "gray" })
    local result =
      support.shell(("%s examples/find_lines.lua %s %s/lines.png"):format(support.LUA, path, folder.path))
    assert.matches("^80 of 60 x 40 pixels are edges\n[^\n]*: 40 votes\n1 lines", result.out)
  end)

  it("finds NumPy's edges, and the lines that the picture was made from with NumPy's votes", function()
    local folder <close> = support.folder()
    local made = { { 0, 25 }, { 35, -20 }, { 100, 12 } }
    local result = run(
      folder,
      [[
y, x = np.mgrid[-30:31, -45:45]
side = lambda angle, distance: x * np.cos(np.radians(angle)) + y * np.sin(np.radians(angle)) > distance
noise = np.random.default_rng(3).integers(0, 8, x.shape)
np.save("picture.npy", (200 * (side(0, 25) ^ side(35, -20) ^ side(100, 12)) + noise).astype("u1"))
]]
    )
    assert.equal(0, result.status, result.err)
    local found = {}
    for angle, distance, votes in result.out:gmatch("(%d+) degrees, (%S+) from the middle: (%d+) votes") do
      found[#found + 1] = { tonumber(angle), tonumber(distance), tonumber(votes) }
    end
    table.sort(found, function(a, b)
      return a[1] < b[1]
    end)
    assert.equal(#made, #found, result.out)
    local listed = {}
    for i, line in ipairs(found) do
      assert.near(made[i][1], line[1], 1)
      assert.near(made[i][2], line[2], 1)
      listed[i] = ("(%d, %d)"):format(line[1], line[2])
    end

    local count, votes, colors = python
      .run(folder, ("lines = [%s]\n"):format(table.concat(listed, ", ")) .. [[
padded = np.pad(np.load("picture.npy").astype(int), 1, "edge")
down, across = padded[:-2] + 2 * padded[1:-1] + padded[2:], padded[:, :-2] + 2 * padded[:, 1:-1] + padded[:, 2:]
strength = np.hypot(down[:, 2:] - down[:, :-2], across[2:] - across[:-2])
edges = strength > strength.max() / 2
y, x = np.mgrid[-30:31, -45:45]
on = [np.rint(x * np.cos(np.radians(a)) + y * np.sin(np.radians(a))) == d for a, d in lines]
print(edges.sum())
print(*[(line & edges).sum() for line in on])
print(*np.where(np.any(on, 0), "ff0000ff", np.where(edges, "ffffffff", "000000ff")).ravel())
]])
      :match("(.-)\n(.-)\n(.-)\n")
    assert.matches("^" .. count .. " of 90 x 61 pixels are edges", result.out)
    assert.equal(votes, ("%d %d %d"):format(found[1][3], found[2][3], found[3][3]))
    assert.equal(colors, table.concat(python.read_png(folder, folder.path .. "/lines.png"), " "))
  end)

  it("refuses an array that is no grey picture", function()
    local folder <close> = support.folder()
    local result = run(folder, 'np.save("picture.npy", np.zeros((4, 4, 3), "u1"))')
    assert.equal(1, result.status)
    assert.matches("must hold grey levels", result.err)
  end)
end)
