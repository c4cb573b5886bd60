-- Lavapipe computes wrong values in control flow nested 80 deep. Whatever enki accepts must be right.
local enki = require("enki")
local nesting = require("spec.drivers.nesting")
local support = require("spec.support")

local PAST_THE_CAP = 100

-- How many levels must be accepted, where it is not 64. A level of these costs the driver more than one.
local FEWEST = { ["nested loops"] = 32, ["nested calls"] = 32, ["nested switches"] = 20 }
local FLAT = { ["switch cases that break"] = true, ["chain of &&"] = true }
-- Lavapipe takes a minute to compile 70 of the first, and the others would pass limits that hold on every device.
local MOST =
  { ["loops that return"] = 12, ["nested calls"] = 60, ["nested loops"] = 60, ["nested switches"] = 60 }

local NEEDS = { ["an emulated add"] = " #float64" }

describe("the deepest kernel that compiles is right:", function()
  for shape in pairs(nesting.SHAPES) do
    it(shape, function()
      local most = MOST[shape] or PAST_THE_CAP
      local n = nesting.deepest(shape, "a checked write", most)
      assert.is_true(n >= (FLAT[shape] and most or math.min(most, FEWEST[shape] or 64)), "only " .. n)
      nesting.check(shape, "a checked write", n, "run_unchecked")
    end)
  end

  for effect in pairs(nesting.EFFECTS) do
    local tags = NEEDS[effect] or ""
    it("an else-if chain that ends in " .. effect .. tags, function()
      nesting.compile("else-if chain", effect, 1)
      local n = nesting.deepest("else-if chain", effect, PAST_THE_CAP)
      assert.is_true(n >= 64, "only " .. n)
      nesting.check("else-if chain", effect, n, "run_unchecked")
      nesting.check("else-if chain", effect, n, "run_debug")
    end)
  end
end)

describe("a kernel nested too deeply for the device", function()
  it("is refused by name, with a way out", function()
    local function run()
      nesting.check("early returns", "an integer add", PAST_THE_CAP, "run")
    end
    if enki.device().name:find("llvmpipe") then
      support.raises("limit", run, "nests", "llvmpipe", "switch")
    else
      run()
    end
  end)
end)
