local child = require("spec.safety.child")
local python = require("spec.support.python")
local server = require("spec.window.server")
local support = require("spec.support")

-- One step, with no grid: every boid is tested against every other. Prints how many were born, and starved.
local STEP = [=[
size, before = np.array([5, 4]), np.loadtxt("boids.txt")
world, place, heading, energy = size * SIGHT, before[:, :2], before[:, 2:4], before[:, 4]
grass, length = np.loadtxt("grass.txt"), lambda v: np.linalg.norm(v, axis=-1, keepdims=True)
shortest = lambda way: (way + world / 2) % world - world / 2
to, away = shortest(place[None] - place[:, None]), shortest(place - [3, 60])
near = np.maximum(1 - length(to) / SIGHT, 0)
heading = heading + (near * (ALIGNMENT * heading[None] + COHESION * to)).sum(1) / near.sum(1)
heading += np.maximum(1 - length(away) / FEAR, 0) * away / SIGHT - SEPARATION * (near * to / (1 + length(to) ** 2)).sum(1)
heading /= length(heading)
cell = (place // SIGHT).astype(int) % size @ [1, size[0]]
counts = np.bincount(cell, minlength=size.prod())
energy = energy + BITE * grass[cell] / counts[cell] - HUNGER
splits = energy >= 2
after = np.column_stack([(place + SPEED * heading) % world, heading, np.where(splits, energy / 2, energy)])
expected = np.vstack([after[energy > 0], (after[:, [0, 1, 3, 2, 4]] * [1, 1, -1, 1, 1])[splits]])

found = np.loadtxt("next_boids.txt")
gaps = abs(expected[:, None] - found[None]).max(2)
assert len(found) == len(expected) == len(set(gaps.argmin(1))), (len(found), len(expected))
assert gaps.min(1).max() < 1e-4, gaps.min(1).max()
assert np.allclose(np.loadtxt("next_grass.txt"), np.minimum(grass * np.where(counts, 1 - BITE, 1) + GROWTH, 1))
print(splits.sum(), (energy <= 0).sum())
]=]

describe("boids.lua", function()
  local World = require("examples.boids")

  local function save(world, folder, prefix)
    local lines = {}
    for i, boid in ipairs(world.flock:to_table()) do
      local numbers = { boid.place[1], boid.place[2], boid.heading[1], boid.heading[2], boid.energy }
      lines[i] = table.concat(numbers, " ")
    end
    support.write_file(("%s/%sboids.txt"):format(folder.path, prefix), table.concat(lines, "\n"))
    support.write_file(
      ("%s/%sgrass.txt"):format(folder.path, prefix),
      table.concat(world.grass:to_table(), " ")
    )
  end

  -- Sets each boid's energy to what `energy_of` gives for its index.
  local function feed(world, energy_of)
    local boids = world.flock:to_table()
    for i, boid in ipairs(boids) do
      boid.energy = energy_of(i)
    end
    world.flock:write(boids)
  end

  it("moves, feeds, splits and starves them as NumPy does from all pairs", function()
    local folder <close> = support.folder()
    local world, rules = World.new(5, 4, 400, 1000), ""
    for name, value in pairs(World.RULES) do
      rules = ("%s%s = %s\n"):format(rules, name, value)
    end
    for _ = 1, 5 do
      world:step()
    end
    feed(world, function(i)
      return ({ 1e-5, 2.5 })[i % 10] or 1
    end)
    save(world, folder, "")
    world:step({ 3, 60 })
    save(world, folder, "next_")
    local born, starved = python.run(folder, rules .. STEP):match("(%d+) (%d+)")
    assert.is_true(tonumber(born) > 30 and tonumber(starved) > 10, born .. " " .. starved)
  end)

  it("turns away only the newborn when it is full, and can die out", function()
    local world = World.new(5, 4, 50, 60)
    feed(world, function(i)
      return i <= 30 and 3 or 0.5
    end)
    world:step()
    assert.same({ 60, 20 }, { #world.flock, world.flock:count("x.energy < 1.0") })
    feed(world, function()
      return -1
    end)
    world:step()
    world:step()
    assert.equal(0, #world.flock)
  end)

  it("saves frames when there is no display #posix", function()
    local folder <close> = support.folder()
    local result =
      support.shell(("%s %s examples/boids.lua 12 %s"):format(server.NONE, support.LUA, folder.path))
    assert.equal(0, result.status, result.err)
    assert.matches("\n%d+ boids after 12 steps\n$", result.out)
    assert.equal("boids-0010.png\nboids-0012.png\n", support.shell("ls " .. folder.path).out)
    local first, last = folder.path .. "/boids-0010.png", folder.path .. "/boids-0012.png"
    assert.equal(string.pack(">c4I4I4", "IHDR", 800, 576), support.read_file(last):sub(13, 24))
    assert.is_true(support.read_file(first) ~= support.read_file(last))
  end)

  describe("on a display", function()
    local it = server.serve({ it = it, pending = pending, setup = setup, teardown = teardown })

    it("shows boids on grass until escape", function(display)
      local output = child.output(support.run_script(
        ([[
        local screen = require("spec.window.screen")
        local example = io.popen(%q)
        local is_seen, problem = pcall(function()
          screen.await_state("Boids", "shown")
          screen.await(function()
            local pixel, width, height = screen.capture("Boids")
            local heads, grass = 0, 0
            for i = 0, width * height - 1 do
              local red, green = pixel(i %% width, i // width)
              heads, grass = heads + (red == 255 and 1 or 0), grass + (green > 2 * red and 1 or 0)
            end
            return heads >= 350 and grass > width * height / 10, heads .. " heads, and grass in " .. grass
          end)
        end)
        screen.act("Boids", "mousemove --window @ 5 5 key Escape")
        io.write((example:read("a"):gsub("\r\n", "\n")))
        assert(example:close() and is_seen, problem)
      ]]):format(support.LUA .. " examples/boids.lua"),
        display
      ))
      assert.matches("^%d+ boids after %d+ steps\n$", output)
    end)
  end)
end)
