local enki = require("enki")
local shader = require("spec.shaders.shader")
local support = require("spec.support")

local raises, new = support.raises, enki.GpuVec.new

describe("specialization constants", function()
  local SOURCE = [=[
    layout(local_size_x_id = 0, local_size_y = 1) in;
    layout(constant_id = 0) const uint WIDTH = 2;
    layout(constant_id = 1) const float GAIN = 0.5;
    layout(constant_id = 7) const bool NEGATES = false;
    layout(binding = 0) buffer Data { float data[]; };
    shared float staged[WIDTH];
    void main() {
      uint lane = gl_LocalInvocationID.x;
      staged[lane] = (NEGATES ? -GAIN : GAIN) * (lane + 1);
      barrier();
      data[lane] = staged[gl_WorkGroupSize.x - 1 - lane];
    }
  ]=]

  local function run(constants)
    local data = new("float", 4)
    shader(SOURCE, { constants = constants }):dispatch(1, { data = data })
    return data:to_table()
  end

  it("have their defaults, or are set by name or id, and size workgroups and arrays", function()
    assert.same({ 1, 0.5, 0, 0 }, run())
    assert.same({ 6, 4, 2, 0 }, run({ WIDTH = 3, GAIN = 2 }))
    assert.same({ -2, -1.5, -1, -0.5 }, run({ [0] = 4.0, [7] = true }))
  end)

  it("are refused with the cause", function()
    for _, case in ipairs({
      { { GAINS = 1 }, "no specialization constant 'GAINS'", "0 (WIDTH), 1 (GAIN), 7 (NEGATES)" },
      { { [2] = 1 }, "no specialization constant 2" },
      { { WIDTH = -1 }, "'WIDTH' does not fit its type, uint" },
      { { WIDTH = 1.5 }, "'WIDTH' does not fit" },
      { { NEGATES = 1 }, "'NEGATES' does not fit its type, bool" },
      { { GAIN = 1e300 }, "'GAIN' does not fit" },
      { { GAIN = 1, [1] = 2 }, "set the same constant" },
      { { GAIN = "1" }, "GAIN" },
    }) do
      raises("argument", function()
        run(case[1])
      end, table.unpack(case, 2))
    end
    raises("limit", function()
      run({ WIDTH = 5000 })
    end, "5000")
  end)
end)

describe("a shader's numbers", function()
  -- The value of an expression in `u`, which is 3, and `tiny`, which is 200.
  local function value_of(expression)
    local source = [=[
      #extension GL_EXT_shader_explicit_arithmetic_types : require
      layout(binding = 0) buffer Result { int64_t result; };
      layout(push_constant) uniform Push { uint u; uint8_t tiny; };
      void main() { result = int64_t(%s); }
    ]=]
    local result = enki.GpuAtomic.new("int64_t")
    shader(source:format(expression)):dispatch(1, { result = result, u = 3, tiny = 200 })
    return result:get()
  end

  it("keep GLSL's meaning where a kernel's differs", function()
    assert.equal(0, value_of("u > -1"))
    assert.equal(1, value_of("u - 4 == -1"))
    assert.equal(-(1 << 31), value_of("1 << (u + 28)"))
    assert.equal(-1, value_of("0xFFFFFFFF"))
    assert.equal(1, value_of("16777214 + u == 16777216.0"))
  end)

  it("stay narrow #int8", function()
    assert.equal(144, value_of("tiny + tiny"))
    assert.equal(400, value_of("tiny + 200"))
  end)

  it("raise an error for a division by zero", function()
    raises("arithmetic", function()
      value_of("7 / (u - 3)")
    end)
  end)
end)

describe("a shader's source", function()
  it("loads from a file, with its includes, and prints", function()
    local folder <close> = support.folder()
    support.write_file(folder.path .. "/twice.glsl", "int twice(int x) { return 2 * x; }\n")
    local source = [=[
      #version 450
      #extension GL_GOOGLE_include_directive : require
      #extension GL_EXT_debug_printf : require
      #include "twice.glsl"
      precision highp float;
      void main() { debugPrintfEXT("twice is %d\n", twice(N)); }
    ]=]
    local path = support.write_file(folder.path .. "/say.comp", "\239\187\191" .. source:gsub("\n", "\r\n"))
    local script = 'require("enki").load_shader(%q, {define = {N = 21}}):dispatch(1)'
    assert.same({ status = 0, out = "twice is 42\n", err = "" }, support.run_script(script:format(path)))
  end)

  local FEATURES = {
    samplers = { "layout(binding = 1) uniform sampler2D map;", "texture(map, vec2(0)).r" },
    ["buffer references"] = {
      "layout(buffer_reference) buffer Far { float x; }; layout(push_constant) uniform Push { Far far; };",
      "far.x",
    },
    ["cooperative matrices"] = {
      "float first() { coopmat<float, 3, 16, 16, 2> m; return m[0]; }",
      "first()",
    },
    ["arrays of blocks"] = { "layout(binding = 1) buffer Many { float x; } many[2];", "many[1].x" },
    ["arrays of images"] = {
      "layout(binding = 1, r32f) uniform image2D images[2];",
      "imageLoad(images[1], ivec2(0)).r",
    },
    ["SPIR-V intrinsics"] = { "spirv_instruction(id = 127) float negated(float x);", "negated(1.0)" },
  }
  for feature, parts in pairs(FEATURES) do
    it("is refused for " .. feature .. ", only where they are used", function()
      local source = "layout(binding = 0) buffer Result { float y; };\n%s\nvoid main() { y = %s; }"
      raises("compile", function()
        shader(source:format(parts[1], parts[2]))
      end, feature)
      local y = enki.GpuAtomic.new("float")
      shader(source:format(parts[1], "2.5")):dispatch(1, { y = y })
      assert.equal(2.5, y:get())
    end)
  end

  it("is refused with its stage, if that is another", function()
    for stage, source in pairs({
      vertex = "layout(location = 0) in vec3 at; void main() { gl_Position = vec4(at, 1); }",
      fragment = "layout(location = 0) out vec4 color; void main() { color = vec4(1); }",
      geometry = "layout(points) in; void main() { gl_Position = vec4(0); EmitVertex(); }",
    }) do
      raises("compile", function()
        shader(source)
      end, stage)
    end
  end)

  it("is sent to the right call", function()
    for _, case in ipairs({
      { enki.kernel, "void main() {}", "enki.shader" },
      { enki.kernel, "#version 450\nlayout(local_size_x = 8) in;\nvoid main() {}", "enki.shader" },
      { enki.shader, "kernel void k(out int y) { y = 1; }", "enki.kernel" },
      { enki.kernel, "blur.glsl", "enki.load reads" },
      { enki.shader, "shaders/blur.comp", "enki.load_shader" },
      { enki.shader, "float f() { return 1.0; }", "no `void main()`" },
    }) do
      raises("compile", function()
        case[1](case[2])
      end, case[3])
    end
  end)

  it("cannot write what it declares read-only", function()
    for declaration, reason in pairs({ ["readonly buffer"] = "readonly", uniform = "uniform block" }) do
      for _, statement in ipairs({ "x = 1;", "atomicAdd(x, 1);" }) do
        raises("compile", function()
          shader(("layout(binding = 0) %s B { int x; }; void main() { %s }"):format(declaration, statement))
        end, reason)
      end
    end
  end)
end)
