local checks = require("spec.support.checks")
local device = require("spec.support.device")
local enki = require("enki")
local shader = require("spec.shaders.shader")
local support = require("spec.support")

local list, raises, new = support.list, support.raises, enki.GpuVec.new

describe("a shader's cells", function()
  local LOCATE = [=[
    layout(local_size_x = 3, local_size_y = HEIGHT, local_size_z = 1) in;
    layout(binding = 0) buffer Places { uvec4 places[]; };
    uint flat_index(uvec3 at, uvec3 size) { return at.x + size.x * (at.y + size.y * at.z); }
    void main() {
      WAIT;
      places[flat_index(gl_GlobalInvocationID, gl_NumWorkGroups * gl_WorkGroupSize)] =
        uvec4(flat_index(gl_WorkGroupID, gl_NumWorkGroups), gl_LocalInvocationIndex, gl_LocalInvocationID.xy);
    }
  ]=]

  for _, wait in ipairs({ "", "barrier()" }) do
    it("know their workgroups, " .. (wait == "" and "which enki may regroup" or "with a barrier"), function()
      for _, case in ipairs({
        { 1, { 700, 1, 1 } },
        { 1, { 2, 3, 1 } },
        { 2, { 5, 1, 1 } },
        { 2, { 4, 3, 2 } },
      }) do
        local height, groups = case[1], case[2]
        local width, rows = 3 * groups[1], height * groups[2]
        local expected = list(width * rows * groups[3], function(i)
          local x, y, z = (i - 1) % width, (i - 1) // width % rows, (i - 1) // width // rows
          return {
            x // 3 + groups[1] * (y // height + groups[2] * z),
            x % 3 + y % height * 3,
            x % 3,
            y % height,
          }
        end)
        local places = new("uvec4", #expected)
        shader(LOCATE, { define = { HEIGHT = height, WAIT = wait } }):dispatch(groups, { places = places })
        assert.same(expected, places:to_table())
      end
    end)
  end

  it("read their own elements ahead, but never past the end, nor before their own writes", function()
    local step = shader([=[
      layout(local_size_x = 32) in;
      layout(binding = 0) readonly buffer Xs { int xs[]; };
      layout(binding = 1) buffer Ys { int ys[]; };
      layout(push_constant) uniform Push { uint n; };
      void main() {
        uint i = gl_WorkGroupID.x * 32 + gl_LocalInvocationID.x;
        if (i >= n) return;
        ys[i] += xs[i];
        ys[i] = ys[i] * 2 + xs[i];
      }
    ]=])
    local N = device.MANY
    local xs, ys = enki.GpuVec.range(N + 1):slice(2), new("int", N + 2):fill(1)
    step:dispatch(N // 32 + 9, { xs = xs, ys = ys, n = N })
    checks.same_entries(
      list(N + 2, function(i)
        return i <= N and 3 * i + 2 or 1
      end),
      ys:to_table()
    )
    step:dispatch(N // 32 + 9, { xs = xs, ys = ys, n = N + 1 })
    raises("bounds", enki.wait, ("index %d is outside 'xs'"):format(N))

    ys:fill(1)
    step:dispatch(N // 32 + 9, { xs = ys, ys = ys, n = N + 2 })
    assert.equal(N + 2, ys:count("x == 6"))
  end)

  it("may be more workgroups than a device takes along one axis", function()
    local count = shader([=[
      layout(binding = 0) buffer Result { uint last; uint total; };
      void main() { barrier(); atomicMax(last, gl_WorkGroupID.y); atomicAdd(total, 1); }
    ]=])
    local result = new("uint", 2)
    count:dispatch({ 1, 70000 }, { Result = result:view("uint8_t") })
    assert.same({ 69999, 70000 }, result:to_table())
  end)
end)

describe("a shader's barriers", function()
  local reverse = shader([=[
    layout(local_size_x = 8) in;
    layout(binding = 0) buffer Data { int data[]; };
    layout(push_constant) uniform Push { uint n; };
    shared int staged[8];
    void main() {
      if (gl_GlobalInvocationID.x >= n) return;
      staged[gl_LocalInvocationID.x] = data[gl_GlobalInvocationID.x];
      barrier();
      data[gl_GlobalInvocationID.x] = staged[7 - gl_LocalInvocationID.x];
    }
  ]=])

  it("may follow a return that none of a workgroup takes, or all of it", function()
    for n, last in pairs({ [16] = 8, [8] = 15 }) do
      local data = enki.GpuVec.range(16)
      reverse:dispatch(2, { data = data, n = n })
      assert.same({ 7, 0, last }, { data[1], data[8], data[16] })
    end
  end)

  it("raise an error after a return that a part takes", function()
    reverse:dispatch(2, { data = new("int", 16), n = 13 })
    raises("barrier", enki.wait)
  end)

  it("order a buffer between the cells of a workgroup", function()
    local rotate = shader([=[
      layout(local_size_x = 128) in;
      layout(binding = 0) buffer Data { int data[]; };
      void main() {
        uint first = gl_WorkGroupID.x * 128, lane = gl_LocalInvocationID.x;
        for (int turn = 0; turn < 3; turn++) {
          int next = data[first + (lane + 37) % 128];
          barrier();
          data[first + lane] = next;
          memoryBarrierBuffer();
          barrier();
        }
      }
    ]=])
    local data = enki.GpuVec.range(128 * 50)
    rotate:dispatch(50, { data = data })
    assert.equal(#data, data:count("x == space.index / 128 * 128 + (space.index + 111) % 128"))
  end)

  it("find zeros in the shared memory that no cell has stored", function()
    local SOURCE = [=[
      layout(local_size_x = 4, local_size_y = 4) in;
      layout(binding = 0) buffer Sums { int sums[]; };
      shared int staged[4][4];
      void main() {
        uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
        STORE;
        barrier();
        int sum = 0;
        for (int i = 0; i < 16; i++) sum += staged[i / 4][i % 4];
        barrier();
        staged[y][x] = 1000;
        sums[gl_WorkGroupID.x] = sum;
      }
    ]=]
    for store, sum in pairs({
      ["staged[y][x] = 1"] = 16,
      ["staged[y][x] += 1"] = 16,
      ["staged[x][x] = 1"] = 4,
      ["if (x > 0) staged[y][x] = 1"] = 12,
      ["for (uint i = 0; i < x; i++) staged[y][x] = 1"] = 12,
      ["if (x > 0) staged[y][x] = 1; else staged[y][x] = 2"] = 20,
    }) do
      local sums = new("int", 2000)
      shader(SOURCE, { define = { STORE = store } }):dispatch(#sums, { sums = sums })
      assert.equal(#sums, sums:count("x == sum", { sum = sum }), store)
    end
  end)
end)

describe("dispatch_debug", function()
  local halve = shader([=[
    layout(local_size_x = 4) in;
    layout(binding = 0) buffer Data { uint data[]; };
    layout(push_constant) uniform Push { uint sharing; };
    void main() { data[gl_GlobalInvocationID.x / sharing] = gl_GlobalInvocationID.x; }
  ]=])

  it("finds a race, and only a race", function()
    local data = new("uint", 4)
    halve:dispatch_debug(1, { data = data, sharing = 1 })
    assert.same({ 0, 1, 2, 3 }, data:to_table())
    halve:dispatch_debug(1, { data = data, sharing = 2 })
    raises("race", enki.wait, "data")
  end)
end)
