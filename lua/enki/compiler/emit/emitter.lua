--- The state of code generation for one kernel in one shape. The other files of this folder add its methods.
--- Support code is generated when first needed, after whatever it needs itself.
local Resolver = require("enki.compiler.resolve.resolver")
local source = require("enki.compiler.source")
local template = require("enki.compiler.template")

--- How one call runs, as src/runtime/plan.h describes.
---@class enki.Shape
---@field kind "plain"|"combined"|"debug"
---@field dimensions integer
---@field sized_on_device? boolean
---@field same_lengths? boolean
---@field many_cells? boolean
---@field width integer
---@field unroll integer
---@field threads integer
---@field groups? integer
---@field tile integer[]
---@field parameters enki.ParameterShape[]

---@class enki.ParameterShape
---@field strategy "direct"|"register"|"bins"|"cache"|"stage"
---@field reason? string
---@field slots? integer
---@field replicas? integer
---@field exact? boolean
---@field aligned? boolean
---@field on_device? boolean

---@class enki.Site
---@field kind enki.ErrorKind
---@field text string

---@class enki.Emitter
---@field unit enki.Unit
---@field shape enki.Shape
---@field device enki.Target
---@field structs string[]
---@field support string[]
---@field tables string[] support code that follows the globals
---@field made table<string, any>
---@field sites enki.Site[]
---@field marked enki.Token[]
---@field temporaries string[] of the function being emitted
---@field frame table<string, string[]> statements that shaders/main.glsl runs around the body
---@field [string] any
local Emitter = {}
Emitter.__index = Emitter

--- In a site's text these stand for what the fault recorded, as in src/runtime/fault.h.
Emitter.SHOW = { index = "\1", length = "\2", cell = "\3", other_cell = "\4", wanted = "\5" }

---@param unit enki.Unit
---@param shape enki.Shape
---@param device enki.Target
---@return enki.Emitter
function Emitter.new(unit, shape, device)
  return setmetatable({
    unit = unit,
    shape = shape,
    device = device,
    structs = {},
    support = {},
    tables = {},
    made = {},
    sites = {},
    marked = {},
    temporaries = {},
    last_id = 0,
    frame = {
      initialize = {},
      end_step = {},
      finish_registers = {},
      merge = {},
      reserve = {},
      flush = {},
      report_dropped = {},
    },
  }, Emitter)
end

---@param stem string
---@return string
function Emitter:new_name(stem)
  self.last_id = self.last_id + 1
  return ("enki_%s_%d"):format(stem, self.last_id)
end

--- Runs `make` the first time for each key, with a fresh name. Gives its result, or else that name.
---@param key any[] its first item is the name's stem
---@param make fun(name: string): any
---@return any
function Emitter:once(key, make)
  local parts = {}
  for i, part in ipairs(key) do
    parts[i] = type(part) == "table" and (part.shape and "type " or "") .. (part.id or tostring(part))
      or tostring(part)
  end
  local joined = table.concat(parts, "/")
  if not self.made[joined] then
    local name = self:new_name(key[1])
    self.made[joined] = make(name) or name
  end
  return self.made[joined]
end

---@param text string
function Emitter:add_text(text)
  self.support[#self.support + 1] = text
end

---@param file string
---@param section string
---@param values table<string, any>
function Emitter:add(file, section, values)
  self:add_text(template(file, section, values))
end

---@param stage string a key of `frame`
---@param format string
function Emitter:in_frame(stage, format, ...)
  table.insert(self.frame[stage], format:format(...))
end

---@param of enki.Type
---@return string
function Emitter:type(of)
  if of.shape == "array" then
    local base, inner = self:type(of.element):match("^([^[]*)(.*)$")
    return ("%s[%d]%s"):format(base, of.count, inner)
  elseif of.shape ~= "struct" then
    return of.name
  end
  return self:once({ "struct", of }, function()
    local members = {}
    for i, field in ipairs(of.fields) do
      members[i] = ("  %s %s;\n"):format(self:type(field.type), Resolver.field_name(field.name))
    end
    local name = ("s%d_%s"):format(#self.structs, of.name)
    table.insert(self.structs, ("struct %s {\n%s};"):format(name, table.concat(members)))
    return name
  end)
end

---@param of enki.Type
---@return string
function Emitter:zero(of)
  if of.shape ~= "struct" and of.shape ~= "array" then
    return of.name .. "(0)"
  end
  return self:once({ "zero", of }, function(name)
    self:add("prelude", "zero", { name = name, T = self:type(of) })
  end) .. "()"
end

--- A variable at the top of the current function. GLSL has no recursion, so one for each use is enough.
---@param of enki.Type
---@return string
function Emitter:temporary(of)
  local name = self:new_name("t")
  table.insert(self.temporaries, ("%s %s;"):format(self:type(of), name))
  return name
end

--- Ties the GLSL that follows to a place in the source, for shaderc's errors.
---@param at enki.Token
---@return string
function Emitter:mark(at)
  self.marked[#self.marked + 1] = at
  return ("\1%d\2"):format(#self.marked)
end

---@param site enki.Site
---@param at enki.Token
---@return string number as a GLSL literal
function Emitter:add_site(site, at)
  self.sites[#self.sites + 1] = site
  source.check_limit(at, "checks in a kernel", #self.sites)
  return #self.sites .. "u"
end

---@param kind enki.ErrorKind
---@param at enki.Token
---@param text string
---@param hint? string
---@return string number as a GLSL literal
function Emitter:fault_site(kind, at, text, hint)
  local shown = ("%s: %s\n  at %s: %s%s"):format(
    self.unit.name,
    text,
    source.place(at):gsub("%c", " "),
    source.line_text(at),
    hint and "\nhint: " .. hint or ""
  )
  self.can_fault = true
  return self:add_site({ kind = kind, text = shown }, at)
end

---@param resource enki.Resource
---@return enki.ParameterShape
function Emitter:shape_of(resource)
  return self.shape.parameters[resource.number] or { strategy = "direct" }
end

--- The address of a parameter's first element, as a uvec2.
---@param resource enki.Resource
---@return string
function Emitter.start_of(resource)
  return "enki_args.start_" .. resource.name
end

---@param resource enki.Resource
---@return string
function Emitter:length_of(resource)
  local shape = self:shape_of(resource)
  return shape.exact and tostring(shape.slots)
    or (shape.on_device and "enki_length_" or "enki_args.length_") .. resource.name
end

---@param resource enki.Resource
---@param index string
---@return string
function Emitter.element_address(resource, index)
  return ("enki_at(%s, uint(%s), %du)"):format(Emitter.start_of(resource), index, resource.type.size)
end

--- Evaluates `setup` in order, and gives `result`.
---@param setup string[]
---@param result string
---@return string
function Emitter.after(setup, result)
  return #setup == 0 and result or ("(%s, %s)"):format(table.concat(setup, ", "), result)
end

return Emitter
