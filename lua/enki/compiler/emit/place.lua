--- Reads and writes through an access, with every dynamic index checked: a bad read gives zero, and a bad
--- write is dropped.
---@class enki.Emitter
local Emitter = require("enki.compiler.emit.emitter")
local Resolver = require("enki.compiler.resolve.resolver")
local template = require("enki.compiler.template")
local types = require("enki.types")

local T, SHOW = types.named, Emitter.SHOW

--- An access whose indices have been evaluated.
---@class enki.Place
---@field node enki.Node
---@field setup string[] evaluates the indices, once
---@field guards string[] all hold if the indices are good
---@field text? string the GLSL, for anything but a parameter's memory
---@field address? string of the element, for a parameter's memory
---@field index? string of that element
---@field offsets string[] in bytes, within the element or the variable
---@field swizzle? enki.Step

local INDEX_TYPES = { int = "uint", uint = "uint", int64_t = "uint64_t", uint64_t = "uint64_t" }

function Emitter:need_checks()
  self:once({ "checks" }, function()
    for _, name in ipairs({ "int", "uint", "int64_t", "uint64_t" }) do
      self:add(
        "fault",
        "check",
        { I = name, U = INDEX_TYPES[name], unmasked_loads = self.device.unmasked_loads }
      )
      self:add("fault", "widen", { I = name })
    end
  end)
end

---@param name? string
---@param at enki.Token
---@return string
function Emitter:bounds_site(name, at)
  self:need_checks()
  local array = name and ("'%s'"):format(name) or "a value"
  return self:fault_site(
    "bounds",
    at,
    ("index %s is outside %s, of length %s, in cell %s"):format(SHOW.index, array, SHOW.length, SHOW.cell)
  )
end

--- Adds a check to the place.
---@param place enki.Place|{ setup: string[], guards: string[] }
---@param index enki.Node
---@param length string|integer
---@param name? string
---@return string checked the index, as an int
function Emitter:check_index(place, index, length, name)
  local fits, checked = self:temporary(T.bool), self:temporary(T.int)
  table.insert(
    place.setup,
    ("%s = enki_check(%s, %s, %s, %s)"):format(
      fits,
      self:expression(index),
      length,
      self:bounds_site(name, index.at),
      checked
    )
  )
  table.insert(place.guards, fits)
  return checked
end

