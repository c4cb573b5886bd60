--- Particles find their neighbours through a spatial hash grid, with no test of every pair.
---   neighbours.lua [PARTICLES]
--- Two particles are neighbours if they are less than 1 apart, so each need only search the 27 unit boxes around it.
local enki = require("enki")
local input = dofile(arg[0]:gsub("[^/\\]*$", "", 1) .. "lib/input.lua")

local link, search = enki.kernel([=[
  int64_t key(ivec3 box) {
    i64vec3 bits = i64vec3(box & 0x1fffff);
    return bits.x | bits.y << 21 | bits.z << 42;
  }

  // One exchange puts a particle at the head of its box's list. Only boxes that hold a particle take memory.
  kernel void link(in vec3 position, out int next, atomic int heads[int64_t]) {
    next = heads[key(ivec3(floor(position)))].exchange(space.index);
  }

  kernel void search(in vec3 positions[], in int next[], in int heads[int64_t], out uint neighbours) {
    vec3 here = positions[space.index];
    neighbours = 0u;
    for (int i = 0; i < 27; i++) {
      ivec3 box = ivec3(floor(here)) + ivec3(i % 3, i / 3 % 3, i / 9) - 1;
      for (int other = heads[key(box)]; other >= 0; other = next[other])
        if (other != space.index && distance(here, positions[other]) < 1.0) neighbours++;
    }
  }
]=])

local count = math.tointeger(tonumber(arg[1] or 100000)) or 0
if count < 1 then
  input.fail("usage: neighbours.lua [PARTICLES], with a whole number from 1 up")
end

-- A cube around the origin, with one particle for each unit of volume.
local side, points = count ^ (1 / 3), {}
math.randomseed(1)
for i = 1, count do
  points[i] = { (math.random() - 0.5) * side, (math.random() - 0.5) * side, (math.random() - 0.5) * side }
end

local positions = enki.GpuVec.new("vec3", points)
local next_in_box, neighbours = enki.GpuVec.new("int", count), enki.GpuVec.new("uint", count)
-- An empty box reads as -1, which also ends each list.
local heads = enki.GpuAtomicMap.new("int64_t", "int", count, -1)
enki.flow(function()
  link(positions, next_in_box, heads)
  search(positions, next_in_box, heads, neighbours)
end)

print(("%d particles in %d boxes"):format(count, #heads))
print(("%d pairs of neighbours"):format(neighbours:sum() // 2))
print(
  ("%d particles are alone, and the most crowded has %d neighbours"):format(
    neighbours:count("x == 0"),
    neighbours:max()
  )
)
