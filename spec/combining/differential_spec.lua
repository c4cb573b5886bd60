local device = require("spec.support.device")
local enki = require("enki")
local random_kernel = require("spec.support.random_kernel")
local random_value = require("spec.support.random.values").random_value
local serial_order = require("spec.support.serial_order")
local support = require("spec.support")
local variant = require("spec.support.variant")

-- The patterns of each kernel's atomics, from spec/support/random. The seeds take these in turn.
local RECIPES = {
  { others = 3, queues = 2 },
  { "a family", "a family", "a 64-bit family", others = 3, queues = 1 },
  { "tickets", others = 1, queues = 0 },
  { "cursors", "64-bit tickets", "a family" },
  { "64-bit cursors", "results of fetch_min", "results of fetch_or" },
  { "results in a loop", "results anywhere" },
  { "results that steer", "cursors" },
  { "results of fetch_max", "results of fetch_xor", "runs" },
  { "few keys", "many keys", "zeros by key" },
  { "a guard", "a guard by key", "a backward guard", "wide counts" },
  { "constant indices", "2k and 2k + 1", "3k to 3k + 2" },
  { "fields of scalar", "fields of array" },
  { "fields of map", "nested fields" },
  { "an update of a number", "an update of fields", "an update of nested fields" },
  {
    "an update that adds another field",
    "an update that swaps its fields",
    "an update that subtracts the old value",
    "an update that adds a multiple of itself",
    "an update that adds and then clamps",
    "an update that adds under a condition",
    "an update that compares as another type",
    "an update that overwrites a field",
    others = 1,
    queues = 0,
  },
  { "a merge of 4 bytes in scalar", "a merge of 8 bytes in array", "a merge of more bytes in map" },
  { "a merge of 4 bytes in array", "a merge of 8 bytes in map", "a merge of more bytes in scalar" },
  {
    "a merge of 4 bytes in map",
    "a merge of 8 bytes in scalar",
    "a merge of more bytes in array",
    "a merge by GLSL's min",
  },
}

-- For a longer search: ENKI_SEEDS=1000 scripts/test spec/combining/differential_spec.lua
local SEEDS = tonumber(os.getenv("ENKI_SEEDS")) or #RECIPES
-- A pose compiles slowly, so each takes every other recipe. Either half has a pose on Mesa 22 and one on Mesa 26.
local STRIDE = device.POSE and not os.getenv("ENKI_SEEDS") and 2 or 1
-- Elements on both sides of each slice, which no run may change.
local MARGIN = 16
local PERIOD = 1009
local AS_WRITTEN = { combine = false }

