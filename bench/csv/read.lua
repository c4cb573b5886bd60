--- read.lua FILE REPEATS: prints the least CPU seconds that enki.read_csv takes, until the data is on the device.
local enki = require("enki")

enki.GpuVec.new("int", 1):free()
local least = math.huge
for _ = 1, tonumber(arg[2]) do
  local start = os.clock()
  local columns = enki.read_csv(arg[1])
  enki.wait()
  least = math.min(least, os.clock() - start)
  for _, vec in pairs(columns) do
    vec:free()
  end
end
print(least)
