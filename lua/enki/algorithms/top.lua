--- v:top, by shaders/algorithms/top_few.glsl and top_many.glsl.
local common = require("enki.algorithms.common")
local compact = require("enki.algorithms.compact")
local core = require("enki.core")
local embedded = require("enki.embedded")
local errors = require("enki.errors")
local memoize = require("enki.memoize")
local ranks = require("enki.algorithms.ranks")
local types = require("enki.types")

local ROWS, WIDTH, LEAST_HEAT_BITS, MOST_HEAT_BITS = 16, 64, 4, 8

--- Inverting these bits negates a float and reverses the integers. So the best has the least order, and NaN is last.
---@param element enki.Type
---@return integer
local function flip_of(element)
  return element.number == "float" and 1 << 8 * element.size - 1 or ~(-1 << 8 * element.size)
end

---@param element enki.Type
---@return table<string, any>
local function describe(element)
  local define = common.describe_bits(element)
  define.FLIP = ("0x%xul"):format(flip_of(element))
  return define
end

--- The cells of the tile that picks the best, the items that it holds, and the most that it picks. With a k closer to
--- the cells, their own best entries would rule out too few others.
---@type fun(): integer, integer, integer
local tournament_tile = memoize(function()
  local device = common.device()
  -- The full tile takes 24 KiB of shared memory for its finalists.
  local threads = device.max_tile_cells >= 256 and device.shared_memory >= 32768 and 256 or 128
  return threads, threads * ROWS, threads // 2
end)

---@type fun(element: enki.Type, is_first: boolean): enki.Type, enki.Kernel, enki.Kernel
local tournament_kernels = memoize(function(element, is_first)
  local define, threads, _, most = describe(element), tournament_tile()
  define.THREADS, define.ROWS, define.WIDTH, define.MOST = threads, ROWS, WIDTH, most
  define.ENTRY, define.IS_FIRST = types.vector(define.WORD, 2), is_first and 1 or nil
  return define.ENTRY, embedded("algorithms/top_few", define)
end)

---@type fun(element: enki.Type): enki.Type, enki.Kernel, enki.Kernel, enki.Kernel, enki.Kernel
local gathering_kernels = memoize(function(element)
  local define = compact.describe(describe(element))
  define.Search = ranks.SEARCH
  return define.WORD, embedded("algorithms/top_many", define)
end)

--- One round of the tournament, with all those after it.
---@param items enki.GpuVec
---@param element enki.Type
---@param span_bits integer each item stands for 2^span_bits elements
---@param elements enki.GpuVec
---@param indices enki.GpuVec
local function play(items, element, span_bits, elements, indices)
  local entry, run_heats, pick_best = tournament_kernels(element, span_bits == 0)
  local count, heat_bits, threads, block = #items, 0, tournament_tile()
  if count > block then
    local enough, most =
      common.log2_up(common.groups(count, block)), common.log2_up(block // #indices + 1) - 1
    heat_bits = math.min(math.max(enough, LEAST_HEAT_BITS), most, MOST_HEAT_BITS)
    local stretch = WIDTH << heat_bits
    local heats = count // stretch * WIDTH + math.min(count % stretch, WIDTH)
    local winners <close> = core.uninitialized_vec(entry, heats)
    run_heats(items, heat_bits, winners)
    play(winners, element, span_bits + heat_bits, elements, indices)
  end
  pick_best:run_unchecked(threads, items, heat_bits, span_bits + heat_bits, indices, elements)
end

--- Sorts the k best, or all of them if that is little more.
---@param bits enki.GpuVec
---@param element enki.Type
---@param elements enki.GpuVec
---@param indices enki.GpuVec
local function select_and_sort(bits, element, elements, indices)
  local word, gather_all, fetch, count_passing, place_passing = gathering_kernels(element)
  local k, _, block = #indices, tournament_tile()
  local kept = (#bits <= block or k > #bits // 4 * 3) and #bits or k
  local orders <close> = core.uninitialized_vec(word, kept)
  local origins <close> = core.uninitialized_vec("int", kept)
  if kept == #bits then
    gather_all(bits, orders, origins)
  else
    local searches <close>, tallies = ranks.search(bits, element, flip_of(element), { k - 1 })
    tallies:free()
    local _ <close> = compact.run({
      count_passing = count_passing,
      place_passing = place_passing,
      length = 2 * #bits,
      tested = { bits, searches },
      room = k,
      placed = function()
        return { orders, origins }
      end,
    })
  end
  orders:sort(origins)
  fetch:run(k, origins, bits, elements, indices)
end

---@param vec enki.GpuVec
---@param k integer
---@return enki.GpuVec greatest
---@return enki.GpuVec indices
return function(vec, k)
  local element, whole = common.number(vec, "top"), type(k) == "number" and math.tointeger(k)
  if not whole or whole < 0 then
    errors.raise("argument", ("top takes a whole number from 0 up, not %s"):format(errors.describe(k)))
  end
  k = math.min(whole --[[@as integer]], #vec)
  local greatest, indices = core.uninitialized_vec(element, k), core.uninitialized_vec("int", k)
  if k > 0 then
    local key, _, _, most = "u" .. 8 * element.size, tournament_tile()
    local bits <close> = vec:view(key)
    local elements <close> = greatest:view(key)
    core.flow(function()
      if k <= most then
        play(bits, element, 0, elements, indices)
      else
        select_and_sort(bits, element, elements, indices)
      end
    end)
  end
  return greatest, indices
end