local function pack(of, values, first, last)
  local parts = {}
  for i = first, last do
    parts[#parts + 1] = string.pack(of.format, table.unpack(values[i]))
  end
  return table.concat(parts)
end

-- What a parameter starts with: values, which repeat, and the same as bytes. Element 0 is the slice's first.
-- A map's first value is its initial one.
local function starting_data(parameter, cells, is_aligned)
  local length = parameter.role == "atomic" and (parameter.length or 1) or cells
  local before = is_aligned and MARGIN or math.random(MARGIN - 1)
  local total = before + length + MARGIN
  local values = support.list(math.min(total, PERIOD), function()
    return random_value(parameter.type)
  end)
  local bytes = pack(parameter.type, values, 1, #values):rep(total // #values + 1)
  return {
    values = values,
    before = before,
    length = length,
    bytes = bytes:sub(1, total * parameter.type.size),
  }
end

-- A 64-bit checksum of items of up to 16 bytes, which ignores their order. Sorting millions would be slow.
local function unordered_checksum(bytes, size)
  local format, unpack, sum = size > 8 and "<i8I" .. size - 8 or "<I" .. size, string.unpack, 0
  for at = 1, #bytes, size do
    local low, high = unpack(format, bytes, at)
    local mixed = (low + 1) * 0x9e3779b97f4a7c15
    mixed = (mixed ~ mixed >> 32 ~ (size > 8 and high or 0)) * 0xbf58476d1ce4e5b9
    sum = sum + (mixed ~ mixed >> 29)
  end
  return sum
end

local function argument_for(parameter, of, input, cells)
  if parameter.role == "append" then
    return enki.GpuQueue.new(of, cells * random_kernel.MOST_PUSHES)
  end
  local whole = enki.GpuVec.from_bytes(of, input.bytes)
  if parameter.key then
    return enki.GpuAtomicMap.new(parameter.key.name, of, parameter.length, whole:get(1))
  elseif parameter.length == false then
    return enki.GpuAtomic.new(of, whole:get(input.before + 1)), whole
  end
  return whole:slice(input.before + 1, input.before + input.length), whole
end

-- The entries' values in the order of their keys, and those keys as text.
local function by_key(entries)
  local keys = support.sorted_keys(entries)
  return support.list(#keys, function(i)
    return entries[keys[i]]
  end), table.concat(keys, " ")
end

-- Both `on_device` and `in_lua` return the `bytes` of each parameter afterwards, and a map's `keys`.
local function on_device(kernel, options, inputs, cells, salt)
  local structs, arguments, wholes, types = {}, {}, {}, {}
  for _, struct in ipairs({ enki.struct(kernel.structs) }) do
    structs[struct.name] = struct
  end
  for i, parameter in ipairs(kernel.parameters) do
    types[i] = structs[parameter.type.name] or parameter.type.name
    arguments[i], wholes[i] = argument_for(parameter, types[i], inputs[i], cells)
  end
  enki.kernel(kernel.source, options):run(cells, salt, table.unpack(arguments))
  return support.list(#arguments, function(i)
    if kernel.parameters[i].key then
      local values, keys = by_key(arguments[i]:to_table())
      return { bytes = enki.GpuVec.new(types[i], values):to_bytes(), keys = keys }
    elseif kernel.parameters[i].length == false then
      wholes[i]:set(inputs[i].before + 1, arguments[i]:get())
    end
    return { bytes = (wholes[i] or arguments[i]:to_vec()):to_bytes() }
  end)
end

-- Its elements appear as they are first used.
local function lua_container(parameter, input)
  return setmetatable({ initial = parameter.key and input.values[1] or false }, {
    __index = function(elements, at)
      elements[at] =
        { table.unpack(input.values[parameter.key and 1 or (at + input.before) % #input.values + 1]) }
      return elements[at]
    end,
  })
end

local function lua_result(parameter, input, elements)
  if parameter.role == "append" then
    return { bytes = pack(parameter.type, elements, 1, #elements) }
  elseif not parameter.key then
    return { bytes = pack(parameter.type, elements, -input.before, input.length + MARGIN - 1) }
  end
  local entries = {}
  for slot = 0, parameter.length - 1 do
    entries[parameter.key_of(slot)] = rawget(elements, slot)
  end
  local values, keys = by_key(entries)
  return { bytes = pack(parameter.type, values, 1, #values), keys = keys }
end

-- Each operation whose result is used gets the one that it got on the device, in `observed`. Asserts that
-- those are the results of some serial order.
local function in_lua(kernel, inputs, cells, salt, observed, what)
  local state = { observed = {}, histories = {} }
  for i, parameter in ipairs(kernel.parameters) do
    state[parameter], state.histories[parameter] = lua_container(parameter, inputs[i]), {}
    state.observed[parameter] = parameter.is_log
      and function(cell, count)
        local at = (inputs[i].before + cell) * parameter.type.size + 1
        return (select(count, string.unpack(parameter.type.format, observed[i].bytes, at)))
      end
  end
  kernel.run(state, cells, salt)
  return support.list(#inputs, function(i)
    local parameter = kernel.parameters[i]
    for slot, history in pairs(state.histories[parameter]) do
      local flaw = serial_order.flaw(history, state[parameter][slot][1])
      if flaw then
        error(("%s: at element %d of %s, %s, in\n%s"):format(what, slot, parameter.name, flaw, kernel.source))
      end
    end
    return lua_result(parameter, inputs[i], state[parameter])
  end)
end

local function first_difference(parameter, expected, actual)
  local size = parameter.type.size
  if #expected ~= #actual then
    return ("%d elements, not %d"):format(#actual // size, #expected // size)
  elseif expected == actual then
    return nil
  elseif parameter.role == "append" then
    return unordered_checksum(expected, size) ~= unordered_checksum(actual, size) and "other items" or nil
  end
  -- Padding may differ, so compare the scalars.
  for at = 1, #expected, size do
    local wanted = table.concat({ string.unpack(parameter.type.format, expected, at) }, " ")
    local got = table.concat({ string.unpack(parameter.type.format, actual, at) }, " ")
    if wanted ~= got then
      return ("element %d of the whole vec is %s, not %s"):format(at // size, got, wanted)
    end
  end
end

-- The total that every serial order leaves in the logs.
local function balance(kernel, results)
  local total, unpack = 0, string.unpack
  for i, parameter in ipairs(kernel.parameters) do
    local size, bytes = parameter.type.size, results[i].bytes
    for at = size * 3 // 4 + 1, parameter.is_log and #bytes or 0, size do
      total = total + unpack("<I4", bytes, at)
    end
  end
  return total & 0xffffffff
end

local function assert_same(kernel, expected, actual, what, is_other_order)
  for i, parameter in ipairs(kernel.parameters) do
    if not (parameter.is_log and is_other_order) then
      local difference = expected[i].keys ~= actual[i].keys and "other keys"
        or first_difference(parameter, expected[i].bytes, actual[i].bytes)
      assert.is_nil(difference, ("%s: %s differs in\n%s"):format(what, parameter.name, kernel.source))
    end
  end
  if is_other_order then
    local message = ("%s: the results are of no serial order in\n%s"):format(what, kernel.source)
    assert.equal(balance(kernel, expected), balance(kernel, actual), message)
  end
end

-- Only many cells fill a GPU, and so take its widest paths. A CPU needs enough to stage pushes. Lua, and
-- updates that take turns, have time only for as many as just fill it.
local function many_cells(kernel)
  local most = enki.device().kind == "gpu" and device.MANY - 1 or 32800
  local is_slow = kernel.depends_on_order or device.IS_FAST and kernel.is_contended
  return (is_slow and (device.IS_FAST and 280000 or 32800) or most) + math.random(0, 3600) * 2 + 1
end

local function compare(kernel, cells, comparison)
  local salt, is_aligned = math.random(0, 0xffffffff), math.random(3) > 1
  local inputs = support.list(#kernel.parameters, function(i)
    return starting_data(kernel.parameters[i], cells, is_aligned)
  end)
  local options = comparison == "as written, against Lua" and AS_WRITTEN or {}
  local actual, what = on_device(kernel, options, inputs, cells, salt), cells .. " cells " .. comparison
  if comparison == "combined, against as written" then
    assert_same(kernel, on_device(kernel, AS_WRITTEN, inputs, cells, salt), actual, what, true)
  else
    assert_same(kernel, in_lua(kernel, inputs, cells, salt, actual, what), actual, what)
  end
end

describe("a generated kernel gives the same results combined, as written and in Lua:", function()
  for seed = variant * #RECIPES + 1 + variant % STRIDE, variant * #RECIPES + SEEDS, STRIDE do
    local recipe = RECIPES[(seed - 1) % #RECIPES + 1]
    it(("seed %d, with %s"):format(seed, recipe[1] or "queues"), function()
      math.randomseed(seed)
      local kernel = random_kernel.new(recipe)
      local few, some, many = math.random(0, 300) * 2 + 1, math.random(2100, 3000) * 2 + 1, many_cells(kernel)
      -- Each size costs a compile, so lavapipe takes only one of the two smaller.
      if device.IS_FAST then
        compare(kernel, few, "as written, against Lua")
      end
      for _, cells in ipairs(device.IS_FAST and { few, some } or { math.random(3) == 1 and few or some }) do
        compare(kernel, cells, "combined, against Lua")
      end
      compare(
        kernel,
        many,
        kernel.depends_on_order and "combined, against Lua" or "combined, against as written"
      )
    end)
  end
end)
