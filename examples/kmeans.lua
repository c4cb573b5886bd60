-- Groups points by k-means. Each point adds itself to its cluster's sum with plain atomics, and enki combines them.
--   lua5.4 examples/kmeans.lua [POINTS]
local enki = require("enki")

local assign, recentre = enki.kernel([=[
  kernel void assign(in vec2 point, inout int label, in vec2 centres[],
                     atomic vec2 sums[], atomic uint sizes[], atomic uint moved) {
    int nearest = 0;
    for (int i = 1; i < centres.length(); i++) {
      if (distance(point, centres[i]) < distance(point, centres[nearest])) nearest = i;
    }
    if (nearest != label) moved.inc();
    label = nearest;
    sums[nearest].fetch_add(point);
    sizes[nearest].inc();
  }

  // A centre with no points stays where it is.
  kernel void recentre(inout vec2 centre, in vec2 sum, in uint size) {
    if (size > 0) centre = sum / float(size);
  }
]=])

local MOST_ROUNDS = 300

--- Moves the centres until no point changes its cluster.
---@param points enki.GpuVec of vec2
---@param centres enki.GpuVec of vec2
---@return enki.GpuVec labels for each point, its cluster, from 0
---@return enki.GpuAtomicVec sizes
---@return integer rounds
local function kmeans(points, centres)
  local labels = enki.GpuVec.new("int", #points):fill(-1)
  local sums, sizes = enki.GpuAtomicVec.new("vec2", #centres), enki.GpuAtomicVec.new("uint", #centres)
  local moved, rounds = enki.GpuAtomic.new("uint"), 0
  repeat
    enki.flow(function()
      assign(points, labels, centres, sums:fill({ 0, 0 }), sizes:fill(0), moved)
      recentre(centres, sums, sizes)
    end)
    rounds = rounds + 1
  until moved:exchange(0) == 0 or rounds == MOST_ROUNDS
  return labels, sizes, rounds
end

if ... == "examples.kmeans" then
  return kmeans
end

local BLOBS = { { -4, -3 }, { 0, 5 }, { 5, -1 }, { 8, 7 } }

local count = math.tointeger(tonumber(arg[1] or 100000))
if not count or count < #BLOBS then
  io.stderr:write(("usage: kmeans.lua [POINTS, at least %d]\n"):format(#BLOBS))
  os.exit(2)
end

math.randomseed(1)
local scattered = {}
for i = 1, count do
  local x, y = table.unpack(BLOBS[(i - 1) % #BLOBS + 1])
  local radius, angle = math.sqrt(-2 * math.log(1 - math.random())), 2 * math.pi * math.random()
  scattered[i] = { x + radius * math.cos(angle), y + radius * math.sin(angle) }
end

local points = enki.GpuVec.new("vec2", scattered)
local centres = points:slice(1, #BLOBS):clone()
local _, sizes, rounds = kmeans(points, centres)
print(("%d points, after %d rounds:"):format(count, rounds))
for i, centre in ipairs(centres:to_table()) do
  print(("%8d around (%.2f, %.2f)"):format(sizes[i], centre[1], centre[2]))
end
