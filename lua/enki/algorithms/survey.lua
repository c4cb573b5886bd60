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

---@class enki.Extent
---@field least integer the least order
---@field shift integer every order is a multiple of 2^shift
---@field steps integer from the least order to the greatest, in such multiples; unsigned
---@field is_sorted boolean

---@type fun(element: enki.Type): enki.Type, enki.Type, enki.Kernel, enki.Kernel
local kernels_for = memoize(function(element)
  local define = common.describe_bits(element)
  define.Extent = types.struct("Extent", {
    { name = "inverted_least", type = define.WORD },
    { name = "greatest", type = define.WORD },
    { name = "bits_set", type = define.WORD },
    { name = "descends", type = types.named.uint },
  })
  return define.WORD, define.Extent, embedded("algorithms/survey", define)
end)

---@param bits enki.GpuVec the keys, viewed as unsigned integers; not empty
---@param element enki.Type
---@return enki.Extent
function survey.extent(bits, element)
  local word, record, measure = kernels_for(element)
  local extent <close> = classes.GpuAtomic.constructors.new(record)
  measure(bits, bits, extent)
  local found = extent:get()
  local least = ~found.inverted_least & ~(-1 << 8 * word.size)
  local shift = 0
  while found.bits_set ~= 0 and found.bits_set >> shift & 1 == 0 do
    shift = shift + 1
  end
  return {
    least = least,
    shift = shift,
    steps = found.greatest - least >> shift,
    is_sorted = found.descends == 0,
  }
end

--- A generous guess at how many keys are distinct, from a sample. It can be too low.
---@param bits enki.GpuVec the keys, viewed as unsigned integers; at least 4
---@param element enki.Type
---@return integer
function survey.guess_distinct(bits, element)
  local word, _, _, draw = kernels_for(element)
  -- With this many draws, some keys repeat even if each fills only a few places.
  local draws = math.floor(2 * math.sqrt(#bits))
  local stretch = #bits // draws
  local drawn <close> = classes.GpuAtomicMap.constructors.new(word, "uint", draws)
  local repeats <close> = classes.GpuVec.constructors.new("uint", 3)
  draw:run(draws, bits, stretch, drawn, repeats)
  local seen, twice, thrice = table.unpack(repeats:to_table())
  local singles, doubles = seen - twice, twice - thrice
  local chao = seen + singles * singles // (2 * doubles + 2)
  return math.min(seen + singles * stretch, LONG_TAIL * chao) + UNSEEN_STRETCHES * stretch
end

return survey
