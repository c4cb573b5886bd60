local device = require("spec.support.device")
local enki = require("enki")
local model = require("spec.numbers.model")
local support = require("spec.support")

local to_float = model.to_float

local SOURCE = [=[
  struct Wide { int64_t count; };
  int64_t same(int64_t value) { return value; }
  int64_t trillion() { return 1000000000000; }
  kernel void f(uniform int n, uniform uint h, uniform float x, uniform uint8_t byte, out RESULT y) {
    %s
  }
]=]
local N, H, X, BYTE = 3, 5, to_float(0.1), 200

local function load(type, body, define)
  define = define or {}
  define.RESULT = type
  return enki.kernel(SOURCE:format(body), { define = define })
end

-- A row is the type of `y`, the statements that set it, and its value. It may have a `define`.
local function it_gives(rows)
  for _, row in ipairs(rows) do
    local type, body, expected = table.unpack(row)
    local defined = row.define and " with N = " .. tostring(row.define.N) or ""
    local tags = device.tags((body:find("double") or body:find("dvec")) and "double" or type)
    it(("%s: %s%s%s"):format(type, body, defined, tags), function()
      local kernel = load(type, body, row.define)
      local y = enki.GpuVec.new(type, 1)
      kernel(N, H, X, BYTE, y)
      assert.same(expected, y:get(1))
    end)
  end
end

