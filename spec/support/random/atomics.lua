-- What the patterns of families.lua, functions.lua and results.lua share. A pattern is one way to use an atomic.
-- It gives the parameter a `type`, a `length` unless it is a scalar, a `key` type if it is a map, and `use`, which
-- makes a statement and its Lua function. Whatever the order of the cells, the atomic ends with the same value.
local list = require("spec.support").list
local values = require("spec.support.random.values")

local random, SCALARS = math.random, values.SCALARS
local pick, varying, lua_function = values.pick, values.varying, values.lua_function

-- Types

-- A number or a vector of them, as an element with one field, which is all of it.
local function number(name, scalar_name, count)
  local scalars = list(count or 1, function()
    return SCALARS[scalar_name or name]
  end)
  local of = values.element(name, scalars)
  of.fields = { { path = "", type = of, offset = 0 } }
  return of
end

local INT, UINT, FLOAT = number("int"), number("uint"), number("float")
local INT64, UINT64 = number("int64_t"), number("uint64_t")
local IVEC2, UVEC2, UVEC3 = number("ivec2", "int", 2), number("uvec2", "uint", 2), number("uvec3", "uint", 3)
local VEC3 = number("vec3", "float", 3)
local INTEGERS = { INT, UINT, INT64, UINT64 }
local NUMBERS = { INT, UINT, FLOAT, INT64, UINT64 }
local WORDS = { INT, UINT, UINT, FLOAT, IVEC2, VEC3 }

