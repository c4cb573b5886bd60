-- Mesa 22 mishandles an integer atomic whose operand's bits come straight from float arithmetic.
local device = require("spec.support.device")
local enki = require("enki")

describe("an operand computed in floating point", function()
  for _, name in ipairs({ "float", "double" }) do
    it("reaches every operation on " .. name .. device.tags(name), function()
      local cells = enki.GpuAtomicVec.new(name, 6):fill(-100)
      enki
        .kernel(
          [=[
            kernel void f(atomic T a[]) {
              T x = T(-1 - space.index);
              a[0].fetch_max(x);
              a[1].fetch_min(x * 200.0);
              a[2].exchange(x * 2.0);
              a[3].store(x * 3.0, Ordering.Release);
              a[4].compare_exchange(x * 100.0, x * 4.0);
              a[5].fetch_sub(x);
            }
          ]=],
          { define = { T = name } }
        )
        :run(1, cells)
      assert.same({ -1, -200, -2, -3, -4, -99 }, cells:to_table())
    end)
  end

  it("reaches integer atomics, and a map's keys, as bits #float64", function()
    local function bits(x)
      return (("I4"):unpack(("f"):pack(x)))
    end
    for _, combine in ipairs({ true, false }) do
      local nearest, wide = enki.GpuAtomic.new("uint", 0xffffffff), enki.GpuAtomic.new("uint64_t")
      local seen = enki.GpuAtomicMap.new("uint", "uint", 2)
      enki
        .kernel(
          [=[
            kernel void f(atomic uint nearest, atomic uint64_t wide, atomic uint seen[uint]) {
              float depth = float(space.index) + 0.5;
              nearest.fetch_min(floatBitsToUint(depth));
              wide.fetch_max(doubleBitsToUint64(double(depth)));
              seen[floatBitsToUint(depth)].fetch_or(floatBitsToUint(depth * 2.0));
            }
          ]=],
          { combine = combine }
        )
        :run(2, nearest, wide, seen)
      assert.same({ bits(0.5), (("j"):unpack(("d"):pack(1.5))) }, { nearest:get(), wide:get() })
      assert.same({ [bits(0.5)] = bits(1), [bits(1.5)] = bits(3) }, seen:to_table())
    end
  end)
end)
