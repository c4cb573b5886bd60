--- The kernel compiler: preprocess, parse, resolve, analyse, and then emit for each shape that a call needs.
--- It keeps no state, and touches neither the device nor shaderc.
local analyse = require("enki.compiler.analyse")
local emit = require("enki.compiler.emit")
local parse = require("enki.compiler.parse")
local preprocess = require("enki.compiler.preprocess")
local resolve = require("enki.compiler.resolve")
local signature = require("enki.compiler.signature")
local source = require("enki.compiler.source")

local compiler = {}

---@class enki.CompileOptions
---@field defines table<string, string>
---@field structs enki.Type[]
---@field combine boolean
---@field emulate boolean
---@field read fun(path: string): enki.File?, string? for #include

--- enki.device(), with the driver's quirks: see `target` in src/binding/device.c.
---@alias enki.Target table<string, any>

--- One compiled kernel.
---@class enki.Program
---@field unit enki.Unit
---@field device enki.Target
---@field signature table
local Program = {}
Program.__index = Program

--- The runtime calls this for each new shape.
---@param shape enki.Shape
---@return string glsl, enki.Site[] sites, enki.Token[] origins
function Program:generate(shape)
  return emit(self.unit, shape, self.device)
end

--- The kernel as written, which is what shaderc checks at load.
---@return enki.Shape
function compiler.plain_shape()
  return {
    kind = "plain",
    dimensions = 1,
    width = 1,
    unroll = 1,
    threads = 64,
    tile = { 64, 1, 1 },
    parameters = {},
  }
end

---@param file enki.File
---@param options enki.CompileOptions
---@return enki.Node[] tree, enki.Declarations
local function read_declarations(file, options)
  local tree = parse(preprocess(file, options.defines, options.read))
  return tree, resolve.declarations(tree, options.structs)
end

---@param unit enki.Unit
---@param device enki.Target
---@param options enki.CompileOptions
---@return enki.Program
local function new_program(unit, device, options)
  analyse(unit, device, options)
  return setmetatable({ unit = unit, device = device, signature = signature.build(unit) }, Program)
end

--- The second result carries whatever no kernel uses, only so that it can be checked.
---@param file enki.File
---@param options enki.CompileOptions
---@param device enki.Target
---@return enki.Program[], enki.Program?
function compiler.compile(file, options, device)
  local tree, declarations = read_declarations(file, options)
  local programs, seen = {}, {}
  for _, node in ipairs(tree) do
    if node.tag == "kernel" then
      if seen[node.name] then
        source.fail(node.at, ("'%s' is declared twice"):format(node.name))
      end
      source.check_limit(node.at, "kernels in a source", #programs + 1)
      seen[node.name], programs[#programs + 1] =
        true, new_program(resolve.kernel(declarations, node), device, options)
    end
  end
  if #programs == 0 then
    local last = tree[#tree] and tree[#tree].at or { kind = "end", text = "", file = file, line = 1 }
    local hint = file.text:find("^[^\n;]*%.%a+$") and "enki.load reads a file"
      or "write `kernel void name(in float x, out float y) { ... }`"
    source.fail(last, "this source has no kernel", hint)
  end
  local leftovers = resolve.leftovers(declarations)
  return programs, leftovers and new_program(leftovers, device, options)
end

---@param file enki.File
---@param options enki.CompileOptions
---@return enki.Type[]
function compiler.structs(file, options)
  local _, declarations = read_declarations(file, options)
  local structs = resolve.structs(declarations)
  if #structs == 0 then
    source.fail(
      { kind = "end", text = "", file = file, line = 1 },
      "this source has no struct",
      "write `struct Name { vec3 position; float mass; };`"
    )
  end
  return structs
end

return compiler
