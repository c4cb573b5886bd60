--- Counts the particles that are faster than 10.
local enki = require("enki")

local count_active = enki.kernel([=[
  kernel void count_active(in float speed, atomic uint counter) {
    if (speed > 10.0) counter.fetch_add(1);
  }
]=])

local speeds = enki.GpuVec.new("float", { 5, 12, 3, 15, 8 })
local counter = enki.GpuAtomic.new("uint", 0)

enki.flow(function()
  count_active:run(#speeds, speeds, counter)
end)
print(("%d of %d particles are faster than 10"):format(counter:get(), #speeds))
