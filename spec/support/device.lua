-- The device that the specs run on: a CPU, a real GPU, or lavapipe posing as one.
local enki = require("enki")
local support = require("spec.support")

local device = {}

local described = enki.device()

-- The name of the profile in spec/native/pose/profiles.c, if any.
device.POSE = described.name:match("posing as (%w+)")
assert(device.POSE == os.getenv("ENKI_POSE"), "ENKI_POSE is set, but the device is " .. described.name)

-- It can take inputs of tens of millions.
device.IS_FAST = described.kind == "gpu" and not device.POSE

-- Odd, and enough cells to fill the device, so that a kernel takes its widest paths.
device.MANY = device.IS_FAST and 2400001 or device.POSE and 140001 or 70001

-- The features that a kernel needs, to use a type or to have atomics of it.
function device.features_of(type, use)
  local is_double, is_wide = type:find("^d") ~= nil, type:find("^d") or type:find("64")
  local features = { is_double and "float64" or nil }
  if is_wide and use then
    features[#features + 1] = use == "shared" and "shared_int64_atomics" or "int64_atomics"
  end
  return table.concat(features, " ")
end

-- The body of a spec that needs these features. On a device that lacks some, it must raise `limit` and name one.
function device.needing(features, body)
  return function(...)
    local missing, arguments = {}, table.pack(...)
    for feature in features:gmatch("%S+") do
      assert(described[feature] ~= nil, feature)
      missing[feature] = not described[feature] or nil
    end
    if not next(missing) then
      return body(...)
    end
    local message = support.raises("limit", function()
      body(table.unpack(arguments, 1, arguments.n))
    end)
    assert(missing[message:match("needs ([%w_]+), which")], message)
  end
end

return device