-- Declares a struct, whose members are named a, b, c and so on. Its `fields` are its numbers and vectors at any
-- depth. A struct within it must have only 32-bit parts, so that it is laid out as its scalars would be.
local function struct(kernel, name, members)
  local scalars, fields, declarations, constructors = {}, {}, {}, {}
  for i, member in ipairs(members) do
    local letter = string.char(96 + i)
    declarations[i], constructors[i] = ("%s %s;"):format(member.name, letter), member.constructor
    for _, field in ipairs(member.fields) do
      local path = "." .. letter .. field.path
      table.insert(fields, { path = path, type = field.type, offset = #scalars + field.offset })
    end
    table.move(member.scalars, 1, #member.scalars, #scalars + 1, scalars)
  end
  kernel.structs = ("%sstruct %s { %s };\n"):format(kernel.structs, name, table.concat(declarations, " "))
  local of = values.element(name, scalars, nil, ("%s(%s)"):format(name, table.concat(constructors, ", ")))
  of.fields, of.members = fields, members
  return of
end

local function random_struct(kernel, atomic, is_nested)
  local members = { pick({ INT, UINT }), pick({ INT, UINT, FLOAT }) }
  if is_nested or random(2) == 1 then
    table.insert(members, random(3), pick({ FLOAT, VEC3, INT64, UINT64 }))
  end
  if is_nested then
    table.insert(
      members,
      random(3),
      struct(kernel, "Inner_" .. atomic.name, { pick(WORDS), pick({ IVEC2, VEC3 }) })
    )
  end
  return struct(kernel, "Of_" .. atomic.name, members)
end

-- Places

local LENGTHS = { 1, 4, 37, 256, 1000, 20011 }
local SPREADS = { "even", "even", "skewed", "runs" }

-- `container` is "scalar", "array" or "map", or nil for any.
local function contain(atomic, of, container, length, spread)
  container = container or pick({ "scalar", "scalar", "array", "array", "map" })
  atomic.type, atomic.spread = of, spread or pick(SPREADS)
  atomic.length = container ~= "scalar" and (length or pick(LENGTHS))
  atomic.key = container == "map" and pick(INTEGERS).scalars[1]
  -- The keys start with all ones and zero, and many differ in only one half.
  function atomic.key_of(slot)
    return atomic.key.wrap((slot + 1 >> 1 << (slot + 1 & 1) * atomic.key.bits // 2) - 1)
  end
end

-- A uint below `length`.
local function slot_below(kernel, length, spread)
  if spread == "runs" then
    local run = pick({ 3, 50, 1000 })
    return ("uint(space.index) / %du %% %du"):format(run, length),
      function(state)
        return state.index // run % length
      end
  end
  local text, value = varying(kernel)
  if spread == "even" then
    return ("%s %% %du"):format(text, length), function(state)
      return value(state) % length
    end
  end
  return ("%s %% %du >> uint(space.index) %% 23u"):format(text, length),
    function(state)
      return value(state) % length >> state.index % 23
    end
end

local KEY = "%s((%s(slot + 1u >> 1) << (slot + 1u & 1u) * %du) - 1u)"

-- Makes `atomic.use` from `update(kernel, place, log)`. That returns statements on the place, and a function of
-- the state and the slot.
local function use_an_element(atomic, update)
  local place = atomic.name .. (atomic.length and "[slot]" or "")
  if atomic.key then
    local key =
      KEY:format(atomic.key.name, atomic.key.bits == 64 and "uint64_t" or "uint", atomic.key.bits // 2)
    place = ("%s[%s]"):format(atomic.name, key)
  end
  function atomic.use(kernel, log)
    local slot_text, slot = slot_below(kernel, atomic.length or 1, atomic.spread)
    local text, run = update(kernel, place, log)
    return ("{ uint slot = %s; %s }"):format(atomic.length and slot_text or "0u", text),
      function(state)
        run(state, slot(state))
      end
  end
end

-- Operations

local OPERATIONS = {
  fetch_add = { text = "%s + %s", apply = lua_function("a, b", "a + b") },
  fetch_sub = { text = "%s - %s", apply = lua_function("a, b", "a - b") },
  fetch_and = { text = "%s & %s", apply = lua_function("a, b", "a & b") },
  fetch_or = { text = "%s | %s", apply = lua_function("a, b", "a | b") },
  fetch_xor = { text = "%s ^ %s", apply = lua_function("a, b", "a ~ b") },
  fetch_min = { text = "min(%s, %s)", apply = lua_function("a, b, less", "less(b, a) and b or a") },
  fetch_max = { text = "max(%s, %s)", apply = lua_function("a, b, less", "less(a, b) and b or a") },
  inc = { text = "%s + 1", apply = lua_function("a", "a + 1") },
  dec = { text = "%s - 1", apply = lua_function("a", "a - 1") },
}
local ADDS, MIN, MAX = { "fetch_add", "fetch_sub", "inc", "dec" }, { "fetch_min" }, { "fetch_max" }
local OF_NUMBERS = { { "fetch_add", "fetch_add", "fetch_sub" }, MIN, MAX }
local OF_INTEGERS = { ADDS, ADDS, ADDS, MIN, MAX, { "fetch_and" }, { "fetch_or" }, { "fetch_xor" } }

local function family_for(of)
  return pick((#of.scalars > 1 or of.scalars[1].is_real) and OF_NUMBERS or OF_INTEGERS)
end

local function call(place, name, operand)
  return ("%s.%s(%s)"):format(place, name, name:find("fetch") and operand or "")
end

-- A value whose scalars are `scale` times a number up to `most`.
local function small(kernel, of, most, scale)
  local texts, parts = {}, {}
  for i, scalar in ipairs(of.scalars) do
    texts[i], parts[i] = varying(kernel)
    texts[i] = ("%s(%s %% %du) * %d"):format(scalar.name, texts[i], most + 1, scale)
  end
  return of.constructor:format(table.unpack(texts)),
    function(state)
      return list(#parts, function(i)
        return parts[i](state) % (most + 1) * scale
      end)
    end
end

-- Floats are summed in zeros and ones, which keeps them below 2^24.
local function operand_for(kernel, of, name)
  if of.scalars[1].is_real and name ~= "fetch_min" and name ~= "fetch_max" then
    return small(kernel, of, 1, 1)
  end
  return values.value_of(kernel, of)
end

local function apply(name, field, held, operand)
  for i, scalar in ipairs(field.type.scalars) do
    held[field.offset + i] =
      scalar.wrap(OPERATIONS[name].apply(held[field.offset + i], operand[i], scalar.less))
  end
end

return {
  INT = INT,
  UINT = UINT,
  FLOAT = FLOAT,
  INT64 = INT64,
  UINT64 = UINT64,
  IVEC2 = IVEC2,
  UVEC2 = UVEC2,
  UVEC3 = UVEC3,
  VEC3 = VEC3,
  INTEGERS = INTEGERS,
  NUMBERS = NUMBERS,
  LENGTHS = LENGTHS,
  OPERATIONS = OPERATIONS,
  ADDS = ADDS,
  MIN = MIN,
  MAX = MAX,
  OF_NUMBERS = OF_NUMBERS,
  number = number,
  struct = struct,
  random_struct = random_struct,
  contain = contain,
  slot_below = slot_below,
  use_an_element = use_an_element,
  family_for = family_for,
  call = call,
  small = small,
  operand_for = operand_for,
  apply = apply,
}