--- Indexes a vector or a matrix of a type that only shaderc knows.
---@param text string
---@param step enki.Step
---@param name? string
---@return string
function Emitter:pick(text, step, name)
  local site = self:bounds_site(name, step.at)
  self:once({ "picks" }, function()
    local names = {}
    for key, of in pairs(T) do
      names[#names + 1] = of.element and key == of.name and key or nil
    end
    table.sort(names)
    for _, key in ipairs(names) do
      self:add("fault", "pick", { T = key, E = T[key].element.name, count = T[key].count })
    end
  end)
  return ("enki_pick(%s, enki_widen(%s), %s)"):format(text, self:expression(step.index), site)
end

--- The name of a function that reads a constant array by comparing the index with each position in turn.
---@param text string
---@param of enki.Type
---@return string
function Emitter:table_reader(text, of)
  return self:once({ "table", text }, function(name)
    local lines = {}
    for i = 1, of.count - 1 do
      lines[i] = ("found = index == %d ? %s[%d] : found;"):format(i, text, i)
    end
    table.insert(
      self.tables,
      template("prelude", "table", { name = name, T = self:type(of.element), table = text, others = lines })
    )
  end)
end

---@param place enki.Place
---@param step enki.Step
---@param name? string
function Emitter:take_step(place, step, name)
  local selector
  if step.kind == "swizzle" then
    selector, place.swizzle = "." .. step.name, step
  elseif step.kind == "field" then
    selector = "." .. Resolver.field_name(step.name)
    table.insert(place.offsets, ("%du"):format(step.field and step.field.offset or 0))
  elseif step.position then
    selector = ("[%d]"):format(step.position)
    table.insert(place.offsets, ("%du"):format(step.of and step.position * step.of.element.size or 0))
  elseif step.is_constant then
    selector = ("[%s]"):format(self:expression(step.index))
  elseif not step.of then
    selector, place.text = "", self:pick(place.text, step, name)
  else
    local checked = self:check_index(place, step.index, step.of.count, name)
    selector = ("[%s]"):format(checked)
    local variable = place.node.variable
    if
      variable
      and variable.is_const
      and variable.is_global
      and self.device.slow_constant_tables
      and step.of.count > 32
      and not place.text:find("[%[(]enki")
    then
      selector, place.text = "", ("%s(%s)"):format(self:table_reader(place.text, step.of), checked)
    end
    table.insert(place.offsets, ("uint(%s) * %du"):format(checked, step.of.element.size))
  end
  place.text = place.text and place.text .. selector
end

---@param node enki.Node an access
---@return enki.Place
function Emitter:place(node)
  local place, resource, name =
    { node = node, setup = {}, guards = {}, offsets = {} }, node.resource, node.name
  if resource and resource.key_type then
    local slot = self:find_key(place, resource, node.steps[1].index)
    place.address = ("%s_value(%s)"):format(self:map(resource), slot)
  elseif resource then
    place.index = self:check_index(place, node.steps[1].index, self:length_of(resource), resource.name)
    place.address = Emitter.element_address(resource, place.index)
  elseif node.variable then
    place.text = node.variable.glsl
    self:declare_shared(node.variable)
  elseif #node > 1 and node.steps[1].of and not self.in_constant then
    -- The value may have effects, which must not depend on whether an index is good.
    place.text = self:temporary(node.steps[1].of)
    place.setup[1] = ("%s = %s"):format(place.text, self:expression(node[1]))
  else
    place.text = ("(%s)"):format(self:expression(node[1]))
  end
  for i = resource and 2 or 1, #node.steps do
    self:take_step(place, node.steps[i], name)
    name = name and node.steps[i].kind == "field" and ("%s.%s"):format(name, node.steps[i].name) or name
  end
  return place
end

--- Whether reading and writing the place takes nothing but its text.
---@param place enki.Place
---@return boolean
function Emitter:is_plain(place)
  return place.text ~= nil and #place.setup == 0 and not self:is_watched(place)
end

--- Cells that order their writes need them to bypass any cache that other cells do not see.
---@param resource enki.Resource
---@return string
function Emitter:access_of(resource)
  local traits = self.unit.traits
  if resource.mode ~= "array_out" then
    return "readonly"
  end
  local is_exchanged = traits.orders_memory or traits.whole_tiles and resource.is_read
  return is_exchanged and "coherent" or ""
end

---@param place enki.Place
---@param extra? integer
---@return string
local function address_of(place, extra)
  local offsets = table.concat(place.offsets, " + ") .. (extra and (" + %du"):format(extra) or "")
  return offsets == "" and place.address or ("%s + (%s)"):format(place.address, offsets)
end

--- The value, or zero if an index is bad. `setup` has run.
---@param place enki.Place
---@return string
function Emitter:read(place)
  local node, value = place.node, place.text
  if not value then
    local is_aligned = #place.offsets == 0 and self:shape_of(node.resource).aligned
    local loader =
      self:loader(place.swizzle and place.swizzle.of or node.type, self:access_of(node.resource), is_aligned)
    value = ("%s(%s)%s"):format(loader, address_of(place), place.swizzle and "." .. place.swizzle.name or "")
  end
  value = Emitter.after(self:watch(place, false), value)
  return #place.guards == 0 and value
    or ("(%s ? %s : %s)"):format(table.concat(place.guards, " && "), value, self:zero(node.type))
end

--- Stores a temporary, unless an index is bad. `setup` has run. The result is of no use.
---@param place enki.Place
---@param value string
---@return string
function Emitter:write(place, value)
  local node, effects = place.node, self:watch(place, true)
  if place.text then
    effects[#effects + 1] = ("%s = %s"):format(place.text, value)
  elseif place.swizzle then
    -- The other components may belong to another cell.
    local scalar = types.components(node.type)
    for i, component in ipairs(place.swizzle.components) do
      local storer = self:storer(scalar, self:access_of(node.resource))
      effects[#effects + 1] = ("%s(%s, %s.%s)"):format(
        storer,
        address_of(place, component * scalar.size),
        value,
        ("xyzw"):sub(i, i)
      )
    end
  else
    local is_aligned = #place.offsets == 0 and self:shape_of(node.resource).aligned
    effects[#effects + 1] = ("%s(%s, %s)"):format(
      self:storer(node.type, self:access_of(node.resource), is_aligned),
      address_of(place),
      value
    )
  end
  local stored = Emitter.after(effects, "true")
  return #place.guards == 0 and stored or ("(%s && %s)"):format(table.concat(place.guards, " && "), stored)
end

--- What to assign to: the place's own text if that is all it takes, and otherwise a copy that is written back.
---@param node enki.Node the access
---@param before string[] receives what evaluates its indices
---@param copy_in string[] receives what reads its value
---@param afterwards string[] receives what must run last
---@return string lvalue
function Emitter:target(node, before, copy_in, afterwards)
  local place = self:place(node)
  if self:is_plain(place) then
    return place.text
  end
  local copy = self:temporary(types.array(node.type, 1)) .. "[0]"
  table.move(place.setup, 1, #place.setup, #before + 1, before)
  copy_in[#copy_in + 1] = not node.is_only_written and ("%s = %s"):format(copy, self:read(place)) or nil
  afterwards[#afterwards + 1] = self:write(place, copy)
  return copy
end

--- Declares a shared variable when it is first used, and has it zeroed.
---@param variable enki.Variable
function Emitter:declare_shared(variable)
  if variable.is_shared then
    self:once({ "shared", variable }, function()
      self:add_shared(variable.glsl, variable.type)
    end)
  end
end

---@param name string
---@param of enki.Type
---@param value? string for each innermost element; zero by default
function Emitter:add_shared(name, of, value)
  self:add_text(("shared %s %s;"):format(self:type(of), name))
  local innermost, count = types.innermost(of)
  local element, stride = name, count
  while of.shape == "array" do
    stride = stride // of.count
    element, of = ("%s[i / %du %% %du]"):format(element, stride, of.count), of.element --[[@as enki.Type]]
  end
  local values = { count = count, element = element, value = value or self:zero(innermost) }
  self:in_frame("initialize", "%s", template("barrier", "initialize", values))
end
