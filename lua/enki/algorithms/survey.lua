--- Looks at keys before they are grouped, by shaders/algorithms/survey.glsl.
local common = require("enki.algorithms.common")
local core = require("enki.core")
local embedded = require("enki.embedded")
local memoize = require("enki.memoize")
local types = require("enki.types")

local classes = core.classes

local survey = {}

-- Chao's estimate is a lower bound. On keys with a long tail, such as Zipf's, it is short by up to about this factor.
local LONG_TAIL = 32
-- Keys that fill this many stretches can still escape the sample.
local UNSEEN_STRETCHES = 4

---@class enki.Survey
---@field least integer the least order
---@field shift integer every order is a multiple of 2^shift
---@field steps integer from the least order to the greatest, in such multiples; unsigned
---@field is_sorted boolean
---@field most_distinct? integer from a sample: a generous guess for all the keys, which can be too low

---@type fun(element: enki.Type): enki.Type, enki.Type, enki.Kernel, enki.Kernel
local kernels_for = memoize(function(element)
  local define, uint = common.describe_bits(element), types.named.uint
  define.Survey = types.struct("Survey", {
    { name = "inverted_least", type = define.WORD },
    { name = "greatest", type = define.WORD },
    { name = "bits_set", type = define.WORD },
    { name = "descends", type = uint },
    -- These count the keys that were drawn at least so often.
    { name = "drawn_once", type = uint },
    { name = "drawn_twice", type = uint },
    { name = "drawn_thrice", type = uint },
  })
  return define.WORD, define.Survey, embedded("algorithms/survey", define)
end)

---@param raw table<string, integer>
---@param word enki.Type
---@return enki.Survey
local function decode(raw, word)
  local least, shift = ~raw.inverted_least & ~(-1 << 8 * word.size), 0
  while raw.bits_set ~= 0 and raw.bits_set >> shift & 1 == 0 do
    shift = shift + 1
  end
  return { least = least, shift = shift, steps = raw.greatest - least >> shift, is_sorted = raw.descends == 0 }
end

---@param bits enki.GpuVec the keys, viewed as unsigned integers; not empty
---@param element enki.Type
---@return enki.Survey
function survey.all(bits, element)
  local word, record, measure = kernels_for(element)
  local noted <close> = classes.GpuAtomic.constructors.new(record)
  measure(bits, bits, noted)
  return decode(noted:get(), word)
end

---@param bits enki.GpuVec the keys, viewed as unsigned integers; at least 4
---@param element enki.Type
---@return enki.Survey
function survey.sample(bits, element)
  local word, record, _, draw = kernels_for(element)
  -- With this many draws, some keys repeat even if each fills only a few places.
  local draws = math.floor(2 * math.sqrt(#bits))
  local stretch = #bits // draws
  local drawn <close> = classes.GpuAtomicMap.constructors.new(word, "uint", draws)
  local noted <close> = classes.GpuAtomic.constructors.new(record)
  draw:run(draws, bits, stretch, drawn, noted)
  local raw = noted:get()
  local found, seen = decode(raw, word), raw.drawn_once
  local singles, doubles = seen - raw.drawn_twice, raw.drawn_twice - raw.drawn_thrice
  local chao = seen + singles * singles // (2 * doubles + 2)
  found.most_distinct = math.min(seen + singles * stretch, LONG_TAIL * chao) + UNSEEN_STRETCHES * stretch
  return found
end

return survey
