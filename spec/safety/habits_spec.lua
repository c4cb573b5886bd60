local enki = require("enki")
local support = require("spec.support")

describe("a habit from another language gets a hint:", function()
  for mistake, hint in pairs({
    ["n:fetch_add(1);"] = ".fetch_add(...)",
    ["y = #xs;"] = "xs.length()",
    ["y = xs.length;"] = "xs.length()",
    ["y = xs.size();"] = "xs.length()",
    ["if (y ~= 1) y = 0;"] = "write !=",
    ["if (y > 1 and y < 9) y = 0;"] = "write &&",
    ["if (y > 1 or y < 9) y = 0;"] = "write ||",
    ["if (not y > 1) y = 0;"] = "write !",
    ["if y > 1 then"] = "write if (",
    ["local z = 1;"] = "with its type",
    ["-- set it\ny = 1;"] = "starts with //",
    ["y = 1; -- set it"] = "starts with //",
    ["y = math.sqrt(y);"] = "no prefix: sqrt(",
    ["y = y ^ 2;"] = "pow(x, y)",
    ["y = y % 2;"] = "mod(x, y)",
    ["y = (int)1.5;"] = "int(x)",
    ["} kernel void h(in int *ys) {"] = "ys[]",
    ["} kernel void h() { f();"] = "only Lua can run one",
  }) do
    it((mistake:gsub("\n", " ")), function()
      support.raises("compile", function()
        enki.kernel("kernel void f(inout float y, in int xs[], atomic int n) {\n" .. mistake .. "\n}")
      end, hint)
    end)
  end

  it("but not for words in a string or a comment", function()
    local message = support.raises("compile", function()
      enki.kernel('kernel void f() { printf("a and b") 1; } // this or that')
    end)
    assert.is_nil(message:find("hint"))
  end)

  it("a data file given as a source, which is shown as text", function()
    local message = support.raises("compile", function()
      enki.kernel("\147NUMPY\1\0v\0{'descr': '<f4'}\n#B\200")
    end, "enki.GpuVec.load")
    assert.is_nil(message:find("[^\n -~]"))
  end)
end)
