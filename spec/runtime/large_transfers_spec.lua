-- Sizes past each point at which a transfer changes its method.
local enki = require("enki")

local number = enki.kernel("kernel void number(out uint x) { x = space.index; }")
local WORDS = 9 * 1024 * 1024 + 5

describe("a vec of 36 MiB", function()
  local vec
  before_each(function()
    vec = enki.GpuVec.new("uint", WORDS)
    number(vec)
  end)
  after_each(function()
    vec:free()
  end)

  it("goes to a string and back, behind work that is still running", function()
    local bytes = vec:to_bytes()
    assert.equal(string.pack("<I4I4", WORDS - 2, WORDS - 1), bytes:sub(-8))
    vec:fill(7):write(bytes)
    assert.equal(WORDS, vec:count("x == space.index"))
  end)

  for _, shift in ipairs({ 1, 4, 3000001 }) do
    it(("moves over itself by %d, in both directions"):format(shift), function()
      local head <close> = vec:slice(1, WORDS - shift)
      local tail <close> = vec:slice(shift + 1)
      tail:write(head)
      assert.equal(#tail, tail:count("x == space.index"))
      head:write(tail)
      assert.equal(#head, head:count("x == space.index"))
    end)
  end
end)
