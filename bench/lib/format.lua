--- Numbers and names, as the report and the chart show them.
local format = {}

---In the order of the report's columns.
format.runners =
  { "enki", "kernel", "vulkan", "flat", "cub", "cuda", "cupy", "torch", "numpy", "uncombined", "lua" }

format.titles = {
  enki = "enki",
  kernel = "enki's kernel",
  vulkan = "bare Vulkan",
  flat = "flat indices",
  cub = "CUB",
  cuda = "CUDA as written",
  cupy = "CuPy",
  torch = "PyTorch",
  numpy = "NumPy",
  uncombined = "combine = false",
  lua = "plain Lua",
  oracle = "the oracle",
}

---@param elements integer A power of two.
---@return string
function format.size(elements)
  return ("2^%.0f"):format(math.log(elements, 2))
end

---@param number number
---@return string digits Three significant ones, or all of a longer whole part.
function format.number(number)
  return (number >= 100 and "%.0f" or "%.3g"):format(number)
end

---@param value number
---@param unit string
---@return string
function format.quantity(value, unit)
  if unit == "s" and value < 1e-4 then
    value, unit = value * 1e6, "µs"
  elseif unit == "s" then
    value, unit = value * 1e3, "ms"
  end
  return format.number(value) .. " " .. unit
end

return format
