-- enki's checker against shaderc's. Each is asked to store an expression in a struct, and names its type in refusing.
local core = require("enki.core")
local enki = require("enki")
local expressions = require("spec.compiler.expressions")

-- For a longer search: ENKI_SEEDS=100 scripts/test spec/compiler/types_spec.lua
local SEEDS = tonumber(os.getenv("ENKI_SEEDS")) or 1
local PROBE = "%s\nstruct Probe { bool unused; };\n%s() { Probe probe = (%s); }"

local function enki_type(made)
  local source = PROBE:format(expressions.declarations(made, made.text), "kernel void k", made.text)
  local _, message = pcall(enki.kernel, source)
  assert.matches("enki[compile]", message, 1, true)
  return message:match("cannot convert from '([^']*)' to 'Probe'")
end

local function extensions(prefix, names)
  return (names:gsub("%S+ ?", "#extension " .. prefix .. "%0 : require\n"))
end

local SUBGROUPS =
  extensions("GL_KHR_shader_subgroup_", "vote ballot arithmetic shuffle shuffle_relative quad")
local EXTENDED_TYPES = extensions("GL_EXT_shader_", "explicit_arithmetic_types")
  .. extensions("GL_EXT_shader_subgroup_extended_types_", "int8 int16 int64 float16")

-- With their extension glslang ranks overloads otherwise, and finds even sqrt(2) ambiguous.
local function needs_extended_types(text)
  for _, pattern in ipairs({ "[iut]8", "[iutf]16", "hf", "Half[^2]", "64", "3l", "pack%d", "pack[IU]i?nt" }) do
    if text:find(pattern) then
      return true
    end
  end
  return false
end

local PREFIXES = { float = "", double = "d", int = "i", uint = "u", bool = "b" }

-- From such words as "temp highp 3-component vector of float".
local function type_name(description)
  local scalar = description:match("[%w_]+$")
  if not scalar then
    return "Pair"
  end
  local prefix = PREFIXES[scalar] or scalar:gsub("^(.)%a*(%d+)_t$", "%1%2")
  local count = description:match("(%d)%-component")
  local columns, rows = description:match("(%d)X(%d)")
  return count and prefix .. "vec" .. count
    or columns and prefix .. "mat" .. columns .. (columns == rows and "" or "x" .. rows)
    or scalar
end

local function shaderc_type(made)
  local text = made.reference
  local header = "#version 460\n" .. SUBGROUPS .. (needs_extended_types(text) and EXTENDED_TYPES or "")
  local _, log =
    core.check_glsl(header .. PROBE:format(expressions.declarations(made, text), "void main", text))
  local first = log:match("error: [^\n]*")
  local description = first:match("cannot convert from '([^']*)' to '[^']*unused")
  return description and type_name(description), first
end

-- These take doubles too, and so 64-bit integers, which GLSL's do not.
local ON_DOUBLES =
  " exp exp2 log log2 pow radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh "

local function is_from_library(made, type)
  return type and type:find("^d") and ON_DOUBLES:find(" " .. made.text:match("^[%w_]*") .. " ", 1, true)
end

describe("enki and shaderc agree on the types of", function()
  for kind, generate in pairs(expressions.KINDS) do
    it(kind, function()
      math.randomseed(SEEDS)
      local count, valid, differences = SEEDS * (kind == "functions" and 1600 or 400), 0, {}
      for _ = 1, count do
        local made = generate()
        local own, expected, refusal = enki_type(made), shaderc_type(made)
        local may_accept = not expected
          and (
            made.may_narrow or made.is_builtin and (refusal:find("ambiguous") or is_from_library(made, own))
          )
        if own ~= expected and not may_accept then
          differences[#differences + 1] = ("%s %s: %s, not %s"):format(
            made.helpers or "",
            made.text,
            own,
            expected
          )
        end
        valid = valid + (expected and 1 or 0)
      end
      assert.same({}, differences)
      assert.is_true(valid > count / 10 and valid < count, "too few are valid, or none is invalid")
    end)
  end
end)
