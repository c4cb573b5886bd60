-- Patterns whose updates ignore their results, with one family for each element or field.
local atomics = require("spec.support.random.atomics")
local list = require("spec.support").list
local values = require("spec.support.random.values")

local random, pick = math.random, values.pick
local INT, UINT, FLOAT, INT64 = atomics.INT, atomics.UINT, atomics.FLOAT, atomics.INT64
local UINT64, VEC3, NUMBERS, LENGTHS = atomics.UINT64, atomics.VEC3, atomics.NUMBERS, atomics.LENGTHS
local MIN, MAX, OF_NUMBERS = atomics.MIN, atomics.MAX, atomics.OF_NUMBERS
local contain, call, apply = atomics.contain, atomics.call, atomics.apply

local patterns = {}

-- An update of one field, which ignores its result.
local function update_field(kernel, atomic, place, field, family)
  local name = pick(family)
  local text, operand = atomics.operand_for(kernel, field.type, name)
  return call(place .. field.path, name, text) .. ";",
    function(state, slot)
      apply(name, field, state[atomic][slot], operand(state))
    end
end

local function by_fields(atomic, family)
  local fields = atomic.type.fields
  local families = list(#fields, function(i)
    return family or atomics.family_for(fields[i].type)
  end)
  atomics.use_an_element(atomic, function(kernel, place)
    local texts, runs, skipped = {}, {}, #fields > 2 and random(2 * #fields)
    for i, field in ipairs(fields) do
      if i ~= skipped then
        texts[#texts + 1], runs[#runs + 1] = update_field(kernel, atomic, place, field, families[i])
      end
    end
    return table.concat(texts, " "),
      function(state, slot)
        for _, run in ipairs(runs) do
          run(state, slot)
        end
      end
  end)
end

patterns["a family"] = function(_, atomic)
  contain(atomic, pick(NUMBERS), pick({ "scalar", "array", "array" }))
  by_fields(atomic)
end

patterns["a 64-bit family"] = function(_, atomic)
  contain(atomic, pick({ INT64, UINT64 }), pick({ "scalar", "array" }))
  by_fields(atomic)
end

patterns["runs"] = function(_, atomic)
  contain(atomic, pick({ FLOAT, FLOAT, VEC3, UINT, INT64 }), "array", pick({ 1000, 20011, 70001 }), "runs")
  by_fields(atomic, random(3) > 1 and { "fetch_add" } or nil)
end

patterns["wide counts"] = function(_, atomic)
  contain(atomic, pick({ INT, UINT }), "array", random(1 << 14, 1 << 16), pick({ "even", "skewed" }))
  by_fields(atomic, { "inc" })
end

for name, lengths in pairs({ ["few keys"] = { 3, 6, 100 }, ["many keys"] = { 3001, 20011 } }) do
  patterns[name] = function(_, atomic)
    contain(atomic, pick(NUMBERS), "map", pick(lengths))
    by_fields(atomic)
  end
end

patterns["zeros by key"] = function(_, atomic)
  contain(atomic, pick(NUMBERS), "map", pick({ 6, 1000 }), "even")
  atomics.use_an_element(atomic, function(kernel, place)
    local text, operand = atomics.small(kernel, atomic.type, 0, 1)
    return call(place, "fetch_add", text) .. ";",
      function(state, slot)
        apply("fetch_add", atomic.type.fields[1], state[atomic][slot], operand(state))
      end
  end)
end

for _, container in ipairs({ "scalar", "array", "map" }) do
  patterns["fields of " .. container] = function(kernel, atomic)
    contain(atomic, atomics.random_struct(kernel, atomic, false), container)
    by_fields(atomic)
  end
end

patterns["nested fields"] = function(kernel, atomic)
  contain(atomic, atomics.random_struct(kernel, atomic, true))
  by_fields(atomic)
end

-- Element i of each `stride` has a family of its own. `indices` are the forms of its index.
local function interleaved(atomic, stride, groups, indices)
  contain(atomic, pick(NUMBERS), "array", stride * groups + random(0, 2))
  local field, families =
    atomic.type.fields[1], { OF_NUMBERS[1], pick({ MIN, MAX }), atomics.family_for(atomic.type) }
  function atomic.use(kernel)
    local slot_text, slot = atomics.slot_below(kernel, groups, atomic.spread)
    local texts, runs = {}, {}
    for i = 1, stride do
      local index = pick(indices):gsub("%u", { N = stride, I = i - 1 }):gsub(" %+ 0u?$", "")
      texts[i], runs[i] =
        update_field(kernel, atomic, ("%s[%s]"):format(atomic.name, index), field, families[i])
    end
    return ("{ uint slot = %s; %s }"):format(slot_text, table.concat(texts, " ")),
      function(state)
        for i, run in ipairs(runs) do
          run(state, stride * slot(state) + i - 1)
        end
      end
  end
end

patterns["constant indices"] = function(_, atomic)
  interleaved(atomic, random(2, 3), 1, { "I", "Iu" })
end

patterns["2k and 2k + 1"] = function(_, atomic)
  interleaved(atomic, 2, pick(LENGTHS), { "Nu * slot + Iu", "N * int(slot) + I" })
end

patterns["3k to 3k + 2"] = function(_, atomic)
  interleaved(atomic, 3, pick(LENGTHS), { "slot * Nu + Iu" })
end

-- A guard that faces the wrong way lets through only what changes nothing. A guard that fails makes no key.
local function guarded(atomic, container, is_backwards)
  contain(atomic, pick(NUMBERS), container)
  local name, less = pick({ "fetch_min", "fetch_max" }), atomic.type.scalars[1].less
  local is_above = (name == "fetch_max") ~= is_backwards
  local guard =
    pick(is_above and { "x > %s.load()", "%s.load() < x" } or { "x < %s.load()", "%s.load() > x" })
  atomics.use_an_element(atomic, function(kernel, place)
    local text, operand = values.value_of(kernel, atomic.type)
    local statement = ("if (%s) %s;"):format(guard:format(place), call(place, name, "x"))
    return ("%s x = %s; %s"):format(atomic.type.name, text, statement),
      function(state, slot)
        local elements = state[atomic]
        local x, held = operand(state), rawget(elements, slot) or elements.initial or elements[slot]
        if is_above and less(held[1], x[1]) or not is_above and less(x[1], held[1]) then
          apply(name, atomic.type.fields[1], elements[slot], x)
        end
      end
  end)
end

patterns["a guard"] = function(_, atomic)
  guarded(atomic, pick({ "scalar", "scalar", "array" }), false)
end

patterns["a guard by key"] = function(_, atomic)
  guarded(atomic, "map", false)
end

patterns["a backward guard"] = function(_, atomic)
  guarded(atomic, pick({ "scalar", "array" }), true)
end

return patterns
