local enki = require("enki")
local model = require("spec.atomics.model")
local support = require("spec.support")

describe("atomic operations from Lua", function()
  for _, of in ipairs(model.TYPES) do
    local has, lacks = model.operations(of)

    it("match the model on " .. of.name, function()
      math.randomseed(2)
      local value, other = model.random(of), model.to_lua(of, model.random(of))
      local one = enki.GpuAtomic.new(of.type, model.to_lua(of, value))
      local many = enki.GpuAtomicVec.new(of.type, { other, model.to_lua(of, value), other })
      for round = 1, 4 do
        for _, operation in ipairs(has) do
          if operation.name ~= "fetch_update" then
            local swaps = operation.name == "compare_exchange" and round % 2 == 0
            local x, y = swaps and value or model.random(of), model.random(of)
            local operands = { model.to_lua(of, x), model.to_lua(of, y) }
            local returned = operation.name == "store" and {} or { model.to_lua(of, value) }
            assert.same(returned, { one[operation.name](one, table.unpack(operands, 1, operation.operands)) })
            assert.same(
              returned,
              { many[operation.name](many, 2, table.unpack(operands, 1, operation.operands)) }
            )
            value = model.apply(of, operation, value, x, y)
          end
        end
      end
      assert.same(model.to_lua(of, value), one:get())
      assert.same({ other, model.to_lua(of, value), other }, many:to_table())
    end)

    if #lacks > 0 then
      it("and from kernels name the operations that " .. of.name .. " lacks", function()
        local one = enki.GpuAtomic.new(of.type)
        for _, operation in ipairs(lacks) do
          support.raises("argument", function()
            one[operation.name](one, table.unpack({ one:get() }, 1, operation.operands))
          end, operation.name, of.name)
          support.raises("compile", function()
            local source = "kernel void f(in %s x, atomic %s a) { a.%s(%s); }"
            enki.kernel(
              source:format(of.name, of.name, operation.name, ("x"):rep(operation.operands)),
              { use = model.STRUCTS }
            )
          end, operation.name, of.name)
        end
      end)
    end
  end

  it("keep program order with kernels, inside a flow too", function()
    local add = enki.kernel("kernel void add(atomic int n, atomic int bins[]) { n.inc(); bins[1].dec(); }")
    local n, bins = enki.GpuAtomic.new("int", 5), enki.GpuAtomicVec.new("int", 2)
    enki.flow(function()
      add:run(1000, n, bins)
      assert.equal(1005, n:fetch_sub(5))
      bins:store(2, 7)
      add:run(10, n, bins)
      assert.equal(1010, n:compare_exchange(1010, -1))
      assert.equal(-3, bins:fetch_max(2, 100))
      add:run(3, n, bins)
    end)
    assert.equal(2, n:load())
    assert.same({ 0, 97 }, bins:to_table())
  end)

  it("refuse a bad index or operand, and change nothing", function()
    local bins = enki.GpuAtomicVec.new("uint", { 1, 2 })
    support.raises("bounds", function()
      bins:fetch_add(3, 1)
    end, "3")
    support.raises("argument", function()
      bins:fetch_add(1, -1)
    end, "-1", "uint")
    support.raises("argument", function()
      bins:fetch_add(1)
    end, "index")
    assert.same({ 1, 2 }, bins:to_table())
  end)

  it("refuse types with narrow parts", function()
    support.raises("argument", function()
      enki.GpuAtomic.new("uint8_t")
    end, "uint8_t")
    support.raises("compile", function()
      enki.kernel("kernel void f(atomic i16vec2 a) { a.load(); }")
    end, "i16vec2")
  end)
end)
