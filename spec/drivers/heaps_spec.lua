-- Devices whose memory is small, split or bounded.
local child = require("spec.safety.child")
local device = require("spec.support.device")
local enki = require("enki")
local support = require("spec.support")

local MIB = 1 << 20

describe("the largest allocation", function()
  it("is a bound that the next byte breaks", function()
    local most = enki.device().max_allocation
    local Block = enki.struct("struct Block { uint words[1024]; };")
    local _, message = pcall(enki.GpuVec.new, Block, most // 4096 + 1)
    assert.matches("enki%[%l+%].* in one allocation %(" .. most, message)
  end)

  if device.POSE == "intel" or device.POSE == "amd" then
    it("is within the driver's largest buffer, and can be had", function()
      local most = enki.device().max_allocation
      assert.is_true(most <= 1024 * MIB and most > 1000 * MIB)
      local vec <close> = enki.GpuVec.new("uint", most // 4)
      vec[#vec] = 7
      assert.same({ 0, 7 }, vec:slice(#vec - 1):to_table())
    end)
  end
end)

if device.POSE == "amd" then
  describe("an integrated GPU with a small device heap", function()
    it("goes on into the host's heap", function()
      assert.is_true(enki.device().memory > 15 * 1024 * MIB)
      local vecs = support.list(7, function(i)
        return enki.GpuVec.new("uint", 25 * MIB):fill(i)
      end)
      for i, vec in ipairs(vecs) do
        assert.equal(1000, vec:slice(#vec - 999):count("x == " .. i))
        vec:free()
      end
    end)
  end)
end

if device.POSE == "nvidia" or device.IS_FAST and enki.device().name:find("NVIDIA") then
  describe("a discrete GPU whose mapped memory is full", function()
    local WORK = [[
      local n, bins = enki.GpuAtomic.new("uint", 5), enki.GpuAtomicVec.new("uint", 4)
      enki.kernel([=[
        kernel void f(atomic uint n, atomic uint bins[]) { n.inc(); bins[space.index].inc(); if (space.x == 0) printf("hi "); }
      ]=]):run(5, n, bins)
      print(select(2, pcall(enki.wait)):match("enki%[%a+%]"), n:get(), enki.device().live_atomics)
      print(select(2, pcall(function()
        local live = enki.GpuAtomic.new("uint", 3, { live = true })
        io.write(live:get(), " ")
        live:store(1)
      end)):match("enki%[%a+%]"))
    ]]

    it("opens, works, and says that it has no live atomics", function()
      local output = child.output(child.with_shim("shim.fill_bar()" .. WORK))
      assert.equal("hi enki[bounds]\t10\tfalse\n3 enki[limit]\n", output)
    end)

    it("works on if that happens later, but has no room for a live atomic", function()
      local output = child.output(child.with_shim("enki.device() shim.fill_bar()" .. WORK))
      assert.equal("hi enki[bounds]\t10\ttrue\nenki[memory]\n", output)
    end)
  end)
end

describe("a program that keeps one vec alive at a time, and never waits,", function()
  for _, how in ipairs({ "on its own", "in a flow" }) do
    it("holds a small multiple of that vec, " .. how, function()
      local output = child.output(child.run(([[
        local bump = enki.kernel("kernel void bump(inout int x, atomic int n) { n.fetch_add(++x); }")
        local n, most = enki.GpuAtomic.new("int"), 0
        local function work()
          for i = 1, 2000, 3 do
            local vec <close> = enki.GpuVec.new("int", 1000 * i)
            bump:run(1000, vec, n)
            most = math.max(most, enki.memory().reserved)
          end
        end
        if %s then enki.flow(work) else work() end
        print(n:get(), most)
      ]]):format(how == "in a flow")))
      local count, most = output:match("(%d+)\t(%d+)")
      assert.equal("667000", count)
      assert.is_true(tonumber(most) < 8 * 8 * MIB, output)
    end)
  end
end)

describe("vecs of many sizes", function()
  it("hold a small multiple of their own bytes", function()
    local output = child.output(child.run([[
      local vecs = {}
      for i = 1, 100 do vecs[i] = enki.GpuVec.new("uint8_t", math.floor(4000 * 1.08 ^ i)) end
      print(enki.memory().reserved / enki.memory().used)
    ]]))
    assert.is_true(tonumber(output) < 3, output)
  end)
end)
