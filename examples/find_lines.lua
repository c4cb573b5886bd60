-- Finds the straight lines in a picture: Sobel's operator marks the edges, and in a Hough transform each edge
-- pixel votes for every line through it.
--
--   scripts/run examples/find_lines.lua [PICTURE [OUT.png]]
--
-- PICTURE is a PNG, or a .npy file of grey levels with the shape (height, width). Without one, it draws a triangle.
local enki = require("enki")
local input = dofile(arg[0]:gsub("[^/\\]*$", "", 1) .. "lib/input.lua")

local ANGLES, MOST_LINES = 180, 10

-- A line is the angle of its normal, in degrees, and its signed distance from the picture's middle pixel.
local kernels = enki.kernels(
  [=[
  // A line must beat all that are this near to it, in degrees and in pixels.
  const int APART = 6;

  int distance_at(int angle, ivec2 pixel, ivec2 size) {
    vec2 normal = vec2(cos(radians(angle)), sin(radians(angle)));
    return int(round(dot(vec2(pixel - size / 2), normal)));
  }

  // Half a turn on, a line is itself, seen from the other side.
  uint votes_for(in uint votes[,], int angle, int row) {
    bool wraps = angle < 0 || angle >= ANGLES;
    return votes.clamped((angle + ANGLES) % ANGLES, wraps ? votes.size.y - 1 - row : row);
  }

  kernel void triangle(out float grey) {
    grey = space.y < 130 && 2 * space.x + space.y > 220 && space.x - space.y < 100 ? 1.0 : 0.0;
  }

  kernel void sobel(in float grey[,], out float strength) {
    vec2 slope = vec2(0.0);
    for (int dy = -1; dy <= 1; dy++)
      for (int dx = -1; dx <= 1; dx++)
        slope += grey.clamped(space.x + dx, space.y + dy) * vec2(dx * (2 - abs(dy)), dy * (2 - abs(dx)));
    strength = length(slope);
  }

  kernel void vote(in bool is_edge, atomic uint votes[,]) {
    if (!is_edge) return;
    for (int angle = 0; angle < ANGLES; angle++)
      votes[angle, votes.size.y / 2 + distance_at(angle, space.xy, space.size.xy)].inc();
  }

  // Among equals, the first wins.
  kernel void keep_peaks(in uint votes[,], out uint peak) {
    peak = votes[space.xy];
    for (int dy = -APART; dy <= APART; dy++)
      for (int dx = -APART; dx <= APART; dx++) {
        uint rival = votes_for(votes, space.x + dx, space.y + dy);
        if (rival > peak || rival == peak && (dy < 0 || dy == 0 && dx < 0)) peak = 0;
      }
  }

  kernel void draw(in bool is_edge, in ivec2 lines[], out vec3 color) {
    color = vec3(is_edge);
    for (int i = 0; i < lines.length(); i++)
      if (distance_at(lines[i].x, space.xy, space.size.xy) == lines[i].y) color = vec3(1.0, 0.0, 0.0);
  }
]=],
  { define = { ANGLES = ANGLES } }
)

---@param type string
---@param width integer
---@param height integer
---@return enki.GpuVec
local function grid(type, width, height)
  return enki.GpuVec.new(type, width * height):reshape(width, height)
end

local path, output = arg[1], arg[2] or "lines.png"
local grey = not path and grid("float", 240, 160)
  or path:lower():find("%.png$") and enki.GpuVec.load_image(path, "float")
  or enki.GpuVec.load(path):map("x", "float")
local width, height, depth = grey:shape()
if not path then
  kernels.triangle(grey)
elseif not height or depth or #grey == 0 then
  input.fail("%s must hold grey levels, as an array of shape (height, width)", path)
end

local strength = grid("float", width, height)
kernels.sobel(grey, strength)
local edges = strength:map("x > least", "bool", { least = strength:max() / 2 })

local reach = math.ceil(math.sqrt(width ^ 2 + height ^ 2) / 2) + 1
local votes, peaks = grid("uint", ANGLES, 2 * reach + 1), grid("uint", ANGLES, 2 * reach + 1)
kernels.vote(edges, votes)
kernels.keep_peaks(votes, peaks)

print(("%d of %d x %d pixels are edges"):format(edges:sum(), width, height))
local counts, places = peaks:top(MOST_LINES)
local lines = {}
for i, count in ipairs(counts:filter("3 * x > most", { most = counts[1] })) do
  lines[i] = { places[i] % ANGLES, places[i] // ANGLES - reach }
  print(("%d degrees, %d from the middle: %d votes"):format(lines[i][1], lines[i][2], count))
end

local picture = grid("vec3", width, height)
kernels.draw(edges, enki.GpuVec.new("ivec2", lines), picture)
picture:save_image(output)
print(("%d lines drawn in %s"):format(#lines, output))
