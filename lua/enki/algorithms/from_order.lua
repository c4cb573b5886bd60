--- The reverse of `order_of` in shaders/algorithms/keys.glsl, as a float.
---@param order integer
---@param element enki.Type
---@return number
return function(order, element)
  if element.number == "unsigned" then
    return (order >> 32) * 2.0 ^ 32 + (order & 0xffffffff)
  end
  local offset = order - (1 << 8 * element.size - 1)
  if element.number == "signed" then
    return offset + 0.0
  end
  local magnitude = string.unpack(element.size == 8 and "<d" or "<f", string.pack("<i8", math.abs(offset)))
  return offset < 0 and -magnitude or magnitude
end
