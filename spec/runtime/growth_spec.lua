local child = require("spec.safety.child")
local enki = require("enki")
local support = require("spec.support")

local vec = enki.GpuVec.new

describe("a vec that changes its length", function()
  it("keeps its elements, and gains zeros", function()
    local v = vec("int16_t", { 1, 2, 3 })
    assert.equal(
      v,
      v:resize(1)
        :resize(3)
        :append(enki.GpuQueue.new("int16_t", 9):write({ 4 }))
        :append(string.pack("<i2", 5))
        :append(v)
    )
    assert.same({ 1, 0, 0, 4, 5, 1, 0, 0, 4, 5 }, v:to_table())
  end)

  it("is followed by its views, which cannot change theirs", function()
    local v = enki.GpuAtomicVec.new("int", { 1, 2, 3 })
    local view = v:slice(2, 3)
    v:resize(100000):fetch_add(2, 40)
    view[2] = 7
    assert.same({ { 42, 7 }, 7 }, { view:to_table(), v[3] })
    support.raises("argument", function()
      view:append({ 1 })
    end, "a view cannot change its length")
  end)

  it("is left as it was by bad data", function()
    local v = vec("uint8_t", { 1 })
    for _, data in ipairs({ 5, { 2, 300 }, vec("int", 1) }) do
      support.raises("argument", function()
        v:append(data)
      end)
    end
    support.raises("limit", function()
      v:resize(1 << 31)
    end)
    assert.same({ 1 }, v:to_table())
  end)

  it("moves seldom, and takes less spare room where memory is short", function()
    local output = child.output(child.run([[
      enki.init({ memory_limit = 1 << 20 })
      local v, queue, moves = enki.GpuVec.new("int", 0), enki.GpuQueue.new("int", 0), 0
      for i = 1, 1000 do
        local used = enki.memory().used
        v:append({ i })
        queue:reserve(i):push(i)
        moves = moves + (enki.memory().used ~= used and 1 or 0)
      end
      print(moves < 25, v[1000], queue:to_table()[1000], queue:capacity())
      print(#enki.GpuVec.new("uint8_t", 400000):resize(400001))
    ]]))
    assert.equal("true\t1000\t1000\t1000\n400001\n", output)
  end)
end)
