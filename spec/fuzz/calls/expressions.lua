-- The call fuzzer's pending vecs: making them, chaining them, and reducing them.
local World = require("spec.fuzz.calls.model")
local choose = require("spec.fuzz.calls.choose")
local enki = require("enki")
local support = require("spec.support")

local MASK, pick = World.MASK, choose.one_of

-- A link has a formula in the element x, another vec's y and a number k. It is the model's, on numbers, and unless
-- `real` gives another, the device's too. Where it gives nil, the element is dropped.
local LINKS = {
  scale = {
    formula = function(x, _, k)
      return x * k + 1
    end,
  },
  mix = {
    has_y = true,
    formula = function(x, y)
      return x - y ~ x >> 3
    end,
  },
  divide = {
    has_y = true,
    formula = function(x, y, k)
      return k // (x | 1) + y % 1000
    end,
  },
  map = {
    has_y = true,
    formula = function(x, y, k)
      return math.max(x, y) + k
    end,
    real = function(v, y, k)
      local names = { y = y, k = k }
      local mapped = v:map("max(x, y) + k", names)
      names.y, names.k = v, 0
      return mapped
    end,
  },
  pasted = {
    formula = function(x, _, k)
      return x ~ k % 1000
    end,
    real = function(v, _, k)
      return enki.map(("v ^ %du"):format(k % 1000), { v = v })
    end,
  },
  filter = {
    formula = function(x, _, k)
      return x >= k // 4 and x or nil
    end,
    real = function(v, _, k)
      return v:filter("x >= least", { least = k // 4 })
    end,
  },
  filter_by_other = {
    has_y = true,
    formula = function(x, y)
      return y % 4 ~= 1 and x or nil
    end,
    real = function(v, y)
      return v:filter("y % 4u != 1u", { y = y })
    end,
  },
}
local LINK_NAMES = support.sorted_keys(LINKS)

-- The few chains: what each link leads to.
local FIRST_LINKS = { "mix", "map", "filter_by_other" }
local NEXT_LINKS = { mix = "filter", filter = "scale", map = "pasted" }

-- A vec that is not pending, since it has been viewed.
local function settled(world, vec)
  return vec.link and world:slice(vec, 1, vec.length) or vec
end

-- Some vec of this one's length.
local function partner(world, vec)
  local other = pick(world.vecs)
  if other.length > vec.length then
    return choose.part_of(world, other, vec.length)
  end
  other = other.length == vec.length and other or vec
  return world.has_any_chain and other or settled(world, other)
end

local function linked(world, vec, name)
  local link, k = LINKS[name], choose.word()
  local other = link.has_y and partner(world, vec) or vec
  local values, ys = {}, World.values(other)
  for i, x in ipairs(World.values(vec)) do
    local value = link.formula(x, ys[i], k)
    values[#values + 1] = value and value & MASK
  end
  local result = World.vec((link.real or link.formula)(vec.real, other.real, k), values)
  result.link = name
  return result
end

-- The end of a chain that is one link longer, or more, with nothing but the chain to hold the vecs on the way.
local function lengthened(world, vec)
  repeat
    if world.has_any_chain then
      vec = linked(world, vec, pick(LINK_NAMES))
    elseif NEXT_LINKS[vec.link] then
      vec = linked(world, vec, NEXT_LINKS[vec.link])
    else
      return linked(world, settled(world, vec), pick(FIRST_LINKS))
    end
  until math.random(3) > 1
  return vec
end

local WORK, OTHERS = {}, {}

function WORK.compute(world)
  local vec = pick(world.vecs)
  world.last_read = vec
  world:keep(lengthened(world, math.random(3) > 1 and vec or choose.part_of(world, vec, vec.length // 2)))
end

function WORK.component(world)
  local vec = settled(world, choose.vec(world))
  local halves = vec.real:view("u16vec2").y
  local result = World.vec(halves:map("x", "uint"), World.values(vec))
  World.update(result, function(x)
    return x >> 16
  end)
  result.link = "component"
  world:keep(result)
end

function WORK.take(world)
  local vec = choose.vec(world)
  local places = support.list(vec.length, function()
    return math.random(0, vec.length * world.block - 1)
  end)
  local indices = World.vec(enki.GpuVec.from_bytes("uint", world:bytes(places)), places)
  local values = World.values(vec)
  local taken = World.vec(vec.real:take(indices.real), World.values(indices))
  World.update(taken, function(place)
    return values[place // world.block + 1]
  end)
  taken.link = "take"
  world:keep(indices)
  world:keep(taken)
end

local function keep_doubled(world, real, items)
  world:keep_bag(
    real:map("x + x"),
    support.list(#items, function(i)
      return 2 * items[i] & MASK
    end)
  )
end

function WORK.map_queue(world)
  local queue = pick(world.queues)
  keep_doubled(world, queue.real, queue.items)
  if math.random(3) == 1 then
    queue.real:clear()
    queue.items = { choose.word() }
    queue.real:push(queue.items[1])
  elseif math.random(2) == 1 then
    queue.items = support.list(math.random(9), choose.word)
    queue.real:write(queue.items)
  end
end

function WORK.map_bins(world)
  keep_doubled(world, world.bins.real, world.bins.counts)
end

function WORK.map_values(world)
  local map, values = pick(world.maps), {}
  for _, value in pairs(map.entries) do
    values[#values + 1] = value
  end
  keep_doubled(world, map.real:values(), values)
end

local REDUCTIONS = {}

function REDUCTIONS.length(world, real, values)
  World.expect(#values * world.block, #real, "a length")
end

function REDUCTIONS.sum(world, real, values)
  local sum = 0
  for _, x in ipairs(values) do
    sum = sum + x * world.block
  end
  World.expect(sum, real:sum(), "a sum")
end

function REDUCTIONS.argmax(world, real, values)
  if #values == 0 then
    return World.refused("argument", real.argmax, real)
  end
  local best = 1
  for i, x in ipairs(values) do
    best = x > values[best] and i or best
  end
  World.expect((best - 1) * world.block + 1, real:argmax(), "an argmax")
end

function REDUCTIONS.histogram(world, real, values)
  local counts = { 0, 0, 0, 0 }
  for _, x in ipairs(values) do
    counts[(x >> 30) + 1] = counts[(x >> 30) + 1] + world.block
  end
  World.expect(
    table.concat(counts, " "),
    table.concat(real:histogram(4, 0, MASK + 1):to_table(), " "),
    "bins"
  )
end

local REDUCTION_NAMES = support.sorted_keys(REDUCTIONS)

function OTHERS.reduce(world)
  local vec = pick(world.vecs)
  vec = math.random(3) == 1 and lengthened(world, vec) or vec
  REDUCTIONS[pick(REDUCTION_NAMES)](world, vec.real, World.values(vec))
end

-- The next wait raises, although nothing has asked for the quotients, and it raises once.
function OTHERS.divide_by_zero(world)
  local vec, has_zero = settled(world, choose.vec(world)), false
  local quotients = World.vec(MASK // vec.real, World.values(vec))
  World.update(quotients, function(x)
    has_zero = has_zero or x == 0
    return x == 0 and 0 or MASK // x
  end)
  if has_zero then
    World.refused("arithmetic", enki.wait)
  end
  quotients.link = "quotient"
  world:keep(quotients)
end

return { work = WORK, others = OTHERS }
