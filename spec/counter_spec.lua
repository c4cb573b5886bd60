local enki = require("enki")

describe("the first example", function()
  it("counts the particles faster than 10", function()
    local count_active = enki.kernel([=[
      kernel void count_active(in float speed, atomic uint counter) {
        if (speed > 10.0) counter.fetch_add(1);
      }
    ]=])
    local speeds = enki.GpuVec.new("float", { 5, 12, 3, 15, 8 })
    local counter = enki.GpuAtomic.new("uint", 0)
    enki.flow(function()
      count_active:run(#speeds, speeds, counter)
    end)
    assert.equal(2, counter:get())
  end)
end)
