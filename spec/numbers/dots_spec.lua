-- GL_EXT_integer_dot_product and GL_EXT_expect_assume, against Lua's integers.
local enki = require("enki")
local support = require("spec.support")

local WORDS = { 0, 1, -1, 0x7f7f7f7f, -0x7f7f7f80, 0x01ff807f, 0x7fffffff, -0x80000000, 0x12345678, -70000 }

local function dot(formats, a, b)
  local sum = 0
  for at = 1, 4 do
    sum = sum + formats:sub(1, 1):unpack(("<i4"):pack(a), at) * formats:sub(2):unpack(("<i4"):pack(b), at)
  end
  return sum
end

describe("the dot products of integers", function()
  it("take either sign, and saturate their last sum", function()
    local kernel = enki.kernel([[
      kernel void dots(in ivec3 x, out i64vec4 plain, out i64vec4 summed) {
        uvec3 u = uvec3(x);
        assumeEXT(u.x == uint(x.x));
        plain = i64vec4(dotPacked4x8EXT(x.x, x.y), dotPacked4x8EXT(u.x, x.y), dotEXT(unpack8(x.x), unpack8(u.y)),
                        dotEXT(unpack8(u.x), unpack8(expectEXT(u.y, 0u))));
        summed = i64vec4(dotPacked4x8AccSatEXT(x.x, x.y, x.z), dotPacked4x8AccSatEXT(u.x, u.y, u.z),
                         dotAccSatEXT(unpack8(x.x), unpack8(u.y), x.z), dotEXT(i64vec2(x.xy), i64vec2(x.z, 1)));
      }
    ]])
    local xs = support.list(1000, function(i)
      return { WORDS[i % 10 + 1], WORDS[i // 10 % 10 + 1], WORDS[i // 100 % 10 + 1] }
    end)
    local plain, summed = enki.GpuVec.new("i64vec4", #xs), enki.GpuVec.new("i64vec4", #xs)
    kernel(enki.GpuVec.new("ivec3", xs), plain, summed)
    plain, summed = plain:to_table(), summed:to_table()
    local function as_int(value)
      return math.max(-1 << 31, math.min(value, (1 << 31) - 1))
    end
    for i, x in ipairs(xs) do
      local a, b, c = table.unpack(x)
      assert.same({ dot("bb", a, b), dot("Bb", a, b), dot("bB", a, b), dot("BB", a, b) }, plain[i])
      assert.same({
        as_int(dot("bb", a, b) + c),
        math.min(dot("BB", a, b) + (c & 0xffffffff), 0xffffffff),
        as_int(dot("bB", a, b) + c),
        a * c + b,
      }, summed[i])
    end
  end)
end)
