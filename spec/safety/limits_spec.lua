local LIMITS = require("enki.core").limits
local child = require("spec.safety.child")
local oversized = require("spec.safety.oversized")
local support = require("spec.support")

-- The sanitizer reserves terabytes of address space, so it has to cap memory itself.
local CAPS = "ulimit -s 512; "
  .. (
    os.getenv("ASAN_OPTIONS") and "ulimit -t 200; ASAN_OPTIONS=$ASAN_OPTIONS:hard_rss_limit_mb=3000"
    or "ulimit -t 30 -d 2000000;"
  )

describe("the limit of", function()
  for name, most in pairs(LIMITS) do
    local limit = ("%d %s"):format(most, name)

    it(limit .. " refuses sources far past it, under a cap on memory, time and stack", function()
      local folder <close> = support.folder()
      local output = child.output(child.run(
        ([[
          for _, make in ipairs(require("spec.safety.oversized")[%q]) do
            local source = make(%q)
            local _, message = pcall(source:find("void main", 1, true) and enki.shader or enki.kernel, source)
            print(tostring(message):match("enki%%[limit%%][^\n]* past the limit of ([^\n]*)") or message)
          end
        ]]):format(name, folder.path),
        CAPS
      ))
      assert.equal((limit .. "\n"):rep(#oversized[name]), output)
    end)

    it(limit .. " is in the manual", function()
      local row = ("\n| %s | %d |\n"):format(name, most)
      assert.matches(row, support.read_file("docs/safety.md"):gsub("(%d),(%d)", "%1%2"), 1, true)
    end)
  end
end)

describe("below the limits, and under the same caps,", function()
  -- Runs the kernel over one element, and gives that as it prints.
  local function result_of(source, type, element)
    local folder <close> = support.folder()
    return child.output(
      child.run(
        ([[
        local y = enki.GpuVec.new(%q, { %s })
        enki.load(%q)(y)
        io.write(tostring(y[1]))
      ]]):format(
          type or "int",
          element or "0",
          support.write_file(folder.path .. "/source.glsl", source)
        ),
        CAPS
      )
    )
  end

  it("a constant may end a chain of hundreds of definitions", function()
    local chain = support.list(500, function(i)
      return ("const int C%d = C%d + 2;"):format(i, i - 1)
    end)
    assert.equal(
      "1001",
      result_of("const int C0 = 1;" .. table.concat(chain) .. "kernel void f(out int y) { y = C500; }")
    )
  end)

  it("a chain of swizzles is one swizzle, which can be assigned to", function()
    local source = "kernel void f(inout ivec3 v) { v"
      .. (".zyx"):rep(501)
      .. ".rg += v.xxy.zy * 10; v.yx.y = 5; }"
    assert.equal("{5, 12, 23}", result_of(source, "ivec3", "{ 1, 2, 3 }"))
  end)

  it("a file that is included once counts once, however often it is named", function()
    local folder <close> = support.folder()
    local path =
      support.write_file(folder.path .. "/once", "#pragma once\nconst int A = 7; //" .. ("."):rep(600000))
    assert.equal(
      "7",
      result_of(('#include "%s"\n'):format(path):rep(1000) .. "kernel void f(out int y) { y = A; }")
    )
  end)
end)
