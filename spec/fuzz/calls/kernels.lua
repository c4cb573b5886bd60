-- The call fuzzer's transfers and kernels.
local World = require("spec.fuzz.calls.model")
local choose = require("spec.fuzz.calls.choose")
local enki = require("enki")
local list = require("spec.support").list

local MASK, pick, refused, word = World.MASK, choose.one_of, World.refused, choose.word

local stir, blend, reverse, total, highest, flip, rank, histogram, collect, drain, tally, look_up, stray =
  enki.kernel([=[
    kernel void stir(inout uint x, uniform uint by) { x = x * 3u + by; }
    kernel void blend(in uint x, inout uint y) { y = y * 5u + x; }
    kernel void reverse(in uint xs[], out uint y) { y = xs[xs.length() - 1 - space.x] + 1u; }
    kernel void total(in uint x, atomic uint n) { n.fetch_add(x); }
    kernel void highest(in uint x, atomic uint n) { n.fetch_max(x); }
    kernel void flip(uniform uint mask, atomic uint xs[]) { xs[xs.length() - 1 - space.x].fetch_xor(mask); }
    kernel void rank(atomic uint n, out uint y) { y = n.load(); }
    kernel void histogram(in uint x, atomic uint bins[]) { bins[x % 8u].inc(); }
    kernel void collect(in uint x, uniform int block, append uint found) {
      if (space.x % block == block - 1 && x % 2u == 1u) found.push(x);
    }
    kernel void drain(in uint item, atomic uint n) { n.fetch_add(item); }
    kernel void tally(in uint x, uniform int block, atomic uint m[uint]) {
      if (space.x % block == block - 1) m[x % 16u].fetch_add(x);
    }
    kernel void look_up(inout uint x, in uint m[uint]) { x += m[x % 16u]; }
    kernel void stray(in uint xs[], atomic uint n) { n.fetch_add(xs[xs.length() + space.x] + 1u); }
  ]=])

local WORK, OTHERS = {}, {}

