local enki = require("enki")
local shader = require("spec.shaders.shader")
local support = require("spec.support")

local raises, new = support.raises, enki.GpuVec.new

local SCALE = [=[
  layout(local_size_x = 4) in;
  layout(binding = 0) readonly buffer Source { float xs[]; };
  layout(binding = 1) buffer Target { uint written; float ys[]; } target;
  layout(binding = 2) uniform Settings { vec2 line; float unused; } settings;
  layout(push_constant) uniform Push { uint n; };
  void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    target.ys[i] = settings.line.x * xs[i] + settings.line.y;
    atomicAdd(target.written, 1);
  }
]=]

describe("a shader's arguments", function()
  local scale = shader(SCALE)

  local function usual(changes)
    local arguments = {
      xs = new("float", { 1, 2, 3, 4, 5 }),
      ys = new("float", 5),
      written = enki.GpuAtomic.new("uint"),
      line = { 10, 1 },
      n = 5,
    }
    for name, value in pairs(changes or {}) do
      arguments[name] = value or nil
    end
    return arguments
  end

  local function is_scaled(ys, written)
    assert.same({ 11, 21, 31, 41, 51 }, ys:to_table())
    assert.equal(5, written)
  end

  it("go by the bare names of members, and an unused one may be left out", function()
    local arguments = usual()
    scale:dispatch(2, arguments)
    is_scaled(arguments.ys, arguments.written:get())
  end)

  it("go by the names that the code writes, and in tables under an instance or a block", function()
    local own = usual()
    scale:dispatch({ 2, 1, 1 }, {
      Source = { xs = own.xs },
      target = { ys = own.ys, written = own.written },
      ["settings.line"] = own.line,
      Push = { n = 5 },
    })
    is_scaled(own.ys, own.written:get())
  end)

  it("take a block's bytes", function()
    local target = new("uint8_t", 4 + 5 * 4)
    scale:dispatch(2, {
      Source = usual().xs:view("uint8_t"),
      target = target,
      settings = enki.GpuVec.from_bytes("uint8_t", string.pack("fff", 10, 1, 0)),
      Push = enki.GpuVec.from_bytes("uint8_t", string.pack("I4", 5)),
    })
    is_scaled(target:view("float"):slice(2), target:view("uint")[1])
  end)

  it("take a resource for a value, and a pending vec, a slice or a queue for an array", function()
    local queue = enki.GpuQueue.new("float", 9):write({ 1, 2, 3, 4, 5 })
    for _, xs in ipairs({
      new("float", { 0, 1, 2, 3, 4 }) + 1,
      new("float", { 0, 1, 2, 3, 4, 5 }):slice(2),
      queue,
    }) do
      local arguments = usual({ xs = xs, n = enki.GpuAtomic.new("uint", 5), written = new("uint", 1) })
      scale:dispatch(2, arguments)
      is_scaled(arguments.ys, arguments.written[1])
    end
  end)

  it("may be one vec twice, and leave alone what was made from it earlier", function()
    local arguments = usual()
    local doubled = arguments.xs * 2
    arguments.ys = arguments.xs
    scale:dispatch(2, arguments)
    is_scaled(arguments.xs, arguments.written:get())
    assert.same({ 2, 4, 6, 8, 10 }, doubled:to_table())
  end)

  it("keep program order with kernels, in a flow too", function()
    local arguments = usual({ line = { 2, 0 } })
    local copy = enki.kernel("kernel void copy(in float y, out float x) { x = y + 1; }")
    enki.flow(function()
      for _ = 1, 3 do
        scale:dispatch(2, arguments)
        copy(arguments.ys, arguments.xs)
      end
    end)
    assert.same({ 15, 23, 31, 39, 47 }, arguments.xs:to_table())
  end)

  it("are checked, though no workgroup runs", function()
    local arguments = usual()
    scale:dispatch({ 3, 0 }, arguments)
    assert.equal(0, arguments.written:get())
    raises("argument", function()
      scale:dispatch(0, {})
    end, "no argument was given for")
  end)

  it("have their indices checked", function()
    local arguments = usual({ ys = new("float", 4) })
    scale:dispatch(2, arguments)
    raises("bounds", enki.wait, "index 4 is outside 'target.ys', of length 4")
    assert.same({ 11, 21, 31, 41 }, arguments.ys:to_table())
  end)

  it("are refused with the name and the cause", function()
    local freed = new("float", 5)
    freed:free()
    for _, case in ipairs({
      { { n = false, line = false }, "no argument was given for 'settings.line', 'n'" },
      { { lime = 1 }, "nothing named 'lime'", "did you mean 'line'?", "xs, target.written, target.ys" },
      { { 7 }, "takes its arguments by name" },
      { { Push = { m = 1 } }, "the block Push has nothing named 'm'" },
      { { Push = { n = 1 } }, "'n' is given twice" },
      { { n = -1 }, "n", "-1" },
      { { line = { 1, 2, 3 } }, "settings.line" },
      { { xs = { 1, 2 } }, "'xs' takes", "not a table" },
      { { xs = new("int", 5) }, "'xs' takes elements of type float, but this GpuVec holds int" },
      { { xs = new("uint8_t", 20) }, "give bytes to its block, Source" },
      { { xs = freed }, "given for 'xs' has been freed" },
      { { written = 0 }, "'target.written' takes" },
      { { written = new("uint", 2) }, "takes 1 element, but this GpuVec has 2" },
      { { ys = enki.GpuQueue.new("float", 5) }, "not a GpuQueue" },
      { { xs = false, Source = new("float", 5) }, "give it to a member, such as 'xs'" },
      {
        { xs = false, Source = new("uint8_t", 21) },
        "4 bytes for each element of 'xs', from offset 0, but got 21",
      },
      { { xs = false, Source = new("uint8_t", 21):slice(2) }, "does not start at a multiple of 4 bytes" },
      { { line = false, settings = new("uint8_t", 8) }, "the block 'settings' takes 12 bytes, but got 8" },
      { { line = false, settings = new("uint8_t", 64) }, "the block 'settings' takes 12 bytes, but got 64" },
    }) do
      raises("argument", function()
        scale:dispatch(2, usual(case[1]))
      end, table.unpack(case, 2))
    end
  end)

  it("come after a count of workgroups", function()
    for _, groups in ipairs({ usual(), {}, { 1, 1, 1, 1 }, "2", -1, { 1.5 }, enki.Space.gpu_x(8) }) do
      raises("argument", function()
        scale:dispatch(groups, usual())
      end, "workgroups")
    end
    raises("limit", function()
      scale:dispatch({ 65535, 65535 }, usual())
    end, "more than 2^31 - 1 cells")
  end)

  it("need their block's name where two blocks have a member of one name", function()
    local copy = shader([=[
      layout(binding = 0) buffer A { int data[2]; } a;
      layout(binding = 1) buffer B { int data[2]; } b;
      void main() { b.data = a.data; }
    ]=])
    local b = new("int", 2)
    raises("argument", function()
      copy:dispatch(1, { data = b })
    end, "'data' could mean a.data or b.data")
    copy:dispatch(1, { a = { data = { 4, 5 } }, ["b.data"] = b })
    assert.same({ 4, 5 }, b:to_table())
  end)

  it("take a table for an array of structs, small or large, that is indexed by data", function()
    for _, count in ipairs({ 2, 40 }) do
      local shine = shader(
        [=[
        struct Light { vec3 at; float reach[2]; };
        layout(local_size_x = 2) in;
        layout(binding = 0) uniform Scene { Light lights[COUNT]; };
        layout(binding = 1) buffer Seen { float seen[]; };
        void main() {
          uint i = gl_LocalInvocationIndex;
          seen[i] = lights[i].at.y + lights[1 - i].reach[i] + lights[i].at[2 * i];
        }
      ]=],
        { define = { COUNT = count } }
      )
      local lights, seen =
        support.list(count, function(i)
          return { at = { i, 10 * i, 3 }, reach = { 100 * i, 1000 * i } }
        end), new("float", 2)
      shine:dispatch(1, { lights = lights, seen = seen })
      assert.same({ 211, 1023 }, seen:to_table())
    end
  end)

  it("show in tostring", function()
    assert.matches("Shader of 4 x 1 x 1 (xs, target.written,", tostring(scale), 1, true)
  end)
end)

