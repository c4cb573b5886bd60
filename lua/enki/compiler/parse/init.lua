--- Tokens to a list of top-level declarations and functions.
local Cursor = require("enki.compiler.parse.cursor")
local declaration = require("enki.compiler.parse.declaration")
local expression = require("enki.compiler.parse.expression")
local source = require("enki.compiler.source")
local statement = require("enki.compiler.parse.statement")

local NOT_A_SHADER = "enki needs no #version, layout or main: write `kernel void name(in float x, out float y) { ... }`, "
  .. "and pass the buffers as its arguments"

--- After the word `kernel`.
---@param cursor enki.Cursor
---@return enki.Node
local function kernel(cursor)
  local tile
  if cursor:accept("tile") then
    tile = {}
    cursor:expect("(")
    repeat
      tile[#tile + 1] = expression.assignment(cursor)
    until #tile == 3 or not cursor:accept(",")
    cursor:expect(")")
  end
  if not cursor:accept("void") then
    source.fail(cursor.token, "a kernel returns void", "give results through an `out` or `atomic` parameter")
  end
  local name = cursor:expect_name("the kernel's name")
  local parameters = declaration.parameters(cursor)
  return {
    tag = "kernel",
    at = name,
    name = name.text,
    tile = tile,
    parameters = parameters,
    body = statement.block(cursor),
  }
end

--- Gives nothing for a prototype: a function is visible throughout the source.
---@param cursor enki.Cursor
---@return enki.Node?
local function function_or_variables(cursor)
  local qualifiers = declaration.qualifiers(cursor)
  local written = declaration.type(cursor)
  if written.struct or cursor:peek(1).text ~= "(" then
    return declaration.variables(cursor, qualifiers, written)
  end
  local name = cursor:expect_name("the function's name")
  if name.text == "main" then
    source.fail(name, "this is a shader's main function, not a kernel", NOT_A_SHADER)
  end
  local parameters = declaration.parameters(cursor)
  if cursor:accept(";") then
    return nil
  end
  return {
    tag = "function",
    at = name,
    name = name.text,
    written = written,
    parameters = parameters,
    body = statement.block(cursor),
  }
end

---@param tokens enki.Token[]
---@return enki.Node[]
return function(tokens)
  local cursor, found = Cursor.new(tokens), {}
  while cursor.token.kind ~= "end" do
    if cursor.token.text == "layout" and cursor:peek(1).text == "(" then
      source.fail(cursor.token, "this is a shader's layout declaration", NOT_A_SHADER)
    elseif
      cursor.token.text == "precision"
      and cursor:peek(1).text:find("p$")
      and cursor:peek(3).text == ";"
    then
      repeat -- Vulkan computes at full precision whatever this says
      until cursor:advance().text == ";"
    elseif cursor:accept("kernel") then
      found[#found + 1] = kernel(cursor)
    elseif not cursor:accept(";") then
      found[#found + 1] = function_or_variables(cursor)
    end
  end
  return found
end
