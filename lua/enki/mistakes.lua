--- Turns the usual first mistakes, which Lua would let pass or report in its own terms, into errors with hints.
local errors = require("enki.errors")

local BY_INDEX = {
  GpuQueue = "read its items with :to_table(), and add one with :push(x)",
  GpuAtomicMap = "read it with :get(key) or :to_table(), and write it with :set(key, x)",
  GpuAtomic = "read it with :get(), and write it with :set(x)",
}
-- For NumPy's names, whose nearest spelling would mislead.
local VEC_HINTS = {
  edges = "only what histogram returns has edges",
  median = "use v:quantile(0.5)",
  percentile = "use v:quantile(p / 100)",
  var = "use v:std() ^ 2",
  cumsum = "use v:scan() + v",
  astype = 'use v:map("x", "float")',
  abs = 'use v:map "abs(x)"',
  size = "use #v",
  flatten = "use v:reshape(#v)",
  ravel = "use v:reshape(#v)",
  dtype = "use v:type()",
  copy = "use v:clone()",
  tolist = "use v:to_table()",
}
local ARITHMETIC = { "__add", "__sub", "__mul", "__div", "__unm" }

---@param message string
---@param hint string
---@return fun()
local function refusal(message, hint)
  return function()
    errors.raise("argument", message, hint)
  end
end

---@param name string
---@param class { constructors: table, methods: table, metatable: table }
---@param method_hints? table<string, string>
local function guard_class(name, class, method_hints)
  local metatable, constructors = class.metatable, class.constructors
  local first = constructors.new and "new" or "gpu_x"
  getmetatable(errors.strict(constructors, "enki." .. name, "function")).__call =
    refusal(("enki.%s cannot be called"):format(name), ("use enki.%s.%s(...)"):format(name, first))
  if name == "GpuAtomic" then
    for _, event in ipairs(ARITHMETIC) do
      metatable[event] = refusal("a GpuAtomic has no arithmetic operators", "take its value with :get()")
    end
  elseif metatable.__add then
    metatable.__lt =
      refusal("Lua cannot compare vecs element by element", 'use v:filter "x < 3" or v:map("x < 3", "bool")')
    metatable.__le = metatable.__lt
  end
  local refuse_index = BY_INDEX[name]
    and refusal(("a %s cannot be indexed like a table"):format(name), BY_INDEX[name])
  errors.strict(class.methods, name, "method", method_hints, refuse_index)
  if refuse_index then
    metatable.__newindex, metatable.__pairs = refuse_index, refuse_index
  end
end

--- Call it once every method is in place.
---@param classes table<string, table>
return function(classes)
  local hints =
    { GpuVec = setmetatable({}, { __index = VEC_HINTS }), GpuAtomicVec = VEC_HINTS, GpuQueue = VEC_HINTS }
  for method in pairs(classes.GpuAtomicVec.methods) do
    hints.GpuVec[method] = VEC_HINTS[method] or "atomic operations need a GpuAtomicVec"
  end
  for name, class in pairs(classes) do
    guard_class(name, class, hints[name])
  end
end
