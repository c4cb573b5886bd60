-- Patterns that change a whole value with a function, by `fetch_update` or `merge`.
local atomics = require("spec.support.random.atomics")
local list = require("spec.support").list
local values = require("spec.support.random.values")

local random, pick, lua_function = math.random, values.pick, values.lua_function
local INT, UINT, FLOAT, INT64 = atomics.INT, atomics.UINT, atomics.FLOAT, atomics.INT64
local UINT64, IVEC2, UVEC2, UVEC3 = atomics.UINT64, atomics.IVEC2, atomics.UVEC2, atomics.UVEC3
local OPERATIONS = atomics.OPERATIONS
local contain, apply = atomics.contain, atomics.apply

local patterns = {}

local function define(kernel, atomic, body)
  local name, of = "next_" .. atomic.name, atomic.type.name
  table.insert(kernel.definitions, ("%s %s(%s old, %s x) { %s }"):format(of, name, of, of, body))
  return name
end

-- `change(held, x)` does in place what the function does.
local function by_function(kernel, atomic, method, name, make_operand, change)
  kernel.is_contended = kernel.is_contended or (atomic.length or 1) < 1000 or atomic.spread == "skewed"
  atomics.use_an_element(atomic, function(_, place)
    local text, operand = make_operand(kernel, atomic.type)
    return ("%s.%s(%s, %s);"):format(place, method, name, text),
      function(state, slot)
        change(state[atomic][slot], operand(state))
      end
  end)
end

local function construct(of, texts)
  if not of.members then
    return table.remove(texts, 1)
  end
  local members = list(#of.members, function(i)
    return construct(of.members[i], texts)
  end)
  return ("%s(%s)"):format(of.name, table.concat(members, ", "))
end

-- The function builds a new value, or changes its copy of the old one.
local function update_by_fields(kernel, atomic, of)
  contain(atomic, of)
  local names, results, assignments = {}, {}, {}
  for i, field in ipairs(of.fields) do
    local is_integer = #field.type.scalars == 1 and not field.type.scalars[1].is_real
    names[i] = pick({ "fetch_min", "fetch_max", "fetch_add", is_integer and "inc" or "fetch_add" })
    local operands = { "old" .. field.path, "x" .. field.path }
    local first = names[i] == "inc" and 1 or random(2)
    results[i] = OPERATIONS[names[i]].text:format(operands[first], operands[3 - first])
    assignments[i] = ("old%s = %s; "):format(field.path, results[i])
  end
  local body =
    pick({ table.concat(assignments) .. "return old;", ("return %s;"):format(construct(of, results)) })
  local function make_operand()
    local texts, parts = {}, {}
    for i, field in ipairs(of.fields) do
      texts[i], parts[i] = atomics.operand_for(kernel, field.type, names[i])
    end
    return construct(of, texts),
      function(state)
        return list(#parts, function(i)
          return parts[i](state)
        end)
      end
  end
  by_function(kernel, atomic, "fetch_update", define(kernel, atomic, body), make_operand, function(held, x)
    for i, field in ipairs(of.fields) do
      apply(names[i], field, held, x[i])
    end
  end)
end

patterns["an update of a number"] = function(kernel, atomic)
  update_by_fields(kernel, atomic, pick({ INT, FLOAT, UINT64, IVEC2 }))
end

patterns["an update of fields"] = function(kernel, atomic)
  update_by_fields(kernel, atomic, atomics.random_struct(kernel, atomic, false))
end

patterns["an update of nested fields"] = function(kernel, atomic)
  update_by_fields(kernel, atomic, atomics.random_struct(kernel, atomic, true))
end

-- `results` are Lua for the new scalars, from the lists `old` and `x`.
local function by_formula(kernel, atomic, method, name, results)
  local formula = lua_function("old, x, min, max", ("{ %s }"):format(results))
  by_function(kernel, atomic, method, name, values.value_of, function(held, x)
    for i, result in ipairs(formula(held, x, math.min, math.max)) do
      held[i] = atomic.type.scalars[i].wrap(result)
    end
  end)
end

