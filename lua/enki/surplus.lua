--- Lua drops surplus arguments, which would turn a wrong guess at a call into a wrong answer. So every public
--- function refuses them.
local core = require("enki.core")
local errors = require("enki.errors")

-- The most arguments of each function, not counting the object of a method. A name stands for every function
-- so called, unless one is listed with its owner. A kernel counts its own. So does `sort`, whose guard only
-- names it for a profile.
local MOST = {}
for most, names in pairs({
  [0] = [[device devices memory clock cancel enki.wait read_async free type to_table to_bytes to_vec clone clear
    capacity mark sum min max mean std argmin argmax scan unique edges keys values shape GpuAtomic:get
    GpuAtomic:load inc dec is_open mouse close]],
  [1] = [[init flow profile wait gpu_x get fill view save plot push GpuAtomic:set GpuQueue:write store exchange
    fetch_add fetch_sub fetch_min fetch_max fetch_and fetch_or fetch_xor GpuAtomicVec:load Snapshot:load range
    quantile top argsort take group resize append reserve is_down]],
  [2] = [[kernel load struct new from from_bytes gpu_xy set write slice count filter bincount progress
    compare_exchange shader load_shader kernels dispatch dispatch_debug Shader:explain Shader:glsl read_csv
    load_image Window:show]],
  [3] = "enki.GpuAtomic.new random map gpu_xyz tile show reshape write_csv window",
  [4] = "enki.GpuAtomicMap.new histogram save_image",
  [1 << 30] = "sort",
  [false] = "run run_unchecked run_debug explain glsl",
}) do
  for name in names:gmatch("%S+") do
    MOST[name] = most
  end
end

local FIRST_FILTER = 'to take only some elements, use v:filter "x > 0" first'
local FIRST_SLICE = "to take a part, use v:slice(i, j) first"
local THEN_FILL = "for one value throughout, add :fill(x); for a grid, add :reshape(width, height)"
local FLAT_INDEX = "in Lua a grid has flat indices: its cell (x, y) is at 1 + x + width * y"
local HINTS = {
  ["GpuVec:get"] = FLAT_INDEX,
  ["GpuVec:set"] = FLAT_INDEX,
  ["GpuAtomicVec:get"] = FLAT_INDEX,
  ["GpuAtomicVec:set"] = FLAT_INDEX,
  ["enki.wait"] = "flow:wait(seconds) has a time limit",
  ["enki.GpuVec.new"] = THEN_FILL,
  ["enki.GpuAtomicVec.new"] = THEN_FILL,
  sum = FIRST_FILTER,
  min = FIRST_FILTER,
  max = FIRST_FILTER,
  mean = FIRST_FILTER,
  std = FIRST_FILTER,
  to_table = FIRST_SLICE,
  to_bytes = FIRST_SLICE,
  fill = FIRST_SLICE,
  slice = "a slice has no step",
  reshape = "a shape has three sides at most",
  push = "queue:write(table) gives a queue many items",
}

---@param functions table<string, any>
---@param prefix string how a call is written, up to the name
---@param extra? fun(name: string): integer arguments beyond those listed
local function guard_all(functions, prefix, extra)
  local self_count = prefix:find(":$") and 1 or 0
  for name, unguarded in pairs(functions) do
    local call = prefix .. name
    local most = MOST[call] or MOST[name]
    assert(most ~= nil or type(unguarded) ~= "function", call)
    if most and type(unguarded) == "function" then
      most = most + (extra and not MOST[call] and extra(name) or 0)
      functions[name] = core.guard(unguarded, self_count + most, function(...)
        local allowed = most == 0 and "no arguments"
          or most == 1 and "1 argument at most"
          or most .. " arguments at most"
        errors.raise(
          "argument",
          ("%s takes %s, but got %d"):format(call, allowed, select("#", ...) - self_count),
          rawequal(..., functions) and ("use a dot, as in %s(...)"):format(call) or HINTS[call] or HINTS[name]
        )
      end, self_count == 1 and name or call:sub(#"enki." + 1))
    end
  end
end

--- Call it once every function is in place.
---@param enki table
---@param classes table<string, table>
return function(enki, classes)
  guard_all(enki, "enki.")
  for name, class in pairs(classes) do
    guard_all(class.constructors, ("enki.%s."):format(name))
    -- Its atomic operations take an index first.
    guard_all(class.methods, name .. ":", name == "GpuAtomicVec" and function(method)
      return (classes.GpuVec.methods[method] or method == "edges") and 0 or 1
    end or nil)
  end
end
