local CHUNK_BYTES = 1 << 20

--- Cuts elements into chunks of about a megabyte. For a `for` loop: the first index, from 1, and the length of each.
---@param length integer
---@param element_size integer
---@return fun(): integer?, integer?
return function(length, element_size)
  local most, done = math.max(1, CHUNK_BYTES // element_size), 0
  return function()
    local first, count = done + 1, math.min(most, length - done)
    done = done + count
    return count > 0 and first or nil, count
  end
end