-- Each is close to a family for each field, and is not one: the new a and b, in the kernel and in Lua.
for name, case in pairs({
  ["adds another field"] = { "old.a + 1u, old.b + old.a", "old[1] + 1, old[2] + old[1]" },
  ["swaps its fields"] = { "old.b + 1u, old.a + 1u", "old[2] + 1, old[1] + 1" },
  ["subtracts the old value"] = { "old.a + x.a, 5u - old.b", "old[1] + x[1], 5 - old[2]" },
  ["adds a multiple of itself"] = { "old.a + x.a, old.b + 2u * old.b", "old[1] + x[1], 3 * old[2]" },
  ["adds and then clamps"] = {
    "old.a + x.a, min(old.b + 0x1000000u, 0xf0000000u)",
    "old[1] + x[1], min(old[2] + 0x1000000 & 0xffffffff, 0xf0000000)",
  },
  ["adds under a condition"] = {
    "max(old.a, x.a), old.b % 64u != 0u ? old.b + 1u : old.b",
    "max(old[1], x[1]), old[2] % 64 ~= 0 and old[2] + 1 or old[2]",
  },
  ["compares as another type"] = {
    "old.a + 1u, uint(max(int(old.b), int(x.b)))",
    "old[1] + 1, max(old[2] ~ 0x80000000, x[2] ~ 0x80000000) ~ 0x80000000",
  },
  ["overwrites a field"] = { "old.a + x.a, 7u", "old[1] + x[1], 7" },
}) do
  patterns["an update that " .. name] = function(kernel, atomic)
    contain(
      atomic,
      atomics.struct(kernel, "Of_" .. atomic.name, { UINT, UINT }),
      pick({ "scalar", "array" }),
      37
    )
    local body = ("return %s(%s);"):format(atomic.type.name, case[1])
    by_formula(kernel, atomic, "fetch_update", define(kernel, atomic, body), case[2])
  end
end

-- Associative and commutative. Zero is the identity of none, and some have no identity.
local MERGES = {
  ["4 bytes"] = {
    { UINT, "return old + x + 12345u;", "old[1] + x[1] + 12345" },
    { INT, "return (old | 1) * (x | 1);", "(old[1] | 1) * (x[1] | 1)" },
    { FLOAT, "return max(min(old, x), 3.0);", "max(min(old[1], x[1]), 3)" },
  },
  ["8 bytes"] = {
    { UINT64, "return (old | 1ul) * (x | 1ul);", "(old[1] | 1) * (x[1] | 1)" },
    { UVEC2, "return uvec2(old.x + x.x + 1u, (old.y ^ x.y) | 4u);", "old[1] + x[1] + 1, old[2] ~ x[2] | 4" },
    {
      { FLOAT, UINT },
      "return x.a < old.a || (x.a == old.a && x.b < old.b) ? x : old;",
      "min(old[1], x[1]), (x[1] < old[1] or x[1] == old[1] and x[2] < old[2]) and x[2] or old[2]",
    },
  },
  ["more bytes"] = {
    {
      UVEC3,
      "return uvec3(old.x + x.x + 1u, old.y + x.y + (old.x + 1u) * (x.x + 1u), min(old.z, x.z));",
      "old[1] + x[1] + 1, old[2] + x[2] + (old[1] + 1) * (x[1] + 1), min(old[3], x[3])",
    },
    {
      { INT, INT64, UINT },
      "if (x.a == old.a) { old.b += x.b; old.c += x.c + 1u; } return x.a > old.a ? x : old;",
      "table.unpack(x[1] == old[1] and { x[1], old[2] + x[2], old[3] + x[3] + 1 } or x[1] > old[1] and x or old)",
    },
  },
}

for size, cases in pairs(MERGES) do
  for _, container in ipairs({ "scalar", "array", "map" }) do
    patterns[("a merge of %s in %s"):format(size, container)] = function(kernel, atomic)
      local of, body, results = table.unpack(pick(cases))
      contain(atomic, of.name and of or atomics.struct(kernel, "Of_" .. atomic.name, of), container)
      by_formula(kernel, atomic, "merge", define(kernel, atomic, body), results)
    end
  end
end

patterns["a merge by GLSL's min"] = function(kernel, atomic)
  contain(atomic, pick({ INT, UINT, FLOAT }))
  by_formula(kernel, atomic, "merge", "min", "min(old[1], x[1])")
end

return patterns
