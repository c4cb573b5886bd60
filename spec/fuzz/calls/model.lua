-- Device resources beside plain-Lua models of them, for the call fuzzer.
--
-- Each number in the model of a vec stands for a block of equal elements. So the vecs can be large enough for
-- work to overlap on a GPU, where a missing barrier shows, while the model stays small. The model computes
-- everything at once, so any sign of a pending vec's laziness is a difference from it.
local enki = require("enki")

local World = {}
World.__index = World

World.BINS, World.QUEUE_CAPACITY, World.KEYS, World.LONGEST, World.MASK = 8, 200, 16, 48, 0xffffffff
local MOST_VECS = 8

function World.new(block)
  local world =
    setmetatable({ block = block, vecs = {}, atomics = {}, queues = {}, maps = {}, bags = {} }, World)
  for i = 1, 2 do
    world.atomics[i] = { real = enki.GpuAtomic.new("uint"), value = 0 }
    world.queues[i] = { real = enki.GpuQueue.new("uint", World.QUEUE_CAPACITY), items = {} }
    world.maps[i] = { real = enki.GpuAtomicMap.new("uint", "uint", World.KEYS), entries = {} }
  end
  world.bins = { real = enki.GpuAtomicVec.new("uint", World.BINS), counts = { 0, 0, 0, 0, 0, 0, 0, 0 } }
  return world
end

-- A vec is a stretch of `memory`, which its views share.
function World.vec(real, memory, skipped, length)
  return { real = real, memory = memory, skipped = skipped or 0, length = length or #memory }
end

function World.values(vec)
  return table.move(vec.memory, vec.skipped + 1, vec.skipped + vec.length, 1, {})
end

function World.store(vec, values, at)
  for i, value in ipairs(values) do
    vec.memory[vec.skipped + (at or 1) - 1 + i] = value & World.MASK
  end
end

function World.update(vec, change)
  local values = World.values(vec)
  for i, value in ipairs(values) do
    values[i] = change(value, i)
  end
  World.store(vec, values)
end

function World.fill(vec, value)
  World.update(vec, function()
    return value
  end)
end

function World.refused(kind, action, ...)
  local succeeded, message = pcall(action, ...)
  assert(
    not succeeded and message:find("enki[" .. kind .. "]", 1, true),
    ("expected %s: %s"):format(kind, message)
  )
end

-- A new vec takes the place of an old one, which is freed or left to the collector.
function World:keep(vec)
  local at = math.random(math.min(#self.vecs + 1, MOST_VECS))
  local old = self.vecs[at]
  self.vecs[at] = vec
  if old == self.last_read then
    self.last_read = nil
  end
  if old and math.random(2) == 1 then
    old.real:free()
    World.refused("argument", old.real.fill, old.real, 1)
  end
end

-- A bag is a vec made from a queue, a map or the bins: it has no blocks, and no set order.
function World:keep_bag(real, items)
  local at = math.random(math.min(#self.bags + 1, 2))
  if self.bags[at] then
    World.check_items(self.bags[at])
  end
  self.bags[at] = { real = real, items = items }
end

function World.overlap(a, b)
  return a.memory == b.memory
    and math.max(a.skipped, b.skipped) < math.min(a.skipped + a.length, b.skipped + b.length)
end

function World:slice(vec, first, length)
  local real = vec.real:slice((first - 1) * self.block + 1, (first - 1 + length) * self.block)
  local view = World.vec(real, vec.memory, vec.skipped + first - 1, length)
  view.is_view = true
  return view
end

function World:bytes(values)
  local parts = {}
  for i, value in ipairs(values) do
    parts[i] = string.pack("I4", value):rep(self.block)
  end
  return table.concat(parts)
end

function World.expect(expected, found, what)
  if expected ~= found then
    error(("%s is %s, and the model has %s"):format(what, found, expected), 2)
  end
end

function World:check_vec(vec)
  assert(vec.real:to_bytes() == self:bytes(World.values(vec)), "a vec differs from the model")
end

function World.check_items(holder)
  local found, expected = holder.real:to_table(), table.move(holder.items, 1, #holder.items, 1, {})
  table.sort(found)
  table.sort(expected)
  World.expect(table.concat(expected, " "), table.concat(found, " "), "a queue or a bag")
end

function World.check_map(map)
  local found = map.real:to_table()
  for key = 0, World.KEYS - 1 do
    World.expect(map.entries[key], found[key], "a map's entry")
  end
end

function World:check_all()
  for i = 1, 2 do
    World.expect(self.atomics[i].value, self.atomics[i].real:get(), "an atomic")
    World.check_items(self.queues[i])
    World.check_map(self.maps[i])
  end
  World.expect(table.concat(self.bins.counts, " "), table.concat(self.bins.real:to_table(), " "), "the bins")
  for _, bag in ipairs(self.bags) do
    World.check_items(bag)
  end
  for _, vec in ipairs(self.vecs) do
    self:check_vec(vec)
  end
end

return World
