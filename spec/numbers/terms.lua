-- Expressions that know both their GLSL and their value by the model, and one kernel that runs a list of them.
local assert = require("luassert")
local enki = require("enki")
local model = require("spec.numbers.model")
local support = require("spec.support")

local named = model.named

---@class Term
---@field text string
---@field type ScalarType
---@field setup? string Statements that come first.
---@field at fun(i: integer, j: integer): any, boolean? Its value for edges i and j, and whether that faults.

local terms = {}

-- stylua: ignore
local INTEGER_EDGES = {
  0, 1, -1, 2, 3, -7, 31, 32, 63, 64, 200, (1 << 24) + 1, 1 << 31, 1 << 32, (1 << 53) + 1, 0x5a3c96e1c3a5b487,
  (1 << 62) + (1 << 38) + 1, -- Rounds to the wrong float by way of a double.
}
-- stylua: ignore
local FLOAT_EDGES = {
  0.0, -0.0, 1.0, -1.0, 0.1, -7.5, 200.75, 65536.0, 2.0 ^ 24, 2.0 ^ 31, -2.0 ^ 31, 2.0 ^ 32 - 0.5, 2.0 ^ 53,
  2.0 ^ 63, -2.0 ^ 63, 2.0 ^ 64, math.huge, -math.huge, 0 / 0,
}
local GREATEST = { float = 0x1.fffffep127, double = 0x1.fffffffffffffp1023 }
local EDGE_COUNT = 21

local edges = {}
for _, type in ipairs(model.TYPES) do
  local values
  if type.float then
    values = { GREATEST[type.name], type.least_normal, table.unpack(FLOAT_EDGES) }
  else
    local least, greatest = model.range(type)
    values = { least, least + 1, greatest - 1, greatest, table.unpack(INTEGER_EDGES) }
  end
  edges[type] = support.list(EDGE_COUNT, function(i)
    return model.convert(type, type.float and named.double or named.int64_t, values[i])
  end)
end
terms.edges = edges

-- The two operands of a type. Over the cells, they take every pair of its edge values.
function terms.a(type)
  return {
    text = "a_" .. type.name,
    type = type,
    at = function(i)
      return edges[type][i]
    end,
  }
end

function terms.b(type)
  return {
    text = "b_" .. type.name,
    type = type,
    at = function(_, j)
      return edges[type][j]
    end,
  }
end

local function spelling(type, value)
  if not type.float then
    return ("%s(0x%xul)"):format(type.name, value)
  elseif value ~= value or math.abs(value) == math.huge then
    return ("%s(uintBitsToFloat(0x%xu))"):format(type.name, (string.unpack("I4", string.pack("f", value))))
  end
  return ("(%.17e%s)"):format(value, type == named.float and "f" or "lf")
end

function terms.constant(type, value)
  return {
    text = spelling(type, value),
    type = type,
    at = function()
      return value
    end,
  }
end

-- `text` is another way to write it, if given.
function terms.binary(operator, left, right, text)
  local type, apply = model.operation(operator, left.type, right.type)
  return {
    text = text or ("(%s %s %s)"):format(left.text, operator, right.text),
    type = type,
    at = function(i, j)
      return apply(left.at(i, j), (right.at(i, j)))
    end,
  }
end

function terms.converted(type, term, text)
  return {
    text = text or ("%s(%s)"):format(type.name, term.text),
    type = type,
    at = function(i, j)
      local value, faults = term.at(i, j)
      return model.convert(type, term.type, value), faults
    end,
  }
end

-- Overloads of `tagged` give a value's bits, and which type the compiler took it for.
local TAGGED_TYPES = { named.bool, table.unpack(model.TYPES) }
local BITS_OF = { float = "floatBitsToUint(x)", double = "doubleBitsToUint64(x)" }
local FORMATS = { float = "<fxxxxi8", double = "<di8" }

