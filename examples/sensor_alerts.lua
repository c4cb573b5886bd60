--- Sorts sensor readings into four alert buckets.
---   sensor_alerts.lua [FILE] [BOUND BOUND BOUND]
--- FILE is a CSV file of one column; without it, 1,000 readings are generated. The bounds default to 5, 10
--- and 15, and a reading that equals a bound belongs to the bucket above.
local enki = require("enki")
local input = dofile(arg[0]:gsub("[^/\\]*$", "", 1) .. "lib/input.lua")

local classify = enki.kernel([=[
  kernel void classify(in double reading, uniform dvec3 bounds, atomic uint buckets[]) {
    int level = int(reading >= bounds.x) + int(reading >= bounds.y) + int(reading >= bounds.z);
    buckets[level].fetch_add(1);
  }
]=])

local path = (#arg == 1 or #arg == 4) and table.remove(arg, 1)
local bounds = #arg == 0 and { 5, 10, 15 } or { tonumber(arg[1]), tonumber(arg[2]), tonumber(arg[3]) }
local low, middle, high = bounds[1], bounds[2], bounds[3]
if #arg > 3 or not (low and middle and high and low < middle and middle < high) then
  input.fail("usage: sensor_alerts.lua [FILE] [BOUND BOUND BOUND], with bounds that are rising numbers")
end

local cells
if path then
  cells = input.columns(path, 1, "double")
else
  math.randomseed(1)
  local generated = {}
  for i = 1, 1000 do
    generated[i] = math.random() * 20
  end
  cells = enki.GpuVec.new("double", generated)
end
local readings = cells:filter("!isnan(x)")

local buckets = enki.GpuAtomicVec.new("uint", 4)
classify(readings, bounds, buckets)

print(("%d readings, and %d missing"):format(#readings, #cells - #readings))
local edges = { -math.huge, low, middle, high, math.huge }
for level, name in ipairs({ "normal", "elevated", "warning", "critical" }) do
  print(("%-8s %9d  in [%.14g, %.14g)"):format(name, buckets[level], edges[level], edges[level + 1]))
end
