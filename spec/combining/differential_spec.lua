local device = require("spec.support.device")
local enki = require("enki")
local random_kernel = require("spec.support.random_kernel")
local support = require("spec.support")

-- For a longer search: ENKI_SEEDS=1000 scripts/test spec/combining/differential_spec.lua
local SEEDS = tonumber(os.getenv("ENKI_SEEDS")) or device.IS_FAST and 40 or 14
-- Elements on both sides of each slice, which no run may change.
local MARGIN = 16
local PERIOD = 1009

local STRUCTS = {}
for _, struct in ipairs({ enki.struct(random_kernel.STRUCTS) }) do
  STRUCTS[struct.name] = struct
end

local function pack(of, values, first, last)
  local parts = {}
  for i = first, last do
    parts[#parts + 1] = string.pack(of.format, table.unpack(values[i]))
  end
  return table.concat(parts)
end

-- What a parameter starts with: values, which repeat, and the same as bytes. Element 0 is the slice's first.
local function starting_data(parameter, cells, is_aligned)
  local length = parameter.role == "atomic" and (parameter.length or 1) or cells
  local before = is_aligned and MARGIN or math.random(MARGIN - 1)
  local total = before + length + MARGIN
  local values = support.list(math.min(total, PERIOD), function()
    return random_kernel.value(parameter.type)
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

-- Both `on_device` and `in_lua` return the bytes of each parameter afterwards.
local function on_device(compiled, kernel, inputs, cells, salt)
  local arguments, wholes = {}, {}
  for i, parameter in ipairs(kernel.parameters) do
    local of, input = STRUCTS[parameter.type.name] or parameter.type.name, inputs[i]
    if parameter.role == "append" then
      arguments[i] = enki.GpuQueue.new(of, cells * random_kernel.MOST_PUSHES)
    else
      wholes[i] = enki.GpuVec.from_bytes(of, input.bytes)
      arguments[i] = wholes[i]:slice(input.before + 1, input.before + input.length)
      if parameter.length == false then
        arguments[i] = enki.GpuAtomic.new(of, arguments[i]:get(1))
      end
    end
  end
  compiled:run(cells, salt, table.unpack(arguments))
  return support.list(#arguments, function(i)
    if kernel.parameters[i].length == false then
      wholes[i]:set(inputs[i].before + 1, arguments[i]:get())
    end
    return (wholes[i] or arguments[i]:to_vec()):to_bytes()
  end)
end

local function in_lua(kernel, inputs, cells, salt)
  local state = {}
  for i, parameter in ipairs(kernel.parameters) do
    local input, values = inputs[i], {}
    for at = -input.before, parameter.role == "append" and -math.huge or input.length + MARGIN - 1 do
      values[at] = { table.unpack(input.values[(at + input.before) % #input.values + 1]) }
    end
    state[parameter] = values
  end
  kernel.run(state, cells, salt)
  return support.list(#inputs, function(i)
    local parameter = kernel.parameters[i]
    local first = parameter.role == "append" and 1 or -inputs[i].before
    return pack(parameter.type, state[parameter], first, #state[parameter])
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

local function assert_same(kernel, expected, actual, what)
  for i, parameter in ipairs(kernel.parameters) do
    local difference = first_difference(parameter, expected[i], actual[i])
    assert.is_nil(difference, ("%s: %s differs in\n%s"):format(what, parameter.name, kernel.source))
  end
end

describe("a generated kernel", function()
  for seed = 1, SEEDS do
    it("gives the same results combined, as written and in Lua: seed " .. seed, function()
      math.randomseed(seed)
      local kernel = random_kernel.new()
      local combined, written = enki.kernel(kernel.source), enki.kernel(kernel.source, { combine = false })
      local sizes = { math.random(0, 300) * 2 + 1, math.random(2100, 5000) * 2 + 1 }
      -- Only many cells fill a GPU, and so take its widest paths. A CPU needs enough to stage pushes.
      sizes[3] = (enki.device().kind == "gpu" and device.MANY - 1 or 32800) + math.random(0, 3600) * 2 + 1
      for _, cells in ipairs(sizes) do
        local salt, is_aligned = math.random(0, 0xffffffff), math.random(3) > 1
        local inputs = support.list(#kernel.parameters, function(i)
          return starting_data(kernel.parameters[i], cells, is_aligned)
        end)
        local expected = on_device(written, kernel, inputs, cells, salt)
        if cells < 100000 then
          assert_same(kernel, in_lua(kernel, inputs, cells, salt), expected, cells .. " cells as written")
        end
        assert_same(
          kernel,
          expected,
          on_device(combined, kernel, inputs, cells, salt),
          cells .. " cells combined"
        )
      end
    end)
  end
end)