local function source_of(list, types, b_is_uniform)
  local helpers, parameters, lines = {}, {}, {}
  for tag, type in ipairs(TAGGED_TYPES) do
    if type ~= named.double or types[#types] == named.double then
      local helper = "u64vec2 tagged(%s x) { return u64vec2(uint64_t(%s), uint64_t(%d)); }"
      helpers[#helpers + 1] = helper:format(type.name, BITS_OF[type.name] or "x", tag)
    end
  end
  for i, type in ipairs(types) do
    parameters[i] = ("in @ edges_@[]" .. (b_is_uniform and ", uniform @ b_@" or "")):gsub("@", type.name)
    lines[i] = ("@ a_@ = edges_@[space.x]" .. (b_is_uniform and ";" or ", b_@ = edges_@[space.z];")):gsub(
      "@",
      type.name
    )
  end
  for i, term in ipairs(list) do
    lines[#lines + 1] = ("if (space.y == %d) { %s result = tagged(%s); }"):format(
      i - 1,
      term.setup or "",
      term.text
    )
  end
  return ("%s\nkernel void f(out u64vec2 result, %s) {\n%s\n}"):format(
    table.concat(helpers, "\n"),
    table.concat(parameters, ", "),
    table.concat(lines, "\n")
  )
end

-- The operands' types, in the model's order. The last is double if any term has one.
local function types_in(list)
  local types = {}
  for _, type in ipairs(model.TYPES) do
    for _, term in ipairs(list) do
      local text = (term.setup or "") .. term.text
      if term.type == type or text:find("%f[%w]" .. type.name .. "%f[^%w_]") then
        types[#types + 1] = type
        break
      end
    end
  end
  return types
end

local function run(list, b_is_uniform)
  local types = types_in(list)
  local kernel = enki.kernel(source_of(list, types, b_is_uniform))
  local layer = EDGE_COUNT * #list
  local results = enki.GpuVec.new("u64vec2", layer * EDGE_COUNT)
  local vecs = support.list(#types, function(i)
    return enki.GpuVec.new(types[i].name, edges[types[i]])
  end)
  if not b_is_uniform then
    kernel:run(enki.Space.gpu_xyz(EDGE_COUNT, #list, EDGE_COUNT), results, table.unpack(vecs))
    return results
  end
  for j = 1, EDGE_COUNT do
    local arguments = support.list(2 * #types, function(i)
      return i % 2 == 1 and vecs[(i + 1) // 2] or edges[types[i // 2]][j]
    end)
    local part = results:slice((j - 1) * layer + 1, j * layer)
    kernel:run(enki.Space.gpu_xy(EDGE_COUNT, #list), part, table.unpack(arguments))
  end
  return results
end

local function describe_mismatch(term, i, j, expected, actual, actual_type)
  local text = ((term.setup or "") .. term.text):gsub("%f[%w]([ab])_([%w_]+)", function(side, name)
    return ("%s_%s{%s}"):format(side, name, edges[named[name]][side == "a" and i or j])
  end)
  local shown = term.type.float and "%s %.17g" or "%s %s"
  return ("%s gave " .. shown .. ", not " .. shown):format(
    text,
    actual_type and actual_type.name or "nothing",
    actual,
    term.type.name,
    expected
  )
end

-- Asserts the type and the value of each term, at each pair of edges, and that only a zero divisor faults.
---@param list Term[]
---@param b_is_uniform? boolean
function terms.check(list, b_is_uniform)
  assert.is_true(#list > 0)
  local results = run(list, b_is_uniform)
  local _, fault = pcall(enki.wait)
  local bytes, mismatches, should_fault = results:to_bytes(), {}, false
  for row, term in ipairs(list) do
    local type, mismatch = term.type, nil
    for cell = 0, EDGE_COUNT * EDGE_COUNT - 1 do
      local i, j = cell % EDGE_COUNT + 1, cell // EDGE_COUNT + 1
      local offset = 16 * (i - 1 + EDGE_COUNT * (row - 1 + #list * (j - 1)))
      local actual, tag = string.unpack(FORMATS[type.name] or "<i8i8", bytes, offset + 1)
      local expected, faults = term.at(i, j)
      if type == named.bool then
        actual = actual == 1
      end
      should_fault = should_fault or faults
      if not mismatch and (TAGGED_TYPES[tag] ~= type or not model.agrees(type, expected, actual)) then
        mismatch = describe_mismatch(term, i, j, expected, actual, TAGGED_TYPES[tag])
      end
    end
    mismatches[#mismatches + 1] = mismatch
  end
  assert(
    #mismatches == 0,
    ("%d of %d terms are wrong:\n%s"):format(
      #mismatches,
      #list,
      table.concat(mismatches, "\n", 1, math.min(#mismatches, 12))
    )
  )
  assert.equal(should_fault and "arithmetic" or nil, fault and fault:match("enki%[(%a+)%]"), fault)
end

return terms
