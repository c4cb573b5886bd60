-- The call fuzzer's growth, and its other ways to change what a pending vec may read.
local World = require("spec.fuzz.calls.model")
local choose = require("spec.fuzz.calls.choose")
local enki = require("enki")
local list = require("spec.support").list

local MASK, pick, word = World.MASK, choose.one_of, choose.word

local scatter, stir_items = enki.kernel([=[
  kernel void scatter(uniform uint by, inout uint xs[]) { xs[xs.length() - 1 - space.x] += by; }
  kernel void stir_items(inout uint item) { item = item * 7u + 1u; }
]=])

local WORK, OTHERS = {}, {}

-- A vec is cut no shorter than the views of it that are still in use.
local function least_length(world, vec)
  local least = 0
  for _, other in ipairs(world.vecs) do
    if other.is_view and other.memory == vec.memory then
      least = math.max(least, other.skipped + other.length)
    end
  end
  return least
end

function WORK.resize(world)
  local vec = pick(world.vecs)
  if vec.is_view then
    return World.refused("argument", vec.real.resize, vec.real, (vec.length + 1) * world.block)
  end
  local length = math.random(least_length(world, vec), World.LONGEST)
  assert(rawequal(vec.real, vec.real:resize(length * world.block)))
  for i = vec.length + 1, length do
    vec.memory[i] = 0
  end
  vec.length = length
end

function WORK.append(world)
  local vec, from = pick(world.vecs), choose.vec(world)
  local room = World.LONGEST - vec.length
  if vec.is_view then
    return World.refused("argument", vec.real.append, vec.real, { 1 })
  end
  from = from.length <= room and from or choose.part_of(world, from, math.random(0, room))
  local values = World.values(from)
  vec.real:append(math.random(2) == 1 and from.real or world.block == 1 and values or world:bytes(values))
  World.store(vec, values, vec.length + 1)
  vec.length = vec.length + #values
end

function WORK.set_elements(world)
  local vec, value = choose.vec(world), word()
  if vec.length > 0 and world.block < 10 then
    local at = math.random(vec.length)
    for i = (at - 1) * world.block + 1, at * world.block do
      vec.real[i] = value
    end
    World.store(vec, { value }, at)
  end
end

function WORK.scatter(world)
  local vec, by = choose.vec(world), word()
  scatter:run_unchecked(vec.length * world.block, by, vec.real)
  World.update(vec, function(x)
    return x + by
  end)
end

function WORK.sort(world)
  local keys, moved = choose.pair(world)
  local old_keys, old_moved, order = World.values(keys), World.values(moved), list(keys.length, math.abs)
  table.sort(order, function(a, b)
    return old_keys[a] < old_keys[b] or old_keys[a] == old_keys[b] and a < b
  end)
  local olds = { [keys] = old_keys }
  if keys.memory == moved.memory then
    keys.real:sort()
  else
    keys.real:sort(moved.real)
    olds[moved] = old_moved
  end
  for vec, old in pairs(olds) do
    World.update(vec, function(_, i)
      return old[order[i]]
    end)
  end
end

function WORK.stir_queue(world)
  local queue = pick(world.queues)
  stir_items(queue.real)
  for i, item in ipairs(queue.items) do
    queue.items[i] = item * 7 + 1 & MASK
  end
end

function WORK.queue_from_vec(world)
  local queue, vec = pick(world.queues), choose.vec(world)
  if world.block == 1 then
    queue.real:write(vec.real)
    queue.items = World.values(vec)
  end
end

function WORK.reserve(world)
  local real = pick(pick({ world.queues, world.maps })).real
  local wanted = math.random(2000)
  real:reserve(wanted)
  assert(real:capacity() >= wanted, "reserve left too little room")
end

function WORK.set_entry(world)
  local map, key = pick(world.maps), math.random(0, World.KEYS - 1)
  map.entries[key] = word()
  map.real:set(key, map.entries[key])
end

function OTHERS.replace_queue(world)
  local queue = pick(world.queues)
  local _ <close> = math.random(2) == 1 and queue.real or nil
  queue.real, queue.items = enki.GpuQueue.new("uint", World.QUEUE_CAPACITY), {}
end

return { work = WORK, others = OTHERS }
