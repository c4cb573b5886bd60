--- The trial of a kernel whose outputs are vecs that start at zero.

---@param outputs table[]
---@param run fun()
---@param result fun(): number[], number?
---@return Trial
return function(outputs, run, result)
  return {
    reset = function()
      for _, output in ipairs(outputs) do
        output:fill(0)
      end
    end,
    run = run,
    result = result,
  }
end
