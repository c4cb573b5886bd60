--- Finds the elements at given ranks with no sort, by shaders/algorithms/ranks.glsl.
local common = require("enki.algorithms.common")
local core = require("enki.core")
local embedded = require("enki.embedded")
local memoize = require("enki.memoize")
local types = require("enki.types")

local T = types.named
local constructors = core.classes.GpuVec.constructors

local ranks = {}

local LEAST_DIGIT_BITS, MOST_DIGIT_BITS = 6, 11
-- A level has no more counts than there are elements, and past this many, a quarter as many.
local FREE_COUNTS = 1 << 19
-- With more counts and elements than these, it pays to wait and learn how few nodes a level really has, since fewer
-- counts combine better.
local MANY_COUNTS, MANY_ELEMENTS = 1 << 13, 1 << 23

--- Once it has ended, `bits` and `order` are the element's, after the flip.
ranks.SEARCH = types.struct("Search", {
  { name = "bits", type = T.uint64_t },
  { name = "order", type = T.uint64_t },
  { name = "rank", type = T.uint },
  { name = "entry", type = T.uint },
})

---@param element enki.Type
---@param level? integer for the kernel that counts; without it, the one that picks
---@return enki.Kernel
local kernel_for = memoize(function(element, level)
  local define = common.describe_bits(element)
  define.KEY_BITS, define.LEVEL = 8 * element.size, level
  if not level then
    local lanes, subgroups = common.tile()
    define.Search, define.THREADS, define.SUBGROUPS = ranks.SEARCH, lanes * subgroups, subgroups
    define.MOST_DIGITS = 1 << MOST_DIGIT_BITS
  end
  return (embedded("algorithms/ranks", define))
end)

--- The most searches at once in a vec of this length.
---@param length integer
---@return integer
function ranks.most(length)
  return math.max(length // 4, math.min(length, FREE_COUNTS), 1 << LEAST_DIGIT_BITS) >> LEAST_DIGIT_BITS
end

--- Call it in a flow.
---@param bits enki.GpuVec the elements, viewed as unsigned integers
---@param element enki.Type
---@param flip integer the bits to invert before an element's order is taken
---@param wanted integer[] ranks, from 0
---@return enki.GpuVec searches a Search for each rank
---@return enki.GpuVec tallies of which the first counts the NaNs
function ranks.search(bits, element, flip, wanted)
  local count, lanes, subgroups = #wanted, common.tile()
  local room = LEAST_DIGIT_BITS + common.log2_up(ranks.most(#bits) // count + 1) - 1
  local levels = common.groups(8 * element.size, math.min(room, MOST_DIGIT_BITS))
  local digit_bits = common.groups(8 * element.size, levels)
  local starts = {}
  for i, rank in ipairs(wanted) do
    starts[i] = string.pack("<i8i8I4I4", 0, 0, rank, 0)
  end
  local searches = constructors.from_bytes(ranks.SEARCH, table.concat(starts))
  local entries = 1 + (levels - 1) * count << digit_bits
  local tree <close> = constructors.new("uint", 2 * entries)
  local counts <close> = tree:slice(1, entries)
  local links <close> = tree:slice(entries + 1)
  local tallies, first, nodes = constructors.new("uint", levels), 0, 1
  for level = 0, levels - 1 do
    if nodes << digit_bits > MANY_COUNTS and #bits > MANY_ELEMENTS then
      nodes = tallies[level + 1]
    end
    local counted <close> = counts:slice((first << digit_bits) + 1, first + nodes << digit_bits)
    kernel_for(element, level)(bits, flip, digit_bits, links, first, counted, tallies)
    first, nodes = first + nodes, count
    kernel_for(element):run_unchecked(
      count * lanes * subgroups,
      searches,
      level,
      digit_bits,
      counts,
      links,
      first,
      tallies
    )
  end
  return searches, tallies
end

return ranks
