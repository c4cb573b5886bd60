-- Finds the point nearest to a target. A distance and its index must change together, so they are one atomic
-- struct, and merge applies a function of our own to it.
--   lua5.4 examples/argmin.lua [POINTS]
local enki = require("enki")

local Best = enki.struct("struct Best { float distance; int index; };")

local find_nearest = enki.kernel(
  [=[
    // Ties go to the lower index, so the order in which cells arrive makes no difference.
    Best nearer(Best a, Best b) {
      return b.distance < a.distance || b.distance == a.distance && b.index < a.index ? b : a;
    }

    kernel void find_nearest(in vec3 point, uniform vec3 target, atomic Best best) {
      best.merge(nearer, Best(distance(point, target), space.index));
    }
  ]=],
  { use = { Best } }
)

---@param points enki.GpuVec of vec3
---@param target number[]
---@return integer? index nil if there are no points
---@return number distance
local function nearest(points, target)
  local best <close> = enki.GpuAtomic.new(Best, { distance = math.huge, index = -1 })
  find_nearest(points, target, best)
  local found = best:get()
  return found.index >= 0 and found.index + 1 or nil, found.distance
end

if ... == "examples.argmin" then
  return nearest
end

local count = math.tointeger(tonumber(arg[1] or 100000))
if not count or count < 1 then
  io.stderr:write("usage: argmin.lua [POINTS]\n")
  os.exit(2)
end

math.randomseed(1)
local points = {}
for i = 1, count do
  points[i] = { math.random(), math.random(), math.random() }
end
local index, distance = nearest(enki.GpuVec.new("vec3", points), { 0.5, 0.5, 0.5 })
print(
  ("Of %d points, number %d is nearest to the centre, at a distance of %.5f."):format(count, index, distance)
)
