-- Draws where points are dense: a two-dimensional histogram, on a log scale.
--
--   scripts/run examples/density_map.lua POINTS.npy [OUT.png [LEFT RIGHT BOTTOM TOP]]
--
-- POINTS.npy holds (x, y) pairs, as an array of shape (n, 2). The picture spans all the points unless it is
-- given bounds.
local enki = require("enki")

local SHORTEST_SIDE, LONGEST_SIDE = 200, 1600

local path, output = arg[1], arg[2] or "density.png"
local left, right, bottom, top =
  tonumber(arg[3] or ""), tonumber(arg[4] or ""), tonumber(arg[5] or ""), tonumber(arg[6] or "")
if
  not path
  or #arg > 2 and not (#arg == 6 and left and right and bottom and top and left < right and bottom < top)
then
  io.stderr:write("usage: density_map.lua POINTS.npy [OUT.png [LEFT RIGHT BOTTOM TOP]]\n")
  os.exit(2)
end

local count = enki.kernel([=[
  kernel void count(in vec2 point, uniform vec2 low, uniform vec2 high, atomic uint bins[,]) {
    if (any(lessThan(point, low)) || any(greaterThan(point, high))) return;
    vec2 along = (point - low) / max(high - low, 1e-30);
    bins[min(ivec2(along * vec2(bins.size)), bins.size - 1)].fetch_add(1);
  }
]=])

local points = enki.GpuVec.load(path, "vec2")
local finite = points:filter("!any(isnan(x)) && !any(isinf(x))")

local low, high = { left or 0, bottom or 0 }, { right or 0, top or 0 }
if not left and #finite > 0 then
  low, high = finite:min(), finite:max()
end

--- More points get more pixels. The bounds keep their proportions, unless they are too thin to see.
---@param axis integer
---@return integer pixels
local function side(axis)
  local long_side = math.min(LONGEST_SIDE, SHORTEST_SIDE + 1.5 * math.sqrt(#points))
  local pixels = long_side * (high[axis] - low[axis]) / math.max(high[1] - low[1], high[2] - low[2])
  return pixels > SHORTEST_SIDE and math.floor(pixels + 0.5) or SHORTEST_SIDE
end

local width, height = side(1), side(2)
local bins = enki.GpuAtomicVec.new("uint", width * height):reshape(width, height)
count(finite, low, high, bins)

local look = { colormap = "inferno", scale = "log", flip = true }
bins:show(look)
bins:save_image(output, look)
print(("%d of %d points drawn in %s, %d x %d"):format(bins:sum(), #points, output, width, height))
