--- enki: GPU compute for Lua, built around atomics. This file assembles the public module from the C core and
--- from the parts that are written in Lua.
local algorithms = require("enki.algorithms")
local core = require("enki.core")
local describe = require("enki.describe")
local errors = require("enki.errors")
local explain = require("enki.explain")
local files = require("enki.files")
local kernel = require("enki.kernel")
local types = require("enki.types")

core.connect(kernel.HOME, types.resolve, describe.value)

---@param options? { device: (string|integer)?, memory_limit: number? }
---@return enki.Device
local function init(options)
  options = errors.options("enki.init", options, { device = "string|number", memory_limit = "number" })
  local limit = options.memory_limit and math.tointeger(options.memory_limit)
  if options.memory_limit and not (limit and limit > 0) then
    errors.raise(
      "argument",
      ("memory_limit must be a whole number of bytes above 0, not %s"):format(options.memory_limit)
    )
  end
  return core.init(tostring(math.tointeger(options.device or "") or options.device or ""), limit or 0)
end

local enki = {
  _VERSION = "0.1.0",
  init = init,
  device = core.device,
  devices = core.devices,
  memory = core.memory,
  wait = core.wait,
  clock = core.clock,
  flow = core.flow,
  kernel = kernel.from_text,
  load = kernel.from_file,
  struct = kernel.structs,
}

local classes = core.classes
classes.Kernel.methods.explain, classes.Kernel.methods.glsl = explain.explain, explain.glsl
classes.Kernel.metatable.__tostring = describe.kernel
classes.Flow.methods.progress = require("enki.pictures.progress")

local output = {
  save = files.save,
  save_image = require("enki.pictures.image").save_image,
  show = require("enki.pictures.show"),
  plot = require("enki.pictures.plot"),
}
for _, class in ipairs({ "GpuVec", "GpuAtomicVec" }) do
  classes[class].constructors.load = files.loader(class)
  for _, methods in ipairs({ algorithms, output }) do
    for name, method in pairs(methods) do
      classes[class].methods[name] = method
    end
  end
end

local VEC_HINTS = {}
for name in pairs(classes.GpuAtomicVec.methods) do
  VEC_HINTS[name] = "atomic operations need a GpuAtomicVec"
end

for name, class in pairs(classes) do
  if class.methods.free then
    class.metatable.__tostring = describe.resource
  end
  if next(class.constructors) then
    enki[name] = errors.strict(class.constructors, "enki." .. name, "function")
  end
  errors.strict(class.methods, name, "method", name == "GpuVec" and VEC_HINTS or nil)
end

return errors.strict(enki, "enki", "member")
