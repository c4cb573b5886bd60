local enki = require("enki")
local support = require("spec.support")

local raises = support.raises
local vec = enki.GpuVec.new

local function kernel_of(parameters, body)
  return enki.kernel(("kernel void f(%s) { %s }"):format(parameters, body or ""))
end

describe("rule 1, arguments match the signature:", function()
  local scale = enki.kernel([=[
    kernel void scale(uniform uint by, inout int x, atomic uint runs) { x *= int(by); runs.inc(); }
  ]=])
  local data, runs, freed = vec("int", { 1, 2 }), enki.GpuAtomic.new("uint"), vec("int", 2)
  freed:free()

  for name, case in pairs({
    ["too few"] = { { 2, 3 }, "takes 3 arguments", "by, x, runs" },
    ["too many"] = { { 2, 3, data, runs, runs }, "takes 3 arguments", "got 4" },
    ["another element type"] = { { 2, 3, vec("uint", 2), runs }, "'x'", "int", "holds uint" },
    ["another atomic type"] = { { 2, 3, data, enki.GpuAtomic.new("int") }, "'runs'", "holds int" },
    ["a vec for an atomic"] = { { 2, 3, data, vec("uint", 1) }, "'runs' takes a GpuAtomic" },
    ["a number for an atomic"] = { { 2, 3, data, 0 }, "'runs' takes a GpuAtomic" },
    ["a map to write over"] = { { 2, 3, enki.GpuAtomicMap.new("int", "int", 2), runs }, "'x'", "Map" },
    ["a vec for a uniform"] = { { 2, vec("uint", 1), data, runs }, "'by'", "GpuVec" },
    ["a uniform that does not fit"] = { { 2, -3, data, runs }, "by is -3", "uint" },
    ["a freed vec"] = { { 2, 3, freed, runs }, "'x'", "freed" },
    ["a negative space"] = { { -1, 3, data, runs }, "space" },
    ["a fractional space"] = { { 1.5, 3, data, runs }, "space" },
    ["a float atomic as the space"] = { { enki.GpuAtomic.new("float"), 3, data, runs }, "space" },
    ["a mistake over an empty space"] = { { 0, 3, vec("uint", 2), runs }, "'x'" },
  }) do
    it(name .. " is refused, and changes nothing", function()
      for _, run in ipairs({ scale.run, scale.run_unchecked, scale.run_debug, scale.explain }) do
        raises("argument", function()
          run(scale, table.unpack(case[1]))
        end, table.unpack(case, 2))
      end
      assert.same({ { 1, 2 }, 0 }, { data:to_table(), runs:get() })
    end)
  end
end)

describe("rule 2, a per-cell vec covers the space:", function()
  local number = kernel_of("out int x", "x = space.index + 1;")

  it("a shorter one is refused", function()
    local data = vec("int", 5)
    for _, space in ipairs({ 6, enki.Space.gpu_xy(3, 2), enki.Space.gpu_xyz(1, 2, 3), vec("float", 6) }) do
      raises("borrow", function()
        number:run_unchecked(space, data)
      end, "'x' has 5 elements", "6 cells")
    end
    assert.same({ 0, 0, 0, 0, 0 }, data:to_table())
  end)

  it("a longer one keeps its tail", function()
    local data = vec("int", 5)
    number:run(3, data)
    assert.same({ 1, 2, 3, 0, 0 }, data:to_table())
  end)
end)

