--- Compiles the kernels that are timed.
local enki = require("enki")

local compiled = {}

---@param job Job
---@param source string
---@param options? table Of `enki.kernel`. They must be the same for every job of one work.
---@return table kernel With `combine = false` as well, if the job's runner is the uncombined one.
return function(job, source, options)
  local key = table.concat({ job.runner, job.work, source }, " ")
  if not compiled[key] then
    local all_options = job.runner == "uncombined" and { combine = false } or {}
    for name, value in pairs(options or {}) do
      all_options[name] = value
    end
    compiled[key] = enki.kernel(source, all_options)
  end
  return compiled[key]
end
