--- The macros of shaders/algorithms/totals.glsl, and the vecs that come of it.
local common = require("enki.algorithms.common")
local compact = require("enki.algorithms.compact")
local core = require("enki.core")
local embedded = require("enki.embedded")
local memoize = require("enki.memoize")
local types = require("enki.types")

local T = types.named

-- In unique_tile.glsl, a cell holds 2^HELD_BITS keys.
local HELD_BITS = 4

---@class enki.Totals
---@field define table<string, any>
---@field results enki.Type[] of the keys, the counts and, with values, the sums, means, minima and maxima
---@field row_size integer the bytes of one element of each
---@field most_in_tile integer the keys that unique_tile.glsl can take
local Totals = {}
Totals.__index = Totals

---@param define table<string, any>
---@param value enki.Type
local function describe_values(define, value)
  local bits, real = common.describe_bits(value), common.device().float64 and T.double or T.float
  define.VALUE, define.RANK, define.VALUE_SIGN = value, bits.WORD, bits.SIGN or "0u"
  define.VALUE_INFINITY, define.VALUE_TO_BITS, define.VALUE_FROM_BITS =
    bits.INFINITY, bits.TO_BITS, bits.FROM_BITS
  if value.number == "float" then
    local result = common.widened(value)
    define.SUM, define.RESULT_SUM, define.MEAN = value == T.double and value or real, result, result
    define.SUMS_FLOATS_AS_DOUBLES = value == T.float and define.SUM ~= value and 1 or nil
  else
    define.SUM = value.number == "signed" and T.int64_t or T.uint64_t
    define.RESULT_SUM, define.MEAN, define.HAS_HIGH = define.SUM, real, value.size == 8 and 1 or nil
  end
  -- One cell adds a stretch's terms in turn, and as floats more than 8 could be off by over 1e-6.
  define.STRETCH = define.SUM == T.float and 8 or 16
  define.Totals = types.struct("Totals", {
    { name = "inverted_least", type = define.RANK },
    { name = "greatest", type = define.RANK },
    { name = "sum", type = define.SUM },
    { name = "count", type = T.uint },
    define.HAS_HIGH and { name = "high", type = define.SUM },
  })
end

---@param name string of a shader that includes totals.glsl
---@return enki.Kernel ...
Totals.kernels = memoize(function(self, name)
  return embedded(name, self.define)
end)

--- Makes the results, and adds to `arguments` those for RESULTS.
---@param count integer
---@param arguments any[]
---@return enki.GpuVec[] results
---@return enki.GpuVec view which the caller frees
function Totals:make_results(count, arguments)
  local results, before = {}, #arguments
  for i, result in ipairs(self.results) do
    results[i] = core.uninitialized_vec(result, count)
    arguments[before + i] = i == 1 and results[i]:view(self.define.KEY) or results[i]
  end
  return results, arguments[before + 1]
end

---@param key enki.Type
---@param value? enki.Type
---@return enki.Totals
return memoize(function(key, value)
  local define = compact.describe(common.describe_bits(key))
  define.Totals, define.WORD_BITS, define.HELD_BITS = T.uint, 8 * define.WORD.size, HELD_BITS
  if value then
    describe_values(define, value)
  end
  local results = { key, T.uint, define.RESULT_SUM, define.MEAN, value, value }
  local row_size = 0
  for _, result in ipairs(results) do
    row_size = row_size + result.size
  end
  local held = define.THREADS << HELD_BITS
  local fits = not value and (held + 2 * define.THREADS) * define.WORD.size <= common.device().shared_memory
  return setmetatable(
    { define = define, results = results, row_size = row_size, most_in_tile = fits and held or 0 },
    Totals
  )
end)
