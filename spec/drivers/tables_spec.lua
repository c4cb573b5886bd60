local enki = require("enki")
local support = require("spec.support")

describe("long arrays in a kernel", function()
  it("serve as constant tables, with their indices checked", function()
    local squares = support.list(512, function(i)
      return (i - 1) * (i - 1)
    end)
    local look_up = enki.kernel(
      "const int SQUARES[] = {VALUES}; kernel void look_up(inout int x) { x = SQUARES[x]; }",
      { define = { VALUES = table.concat(squares, ",") } }
    )
    local vec = enki.GpuVec.new("int", { 0, 1, 33, 511, 512 })
    look_up(vec)
    support.raises("bounds", enki.wait, "index 512", "SQUARES")
    assert.same({ 0, 1, 1089, 261121, 0 }, vec:to_table())
  end)

  it("start zeroed in every cell", function()
    local vec = enki.GpuVec.new("int", 10000)
    enki.kernel([=[
      kernel void tally(out int sum) {
        int counts[20][20];
        counts[space.x % 20][3] += 5;
        sum = counts[space.x % 20][3] + counts[(space.x + 8) % 20][3];
      }
    ]=])(vec)
    assert.equal(#vec, vec:count("x == 5"))
  end)
end)
