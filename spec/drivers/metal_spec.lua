-- What MoltenVK's source says of older Macs.
local child = require("spec.safety.child")
local enki = require("enki")
local made_up = require("spec.support.made_up")
local support = require("spec.support")

describe("MoltenVK", function()
  it("has fences from 1.4 on macOS 15, and keeps NaN from 1.4", function()
    assert.same({ true, true }, { made_up.moltenvk(10300, 15) })
    assert.same({ true, false }, { made_up.moltenvk(10400, 14) })
    assert.same({ false, false }, { made_up.moltenvk(10400, 15) })
    assert.same({ false, false }, { made_up.moltenvk(20001, 26) })
  end)
end)

describe("a device with no fences", function()
  it("refuses the kernels that need one by name, and runs barriers", function()
    made_up.with_gpu({ fences = 0 }, function()
      assert.is_false(enki.device().fences)
      for _, source in ipairs({
        "kernel void f(atomic mat2 m) { m.store(mat2(1)); }",
        "kernel void f(atomic uint n) { n.inc(Ordering.Release); }",
        "kernel void f() { memoryBarrier(); }",
      }) do
        support.raises("limit", function()
          enki.kernel(source)
        end, "f needs fences, which")
      end
      local xs = enki.GpuVec.new("int", { 1, 2 })
      enki.kernel([=[
        shared int s[2];
        kernel tile(2) void f(inout int x) { s[space.x] = x; barrier(); x = s[1 - space.x]; }
      ]=])(xs)
      assert.same({ 2, 1 }, xs:to_table())
    end)
  end)
end)

describe("isnan and isinf", function()
  local SCRIPT = [=[
    local test = enki.kernel([[
      kernel void test(in T x, out ivec4 y) {
        y = ivec4(isnan(x), isinf(x), isnan(V(0, x, 1)).y, isinf(V(0, 1, x)).z);
      }
    ]], { define = { T = "%s", V = "%s" } })
    local xs, ys = enki.GpuVec.new("%s", { 0 / 0, -(0 / 0), math.huge, -math.huge, -3e38, 0 }), enki.GpuVec.new("ivec4", 6)
    test(xs, ys)
    print(table.concat(ys:view("int"):to_table()), test:glsl(6, xs, ys):find("%%f[%%w_]isnan%%(") == nil)
  ]=]
  local EXPECTED = "101010100101010100000000\t"

  for type, vector in pairs({ float = "vec3", double = "dvec3" }) do
    it(
      "test the bits on a driver that cannot keep NaN: " .. type .. (type == "double" and " #float64" or ""),
      function()
        local script = SCRIPT:format(type, vector, type)
        assert.equal(EXPECTED .. "false\n", child.output(child.run(script)))
        local hidden = 'shim.hide("shaderSignedZeroInfNanPreserveFloat32")'
        assert.equal(EXPECTED .. "true\n", child.output(child.with_shim(hidden .. script)))
      end
    )
  end

  it("see a NaN that the driver could have folded away", function()
    local ys = enki.GpuVec.new("bool", 2)
    enki.kernel("kernel void f(in float x, out bool y) { y = x != x; }")(
      enki.GpuVec.new("float", { 0 / 0, 1 }),
      ys
    )
    assert.same({ true, false }, ys:to_table())
  end)
end)
