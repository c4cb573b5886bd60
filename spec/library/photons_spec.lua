local python = require("spec.support.python")
local shine = require("examples.photons")
local support = require("spec.support")

-- The same slab with no random numbers: discrete ordinates, adding one order of scattering at a time.
local ORDINATES = [[
from numpy.polynomial import legendre
thickness, albedo, g, cells, angles = %s, %s, %s, 100, 16
nodes, weights = legendre.leggauss(angles)
mu, weights = np.r_[nodes + 1, -nodes - 1] / 2, np.r_[weights, weights] / 2
orders = np.arange(2 * angles)
basis = legendre.legvander(mu, orders[-1])
scatters = albedo * basis * (orders + 0.5) * g**orders
beam = -np.diff(np.exp(-np.linspace(0, thickness, cells + 1)))
path = thickness / cells / abs(mu[:angles])
escapes = -np.expm1(-path) / path
collisions, born, out = beam.copy(), np.outer(beam, scatters.sum(axis=1) * weights), np.array([np.exp(-thickness), 0])
while born.sum() > 1e-7:
    hit = np.zeros_like(born)
    for side, order in enumerate((range(cells), reversed(range(cells)))):
        flow, own = np.zeros(angles), slice(side * angles, (side + 1) * angles)
        for cell in order:
            leaving = flow * np.exp(-path) + born[cell, own] * escapes
            hit[cell, own], flow = flow + born[cell, own] - leaving, leaving
        out[side] += flow.sum()
    collisions += hit.sum(axis=1)
    born = hit @ basis @ scatters.T * weights
print(out[1], out[0], *(1 - albedo) * collisions.reshape(10, -1).sum(axis=1))
]]

local PHOTONS = 100000

local function tallies(slab, seed)
  local reflected, transmitted, layers = shine(slab, PHOTONS, seed)
  return { reflected, transmitted, table.unpack(layers) }
end

describe("the photons example", function()
  local tissue = { thickness = 2, albedo = 0.9, g = 0.75 }

  it("agrees with a solution of the transport equation", function()
    local folder <close> = support.folder()
    for _, slab in ipairs({ tissue, { thickness = 6, albedo = 0.4, g = 0 } }) do
      local solution = python.run(folder, ORDINATES:format(slab.thickness, slab.albedo, slab.g))
      local expected = solution:gmatch("%S+")
      for _, part in ipairs(tallies(slab, 3)) do
        local exact = tonumber(expected())
        assert.near(exact, part, 4 * math.sqrt(exact * (1 - exact) / PHOTONS))
      end
      assert.is_nil(expected())
    end
  end)

  it("gives the same bits on every run with one seed, and others with another", function()
    local first = tallies(tissue, 7)
    assert.same(first, tallies(tissue, 7))
    assert.are_not.same(first, tallies(tissue, 8))
    local result = support.shell(("%s examples/photons.lua %d 7"):format(support.LUA, PHOTONS))
    local printed = result.out:gmatch("0%.%d+")
    table.insert(first, table.remove(first, 2))
    for _, part in ipairs(first) do
      assert.equal(("%.9f"):format(part), printed(), result.err)
    end
  end)
end)
