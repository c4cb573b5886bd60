-- host sweep_in_place.lua once|always|lua|interrupt [STRIDE], with the shim preloaded
-- Breaks each call that changes data in place, at every point: a Vulkan call or a Lua allocation that runs out of
-- memory, or an error from a hook, as Ctrl-C raises. The call must do all of its work or lose nothing.
local enki = require("enki")
local list = require("spec.support").list
local shim = require("shim")

local how, stride = ...
stride = math.tointeger(stride or 1)

shim.spare_recording()

local vec = enki.GpuVec.new
local add_one = enki.kernel("kernel void f(uniform int n, inout int x) { for (int i = 0; i < n; i++) x++; }")
local tally = enki.kernel("kernel void f(in int x, atomic int m[int]) { m[x].inc(); }")
local Row = enki.struct("struct Row { int id; int rest[7]; };")

local LENGTH = 100
local NUMBERS = list(LENGTH, function(i)
  return i * 37 % 101
end)
local LARGE = ("\1\2\3\4"):rep(9 << 20 | 5)

local function bytes_of(resource)
  return (getmetatable(resource).__name == "GpuQueue" and resource:to_vec() or resource):to_bytes()
end

local count_parted = enki.kernel([=[
  kernel void f(in int key, in int a, in int b[], atomic ivec3 found) {
    found.fetch_add(ivec3(key != a || key != b[b.length() / space.size.x * space.index], key, key * key));
  }
]=])

-- A sort that stops part of the way may leave its rows in another order. Each value here is its key.
local function sorting(length, value_type)
  local keys = vec(
    "int",
    list(length, function(i)
      return i * 37 % 101
    end)
  )
  local values = value_type == Row and keys:map("Row(x, int[7](0, 0, 0, 0, 0, 0, 0))", Row) or keys
  return {
    make = function()
      return keys:clone(), { keys:clone(), values:clone() }
    end,
    call = function(sorted, moved)
      sorted:sort(moved[1], moved[2])
    end,
    look = function(sorted, moved)
      local found = enki.GpuAtomic.new("ivec3")
      count_parted(sorted, moved[1], moved[2]:view("int"), found)
      return table.concat(found:get(), " ")
    end,
  }
end

local function numbers()
  return vec("int", NUMBERS)
end

local function queue()
  return enki.GpuQueue.new("int", 2 * LENGTH):write(NUMBERS), vec("int", { 5, 6, 7 })
end

-- stylua: ignore
local CASES = {
  sort = sorting(LENGTH, "int"),
  ["sort in passes"] = sorting(17000, "int"),
  ["sort of large values"] = sorting(LENGTH, Row),
  write = { make = numbers, call = function(v) v:write({ 1, 2, 3 }, 50) end },
  ["overlapping write"] = { make = numbers, call = function(v) v:write(v:slice(1, 90), 7) end },
  ["large write"] = { make = function() return vec("int", #LARGE // 4):fill(9) end, call = function(v) v:write(LARGE) end },
  append = { make = numbers, call = function(v) v:append(v) end },
  resize = { make = numbers, call = function(v) v:resize(999) end },
  ["growth of a queue"] = { make = queue, call = function(q) q:reserve(999) end },
  ["write to what is pending"] = { make = function() return numbers():filter("x > 9") end, call = function(v) v[1] = 0 end },
  ["write to its input"] = {
    make = function() local v = numbers() return v, v * 2 end,
    call = function(v) v:fill(1) end,
    look = function(v, doubled) return v:to_bytes() .. doubled:to_bytes() end,
  },
  set = { make = numbers, call = function(v) v[3] = -1 end },
  fill = { make = function() return vec("ivec3", 30000):fill({ 1, 2, 3 }) end, call = function(v) v:fill({ 4, 5, 6 }) end },
  kernel = { make = function() return vec("int", 70000) end, call = function(v) add_one(1, v) end },
  flow = { make = numbers, call = function(v) enki.flow(function() v:fill(2) end) end },
  push = { make = queue, call = function(q) q:push(1) end },
  ["write to a queue"] = { make = queue, call = function(q, items) q:write(items) end },
  ["clear of a queue"] = { make = queue, call = function(q) q:clear() end },
  ["clear of a map"] = {
    make = function() local m = enki.GpuAtomicMap.new("int", "int", LENGTH, 4) tally(numbers(), m) return m end,
    call = function(m) m:clear() end,
    look = function(m) tally(numbers(), m) return #m .. " " .. m:get(NUMBERS[1]) end,
  },
  exchange = {
    make = function() return enki.GpuAtomicVec.new("ivec4", 99):fill({ 1, 2, 3, 4 }) end,
    call = function(v) assert(v:exchange(2, { 5, 6, 7, 8 })[4] == 4) end,
  },
}

-- Returns whether anything was broken, and whether the call returned.
local function break_at(n, call)
  if how == "lua" then
    return host.pcall_failing(n, 2, call)
  elseif how == "interrupt" then
    local has_fired = false
    local returned = pcall(function()
      debug.sethook(function()
        has_fired = true
        debug.sethook()
        error("interrupted!")
      end, "", n)
      call()
      debug.sethook()
    end)
    return has_fired, returned
  end
  shim.fail(how, n)
  local returned = pcall(call)
  return shim.stop_failing(), returned
end

local errors, bystander = 0, vec("int", 1)
for name, case in pairs(CASES) do
  local look = case.look or bytes_of
  local before, done = look(case.make()), { case.make() }
  case.call(table.unpack(done))
  local after = look(table.unpack(done))
  for n = 1, math.maxinteger, stride do
    -- Uses up the command buffer that the last wait began, so that beginning one can fail too.
    add_one(0, bystander)
    local a, b = case.make()
    local was_broken, returned = break_at(n, function()
      case.call(a, b)
    end)
    local found = look(a, b)
    -- An interrupt can come when the work is done.
    local may_be_done = returned or how == "interrupt"
    assert(may_be_done and found == after or not returned and found == before, ("%s, at %d"):format(name, n))
    errors = errors + (was_broken and 1 or 0)
    a:free()
    if not was_broken then
      break
    end
  end
end
print(errors .. " errors were injected")
