--- Sorts sensor readings into four alert buckets.
---   sensor_alerts.lua [FILE] [BOUND BOUND BOUND]
--- FILE has one number a line; without it, 1,000 readings are generated. The bounds default to 5, 10 and 15,
--- and a reading that equals a bound belongs to the bucket above.
local enki = require("enki")
local input = dofile(arg[0]:gsub("[^/]*$", "", 1) .. "lib/input.lua")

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

local readings = {}
if path then
  input.each_line(path, "one number, such as -12.5", function(line)
    local reading = tonumber(line)
    readings[#readings + 1] = reading
    return reading
  end)
else
  math.randomseed(1)
  for i = 1, 1000 do
    readings[i] = math.random() * 20
  end
end

local buckets = enki.GpuAtomicVec.new("uint", 4)
classify(enki.GpuVec.new("double", readings), bounds, buckets)

print(("%d readings"):format(#readings))
local edges = { -math.huge, low, middle, high, math.huge }
for level, name in ipairs({ "normal", "elevated", "warning", "critical" }) do
  print(("%-8s %9d  in [%.14g, %.14g)"):format(name, buckets[level], edges[level], edges[level + 1]))
end
