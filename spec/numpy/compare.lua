-- Checks what a call gave against a value from record.py. All NaNs are alike.
local FORMATS = setmetatable(
  { bool = "I4", float16_t = "I2" },
  { __index = require("spec.algorithms.data").FORMATS }
)

-- Bytes that are skipped at once where they are equal.
local STRETCH = 1024

local function from_half(bits)
  local field, fraction = bits >> 10 & 31, bits & 1023
  local magnitude = field == 31 and (fraction == 0 and math.huge or 0 / 0)
    or (field == 0 and fraction or 1024 + fraction) * 2.0 ^ (math.max(field, 1) - 25)
  return bits >= 0x8000 and -magnitude or magnitude
end

local function agree(expected, found, slack)
  if math.type(expected) ~= "float" or math.type(found) ~= "float" then
    return expected == found and math.type(expected) == math.type(found)
  elseif expected ~= expected then
    return found ~= found
  elseif expected == found then
    return slack ~= nil or 1 / expected == 1 / found
  end
  return slack ~= nil and math.abs(expected) < math.huge and math.abs(expected - found) <= slack
end

local function show(value)
  return math.type(value) == "float" and ("the float %.17g"):format(value) or tostring(value)
end

local function expect(expected, found, what, slack)
  if not agree(expected, found, slack) then
    error(("%s is %s, and NumPy has %s"):format(what, show(found), show(expected)), 0)
  end
end

local function is_queue(resource)
  return tostring(resource):find("^GpuQueue") ~= nil
end

local function compare_vec(expected, found, what, read)
  assert(type(found) == "userdata", ("%s is %s, not a vec"):format(what, show(found)))
  expect(expected.vec, found:type(), "the type of " .. what)
  expect(expected.length, #found, "the length of " .. what)
  local format = FORMATS[expected.scalar]
  local size, slacks = format:packsize(), expected.slack and read(expected.slack)
  local wanted, got = read(expected.bytes), (is_queue(found) and found:to_vec() or found):to_bytes()
  for first = 1, #wanted, STRETCH do
    local last = math.min(first + STRETCH - 1, #wanted)
    for at = first, wanted:sub(first, last) == got:sub(first, last) and 0 or last, size do
      local a, b, index = format:unpack(wanted, at), format:unpack(got, at), (at - 1) // size
      if expected.scalar == "float16_t" then
        a, b = from_half(a), from_half(b)
      end
      local slack = slacks and ("d"):unpack(slacks, 8 * index + 1)
      if not agree(a, b, slack) then
        expect(a, b, ("scalar %d of %s"):format(index + 1, what), slack)
      end
    end
  end
end

-- `read` gives the bytes of a stored array.
local function compare(expected, found, what, read)
  if type(expected) ~= "table" then
    expect(expected, found, what)
  elseif expected.vec then
    compare_vec(expected, found, what, read)
  elseif expected.near then
    expect(expected.near, found, what, expected.slack)
  else
    assert(type(found) == "table", ("%s is %s, not a list"):format(what, show(found)))
    expect(#expected, #found, "the length of " .. what)
    for i, part in ipairs(expected) do
      compare(part, found[i], ("%s[%d]"):format(what, i), read)
    end
  end
end

return compare
