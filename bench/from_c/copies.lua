--- usage: copies.lua C_ARRAY_LIBRARY SIZE...
local enki = require("enki")
local c = assert(package.loadlib(arg[1], "luaopen_c_array"))()

local SAMPLES = 31

---@param copy fun()
---@return number milliseconds the median, after as many runs to warm up
local function median(copy)
  local times = {}
  for i = 0, 2 * SAMPLES - 1 do
    local start = enki.clock()
    copy()
    enki.wait()
    times[i % SAMPLES + 1] = enki.clock() - start
  end
  table.sort(times)
  return 1e3 * times[SAMPLES // 2 + 1]
end

for i = 2, #arg do
  local size = math.tointeger(arg[i])
  local bytes = enki.GpuVec.random("uint", size // 4, i):to_bytes()
  local from, to, vec = c.of(bytes), c.of(("\0"):rep(size)), enki.GpuVec.new("uint", size // 4)
  local writing = median(function()
    c.write(vec, "uint", 0, from)
  end)
  local reading = median(function()
    c.read(vec, "uint", 0, to)
  end)
  assert(c.bytes(to) == bytes, "the bytes came back changed")
  print(("%d\tenki.h\t%.3f\t%.3f"):format(size, writing, reading))
end
