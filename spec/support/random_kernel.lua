-- Random kernels. Each piece is made twice: as kernel source, and as a Lua function that does the same.
-- A value is the list of its scalars. Floats hold small whole numbers, so that every result is exact.
local enki = require("enki")
local list = require("spec.support").list

local random = math.random
local MASK = 0xffffffff

local function pick(choices)
  return choices[random(#choices)]
end

local function signed(value, bits)
  return (value & (1 << bits) - 1 ~ 1 << bits - 1) - (1 << bits - 1)
end

-- `text` and `from` turn a uint into the scalar.
local function integer(name, format)
  local bits = 8 * string.packsize(format)
  return {
    name = name,
    format = format,
    text = bits == 64 and name .. "(uint64_t(%s) * 0x9e3779b97f4a7c15ul)" or name .. "(%s)",
    from = function(value)
      return bits == 64 and value * 0x9e3779b97f4a7c15
        or format:find("i") and signed(value, bits)
        or value & (1 << bits) - 1
    end,
  }
end

local function real(name, format)
  return {
    format = format,
    text = name .. "(%s & 1023u)",
    from = function(value)
      return value & 1023
    end,
  }
end

local I8, U8 = integer("int8_t", "i1"), integer("uint8_t", "I1")
local I16, U16 = integer("int16_t", "i2"), integer("uint16_t", "I2")
local I32, U32 = integer("int", "i4"), integer("uint", "I4")
local I64, U64 = integer("int64_t", "i8"), integer("uint64_t", "I8")
local F32, F64 = real("float", "f"), real("double", "d")

-- `constructor` has a %s for each scalar, and `paths` selects each.
local function element(name, scalars, paths, constructor)
  local format, widest = "<!8", scalars[1].format
  for _, scalar in ipairs(scalars) do
    format = format .. scalar.format
    widest = string.packsize(scalar.format) > string.packsize(widest) and scalar.format or widest
  end
  format = format .. "X" .. widest
  return {
    name = name,
    scalars = scalars,
    paths = paths or { "" },
    format = format,
    size = string.packsize(format),
    constructor = constructor or ("%s(%s%%s)"):format(name, ("%s, "):rep(#scalars - 1)),
  }
end

local STRUCTS = [=[
struct Body { vec3 pos; uint id; };
struct Packed { uint16_t a; int8_t b; uint8_t c; uint d; };
struct Padded { int64_t big; uint8_t small; };
struct Odd { uint16_t a; uint16_t b; int16_t c; };
]=]

local ELEMENTS = {
  element("int8_t", { I8 }),
  element("uint8_t", { U8 }),
  element("int16_t", { I16 }),
  element("uint16_t", { U16 }),
  element("int", { I32 }),
  element("uint", { U32 }),
  element("int64_t", { I64 }),
  element("uint64_t", { U64 }),
  element("float", { F32 }),
  element("double", { F64 }),
  element("vec3", { F32, F32, F32 }, { ".x", ".y", ".z" }),
  element("uvec2", { U32, U32 }, { "[0]", ".y" }),
  element("u8vec3", { U8, U8, U8 }, { ".r", ".g", ".b" }),
  element(
    "Body",
    { F32, F32, F32, U32 },
    { ".pos.x", ".pos.y", ".pos[2]", ".id" },
    "Body(vec3(%s, %s, %s), %s)"
  ),
  element("Packed", { U16, I8, U8, U32 }, { ".a", ".b", ".c", ".d" }),
  element("Odd", { U16, U16, I16 }, { ".a", ".b", ".c" }),
  element("Padded", { I64, U8 }, { ".big", ".small" }),
}
local ATOMIC_ELEMENTS = { table.unpack(ELEMENTS, 5, enki.device().int64_atomics and 8 or 6) }
if not enki.device().float64 then
  table.remove(ELEMENTS, 10)
end

local function lua_function(parameters, expression)
  return assert(load(("return function(%s) return %s end"):format(parameters, expression)))()
end

local OPERATORS = {}
for i, symbol in ipairs({ "+", "-", "*", "^", "|", "+", "^" }) do
  OPERATORS[i] = { symbol = symbol, apply = lua_function("a, b", "a " .. symbol:gsub("%^", "~") .. " b") }
end

-- `less` is the type's order.
local OPERATIONS = {
  fetch_add = lua_function("a, b", "a + b"),
  fetch_sub = lua_function("a, b", "a - b"),
  fetch_and = lua_function("a, b", "a & b"),
  fetch_or = lua_function("a, b", "a | b"),
  fetch_xor = lua_function("a, b", "a ~ b"),
  fetch_min = lua_function("a, b, less", "less(b, a) and b or a"),
  fetch_max = lua_function("a, b, less", "less(a, b) and b or a"),
  inc = lua_function("a", "a + 1"),
  dec = lua_function("a", "a - 1"),
}
local ADDS = { "fetch_add", "fetch_sub", "inc", "dec" }
local FAMILIES =
  { ADDS, ADDS, { "fetch_min" }, { "fetch_max" }, { "fetch_and" }, { "fetch_or" }, { "fetch_xor" } }
local signed_less = lua_function("a, b", "a < b")

-- Returns the text of a uint expression, and a function of the cell's state that gives its value.
local function expression(kernel, depth)
  local choice = random(depth > 0 and 10 or 5)
  if choice <= 2 then
    local cell = pick(kernel.readable)
    local part = random(#cell.type.paths)
    return ("uint(%s%s)"):format(cell.name, cell.type.paths[part]),
      function(state)
        return state[cell][state.index][part] & MASK
      end
  elseif choice <= 4 then
    local name = pick({ "t0", "t1", "global", "salt", "index" })
    return name == "index" and "uint(space.index)" or name, function(state)
      return state[name]
    end
  elseif choice == 5 then
    local constant = random(0, MASK)
    return constant .. "u", function()
      return constant
    end
  end
  local left_text, left = expression(kernel, depth - 1)
  if choice == 6 then
    local shift = random(1, 7)
    return ("(%s >> %d)"):format(left_text, shift), function(state)
      return left(state) >> shift
    end
  end
  local operator, right_text, right = pick(OPERATORS), expression(kernel, depth - 1)
  return ("(%s %s %s)"):format(left_text, operator.symbol, right_text),
    function(state)
      return operator.apply(left(state), right(state)) & MASK
    end
end

-- An expression that differs from cell to cell, in all its bits.
local function varying(kernel)
  local text, value = expression(kernel, 2)
  return ("mixed(%s)"):format(text),
    function(state)
      return ((value(state) + state.index) * 2654435761 & MASK) >> 7
    end
end

local function value_of(kernel, of)
  local texts, parts = {}, {}
  for i, scalar in ipairs(of.scalars) do
    texts[i], parts[i] = expression(kernel, 2)
    texts[i] = scalar.text:format(texts[i])
  end
  return of.constructor:format(table.unpack(texts)),
    function(state)
      return list(#parts, function(i)
        return of.scalars[i].from(parts[i](state))
      end)
    end
end

-- Each makes a statement that uses the parameter. A statement's function returns true for `return`.
local USES = {}

function USES.out(kernel, cell)
  local text, value = value_of(kernel, cell.type)
  if random(3) > 1 then
    return ("%s = %s;"):format(cell.name, text),
      function(state)
        state[cell][state.index] = value(state)
      end
  end
  local part, part_text, part_value = random(#cell.type.paths), expression(kernel, 2)
  local scalar = cell.type.scalars[part]
  return ("%s%s = %s;"):format(cell.name, cell.type.paths[part], scalar.text:format(part_text)),
    function(state)
      state[cell][state.index][part] = scalar.from(part_value(state))
    end
end
USES.inout = USES.out

function USES.append(kernel, queue)
  local text, value = value_of(kernel, queue.type)
  return ("%s.push(%s);"):format(queue.name, text),
    function(state)
      table.insert(state[queue], value(state))
    end
end

function USES.atomic(kernel, atomic)
  local name, scalar = pick(atomic.family), atomic.type.scalars[1]
  local operand_text, operand = value_of(kernel, atomic.type)
  local slot_text, slot = varying(kernel)
  local target = atomic.length and ("%s[%s %% %du]"):format(atomic.name, slot_text, atomic.length)
    or atomic.name
  local less = scalar == U64 and math.ult or signed_less
  return ("%s.%s(%s);"):format(target, name, name:find("fetch") and operand_text or ""),
    function(state)
      local held = state[atomic][slot(state) % (atomic.length or 1)]
      local result = OPERATIONS[name](held[1], operand(state)[1], less)
      held[1] = atomic.type.size == 4 and scalar.from(result) or result
    end
end

local function sequence(statements)
  local texts = list(#statements, function(i)
    return statements[i][1]
  end)
  return table.concat(texts, "\n"),
    function(state)
      for _, statement in ipairs(statements) do
        if statement[2](state) then
          return true
        end
      end
    end
end

local function side_step(kernel)
  local choice, text, value = random(5), varying(kernel)
  if choice == 1 then
    return ("if (%s %% 9u == 0u) return;"):format(text),
      function(state)
        return value(state) % 9 == 0
      end
  elseif choice == 2 then
    return ("remember(%s);"):format(text),
      function(state)
        state.global = state.global * 3 + value(state) & MASK
      end
  end
  local name = pick({ "t0", "t1" })
  return ("%s += %s;"):format(name, text),
    function(state)
      state[name] = state[name] + value(state) & MASK
    end
end

-- A use of the parameter: plain, in a branch, in both branches, or in a loop that runs up to three times.
local function statement_for(kernel, parameter)
  local choice, test_text, test = random(7), varying(kernel)
  local text, run = USES[parameter.role](kernel, parameter)
  if choice <= 2 then
    return text, run
  elseif choice <= 4 then
    return ("if (%s %% 3u == 0u) %s"):format(test_text, text),
      function(state)
        return test(state) % 3 == 0 and run(state)
      end
  elseif choice == 5 then
    local other_text, other = USES[parameter.role](kernel, parameter)
    return ("if (%s %% 2u == 0u) %s else %s"):format(test_text, text, other_text),
      function(state)
        return (test(state) % 2 == 0 and run or other)(state)
      end
  end
  local body_text, body = sequence({ { text, run }, { side_step(kernel) } })
  local header = choice == 6 and "for (int i = 0; i < 2; i++)"
    or ("for (uint i = %s %% 4u; i > 0u; i--)"):format(test_text)
  return ("%s {\n%s\n}"):format(header, body_text),
    function(state)
      for _ = 1, choice == 6 and 2 or test(state) % 4 do
        if body(state) then
          return true
        end
      end
    end
end

local function add_parameters(kernel)
  local function add(role, of)
    local parameter = { role = role, type = of, name = "p" .. #kernel.parameters + 1 }
    table.insert(kernel.parameters, parameter)
    if role == "in" or role == "inout" then
      table.insert(kernel.readable, parameter)
    end
    return parameter
  end
  add("in", pick(ELEMENTS))
  for _ = 1, random(0, 2) do
    add(pick({ "in", "out", "out", "inout" }), pick(ELEMENTS))
  end
  for _ = 1, random(#kernel.parameters == #kernel.readable and 1 or 0, 3) do
    local atomic = add("atomic", pick(ATOMIC_ELEMENTS))
    atomic.family, atomic.length = pick(FAMILIES), pick({ false, false, false, 1, 4, 37, 256, 1000, 20011 })
  end
  for _ = 1, random(-1, 2) do
    -- Any but the last, whose padding would make equal items differ as bytes.
    add("append", ELEMENTS[random(#ELEMENTS - 1)])
  end
end

local TEMPLATE = [=[
%s
uint global = 7u;
void remember(uint x) { global = global * 3u + x; }
uint mixed(uint x) { return (x + uint(space.index)) * 2654435761u >> 7; }
kernel void generated(uniform uint salt, %s) {
uint t0 = 1u, t1 = salt;
%s
}]=]

local random_kernel = { STRUCTS = STRUCTS, MOST_PUSHES = 3 }

-- Returns { source, parameters, run }. `run(data, cells, salt)` changes data[parameter], which is a list of
-- values: from 1 for a queue, and from 0 for the rest.
function random_kernel.new()
  local kernel, statements, declarations = { parameters = {}, readable = {} }, {}, {}
  add_parameters(kernel)
  for i, parameter in ipairs(kernel.parameters) do
    declarations[i] = ("%s %s %s%s"):format(
      parameter.role,
      parameter.type.name,
      parameter.name,
      parameter.length and "[]" or ""
    )
    if USES[parameter.role] then
      table.insert(statements, random(#statements + 1), { statement_for(kernel, parameter) })
    end
  end
  for _ = 1, random(0, 3) do
    table.insert(statements, random(#statements), { side_step(kernel) })
  end
  local text, body = sequence(statements)
  kernel.source = TEMPLATE:format(STRUCTS, table.concat(declarations, ", "), text)
  function kernel.run(state, cells, salt)
    for index = 0, cells - 1 do
      state.index, state.salt, state.t0, state.t1, state.global = index, salt, 1, salt, 7
      body(state)
    end
  end
  return kernel
end

function random_kernel.value(of)
  return list(#of.scalars, function(i)
    return of.scalars[i].from(random(0, MASK))
  end)
end

return random_kernel
