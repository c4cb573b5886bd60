--- From an analysed kernel and a shape to GLSL.
local Emitter = require("enki.compiler.emit.emitter")
local template = require("enki.compiler.template")
require("enki.compiler.emit.atomic")
require("enki.compiler.emit.code")
require("enki.compiler.emit.combine")
require("enki.compiler.emit.containers")
require("enki.compiler.emit.debugging")
require("enki.compiler.emit.frame")
require("enki.compiler.emit.memory")
require("enki.compiler.emit.place")
require("enki.compiler.emit.race")
require("enki.compiler.emit.synchronize")

--- Replaces the emitter's marks with line breaks, and notes the place in the source behind each line.
---@param text string
---@param marked enki.Token[]
---@return string, enki.Token[]
local function strip_marks(text, marked)
  local lines, origins, origin = {}, {}, nil
  for line in (text .. "\n"):gmatch("([^\n]*)\n") do
    local pending, position = "", 1
    for before, number, after in line:gmatch("()\1(%d+)\2()") do
      local at = marked[tonumber(number)]
      pending, position = pending .. line:sub(position, before - 1), after
      if origin and origin.line ~= at.line and pending:find("%S") then
        lines[#lines + 1], origins[#lines + 1], pending = pending, origin, "    "
      end
      origin = at
    end
    lines[#lines + 1], origins[#lines + 1] = pending .. line:sub(position), origin
  end
  return table.concat(lines, "\n") .. "\n", origins
end

--- The canary, the report and main: what depends on all the rest.
---@param emitter enki.Emitter
---@param values table<string, any>
---@param has_loops boolean
---@return string
local function ending(emitter, values, has_loops)
  local unit, device, parts = emitter.unit, emitter.device, {}
  values.has_canary = device.loop_cap > 0 and (has_loops or values.many_cells or #values.initialize > 0)
  if values.has_canary then
    local text = ("%s ended a loop early, near cell %s: it allows %d iterations in all"):format(
      device.name:gsub("%c", " "),
      Emitter.SHOW.cell,
      device.loop_cap
    )
    parts[1] = template("fault", "canary", {
      site = emitter:fault_site(
        "limit",
        unit.at,
        text,
        "spread the work over more cells or more dispatches, or use a newer Mesa"
      ),
    })
  end
  values.reports = emitter.can_fault
  if values.reports then
    parts[#parts + 1] = template("fault", "report", {
      tiled = values.tiled,
      debug = emitter.shape.kind == "debug",
      has_queues = values.report_dropped,
    })
  end
  parts[#parts + 1] = template("main", "cell", values)
  parts[#parts + 1] = values.many_cells and template("main", "many_cells", values) or nil
  parts[#parts + 1] = template("main", "main", values)
  return table.concat(parts, "\n\n")
end

---@param unit enki.Unit
---@param shape enki.Shape
---@param device enki.Target
---@return string glsl, enki.Site[] sites, enki.Token[] origins the place in the source behind each line, where known
return function(unit, shape, device)
  local emitter, prototypes, definitions = Emitter.new(unit, shape, device), {}, {}
  for i, instance in ipairs(unit.functions) do
    prototypes[i], definitions[i] = emitter:prototype(instance) .. ";", emitter:definition(instance)
  end
  local globals, restarts = emitter:globals()
  local argument_variables, read_arguments = emitter:read_arguments()
  local values = emitter:frame_values(read_arguments, restarts)
  local body = table.concat({
    table.concat(emitter.structs, "\n"),
    table.concat(argument_variables, "\n"),
    table.concat(prototypes, "\n"),
    table.concat(emitter.support, "\n\n"),
    table.concat(globals, "\n"),
    table.concat(emitter.tables, "\n\n"),
    table.concat(definitions, "\n\n"),
  }, "\n\n")
  local text = table.concat({
    template("prelude", "extensions", { threads = shape.threads }),
    emitter:argument_block(),
    template("space", "position", {
      threads = shape.threads,
      is_cpu = values.is_cpu,
      subgroup_size = device.subgroup_size,
      dimensions = shape.dimensions,
      tiled = values.tiled,
      tile = table.concat(shape.tile, ", "),
    }),
    template("prelude", "specials", { tests_bits = device.assumes_finite and unit.traits.tests_specials }),
    template("fault", "state", { spins = unit.spin and true }),
    body,
    ending(emitter, values, (body:find("for (", 1, true) or body:find("while (", 1, true)) ~= nil),
  }, "\n\n")
  local glsl, origins = strip_marks(text:gsub("\n\n\n+", "\n\n"), emitter.marked)
  return glsl, emitter.sites, origins
end
