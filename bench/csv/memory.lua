--- memory.lua FILE: prints the megabytes of the vecs that enki.read_csv makes, and by how many more it raised the
--- process's peak. It is for lavapipe, whose vecs are in the process's memory too.
local enki = require("enki")

---@return integer
local function peak_bytes()
  local status <close> = assert(io.open("/proc/self/status"))
  return 1024 * status:read("a"):match("VmHWM:%s*(%d+)")
end

enki.GpuVec.new("int", 1):free()
enki.wait()
local before, vec_bytes = peak_bytes(), 0
local columns = enki.read_csv(arg[1])
enki.wait()
for _, vec in pairs(columns) do
  vec_bytes = vec_bytes + 8 * #vec
end
print(("%.0f | %.1f"):format(vec_bytes / 1e6, (peak_bytes() - before - vec_bytes) / 1e6))
