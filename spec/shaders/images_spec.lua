local enki = require("enki")
local shader = require("spec.shaders.shader")
local support = require("spec.support")

local raises, new = support.raises, enki.GpuVec.new

-- Gives what the shader reads from the first texel, and then stores `value` in the second.
local function exchange(format, prefix, type, texel, value)
  local image, seen = new(type, { texel, texel }):reshape(2, 1), enki.GpuAtomic.new(prefix .. "vec4")
  local source = [=[
    layout(binding = 0, FORMAT) uniform IMAGE image;
    layout(binding = 1) buffer Seen { VECTOR seen; };
    layout(push_constant) uniform Push { VECTOR value; };
    void main() { seen = imageLoad(image, ivec2(0)); imageStore(image, ivec2(1, 0), value); }
  ]=]
  local define = { FORMAT = format, IMAGE = prefix .. "image2D", VECTOR = prefix .. "vec4" }
  shader(source, { define = define }):dispatch(1, { image = image, seen = seen, value = value })
  return { seen:get(), image:get(2) }
end

describe("a storage image", function()
  it("converts the texels of its format as Vulkan does #int8 #int16", function()
    assert.same(
      { { 0, 1, string.unpack("f", string.pack("f", 0.2)), 1 }, { 0, 255, 64, 0 } },
      exchange("rgba8", "", "u8vec4", { 0, 255, 51, 255 }, { -1, 7, 0.25, 0 / 0 })
    )
    assert.same(
      { { -1, 1, 0, 1 }, { -32767, 8192 } },
      exchange("rg16_snorm", "", "i16vec2", { -32768, 32767 }, { -3, 0.25, 0, 0 })
    )
    assert.same({ { 200, 0, 0, 1 }, 7 }, exchange("r8ui", "u", "uint8_t", 200, { 7, 8, 9, 10 }))
    assert.same({ { -5, 0, 0, 1 }, -7 }, exchange("r32i", "i", "int", -5, { -7, 8, 9, 10 }))
  end)

  it("holds halves #float16", function()
    assert.same({ { 1.5, 0, 0, 1 }, 2048 }, exchange("r16f", "", "float16_t", 1.5, { 2049, 0, 0, 0 }))
  end)

  it("takes 32-bit texels for any format", function()
    assert.same(
      { { 1, 2, 3, 4 }, { 5, 6, 7, 0.125 } },
      exchange("rgba8", "", "vec4", { 1, 2, 3, 4 }, { 5, 6, 7, 0.125 })
    )
  end)

  local shift = shader([=[
    layout(local_size_x = 8, local_size_y = 8) in;
    layout(binding = 0, r32f) uniform readonly image2D source;
    layout(binding = 1, r32f) uniform writeonly image2D target;
    float left_of(ivec2 at) { return imageLoad(source, at - ivec2(1, 0)).r; }
    void main() {
      ivec2 at = ivec2(gl_GlobalInvocationID.xy);
      imageStore(target, at, vec4(left_of(at) + 100 * imageSize(source).y));
    }
  ]=])

  it("reads zero and drops writes outside itself, with no fault", function()
    local room = new("float", 7)
    shift:dispatch({ 2, 2 }, {
      source = new("float", { 1, 2, 3, 4, 5, 6 }):reshape(3, 2),
      target = room:slice(1, 6):reshape(3, 2),
    })
    assert.same({ 200, 201, 202, 200, 204, 205, 0 }, room:to_table())
  end)

  it("refuses a vec with no shape, or of other texels", function()
    for source, text in pairs({
      [new("float", 6)] = "reshape",
      [new("vec2", 6):reshape(3, 2)] = "of format r32f takes texels of type float, but this GpuVec holds vec2",
    }) do
      raises("argument", function()
        shift:dispatch(1, { source = source, target = new("float", 6):reshape(3, 2) })
      end, "'source'", text)
    end
  end)

  it("has atomics, in one dimension and in three", function()
    local count = shader([=[
      layout(local_size_x = 100) in;
      layout(binding = 0, r32ui) uniform uimage3D volume;
      layout(binding = 1, r32i) uniform iimage1D line;
      void main() {
        int i = int(gl_GlobalInvocationID.x);
        imageAtomicAdd(volume, ivec3(i % 5, 0, 1), 1);
        imageAtomicMax(line, i % 2, i + imageSize(line));
      }
    ]=])
    local volume, line = new("uint", 8):reshape(2, 2, 2), new("int", 2)
    count:dispatch(1000, { volume = volume, line = line })
    assert.same({ 0, 0, 0, 0, 20000, 20000, 0, 0 }, volume:to_table())
    assert.same({ 100000, 100001 }, line:to_table())
  end)
end)
