--- enki.kernel, enki.shader, enki.struct and their kin: from source text to objects.
local check = require("enki.check")
local core = require("enki.core")
local errors = require("enki.errors")
local locate = require("enki.locate")
local types = require("enki.types")

local kernel = {}

--- The folder in the chunk names of enki's own files. Errors blame the first line outside them.
kernel.HOME = debug.getinfo(1, "S").source:match("^(.*)[/\\]") or "?"

---@param value any
---@return string? text as a macro's body
local function macro_body(value)
  if type(value) == "string" and not value:find("\0", 1, true) or type(value) == "boolean" then
    return tostring(value)
  elseif math.type(value) == "integer" then
    return (value < 0 and "(%d)" or "%d"):format(value)
  elseif type(value) == "number" and math.abs(value) < math.huge then
    local digits = ("%.17g"):format(value):gsub("^[-%d]+$", "%0.0")
    return ("(%s)"):format(digits)
  end
  return type(value) == "table" and types.find(value) and types.find(value).name or nil
end

--- See SourceRequest in src/compiler/source.h.
---@class enki.Source
---@field text? string
---@field path? string
---@field lines_before? integer
---@field folder? string
---@field is_embedded? boolean
---@field chain? string
---@field chain_types? enki.Type[]
---@field defines? { name: string, body: string }[]
---@field structs? enki.Type[] other types among them are ignored
---@field is_shader? boolean
---@field constants? { name: string?, id: integer?, value: number|boolean }[]
---@field as_written? boolean
---@field emulate? boolean
---@field fast_math? boolean
---@field reproducible? boolean

---@param given? table
---@return { name: string?, id: integer?, value: number|boolean }[]
local function constants_of(given)
  local constants = {}
  for key, value in pairs(given or {}) do
    local id = math.type(key) == "integer" and key >= 0 and key < 1 << 31 and key or nil
    local name = type(key) == "string" and key:find("^[%a_][%w_]*$") and key or nil
    if not (id or name) or (type(value) ~= "number" and type(value) ~= "boolean") then
      errors.raise(
        "argument",
        ("cannot set the constant %s to %s"):format(errors.describe(key), errors.describe(value)),
        "write constants = { SIZE = 64, [1] = true }"
      )
    end
    constants[#constants + 1] = { name = name, id = id, value = value }
  end
  return constants
end

---@param source enki.Source
---@param owner string
---@param given? table
---@param allowed table<string, string>
---@return enki.Source source
local function with_options(source, owner, given, allowed)
  local options, defines, structs = errors.options(owner, given, allowed), {}, {}
  for name, value in pairs(options.define or {}) do
    local body = macro_body(value)
    if type(name) ~= "string" or not name:find("^[%a_][%w_]*$") or not body then
      errors.raise(
        "argument",
        ("cannot define %s as %s"):format(errors.describe(name), errors.describe(value)),
        'write define = { T = "float", N = 4 }'
      )
    end
    defines[#defines + 1], structs[#structs + 1] = { name = name, body = body }, types.find(value)
  end
  for _, written in pairs(types.find(options.use) and { options.use } or options.use or {}) do
    structs[#structs + 1] = types.resolve(written)
  end
  if options.reproducible and options.combine == false then
    errors.raise("argument", "a kernel cannot be reproducible with combine = false, which runs it as written")
  end
  source.defines, source.structs, source.reproducible = defines, structs, options.reproducible
  source.constants = constants_of(options.constants)
  source.as_written, source.emulate, source.fast_math =
    options.combine == false, options.emulate, options.fast_math
  return source
end

local STRUCT_OPTIONS = { define = "table", use = "table" }
local KERNEL_OPTIONS = {
  define = "table",
  use = "table",
  combine = "boolean",
  emulate = "boolean",
  fast_math = "boolean",
  reproducible = "boolean",
}
local SHADER_OPTIONS = { constants = "table" }
for name, kind in pairs(KERNEL_OPTIONS) do
  SHADER_OPTIONS[name] = kind
end

---@param owner string
---@param text any
---@return enki.Source
local function from_lua(owner, text)
  if type(text) ~= "string" then
    errors.raise("argument", ("%s takes source text, not %s"):format(owner, errors.describe(text)))
  end
  return locate(text, kernel.HOME)
end

---@param text string
---@param options? enki.KernelOptions
---@return enki.Kernel ...
function kernel.from_text(text, options)
  return core.load_kernels(
    with_options(from_lua("enki.kernel", text), "enki.kernel", options, KERNEL_OPTIONS)
  )
end

---@param text string
---@param options? enki.KernelOptions
---@return table<string, enki.Kernel>
function kernel.by_name(text, options)
  local source = with_options(from_lua("enki.kernels", text), "enki.kernels", options, KERNEL_OPTIONS)
  local kernels = {}
  for _, loaded in ipairs({ core.load_kernels(source) }) do
    kernels[core.signature_of(loaded).name] = loaded
  end
  return kernels
end

---@param path string
---@param options? enki.KernelOptions
---@return enki.Kernel ...
function kernel.from_file(path, options)
  check.path("enki.load", path)
  if path:lower():find("%.npy$") then
    errors.raise("file", ("%s holds an array, not kernels"):format(path), "use enki.GpuVec.load")
  end
  return core.load_kernels(with_options({ path = path }, "enki.load", options, KERNEL_OPTIONS))
end

---@param text string
---@param options? enki.ShaderOptions
---@return enki.Shader
function kernel.shader_from_text(text, options)
  local source = from_lua("enki.shader", text)
  source.is_shader = true
  return core.load_kernels(with_options(source, "enki.shader", options, SHADER_OPTIONS))
end

---@param path string
---@param options? enki.ShaderOptions
---@return enki.Shader
function kernel.shader_from_file(path, options)
  check.path("enki.load_shader", path)
  return core.load_kernels(
    with_options({ path = path, is_shader = true }, "enki.load_shader", options, SHADER_OPTIONS)
  )
end

--- Compiles a file of shaders/, whose includes are relative to that folder.
---@param path string
---@param options? enki.KernelOptions
---@param chain? string the source for `#include "chain"`
---@param chain_types? enki.Type[] that it names
---@return enki.Kernel ...
function kernel.from_embedded(path, options, chain, chain_types)
  local source = { path = path, is_embedded = true, chain = chain, chain_types = chain_types }
  return core.load_kernels(with_options(source, path, options, KERNEL_OPTIONS))
end

---@param text string
---@param options? { define: table?, use: table? }
---@return enki.Struct ...
function kernel.structs(text, options)
  return core.load_structs(
    with_options(from_lua("enki.struct", text), "enki.struct", options, STRUCT_OPTIONS)
  )
end

return kernel
