--- The shortest useful enki program: prints how many of 1, 2, ..., N are above 10.
local enki = require("enki")

local count_high = enki.kernel([=[
  kernel void count_high(in float x, atomic uint counter) {
    if (x > 10.0) counter.fetch_add(1);
  }
]=])

local values = {}
for i = 1, tonumber(arg[1]) do
  values[i] = i
end
local counter = enki.GpuAtomic.new("uint", 0)
count_high(enki.GpuVec.new("float", values), counter)
io.stdout:write(counter:get(), "\n"):flush()
