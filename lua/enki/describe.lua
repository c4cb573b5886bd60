--- tostring for resources and kernels. It reads only a few elements, and never raises. It shows a pending
--- fault, and leaves it for the next real wait.
local core = require("enki.core")
local explain = require("enki.explain")
local types = require("enki.types")

local describe = {}

-- A longer list shows its first three elements and its last.
local MOST_SHOWN = 8
-- A map has to be read whole to show anything.
local LARGEST_MAP_SHOWN = 16384

--- The fewest digits that read back as the same number.
---@param value number
---@param of enki.Type
---@return string
local function show_float(value, of)
  -- With fewer than 6 digits, a whole number would take an exponent.
  for digits = of.size == 2 and value % 1 ~= 0 and 3 or 6, 17 do
    local text = ("%." .. digits .. "g"):format(value)
    local read = tonumber(text)
    if not read or types.rounded(of, read) == value then
      return value ~= value and "nan" or text
    end
  end
  return tostring(value)
end

---@param count integer
---@param show fun(i: integer): string
---@return string
local function show_list(count, show)
  local parts = {}
  for i = 1, count > MOST_SHOWN and 3 or count do
    parts[i] = show(i)
  end
  return ("{%s%s}"):format(table.concat(parts, ", "), count > MOST_SHOWN and ", ... " .. show(count) or "")
end

---@param value any
---@param of? enki.Type
---@return string
function describe.value(value, of)
  if type(value) ~= "table" then
    return math.type(value) == "float"
        and show_float(value, of and of.number == "float" and of or types.named.double)
      or of == types.named.uint64_t and value < 0 and ("0x%x"):format(value)
      or tostring(value)
  elseif #value > 0 then
    return show_list(#value, function(i)
      return describe.value(value[i], of and of.element)
    end)
  end
  ---@type { name: string, type: enki.Type? }[]
  local fields = of and of.fields or {}
  if not of then
    for name in pairs(value) do
      fields[#fields + 1] = { name = name }
    end
    table.sort(fields, function(a, b)
      return a.name < b.name
    end)
  end
  return show_list(#fields, function(i)
    return ("%s = %s"):format(fields[i].name, describe.value(value[fields[i].name], fields[i].type))
  end)
end

--- Each gives the text after the class's name.
---@type table<string, fun(resource: any): string>
local BY_CLASS = {}

function BY_CLASS.GpuAtomic(atomic)
  local of, is_live = types.resolve(atomic:type()), core.is_live(atomic)
  local value = (is_live and core.device().live_atomics and atomic.load or atomic.get)(atomic)
  return ("<%s>(%s)%s"):format(of.name, describe.value(value, of), is_live and " live" or "")
end

function BY_CLASS.GpuVec(vec)
  local of = types.resolve(vec:type())
  core.wait()
  return ("<%s>[%s] %s"):format(
    of.name,
    table.concat({ vec:shape() }, " x "),
    show_list(#vec, function(i)
      return describe.value(vec:get(i), of)
    end)
  )
end
BY_CLASS.GpuAtomicVec = BY_CLASS.GpuVec

---@param parts string[]
---@param count integer
---@return string
local function show_some(parts, count)
  parts[#parts + 1] = count > #parts and "..." or nil
  return ("{%s}"):format(table.concat(parts, ", "))
end

function BY_CLASS.GpuQueue(queue)
  local of, items = types.resolve(queue:type()), core.queue_head(queue, MOST_SHOWN)
  for i, item in ipairs(items) do
    items[i] = describe.value(item, of)
  end
  return ("<%s>[%d of %d] %s"):format(of.name, #queue, queue:capacity(), show_some(items, #queue))
end

function BY_CLASS.GpuAtomicMap(map)
  local key_name, written = map:type()
  local of, entries, keys =
    types.resolve(written), map:capacity() <= LARGEST_MAP_SHOWN and map:to_table() or {}, {}
  for key in pairs(entries) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  local parts = {}
  for i = 1, math.min(#keys, MOST_SHOWN) do
    parts[i] = ("[%s] = %s"):format(
      describe.value(keys[i], types.named[key_name]),
      describe.value(entries[keys[i]], of)
    )
  end
  return ("<%s, %s>[%d of %d] %s"):format(key_name, of.name, #map, map:capacity(), show_some(parts, #map))
end

--- Values that follow a fault may not be what the program meant, so they are never shown without it.
---@param text string
---@return string
function describe.with_fault(text)
  local fault = core.pending_fault()
  return fault and ("%s\npending fault: %s"):format(text, fault) or text
end

---@param resource any
---@return string
function describe.resource(resource)
  local class = core.class_of(resource)
  local shown, text = core.quietly(BY_CLASS[class], resource)
  if not shown then
    text = tostring(text)
    text = (" (%s)"):format(
      text:find("has been freed") and "freed" or text:match("enki%[%a+%]: ([^\n]*)") or text
    )
  end
  return describe.with_fault(class .. text)
end

---@param record table
---@return string
local function show_record(record)
  if record.name then
    return ("%d: %s (%s, %.1f GiB)"):format(record.index, record.name, record.kind, record.memory / 2 ^ 30)
  elseif record.used then
    return ("%d bytes used, %d reserved"):format(record.used, record.reserved)
  end
  local lines = {}
  for i, device in ipairs(record) do
    lines[i] = show_record(device)
  end
  return #lines > 0 and table.concat(lines, "\n") or "no devices"
end

local RECORD = { __tostring = show_record }

--- Makes a device, a list of devices or a memory report print usefully.
---@generic T: table
---@param record T
---@return T
function describe.record(record)
  for _, device in ipairs(record) do
    setmetatable(device, RECORD)
  end
  return setmetatable(record, RECORD)
end

---@param kernel enki.Kernel
---@return string
function describe.kernel(kernel)
  local signature, parameters = core.signature_of(kernel), {}
  if not signature then
    return "Kernel (collected)"
  end
  for i, parameter in ipairs(signature.parameters) do
    parameters[i] = explain.declaration(parameter)
  end
  local tile = signature.tile
      and ("tile(%s) "):format(table.concat(signature.tile, ", "):gsub(", 1$", ""):gsub(", 1$", ""))
    or ""
  return ("kernel %svoid %s(%s)"):format(tile, signature.name, table.concat(parameters, ", "))
end

return describe
