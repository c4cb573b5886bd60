-- Runs each call again and again, with a finalizer that frees its resources one collection later each time.
-- The collector is so eager that nearly every allocation is a whole collection.
local enki = require("enki")

local MOST_TURNS = 12
local Pair = enki.struct("struct Pair { int low; int high[100]; };")
local SOURCE =
  "kernel void add(in int x, atomic int sum, append int found) { sum.fetch_add(x); found.push(x); }"
local ready = enki.kernel(SOURCE)

local function make()
  local r = {
    vec = enki.GpuAtomicVec.new("int", { 1, 2, 3, 4 }),
    other = enki.GpuVec.new("int", 4),
    pairs = enki.GpuVec.new(Pair, 2),
    sum = enki.GpuAtomic.new("int", 5),
    point = enki.GpuAtomic.new("ivec2", { 6, 7 }),
    queue = enki.GpuQueue.new("int", 20):write({ 8 }),
    map = enki.GpuAtomicMap.new("int", "ivec2", 4),
  }
  return r, table.move({ r.vec, r.other, r.pairs, r.sum, r.point, r.queue, r.map }, 1, 7, 1, {})
end

local pair = enki.GpuVec.new(Pair, 1):get(1)
pair.low = 3
local fresh

-- Each returns true for the right result.
-- stylua: ignore
local CALLS = {
  function(r) return r.vec:to_table()[4] == 4 end,
  function(r) return r.vec:to_bytes() == string.pack("i4i4i4i4", 1, 2, 3, 4) end,
  function(r) return r.vec:clone()[2] == 2 end,
  function(r) return r.vec:slice(2, 3):view("uint")[2] == 3 end,
  function(r) return r.other:write({ 5, 6 }, 2)[3] == 6 end,
  function(r) return r.other:write(r.vec:slice(1, 4))[4] == 4 end,
  function(r) return r.pairs:fill(pair)[2].low == 3 end,
  function(r) r.pairs[1] = pair return r.pairs:get(1).low == 3 end,
  function(r) return r.point:exchange({ 1, 1 })[2] == 7 end,
  function(r) r.queue:push(9) return r.queue:to_table()[2] == 9 end,
  function(r) return r.queue:write({ 1, 2 }):to_vec()[2] == 2 end,
  function(r) return (r.vec * r.vec):filter("x > y", { y = r.vec })[3] == 16 end,
  function(r) local doubled = r.queue * 2 r.queue:write({ 1 }) return doubled:sum() == 16 end,
  function(r) return r.other:append(r.vec + 1):resize(99)[8] == 5 end,
  function(r) return next(r.map:to_table()) == nil end,
  function(r) return tostring(r.queue):find("^GpuQueue") ~= nil end,
  function(r) enki.flow(function(flow) flow:mark() ready(r.vec, r.sum, r.queue) end) return r.sum:get() == 15 end,
  function(r) fresh:run(r.vec, r.vec, r.sum, r.queue) return r.sum:get() == 15 end,
}

local function set_eager(is_eager)
  local pause, multiplier, log_step = table.unpack(is_eager and { 1, 1000, 30 } or { 200, 100, 13 })
  if _VERSION == "Lua 5.4" then
    collectgarbage("incremental", pause, multiplier, log_step)
  else
    collectgarbage("param", "pause", pause)
    collectgarbage("param", "stepmul", is_eager and 0 or multiplier) -- 0 for no limit
  end
end

local function after_collections(count, action)
  setmetatable({}, {
    __gc = function()
      if count > 1 then
        after_collections(count - 1, action)
      else
        action()
      end
    end,
  })
end

local interrupted = 0
for number, call in ipairs(CALLS) do
  for turn = 1, MOST_TURNS do
    set_eager(false)
    local resources, list = make()
    local is_calling = true
    fresh = number == #CALLS and enki.kernel(SOURCE)
    set_eager(true)
    collectgarbage()
    after_collections(turn, function()
      for _, resource in ipairs(list) do
        resource:free()
      end
      -- Whatever still used that memory would now read these.
      enki.wait()
      enki.GpuVec.new("int", { -1, -1, -1, -1 })
      interrupted = interrupted + (is_calling and 1 or 0)
      set_eager(false)
    end)
    local succeeded, result = pcall(call, resources)
    is_calling = false
    assert(result == true or not succeeded and result:find("enki%[argument%].* freed"), result or number)
  end
end
print(interrupted .. " calls were interrupted")
