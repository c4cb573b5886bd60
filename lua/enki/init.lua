--- enki: GPU compute for Lua, built around atomics. This file assembles the public module from the C core and
--- from the parts that are written in Lua.
local algorithms = require("enki.algorithms")
local core = require("enki.core")
local describe = require("enki.describe")
local errors = require("enki.errors")
local explain = require("enki.explain")
local files = require("enki.files")
local guard_against_mistakes = require("enki.mistakes")
local kernel = require("enki.kernel")
local maps = require("enki.algorithms.maps")
local on_queues = require("enki.algorithms.queues")
local refuse_surplus = require("enki.surplus")

core.connect(kernel.HOME, describe.value, require("enki.algorithms.compute"))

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
  local wanted = tostring(math.tointeger(options.device or "") or options.device or "")
  return describe.record(core.init(wanted, limit or 0))
end

---@param query fun(): table
---@return fun(): table
local function printable(query)
  return function()
    return describe.record(query())
  end
end

local enki = {
  _VERSION = "0.2.0",
  init = init,
  device = printable(core.device),
  devices = printable(core.devices),
  memory = printable(core.memory),
  wait = core.wait,
  cancel = core.cancel,
  clock = core.clock,
  flow = core.flow,
  profile = core.profile,
  map = core.map,
  kernel = kernel.from_text,
  kernels = kernel.by_name,
  load = kernel.from_file,
  shader = kernel.shader_from_text,
  load_shader = kernel.shader_from_file,
  struct = kernel.structs,
  window = require("enki.pictures.window"),
  read_csv = require("enki.files.read_csv"),
  write_csv = require("enki.files.write_csv"),
}

local classes = core.classes
classes.Kernel.methods.explain = explain.kernel
classes.Shader.methods.explain = explain.shader
classes.Kernel.metatable.__tostring = describe.kernel
local show_flow = classes.Flow.metatable.__tostring
classes.Flow.metatable.__tostring = function(flow)
  return describe.with_fault(show_flow(flow))
end
classes.Flow.methods.progress = require("enki.pictures.progress")

classes.GpuVec.constructors.random = require("enki.algorithms.random")
classes.GpuVec.constructors.load_image = require("enki.files.load_image")
classes.GpuAtomicMap.constructors.from = on_queues(maps.from)
for name, method in pairs(maps.methods) do
  classes.GpuAtomicMap.methods[name] = method
end

local output = {
  save = files.save,
  save_image = require("enki.pictures.image").save_image,
  show = require("enki.pictures.show"),
  plot = require("enki.pictures.plot"),
}
for _, class in ipairs({ "GpuVec", "GpuAtomicVec" }) do
  classes[class].constructors.load = files.loader(class)
  for name, method in pairs(output) do
    classes[class].methods[name] = method
  end
end
classes.GpuAtomicVec.methods.edges = require("enki.algorithms.histogram").edges
for name, method in pairs(algorithms) do
  local general = on_queues(method)
  for _, class in ipairs({ "GpuVec", "GpuAtomicVec", "GpuQueue" }) do
    classes[class].methods[name] = general
  end
end

require("enki.snapshot")

for name, class in pairs(classes) do
  if class.methods.read_async then
    class.metatable.__tostring = describe.resource
  end
  if next(class.constructors) then
    enki[name] = class.constructors
  end
end
refuse_surplus(enki, classes)
guard_against_mistakes(classes)

getmetatable(errors.strict(enki, "enki", "member")).__tostring = function()
  return "enki " .. enki._VERSION
end
return enki
