--- The vecs and spaces that the entries of loop_kernels.lua share.
local device_data = require("bench.lua.device_data")
local enki = require("enki")

local loop_data = {}

---@param count integer
---@return table vec Of `inputs.fraction_at`.
function loop_data.fractions(count)
  return device_data.fractions({ elements = count, distribution = "uniform" })
end

---@param count integer
---@return table vec Of `inputs.side_fraction_at`.
function loop_data.side_fractions(count)
  return device_data.side_floats({ elements = count, distribution = "uniform" })
end

---@param element_type string
---@param count integer
---@return table vec
function loop_data.zeros(element_type, count)
  return device_data.own(enki.GpuVec.new(element_type, count))
end

---@param cells integer
---@return integer
function loop_data.side_of(cells)
  return math.floor(math.sqrt(cells))
end

---@param cells integer
---@return table space
function loop_data.square(cells)
  local side = loop_data.side_of(cells)
  return enki.Space.gpu_xy(side, side)
end

return loop_data