describe("blocks with one binding", function()
  local sum = shader([=[
    layout(binding = 0) buffer Scalars { uint scalars[]; };
    layout(binding = 0) buffer Quads { uvec4 quads[]; };
    layout(binding = 0, set = 1) buffer Other { uint other[]; };
    void main() {
      scalars[1] = 20;
      uvec4 before = quads[0];
      quads[1] = before + 1;
      other[0] = scalars[5] + quads.length();
    }
  ]=])

  it("are one memory, given by any of their names", function()
    for _, name in ipairs({ "scalars", "quads", "Quads" }) do
      local data, other = new("uint", { 1, 2, 3, 4, 0, 0, 0, 0 }), new("uint", 1)
      local types = { scalars = "uint", quads = "uvec4", Quads = "uint8_t" }
      sum:dispatch(1, { [name] = data:view(types[name]), other = other })
      assert.same({ 1, 20, 3, 4, 2, 21, 4, 5 }, data:to_table())
      assert.equal(23, other[1])
    end
  end)

  it("take bytes that end with a whole element of any of them", function()
    local other = new("uint", 1)
    sum:dispatch(1, { Quads = new("uint8_t", 36), other = other })
    assert.equal(23, other[1])
  end)

  it("are apart in another set", function()
    raises("argument", function()
      sum:dispatch(1, { scalars = new("uint", 8) })
    end, "no argument was given for 'other'")
  end)

  it("need bytes where the layouts differ", function()
    local first = shader([=[
      layout(binding = 0) buffer Points { vec3 points[]; };
      layout(binding = 0) buffer Floats { float floats[]; };
      void main() { points[0].x = floats[4]; }
    ]=])
    raises("argument", function()
      first:dispatch(1, { points = new("vec3", 2) })
    end, "'Floats' shares its binding with 'Points'")
  end)
end)