function WORK.new(world)
  local length = math.random(8) == 1 and math.random(0, 2) or math.random(World.LONGEST // 2, World.LONGEST)
  local values = list(length, word)
  local vec = World.vec(nil, values)
  if math.random(2) == 1 then
    vec.real = enki.GpuAtomicVec.from_bytes("uint", world:bytes(values))
  else
    vec.real = enki.GpuVec.new("uint", length * world.block)
    World.fill(vec, 0)
  end
  world:keep(vec)
end

function WORK.view(world)
  local vec = pick(world.vecs)
  local view = choose.part_of(world, vec, math.random(vec.length // 2, vec.length))
  view.real = view.real:view("float"):view("uint")
  world:keep(view)
end

function WORK.clone(world)
  local vec = choose.vec(world)
  world:keep(World.vec(vec.real:clone(), World.values(vec)))
end

function WORK.fill(world)
  local vec, value = choose.vec(world), word()
  vec.real:fill(value)
  World.fill(vec, value)
end

function WORK.fill_with_pattern(world)
  local vec, value = choose.vec(world), word()
  vec.real:view("u8vec4"):fill({ string.pack("I4", value):byte(1, 4) })
  World.fill(vec, value)
end

function WORK.upload(world)
  local vec = choose.vec(world)
  local values = list(math.random(0, vec.length), word)
  local at = math.random(vec.length - #values + 1)
  vec.real:write(world.block == 1 and values or world:bytes(values), (at - 1) * world.block + 1)
  World.store(vec, values, at)
end

function WORK.copy(world)
  local from, to = choose.pair(world)
  to.real:write(from.real)
  World.store(to, World.values(from))
end

function WORK.stir(world)
  local vec, atomic = choose.vec(world), math.random(2) == 1 and pick(world.atomics)
  local by = atomic and atomic.value or word()
  stir(vec.real, atomic and atomic.real or by)
  World.update(vec, function(x)
    return x * 3 + by
  end)
end

function WORK.blend(world)
  local from, to = choose.pair(world)
  if World.overlap(from, to) and from.skipped ~= to.skipped then
    return refused("borrow", blend, from.real, to.real)
  end
  blend(from.real, to.real)
  local xs = World.values(from)
  World.update(to, function(y, i)
    return y * 5 + xs[i]
  end)
end

function WORK.reverse(world)
  local from, to = choose.pair(world)
  if World.overlap(from, to) then
    return refused("borrow", reverse, from.real, to.real)
  end
  reverse(from.real, to.real)
  local xs = World.values(from)
  World.update(to, function(_, i)
    return xs[#xs + 1 - i] + 1
  end)
end

function WORK.total(world)
  local vec, atomic = choose.vec(world), pick(world.atomics)
  total(vec.real, atomic.real)
  for _, x in ipairs(World.values(vec)) do
    atomic.value = atomic.value + x * world.block & MASK
  end
end

function WORK.highest(world)
  local vec, atomic = choose.vec(world), pick(world.atomics)
  highest(vec.real, atomic.real)
  atomic.value = math.max(atomic.value, table.unpack(World.values(vec)))
end

function WORK.flip(world)
  local vec, mask = choose.vec(world), word()
  flip:run(vec.real, mask, vec.real)
  World.update(vec, function(x)
    return x ~ mask
  end)
end

function WORK.rank(world)
  local vec, atomic = choose.vec(world), pick(world.atomics)
  rank(atomic.real, vec.real)
  World.fill(vec, atomic.value)
end

function WORK.set_atomic(world)
  local atomic = pick(world.atomics)
  atomic.value = word()
  atomic.real:set(atomic.value)
end

function WORK.histogram(world)
  local vec, counts = choose.vec(world), world.bins.counts
  histogram(vec.real, world.bins.real)
  for _, x in ipairs(World.values(vec)) do
    counts[x % 8 + 1] = counts[x % 8 + 1] + world.block & MASK
  end
end

function WORK.collect(world)
  local vec, queue = choose.vec(world), pick(world.queues)
  if #queue.items + World.LONGEST > World.QUEUE_CAPACITY or math.random(4) == 1 then
    queue.real:clear()
    queue.items = {}
  end
  collect(vec.real, world.block, queue.real)
  for _, x in ipairs(World.values(vec)) do
    queue.items[#queue.items + 1] = x % 2 == 1 and x or nil
  end
end

function WORK.write_queue(world)
  local queue = pick(world.queues)
  queue.items = list(math.random(0, 9), word)
  queue.real:write(queue.items)
end

function WORK.drain(world)
  local queue, atomic = pick(world.queues), pick(world.atomics)
  drain:run(queue.real, queue.real, atomic.real)
  for _, item in ipairs(queue.items) do
    atomic.value = atomic.value + item & MASK
  end
end

function WORK.tally(world)
  local vec, map = choose.vec(world), pick(world.maps)
  if math.random(4) == 1 then
    map.real:clear()
    map.entries = {}
  end
  tally(vec.real, world.block, map.real)
  for _, x in ipairs(World.values(vec)) do
    map.entries[x % 16] = (map.entries[x % 16] or 0) + x & MASK
  end
end

function WORK.look_up(world)
  local vec, map = choose.vec(world), pick(world.maps)
  look_up(vec.real, map.real)
  World.update(vec, function(x)
    return x + (map.entries[x % 16] or 0)
  end)
end

function OTHERS.read_vec(world)
  world:check_vec(choose.vec(world))
end

function OTHERS.read_element(world)
  local vec = pick(world.vecs)
  local at = math.random(0, vec.length * world.block + 1)
  World.expect(World.values(vec)[(at - 1) // world.block + 1], vec.real[at], "an element")
end

function OTHERS.update_atomic(world)
  local atomic, operand = pick(world.atomics), word()
  World.expect(atomic.value, atomic.real:fetch_add(operand), "an atomic")
  atomic.value = atomic.value + operand & MASK
end

function OTHERS.update_bin(world)
  local bins, at, value = world.bins, math.random(World.BINS), word()
  World.expect(bins.counts[at], bins.real:exchange(at, value), "a bin")
  bins.counts[at] = value
end

function OTHERS.push(world)
  local queue, item = pick(world.queues), word()
  if #queue.items < World.QUEUE_CAPACITY then
    queue.real:push(item)
    queue.items[#queue.items + 1] = item
  end
  World.expect(#queue.items, #queue.real, "a queue's length")
end

function OTHERS.read_map(world)
  local map, key = pick(world.maps), math.random(0, World.KEYS)
  World.expect(map.entries[key], map.real:get(key), "a map's entry")
end

-- A bad read gives zero, and the next wait raises once.
function OTHERS.fault(world)
  local atomic = pick(world.atomics)
  stray:run(3, choose.vec(world).real, atomic.real)
  atomic.value = atomic.value + 3 & MASK
  refused("bounds", enki.wait)
end

function OTHERS.collect_garbage()
  collectgarbage(math.random(4) == 1 and "collect" or "step")
end

return { work = WORK, others = OTHERS }
