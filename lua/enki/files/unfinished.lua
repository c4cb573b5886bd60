local FREES_ITS_VECS = {
  __close = function(vecs)
    for _, vec in pairs(vecs) do
      vec:free()
    end
  end,
}

--- A table for vecs that are being filled. Closing it frees those that are still in it, so an error gives their
--- memory back at once.
---@return table<any, enki.GpuVec>
return function()
  return setmetatable({}, FREES_ITS_VECS)
end
