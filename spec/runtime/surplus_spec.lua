-- Walks every public function. The definitions for editors say how many arguments each takes.
local classes = require("enki.core").classes
local definitions = require("spec.support.definitions")
local enki = require("enki")
local support = require("spec.support")

local function parameters_of(class, name)
  return definitions.members[class][name] or parameters_of(definitions.parents[class], name)
end

local OBJECTS = {
  GpuVec = enki.GpuVec.new("int", { 2, 1 }),
  GpuAtomicVec = enki.GpuAtomicVec.new("int", { 2, 1 }),
  GpuAtomic = enki.GpuAtomic.new("int"),
  GpuQueue = enki.GpuQueue.new("int", 1),
  GpuAtomicMap = enki.GpuAtomicMap.new("int", "int", 1),
  Kernel = enki.kernel("kernel void f(uniform int a) {}"),
  Shader = enki.shader("void main() {}"),
  Space = enki.Space.gpu_x(1),
  Flow = enki.flow(function() end),
  Snapshot = enki.GpuVec.new("int", 1):read_async(),
  Window = io.stdout, -- there may be no display, and arguments are counted first
}

local function walk(functions, class, object)
  for name, called in pairs(functions) do
    -- `sort` takes any number of vecs.
    if type(called) == "function" and name ~= "sort" then
      it(("%s.%s"):format(class, name), function()
        local list = parameters_of(class, name)
        -- The kernel above takes one argument after its space.
        local most = list:find("...", 1, true) and 2 or select(2, list:gsub("[%w_]+", ""))
        local function call_with(count, last)
          local arguments = { [count] = last }
          if object then
            return select(2, pcall(called, object, table.unpack(arguments, 1, count)))
          end
          return select(2, pcall(called, table.unpack(arguments, 1, count)))
        end
        for _, count in ipairs({ most + 1, most + 3 }) do
          assert.matches("enki%[argument%]: [^\n]* takes [^\n]*, but got %d", call_with(count, false))
        end
        if most > 0 then
          assert.not_matches("but got", tostring(call_with(most, io.stdout)), 1, true)
        end
      end)
    end
  end
end

describe("one argument too many is refused by", function()
  walk(enki, "enki")
  for name, class in pairs(classes) do
    walk(class.constructors, ("enki.%s.class"):format(name))
    walk(class.methods, "enki." .. name, OBJECTS[name])
  end
end)

describe("surplus arguments", function()
  it("change nothing, and the hint names the way", function()
    local keys, a, b = enki.GpuVec.new("int", { 2, 1 }), enki.GpuVec.new("int", 2), enki.GpuVec.new("int", 2)
    support.raises("argument", function()
      keys:sort(a, {}, b)
    end, "sort takes nothing after its options, but got 1 more", "surplus_spec.lua")
    support.raises("argument", function()
      keys:sum("x > 1")
    end, "takes no arguments", "filter")
    assert.same({ 2, 1 }, keys:to_table())
  end)

  it("do not include a nil at the end", function()
    assert.same({ 1 }, OBJECTS.GpuVec:slice(2, nil, nil):to_table(nil))
  end)
end)
