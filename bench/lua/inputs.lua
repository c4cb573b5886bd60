--- The inputs and digests in plain Lua. inputs.glsl explains them.
local inputs = {}

local WORD_MASK = 0xffffffff
-- cuda/loop_trial.cuh and python/inputs.py have the same probes.
local PROBE_COUNT = 128

-- Every fraction is a multiple of this.
inputs.FRACTION_STEP = 2 ^ -24

---@param h integer
---@return integer
local function scramble(h)
  h = (h ~ (h >> 16)) * 0x85ebca6b & WORD_MASK
  h = (h ~ (h >> 13)) * 0xc2b2ae35 & WORD_MASK
  return h ~ (h >> 16)
end
inputs.scramble = scramble

---@type table<string, fun(i: integer): integer>
local WORD_AT = {
  uniform = scramble,
  equal = function()
    return 0xc0000000
  end,
  zipf = function(i)
    local h = scramble(i)
    local octave = 1 << ((h >> 20) % 20)
    return (octave | (h & (octave - 1))) * 0x9e3779b1 & WORD_MASK
  end,
}

---@param word integer
---@return number
local function fraction_of(word)
  return (word >> 8) * inputs.FRACTION_STEP
end

---@param i integer
---@return integer
local function side_word_at(i)
  return scramble(~i & WORD_MASK)
end

---@param i integer From 0.
---@return number element Of the uniform `floats`.
function inputs.fraction_at(i)
  return fraction_of(scramble(i))
end

---@param i integer From 0.
---@return number element Of `side_floats`.
function inputs.side_fraction_at(i)
  return fraction_of(side_word_at(i))
end

---@param count integer
---@param word_at fun(i: integer): integer
---@return number[]
local function fractions(count, word_at)
  local values = {}
  for i = 1, count do
    values[i] = fraction_of(word_at(i - 1))
  end
  return values
end

---@param job Job
---@return number[]
function inputs.floats(job)
  return fractions(job.elements, WORD_AT[job.distribution])
end

---@param job Job
---@return number[]
function inputs.side_floats(job)
  return fractions(job.elements, side_word_at)
end

---@param number number
---@return integer word An integer itself; a float's bits, once rounded to 32 of them.
local function word_of(number)
  return math.type(number) == "integer" and number or (string.unpack("I4", string.pack("f", number)))
end

---@param position integer From 0.
---@return integer
function inputs.position_weight(position)
  return (scramble((position + 1) & WORD_MASK) - scramble(position)) & WORD_MASK
end

---@param numbers number[]
---@return integer[] result Their ordered digest alone.
function inputs.ordered_result(numbers)
  local digest = 0
  for i, number in ipairs(numbers) do
    digest = digest + word_of(number) * inputs.position_weight(i - 1)
  end
  return { digest }
end

---@param values table<integer, integer> By key. The two halves of a 64-bit key are folded into one.
---@return integer[] result Their digest alone.
function inputs.keyed_result(values)
  local digest = 0
  for key, value in pairs(values) do
    digest = digest + value * inputs.position_weight((key ~ key >> 32) & WORD_MASK)
  end
  return { digest }
end

---@param numbers number[]
---@return integer
function inputs.unordered_digest(numbers)
  local digest = 0
  for _, number in ipairs(numbers) do
    digest = digest + scramble(word_of(number))
  end
  return digest
end

---@param number number
---@return number rounded The nearest 32-bit float.
function inputs.rounded(number)
  return (string.unpack("f", string.pack("f", number)))
end

---@param length integer
---@param value_at fun(i: integer): number From 0.
---@return number[] values The last, the first, then scattered ones.
function inputs.probe(length, value_at)
  local values = { value_at(length - 1) }
  for i = 0, PROBE_COUNT - 2 do
    values[#values + 1] = value_at(scramble(i) % length)
  end
  return values
end

return inputs
