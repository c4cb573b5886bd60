-- Random values and random vecs of a world, for the call fuzzer.
local World = require("spec.fuzz.calls.model")

local choose = {}

function choose.one_of(list)
  return list[math.random(#list)]
end

function choose.word()
  return math.random(8) == 1 and 0 or math.random(0, World.MASK)
end

function choose.part_of(world, vec, length)
  return world:slice(vec, math.random(vec.length - length + 1), length)
end

-- A vec, or a view that is dropped while its work is in flight. It is often what the last pending vec reads.
function choose.vec(world)
  local vec = math.random(3) == 1 and world.last_read or choose.one_of(world.vecs)
  return math.random(3) > 1 and vec or choose.part_of(world, vec, math.random(0, vec.length))
end

-- Two vecs of one length. A view would settle a pending vec, so the shorter is at times left as it is.
function choose.pair(world)
  local a, b = choose.vec(world), choose.vec(world)
  local length = math.min(a.length, b.length)
  local function cut(vec)
    return vec.length == length and math.random(2) == 1 and vec or choose.part_of(world, vec, length)
  end
  return cut(a), cut(b)
end

return choose
