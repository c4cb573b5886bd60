-- Atomic operations in plain Lua. A value is the list of its scalars.
local assert = require("luassert")
local enki = require("enki")

local model = {}

model.STRUCTS = {
  enki.struct([=[
    struct Word { uint bits; };
    struct Pair { float score; int index; };
    struct Padded { float weight; double total; uint count; };
  ]=]),
}

-- `format` is string.pack's. `update` is a GLSL expression in `old` and `x` that does not commute.
local function describe_type(name, class, format, update, fields)
  local of =
    { name = name, type = name, class = class, format = "<" .. format, update = update, fields = fields }
  of.scalars = {}
  for letter in format:gmatch("[^x]") do
    of.scalars[#of.scalars + 1] = letter
  end
  of.has_floats = format:find("[fd]") ~= nil
  return of
end

model.TYPES = {
  describe_type("int", "integer", "i", "x - old"),
  describe_type("uint", "integer", "I", "x - old"),
  describe_type("int64_t", "integer", "j", "x - old"),
  describe_type("uint64_t", "integer", "J", "x - old"),
  describe_type("float", "number", "f", "x - old"),
  describe_type("double", "number", "d", "x - old"),
  describe_type("ivec2", "number", "ii", "x - old"),
  describe_type("i64vec2", "number", "jj", "x - old"),
  describe_type("vec3", "number", "fff", "x - old"),
  describe_type("dvec2", "number", "dd", "x - old"),
  describe_type("bool", "any", "I", "x && !old"),
  describe_type("mat2", "any", "ffff", "x - old"),
  describe_type("Word", "any", "I", "Word(x.bits - old.bits)", { "bits" }),
  describe_type("Pair", "any", "fi", "Pair(x.score - old.score, x.index - old.index)", { "score", "index" }),
  describe_type(
    "Padded",
    "any",
    "fxxxxdIxxxx",
    "Padded(x.weight - old.weight, x.total - old.total, x.count - old.count)",
    { "weight", "total", "count" }
  ),
}
for i, struct in ipairs(model.STRUCTS) do
  model.TYPES[#model.TYPES - #model.STRUCTS + i].type = struct
end

-- Rounds or wraps, as storing does.
local function narrow(letter, x)
  if letter == "f" then
    return (string.unpack("f", string.pack("f", x)))
  elseif letter == "i" then
    return (x + 0x80000000 & 0xffffffff) - 0x80000000
  end
  return letter == "I" and x & 0xffffffff or x
end

-- Floats are eighths, so their sums are exact however a driver groups them.
function model.random(of)
  local value = {}
  for i, letter in ipairs(of.scalars) do
    local x = letter:find("[fd]") and math.random(-800, 800) / 8 or math.random(0)
    value[i] = of.name == "bool" and x & 1 or narrow(letter, x)
  end
  return value
end

function model.bytes(of, value)
  return string.pack(of.format, table.unpack(value))
end

function model.vec(of, values)
  local parts = {}
  for i, value in ipairs(values) do
    parts[i] = model.bytes(of, value)
  end
  return enki.GpuVec.from_bytes(of.type, table.concat(parts))
end

function model.values(of, vec)
  local bytes, values, size = vec:to_bytes(), {}, string.packsize(of.format)
  for i = 1, #vec do
    values[i] = { string.unpack(of.format, bytes, (i - 1) * size + 1) }
    table.remove(values[i])
  end
  return values
end

-- The value as enki takes it from Lua.
function model.to_lua(of, value)
  if of.fields then
    local struct = {}
    for i, field in ipairs(of.fields) do
      struct[field] = value[i]
    end
    return struct
  elseif of.name == "mat2" then
    return { { value[1], value[2] }, { value[3], value[4] } }
  elseif of.name == "bool" then
    return value[1] == 1
  end
  return #value == 1 and value[1] or value
end

local function is_less(letter, a, b)
  if letter == "J" then
    return math.ult(a, b)
  end
  return a < b
end

-- stylua: ignore
local OPERATIONS = {
  { name = "load", class = "any", operands = 0, scalar = function(old) return old end },
  { name = "store", class = "any", operands = 1, scalar = function(_, x) return x end },
  { name = "exchange", class = "any", operands = 1, scalar = function(_, x) return x end },
  { name = "compare_exchange", class = "any", operands = 2 },
  { name = "fetch_update", class = "any", operands = 1, scalar = function(old, x) return x - old end },
  { name = "fetch_add", class = "number", operands = 1, scalar = function(old, x) return old + x end },
  { name = "fetch_sub", class = "number", operands = 1, scalar = function(old, x) return old - x end },
  { name = "fetch_min", class = "number", operands = 1, scalar = function(old, x, letter) return is_less(letter, x, old) and x or old end },
  { name = "fetch_max", class = "number", operands = 1, scalar = function(old, x, letter) return is_less(letter, old, x) and x or old end },
  { name = "fetch_and", class = "integer", operands = 1, scalar = function(old, x) return old & x end },
  { name = "fetch_or", class = "integer", operands = 1, scalar = function(old, x) return old | x end },
  { name = "fetch_xor", class = "integer", operands = 1, scalar = function(old, x) return old ~ x end },
  { name = "inc", class = "integer", operands = 0, scalar = function(old) return old + 1 end },
  { name = "dec", class = "integer", operands = 0, scalar = function(old) return old - 1 end },
}

local RANKS = { any = 1, number = 2, integer = 3 }

-- The operations that the type has, and those that it lacks.
function model.operations(of)
  local has, lacks = {}, {}
  for _, operation in ipairs(OPERATIONS) do
    table.insert(RANKS[operation.class] <= RANKS[of.class] and has or lacks, operation)
  end
  return has, lacks
end

-- What the operation leaves in place of `old`.
function model.apply(of, operation, old, x, y)
  if operation.name == "compare_exchange" then
    return model.bytes(of, old) == model.bytes(of, x) and y or old
  end
  local next = {}
  for i, letter in ipairs(of.scalars) do
    local scalar = narrow(letter, operation.scalar(old[i], x and x[i], letter))
    next[i] = of.name == "bool" and scalar == 0xffffffff and 0 or scalar
  end
  return next
end

-- Each step is { before, after }. They happened one at a time exactly if some walk from `first` to `last` takes
-- each once: that is, if every value is left as often as it is reached, and all can be reached.
function model.assert_serial(first, last, steps, label)
  local surplus, exits = { [first] = 1 }, {}
  surplus[last] = (surplus[last] or 0) - 1
  for _, step in ipairs(steps) do
    local before, after = step[1], step[2]
    surplus[before] = (surplus[before] or 0) - 1
    surplus[after] = (surplus[after] or 0) + 1
    exits[before] = exits[before] or {}
    table.insert(exits[before], after)
  end
  local reached, pending = { [first] = true }, { first }
  while #pending > 0 do
    for _, after in ipairs(exits[table.remove(pending)] or {}) do
      pending[#pending + 1] = not reached[after] and after or nil
      reached[after] = true
    end
  end
  local strays = 0
  for value, count in pairs(surplus) do
    strays = strays + ((count ~= 0 or not reached[value]) and 1 or 0)
  end
  assert.equal(0, strays, label .. ": values that fit no serial order")
end

return model
