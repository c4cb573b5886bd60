--- The vecs, spaces and references that the entries of loops/ and glsl/ share.
local device_data = require("bench.lua.device_data")
local enki = require("enki")
local inputs = require("bench.lua.inputs")

local fraction_at = inputs.fraction_at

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
---@param dimensions? integer 2 by default.
---@return integer
function loop_data.side_of(cells, dimensions)
  return math.floor(cells ^ (1 / (dimensions or 2)) + 0.5)
end

---@param cells integer
---@return table space
function loop_data.square(cells)
  local side = loop_data.side_of(cells)
  return enki.Space.gpu_xy(side, side)
end

---@param cells integer
---@return fun(i: integer): number element From 0, of the square of `fractions` times that of `side_fractions`.
function loop_data.product(cells)
  local n = loop_data.side_of(cells)
  return function(i)
    local sum = 0
    for k = 0, n - 1 do
      sum = sum + fraction_at(i // n * n + k) * inputs.side_fraction_at(k * n + i % n)
    end
    return sum
  end
end

---@param cells integer
---@param dimensions integer
---@param rate number
---@param clamps? boolean An edge is its own neighbour. Otherwise it keeps its value.
---@return fun(i: integer): number element From 0, of a square or a cube of `fractions` after a step of heat flow.
function loop_data.diffused(cells, dimensions, rate, clamps)
  local n = loop_data.side_of(cells, dimensions)
  return function(i)
    local laplacian, stride = 0, 1
    for _ = 1, dimensions do
      local position = i // stride % n
      local before, after = position > 0 and i - stride or i, position < n - 1 and i + stride or i
      if not clamps and (before == i or after == i) then
        return fraction_at(i)
      end
      laplacian, stride =
        laplacian + fraction_at(before) - 2 * fraction_at(i) + fraction_at(after), stride * n
    end
    return fraction_at(i) + rate * laplacian
  end
end

return loop_data
