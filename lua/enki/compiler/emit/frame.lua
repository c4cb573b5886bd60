--- What surrounds the body: the argument block, the per-cell loads and stores, and main.
---@class enki.Emitter
local Emitter = require("enki.compiler.emit.emitter")
local signature = require("enki.compiler.signature")
local template = require("enki.compiler.template")
local types = require("enki.types")

local T, SHOW = types.named, Emitter.SHOW

---@return string
function Emitter:argument_block()
  local unit, members = self.unit, {}
  local spills = unit.argument_bytes > self.device.push_bytes
  ---@param offset? integer
  ---@param declaration string
  local function add(offset, declaration)
    members[#members + 1] = offset
      and ("layout(offset = %d) %s;"):format(offset - (spills and signature.HEADER_BYTES or 0), declaration)
  end
  for _, parameter in ipairs(unit.parameters) do
    local name = parameter.name
    if parameter.mode == "uniform" and not self:shape_of(parameter).on_device then
      add(parameter.offset, ("uint value_%s[%d]"):format(name, (parameter.type.size + 3) // 4))
    else
      add(parameter.offset, "uvec2 start_" .. name)
      add(
        parameter.mode ~= "uniform" and parameter.mode ~= "atomic" and parameter.offset + 8 or nil,
        "int length_" .. name
      )
    end
  end
  add(unit.locks_offset, "uvec2 locks")
  add(unit.print_offset, "uvec2 print_buffer")
  add(unit.print_offset and unit.print_offset + 8, "uint printer")
  return template("prelude", "arguments", { spills = spills, members = members })
end

--- Declares what is read once for each invocation: uniforms, and the lengths of queues.
---@return string[] declarations, string[] statements
function Emitter:read_arguments()
  local declarations, statements = {}, {}
  for _, parameter in ipairs(self.unit.parameters) do
    local of, name, on_device = parameter.type, parameter.name, self:shape_of(parameter).on_device
    if parameter.mode == "uniform" then
      local value = on_device
          and ("%s(%s)"):format(self:loader(of, "readonly"), Emitter.element_address(parameter, "0"))
        or self:decode(of, 0, function(index)
          return ("enki_args.value_%s[%d]"):format(name, index)
        end)
      declarations[#declarations + 1] = ("%s enki_uniform_%s;"):format(self:type(of), name)
      statements[#statements + 1] = ("enki_uniform_%s = %s;"):format(name, value)
    elseif on_device then
      declarations[#declarations + 1] = ("int %s;"):format(self:length_of(parameter))
      statements[#statements + 1] = ("%s = int(%s);"):format(
        self:length_of(parameter),
        self:queue_count(parameter)
      )
    end
  end
  return declarations, statements
end

---@param parameter enki.Resource
---@return string
function Emitter:length_check(parameter)
  local length, is_exact = self:length_of(parameter), self.shape.same_lengths and parameter.role ~= "out"
  local text = is_exact and "a queue has %s items and '%s' has %s, so there is no common length"
    or "the space has %s cells, and '%s' only %s elements"
  local site = self:fault_site(
    is_exact and "argument" or "bounds",
    parameter.at,
    text:format(SHOW.index, parameter.name, SHOW.length),
    is_exact and ("give the space yourself, as in %s:run(queue, ...)"):format(self.unit.name) or nil
  )
  return ("enki_fault_if(cells %s uint(%s), %s, cells, %s);"):format(
    is_exact and "!=" or ">",
    length,
    site,
    length
  )
end

--- What only the device can check before any cell runs: see check_lengths in src/runtime/call.c.
---@return string[]
function Emitter:first_checks()
  local unit, shape, checks = self.unit, self.shape, {}
  for _, parameter in ipairs(unit.parameters) do
    if parameter.mode:find("^cell") and (shape.sized_on_device or self:shape_of(parameter).on_device) then
      checks[#checks + 1] = self:length_check(parameter)
    end
  end
  if shape.sized_on_device and unit.traits.whole_tiles and not unit.traits.asks_in_bounds then
    local text = ("a space of %s cells is not a whole number of tiles of %s"):format(SHOW.index, SHOW.length)
    local site =
      self:fault_site("argument", unit.at, text, "guard the cells outside with `if (space.in_bounds())`")
    checks[#checks + 1] = ("enki_fault_if(cells %% enki_threads != 0u, %s, cells, int(enki_threads));"):format(
      site
    )
  end
  if unit.traits.subgroups and not self.device.steady_subgroups then
    local text = ("the driver made %s subgroups of a tile, where subgroup_size gives %s"):format(
      SHOW.index,
      SHOW.length
    )
    checks[#checks + 1] = ("enki_fault_if(gl_NumSubgroups != enki_subgroups, %s, gl_NumSubgroups, int(enki_subgroups));"):format(
      self:fault_site("limit", unit.at, text, "update the driver to one with VK_EXT_subgroup_size_control")
    )
  end
  return checks
end

--- An `in` parameter may lie exactly over a writable one, and must then be loaded before that is stored.
---@param parameter enki.Resource
---@return string
function Emitter:cell_access(parameter)
  for _, other in ipairs(self.unit.parameters) do
    if other.mode == "cell_out" and other.type.size == parameter.type.size then
      return ""
    end
  end
  return "readonly"
end

---@param parameter enki.Resource
---@param index string
---@return string load, string? store
function Emitter:large_cell(parameter, index)
  local name, of, access = parameter.variable.glsl, parameter.type, self:cell_access(parameter)
  local address = Emitter.element_address(parameter, index)
  local load = self:piecewise(name, of, address, function(piece, piece_type, at)
    local value = ("%s(%s)"):format(self:loader(piece_type, access), at)
    return ("%s = enki_inside ? %s : %s;"):format(piece, value, self:zero(piece_type))
  end)
  return load, parameter.mode == "cell_out" and self:storing(name, of, address, access) or nil
end

--- Code for `width` neighbouring cells, from `index` on, held in variables that end in `suffix`.
---@param index string
---@param width integer
---@param suffix string
---@return string[] loads, string[] stores, string[] arguments one list for each cell
function Emitter:cells(index, width, suffix)
  local loads, stores, arguments = {}, {}, {}
  for cell = 1, width do
    arguments[cell] = {}
  end
  for _, parameter in ipairs(self.unit.parameters) do
    local is_cell, name = parameter.mode:find("^cell"), ("enki_%s_%s"):format(suffix, parameter.name)
    if parameter.is_large then
      loads[#loads + 1], stores[#stores + 1] = self:large_cell(parameter, index)
    elseif is_cell then
      local of = width > 1 and types.array(parameter.type, width) or parameter.type
      local is_aligned, access, address =
        width > 1 or self:shape_of(parameter).aligned,
        self:cell_access(parameter),
        Emitter.element_address(parameter, index)
      local load = parameter.is_overwritten and "{}"
        or ("%s(%s)"):format(self:loader(of, access, is_aligned), address)
      if self.unit.traits.whole_tiles and not parameter.is_overwritten then
        load = ("enki_inside ? %s : %s"):format(load, self:zero(of))
      end
      loads[#loads + 1] = ("%s %s = %s;"):format(self:type(of), name, load)
      stores[#stores + 1] = parameter.mode == "cell_out"
          and ("%s(%s, %s);"):format(self:storer(of, access, is_aligned), address, name)
        or nil
    end
    for cell = 1, parameter.variable and not parameter.is_large and width or 0 do
      table.insert(
        arguments[cell],
        not is_cell and "enki_uniform_" .. parameter.name
          or width > 1 and ("%s[%d]"):format(name, cell - 1)
          or name
      )
    end
  end
  for cell = 1, width do
    arguments[cell] = table.concat(arguments[cell], ", ")
  end
  return loads, stores, arguments
end

--- One step of many cells: all its loads, then its cells, then its stores.
---@return string[]
function Emitter:step_of_cells()
  local width, loads, runs = self.shape.width, {}, {}
  for part = 0, width * self.shape.unroll > 1 and self.shape.unroll - 1 or -1 do
    local first = ("first + %du"):format(part * width * self.shape.threads)
    local part_loads, stores, arguments = self:cells(first, width, "part" .. part)
    table.move(part_loads, 1, #part_loads, #loads + 1, loads)
    for cell, list in ipairs(arguments) do
      runs[#runs + 1] = ("enki_start_cell(%s + %du); enki_kernel(%s);"):format(first, cell - 1, list)
    end
    table.move(stores, 1, #stores, #runs + 1, runs)
  end
  return table.move(runs, 1, #runs, #loads + 1, loads)
end

--- Mutable globals start afresh in each cell, however many cells an invocation runs.
---@return string[] declarations, string[] restarts
function Emitter:globals()
  local declarations = {}
  local restarts = self:body(function()
    for i, global in ipairs(self.unit.globals) do
      self.in_constant = global.is_const
      local mark = self:mark(global.at)
      local value = self:initial_value(global, global.initializer)
      declarations[i] = ("%s%s%s;"):format(
        mark,
        self:declarator(global),
        global.is_const and " = " .. value or ""
      )
      if not global.is_const then
        self:line(
          mark
            .. (value and ("%s = %s;"):format(global.glsl, value) or self:zeroing(global.glsl, global.type))
        )
      end
    end
    self.in_constant = false
  end)
  for _, parameter in ipairs(self.unit.parameters) do
    declarations[#declarations + 1] = parameter.is_large and self:declarator(parameter.variable) .. ";" or nil
  end
  return declarations, restarts
end

--- The values for shaders/main.glsl. Call it after the body has been emitted, which fills `frame`.
---@param read_arguments string[]
---@param restarts string[]
---@return table<string, any>
function Emitter:frame_values(read_arguments, restarts)
  local unit, shape, frame = self.unit, self.shape, self.frame
  local loads, stores, arguments = self:cells("enki_index", 1, "own")
  local step_cells = shape.width * shape.unroll
  local values = {
    is_cpu = self.device.kind == "cpu",
    tiled = unit.traits.tiled,
    skips_outside = unit.traits.tiled and not unit.traits.whole_tiles,
    many_cells = shape.many_cells,
    sized_on_device = shape.sized_on_device,
    size = ({ "ivec3(enki_head.size.x, 1, 1)", "ivec3(enki_head.size.xy, 1)", "enki_head.size" })[shape.dimensions],
    read_arguments = read_arguments,
    first_checks = self:first_checks(),
    restart_globals = restarts,
    load_cell = loads,
    store_cell = stores,
    cell_arguments = arguments[1],
    run_step = self:step_of_cells(),
    step_cells = step_cells,
    width = shape.width,
    stages = #frame.flush > 0,
    gathers = #frame.flush + #frame.merge > 0,
    steps_per_flush = self.steps_per_flush,
  }
  if shape.sized_on_device then
    values.read_size = self:scalar_at(T.int64_t, "packUint2x32(uvec2(enki_head.size.xy)) + 16u", "readonly")
    values.size_site = self:fault_site(
      "bounds",
      unit.at,
      ("the size held on the device is %s, and a space has 0 to 2^31 - 1 cells"):format(SHOW.index)
    )
  end
  return setmetatable(values, { __index = frame })
end