describe("rule 3, overlapping arguments:", function()
  local FORMS =
    { "in int %s", "out int %s", "inout int %s", "in int %s[]", "inout int %s[]", "atomic int %s[]" }
  local READ_ONLY = { [1] = true, [4] = true }

  for i, first in ipairs(FORMS) do
    for j, second in ipairs(FORMS) do
      local parameters = first:format("a") .. ", " .. second:format("b")
      local any_overlap = READ_ONLY[i] and READ_ONLY[j] or i == 6 and j == 6
      local same_elements = any_overlap or math.min(i, j) == 1 and i ~= j and math.max(i, j) <= 3
      it(parameters, function()
        local kernel, data = kernel_of(parameters), vec("int", 8)
        for from, allowed in pairs({ [1] = same_elements, [4] = any_overlap, [5] = true }) do
          local function run()
            kernel:run_unchecked(0, data:slice(1, 4), data:slice(from, from + 3))
          end
          if allowed then
            assert.has_no.errors(run)
          else
            raises("borrow", run, "'a' and 'b' overlap")
          end
        end
      end)
    end
  end

  it("in and out over the very same elements work in place", function()
    local data = vec("int", { 1, 2, 3 })
    kernel_of("in int a, out int b", "if (a != 2) b = a * 10;")(data, data)
    assert.same({ 10, 2, 30 }, data:to_table())
    kernel_of("in int a, out float b", "b = float(a) / 4.0;")(data, data:view("float"))
    assert.same({ 2.5, 0.5, 7.5 }, data:view("float"):to_table())
  end)

  it("views are compared by their bytes", function()
    local data = vec("int", 4)
    raises("borrow", function()
      kernel_of("in uint8_t a, out int b"):run(4, data:view("uint8_t"), data)
    end, "overlap")
    raises("borrow", function()
      kernel_of("atomic uint a[], atomic int b[]"):run(1, data:view("uint"), data)
    end, "overlap")
  end)

  it("an atomic cannot also be a uniform, and a queue cannot be read while it is pushed to", function()
    local atomic, queue = enki.GpuAtomic.new("int"), enki.GpuQueue.new("int", 4)
    raises("borrow", function()
      kernel_of("uniform int a, atomic int b"):run(1, atomic, atomic)
    end, "overlap")
    for _, form in ipairs({ "in int a", "in int a[]" }) do
      raises("borrow", function()
        kernel_of(form .. ", append int b"):run(queue, queue, queue)
      end, "overlap")
    end
  end)
end)

describe("rule 4, no writable array:", function()
  for _, qualifier in ipairs({ "out", "inout" }) do
    it("run refuses an " .. qualifier .. " array, and run_unchecked takes it", function()
      local scatter = kernel_of(("in int to, %s int xs[]"):format(qualifier), "xs[to] = space.index + 1;")
      local targets, data = vec("int", { 2, 0 }), vec("int", { 7, 7, 7 })
      raises("borrow", function()
        scatter:run(2, targets, data)
      end, "'xs'", "run_unchecked")
      raises("borrow", function()
        scatter(targets, data)
      end, "'xs'")
      assert.same({ 7, 7, 7 }, data:to_table())
      scatter:run_unchecked(2, targets, data)
      assert.same({ 2, 7, 1 }, data:to_table())
    end)
  end
end)

describe("k(...)", function()
  it("runs over the common length of the per-cell arguments, whatever the arrays' lengths", function()
    local gather, result = kernel_of("in int table[], in int i, out int x", "x = table[i];"), vec("int", 2)
    gather(vec("int", { 5, 6, 7 }), vec("int", { 2, 0 }), result)
    assert.same({ 7, 5 }, result:to_table())
    raises("argument", function()
      gather(vec("int", 3), vec("int", 3), result)
    end, "'i' has 3", "'x' has 2")
  end)

  it("asks for a space when nothing is per-cell", function()
    raises("argument", function()
      kernel_of("atomic int n")(enki.GpuAtomic.new("int"))
    end, ":run(")
  end)
end)

describe("arguments too large for push constants", function()
  it("all arrive, and each dispatch of a flow keeps its own", function()
    local parameters, terms, vecs = {}, {}, {}
    for i = 1, 20 do
      parameters[i] = ("in int v%d[], uniform i64vec3 d%d, uniform uint8_t b%d"):format(i, i, i)
      terms[i] = ("%d * (v%d[1] + int(d%d.z) + int(b%d))"):format(i, i, i, i)
      vecs[i] = vec("int", { 0, i * i })
    end
    local wide = kernel_of(
      table.concat(parameters, ", ") .. ", out int sum",
      "sum = " .. table.concat(terms, " + ") .. ";"
    )
    local sums, expected = vec("int", 300), {}
    enki.flow(function()
      for call = 1, #sums do
        local arguments = {}
        expected[call] = 0
        for i = 1, 20 do
          table.move({ vecs[i], { 0, 0, call * i }, (call + i) % 256 }, 1, 3, #arguments + 1, arguments)
          expected[call] = expected[call] + i * (i * i + call * i + (call + i) % 256)
        end
        arguments[#arguments + 1] = sums:slice(call, call)
        wide(table.unpack(arguments))
      end
    end)
    assert.same(expected, sums:to_table())
  end)
end)
