-- Busted forgets the modules that each file loads. Loaded here, enki and its device serve every file.
local described = require("enki").device()
local busted = require("busted")

-- A spec names the features that it needs as tags, such as #float64, in its title or in a `describe` around it.
-- On a device that lacks some, it is not skipped: it must run into a `limit` that names one of them.
local function missing_features(element)
  local missing = {}
  while element do
    for tag in (element.descriptor ~= "file" and element.name or ""):gmatch(" #([%w_]+)") do
      missing[tag] = described[tag] == false or nil
    end
    element = busted.parent(element)
  end
  return missing
end

busted.subscribe({ "test", "start" }, function(spec)
  local missing, run = missing_features(spec), spec.run
  if next(missing) then
    spec.run = function()
      local succeeded, problem = pcall(run)
      assert(not succeeded, "this spec names a feature that it does not need")
      local message = type(problem) == "table" and problem.message or tostring(problem)
      assert(missing[message:match("enki%[limit%][^\n]- needs ([%w_]+), which")], message)
    end
  end
  return nil, true
end)
