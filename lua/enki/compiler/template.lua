--- Fills in the GLSL templates under shaders/.
---
---   @section name      starts a part that is used by itself; text before the first is only a comment
---   @if key            keeps the lines up to @else or @end if the value is set, and not an empty list
---   @if key == text    likewise, if the value is that text
---   ${key}             the value; a list gives a line for each item, at the same indentation
local core = require("enki.core")

---@type table<string, table<string, string[]>>
local files = {}

---@param file string
---@return table<string, string[]>
local function read_sections(file)
  local sections, current = { [""] = {} }, ""
  for line in core.shader(file .. ".glsl"):gmatch("([^\n]*)\n") do
    local name = line:match("^@section (.+)")
    if name then
      sections[name], current = {}, name
    else
      table.insert(sections[current], line)
    end
  end
  return sections
end

---@param condition string
---@param values table<string, any>
---@return boolean
local function holds(condition, values)
  local key, wanted = condition:match("^(%S+) == (.+)$")
  if key then
    return tostring(values[key]) == wanted
  end
  local value = values[condition]
  return value and (type(value) ~= "table" or #value > 0) or false
end

---@param line string
---@param values table<string, any>
---@return string?
local function fill(line, values)
  local indent, only = line:match("^( *)%${([%w_]+)}$")
  if only and type(values[only]) == "table" then
    return #values[only] > 0 and indent .. table.concat(values[only], "\n" .. indent) or nil
  end
  return (line:gsub("%${([%w_]+)}", function(key)
    return tostring(assert(values[key], key))
  end))
end

---@param file string
---@param section string
---@param values table<string, any>
---@return string
return function(file, section, values)
  files[file] = files[file] or read_sections(file)
  local output, keeping = {}, { true }
  for _, line in ipairs(files[file][section]) do
    if line:find("^@if ") then
      keeping[#keeping + 1] = keeping[#keeping] and holds(line:sub(5), values)
    elseif line == "@else" then
      keeping[#keeping] = keeping[#keeping - 1] and not keeping[#keeping]
    elseif line == "@end" then
      keeping[#keeping] = nil
    elseif keeping[#keeping] then
      output[#output + 1] = fill(line, values)
    end
  end
  return (table.concat(output, "\n"):gsub("\n$", ""))
end
