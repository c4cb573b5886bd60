-- The device that the specs run on: a CPU, a real GPU, or lavapipe posing as one.
local enki = require("enki")

local device = {}

local described = enki.device()

-- The name of the profile in spec/native/pose/profiles.c, if any.
device.POSE = described.name:match("posing as (%w+)")
assert(device.POSE == os.getenv("ENKI_POSE"), "ENKI_POSE is set, but the device is " .. described.name)

-- It can take inputs of tens of millions.
device.IS_FAST = described.kind == "gpu" and not device.POSE

-- Odd, and enough cells to fill the device, so that a kernel takes its widest paths.
device.MANY = device.IS_FAST and 2400001 or device.POSE and 140001 or 70001

-- Tags for a spec's title (see preload.lua): what a kernel needs to use this type.
function device.tags(type)
  return (type:find("^double") or type:find("^d[vm]")) and " #float64" or ""
end

return device