describe("an integer literal", function()
  describe("keeps its value", function()
    it_gives({
      {
        "i64vec4",
        "y = i64vec4(3000000000, -3000000000, 0xFFFFFFFF, 1700000000000);",
        { 3000000000, -3000000000, 0xffffffff, 1700000000000 },
      },
      { "int64_t", "y = 4000000000;", 4000000000 },
      { "int64_t", "y = -9223372036854775808;", math.mininteger },
      { "uint64_t", "y = 18446744073709551615;", -1 },
      { "int", "y = -2147483648;", -1 << 31 },
      {
        "vec3",
        "float f = 3000000000; y = vec3(f, float(0xFFFFFFFF), float(1u << 31) / float(0xFFFFFFFF));",
        { 3e9, 2 ^ 32, 0.5 },
      },
      { "double", "y = 9007199254740991;", 2 ^ 53 - 1 },
      {
        "i64vec3",
        "y = i64vec3(same(3000000000), trillion(), Wide(3000000000).count);",
        { 3000000000, 1000000000000, 3000000000 },
      },
      {
        "i64vec2",
        "const int64_t TABLE[2] = {3000000000, 037777777777}; y = i64vec2(TABLE[n - 3], TABLE[1]);",
        { 3000000000, 0xffffffff },
      },
      { "int64_t", "y = n > 0 ? 3000000000 : -1;", 3000000000 },
      { "int64_t", "y = max(int64_t(n), 3000000000);", 3000000000 },
    })
  end)

  describe("is exact in a constant expression", function()
    it_gives({
      { "int64_t", "y = 1 << 40;", 1 << 40 },
      { "int64_t", "y = 1 << n + 37;", 1 << 40 },
      {
        "int64_t",
        "const int64_t DAY = 24 * 60 * 60 * 1000 * 1000; y = DAY + (2147483647 + 1);",
        86400000000 + (1 << 31),
      },
      { "uint64_t", "y = (1 << 63) + (1 << 32) - 1;", math.mininteger + 0xffffffff },
      { "ivec4", "y = ivec4(100000 * 100000 / 1000000, -7 / 2, -7 % 3, -7 % 4);", { 10000, -3, -1, -3 } },
      { "float", "y = 7 / 2;", 3 },
    })
  end)

  describe("takes the other operand's type if that holds it, or else a wider one", function()
    it_gives({
      { "uint64_t", "y = h * 2654435761;", H * 2654435761 & 0xffffffff },
      { "int64_t", "y = n * 3000000000;", 9000000000 },
      { "int64_t", "y = h + 4294967296;", H + (1 << 32) },
      { "int64_t", "y = h * -1;", -H },
      { "ivec2", "y = ivec2(-n * 1000000000 / 3, byte + 100);", { (-3000000000 + (1 << 32)) // 3, 300 } },
      { "i64vec2", "y = ivec2(n, -n) * 3000000000;", { 9000000000, -9000000000 } },
    })
  end)

  describe("keeps GLSL's bits", function()
    it_gives({
      { "uint", "uint u = -1; y = u;", 0xffffffff },
      { "ivec2", "int m = 1 << 31, all = 0xFFFFFFFF; y = ivec2(m, all);", { -1 << 31, -1 } },
      { "uint", "y = h; y += -1;", H - 1 },
      { "ivec2", "int i = -n, top = i & 0xFF000000; y = ivec2(top, top >> 24);", { -1 << 24, -1 } },
      { "uint", "y = h; y = y * 2654435761;", H * 2654435761 & 0xffffffff },
      { "int", "y = n; y = y * 2654435761;", model.wrap(model.named.int, N * 2654435761) },
      { "uvec2", "uint mask = ~0, low = h & ~1; y = uvec2(mask, low);", { 0xffffffff, 4 } },
    })
  end)

  describe("is stored in a narrow type with no conversion", function()
    it_gives({
      {
        "u8vec4",
        "uint8_t v = byte; v = 0; uint8_t c = byte + byte, d = 255; d += 1; y = u8vec4(v, c, d, byte);",
        { 0, 144, 0, 200 },
      },
      { "int16_t", "y = -32768; y -= n;", 32765 },
      { "u8vec2", "y = u8vec2(byte, 1); y = y * 2 + 1;", { 145, 3 } },
    })
  end)

  describe("is compared by value", function()
    it_gives({
      {
        "bvec4",
        "y = bvec4(h > -1, h - 6u == -1, -n < 3000000000, n == 4294967299);",
        { true, false, true, false },
      },
      {
        "bvec4",
        "y = bvec4(byte == -56, byte < 256, uint64_t(h) > -1, -1 < 1u);",
        { false, true, true, true },
      },
      {
        "bvec3",
        "int t = 1699999998 + n; y = bvec3(1700000001 > 1.7e9, t > 1.7e9, t == 1.7e9);",
        { true, true, false },
      },
      { "bvec2", "float f = 16777216.0 + x; y = bvec2(f < 16777217, f == 16777217);", { true, false } },
    })
  end)

  it("reaches an atomic and a map's key whole", function()
    local total, counts = enki.GpuAtomic.new("uint"), enki.GpuAtomicMap.new("uint", "int", 4)
    enki
      .kernel(
        "kernel void f(atomic uint total, atomic int m[uint]) { total.fetch_max(4000000000); m[3000000000].inc(); }"
      )
      :run(2, total, counts)
    assert.same({ 4000000000, { [3000000000] = 2 } }, { total:get(), counts:to_table() })
  end)

  it("is refused where its value would be lost", function()
    for _, row in ipairs({
      { "int", "int i = 3000000000;" },
      { "int", "y = -3000000000;" },
      { "uint", "y = 4294967296;" },
      { "int", "y = 0x100000000;" },
      { "uint64_t", "y = 18446744073709551616;" },
    }) do
      support.raises("compile", function()
        load(row[1], row[2])
      end, row[2])
    end
  end)
end)

describe("a float literal", function()
  describe("has the precision of its target or of the other operand", function()
    it_gives({
      { "double", "y = n * 0.1;", N * 0.1 },
      { "double", "y = -(1.0 / 3.0 + 0.1) * 2;", -(1 / 3 + 0.1) * 2 },
      { "dvec3", "double d = n; y = dvec3(d * 0.1, 0.1 - d, max(-d, 0.1));", { N * 0.1, 0.1 - N, 0.1 } },
      { "dvec2", "const double TENTH = 0.1, HUGE = 1e300; y = dvec2(TENTH, HUGE);", { 0.1, 1e300 } },
      { "dvec2", "y = dvec2(0.1, 0.2); y += 0.1;", { 0.2, 0.2 + 0.1 } },
      { "double", "y = n > 0 ? 0.1 : 0.2;", 0.1 },
      { "bvec2", "double d = 0.1lf * (n - 2); y = bvec2(d == 0.1, d == 0.1f);", { true, false } },
    })
  end)

  describe("stays a float beside one, or with the suffix f", function()
    it_gives({
      { "double", "y = 0.1f;", X },
      { "double", "y = n * 0.1f;", to_float(N * X) },
      { "double", "double d = n; y = d * 0.1f;", N * X },
      { "double", "y = x * 0.1;", to_float(X * X) },
      { "vec2", "y = vec2(n * 0.1, x * 0.1);", { to_float(N * X), to_float(X * X) } },
      { "bvec2", "y = bvec2(x == 0.1, x > 0.1);", { true, false } },
    })
  end)
end)

describe("a number in `define` keeps its value", function()
  it_gives({
    { "i64vec2", "y = i64vec2(N, n * N);", { 3000000000, 9000000000 }, define = { N = 3000000000 } },
    { "int64_t", "y = N;", math.mininteger, define = { N = math.mininteger } },
    { "ivec3", "y = ivec3(n-N, -N, h > N);", { 8, 5, 1 }, define = { N = -5 } },
    { "uint64_t", "y = h * N;", H * 2654435761 & 0xffffffff, define = { N = 2654435761 } },
    { "int", "int cells[N]; y = cells.length();", 4, define = { N = 4 } },
    { "float", "y = n / N;", 1.5, define = { N = 2.0 } },
    { "float", "y = N;", to_float(math.pi), define = { N = math.pi } },
    { "double", "y = n * N;", N * math.pi, define = { N = math.pi } },
    { "double", "y = N;", -1e300, define = { N = -1e300 } },
  })
end)
