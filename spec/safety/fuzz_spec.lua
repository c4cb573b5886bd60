local child = require("spec.safety.child")
local enki = require("enki")
local support = require("spec.support")

local function fuzz(arguments)
  local output = child.output(support.shell(support.LUA .. " spec/fuzz/run.lua " .. arguments))
  local counts = {}
  for name, count in output:match("[^\n]*\n$"):gmatch("(%a+)=(%d+)") do
    counts[name] = tonumber(count)
  end
  return counts
end

describe("the fuzzers", function()
  it("start from sources that compile #float64", function()
    for _, text in ipairs(require("spec.fuzz.corpus")) do
      assert.matches("^kernel ", tostring((enki.kernel(text))))
    end
  end)

  it("get a kernel or one of enki's errors from damaged sources", function()
    local counts = fuzz("sources 1 15")
    assert.equal(0, counts.faults)
    assert.is_true(counts.ran > 5 and counts.compile > 50)
  end)

  it("get program order from random calls", function()
    local counts = fuzz("calls 1 40")
    assert.equal(0, counts.faults)
    assert.is_true(counts.calls > 4000)
  end)

  it("get the results and the first faults of plain Lua from random kernels", function()
    local counts = fuzz("kernels 1 25")
    assert.equal(0, counts.faults)
    assert.is_true(counts.clean > 20 and counts.faulting > 20)
  end)
end)
