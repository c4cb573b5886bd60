--- enki.kernel, enki.load and enki.struct: from source text to objects.
local compiler = require("enki.compiler")
local core = require("enki.core")
local diagnose = require("enki.compiler.diagnose")
local errors = require("enki.errors")
local locate = require("enki.locate")
local source = require("enki.compiler.source")
local types = require("enki.types")

local kernel = {}

--- The start of the chunk names of enki's own files. Errors blame the first line outside them.
kernel.HOME = debug.getinfo(1, "S").source:match("^(.*[/\\])") or "\0"

---@param value any
---@return string? text as a macro's body
local function macro_body(value)
  if type(value) == "string" or type(value) == "boolean" then
    return tostring(value)
  elseif math.type(value) == "integer" then
    local suffix = (value >= 2 ^ 32 or value < -2 ^ 31) and "l" or value >= 2 ^ 31 and "u" or ""
    return (value < 0 and "(%d%s)" or "%d%s"):format(value, suffix)
  elseif type(value) == "number" and math.abs(value) < math.huge then
    local digits = ("%.17g"):format(value):gsub("^[-%d]+$", "%0.0")
    return ("(%s)"):format(digits)
  end
  return type(value) == "table" and types.find(value) and types.find(value).name or nil
end

---@param owner string
---@param given? table
---@param allowed table<string, string>
---@return enki.CompileOptions
local function read_options(owner, given, allowed)
  local options = errors.options(owner, given, allowed)
  local read = {
    defines = {},
    structs = {},
    combine = options.combine ~= false,
    emulate = options.emulate or false,
    read = source.read,
  }
  for name, value in pairs(options.define or {}) do
    local body = macro_body(value)
    if type(name) ~= "string" or not name:find("^[%a_][%w_]*$") or not body then
      errors.raise(
        "argument",
        ("cannot define %s as %s"):format(errors.describe(name), errors.describe(value)),
        'write define = { T = "float", N = 4 }'
      )
    end
    read.defines[name], read.structs[#read.structs + 1] = body, types.find(value)
  end
  for _, written in pairs(types.find(options.use) and { options.use } or options.use or {}) do
    read.structs[#read.structs + 1] = types.resolve(written)
  end
  return read
end

local KERNEL_OPTIONS = { define = "table", use = "table", combine = "boolean", emulate = "boolean" }

--- Has shaderc check the types, which the compiler leaves to it.
---@param program enki.Program
---@param is_unused? boolean so the device need not be able to run it
local function check(program, is_unused)
  local glsl, _, origins = program:generate(compiler.plain_shape())
  local kind, log = core.check_glsl(glsl)
  if kind == "compile" then
    local at, message = diagnose(log, origins)
    source.fail(at or program.unit.at, message)
  elseif kind and not (is_unused and kind == "limit") then
    source.raise(kind, program.unit.at, log)
  end
end

---@param file enki.File
---@param options enki.CompileOptions
---@return enki.Kernel ...
local function compile(file, options)
  local programs, leftovers = compiler.compile(file, options, core.target())
  local kernels = {}
  for i, program in ipairs(programs) do
    check(program)
    kernels[i] = core.new_kernel(program, program.signature)
  end
  if leftovers then
    check(leftovers, true)
  end
  return table.unpack(kernels)
end

---@param owner string
---@param text any
---@param what string
local function check_text(owner, text, what)
  if type(text) ~= "string" then
    errors.raise("argument", ("%s takes %s, not %s"):format(owner, what, errors.describe(text)))
  end
end

---@param text string
---@param options? enki.KernelOptions
---@return enki.Kernel ...
function kernel.from_text(text, options)
  check_text("enki.kernel", text, "source text")
  return compile(locate(text, kernel.HOME), read_options("enki.kernel", options, KERNEL_OPTIONS))
end

---@param path string
---@param options? enki.KernelOptions
---@return enki.Kernel ...
function kernel.from_file(path, options)
  check_text("enki.load", path, "a path")
  local file, problem = source.read(path)
  if not file then
    errors.raise("file", ("cannot read %s"):format(problem))
  elseif file.text:find("^\147NUMPY") then
    errors.raise("file", ("%s holds an array, not kernels"):format(path), "use enki.GpuVec.load")
  end
  return compile(file --[[@as enki.File]], read_options("enki.load", options, KERNEL_OPTIONS))
end

--- Compiles a file of shaders/, whose includes are relative to that folder.
---@param path string
---@param options? enki.KernelOptions
---@param expression? string the user's own text, for `#include "expression"`
---@return enki.Kernel ...
function kernel.from_embedded(path, options, expression)
  local read = read_options(path, options, KERNEL_OPTIONS)
  function read.read(name)
    local own = name == "expression" and expression
    local text, shown = own or core.shader(name), not own and "enki/" .. name or nil
    return text and { text = text, path = shown, lines_before = 0, folder = "" }, name
  end
  return compile(assert(read.read(path)), read)
end

---@param text string
---@param options? { define: table?, use: table? }
---@return enki.Struct ...
function kernel.structs(text, options)
  check_text("enki.struct", text, "source text")
  local found = compiler.structs(
    locate(text, kernel.HOME),
    read_options("enki.struct", options, { define = "table", use = "table" })
  )
  local handles = {}
  for i, struct in ipairs(found) do
    handles[i] = struct.handle
  end
  return table.unpack(handles)
end

return kernel
