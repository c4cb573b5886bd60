--- The kernels of shaders/pictures, compiled once for each element type.
local core = require("enki.core")
local embedded = require("enki.embedded")
local types = require("enki.types")

local kernels = {}

--- The widest float type that this device can add and compare atomically.
---@return "double"|"float"
function kernels.real()
  local device = core.device()
  return device.float64 and device.int64_atomics and "double" or "float"
end

--- The value that stands for full brightness in a colour of this type.
---@param of enki.Type
---@return integer
function kernels.full_color(of)
  return types.is_integer((types.components(of))) and 255 or 1
end

---@param file string
---@param of enki.Type
---@return enki.Kernel ...
function kernels.get(file, of)
  local _, channels = types.components(of)
  return embedded(
    "pictures/" .. file,
    { T = of, REAL = kernels.real(), CHANNELS = channels, OPAQUE = kernels.full_color(of) }
  )
end

return kernels
