-- Seeded inputs of every numeric type, at lengths around each boundary of the algorithms' tiles.
local enki = require("enki")
local support = require("spec.support")

local data = {}

data.FORMATS = {
  int8_t = "i1",
  uint8_t = "I1",
  int16_t = "i2",
  uint16_t = "I2",
  int = "i4",
  uint = "I4",
  int64_t = "i8",
  uint64_t = "I8",
  float = "f",
  double = "d",
}
data.LENGTHS = { 0, 1, 2, 3, 4, 5, 63, 511, 1023, 1024, 1025, 2049, 4095, 4096, 4097, 20011 }

function data.is_float(name)
  return name == "float" or name == "double"
end

-- Integers use all their bits. Floats are small multiples of 1/4, whose sums are exact in any order.
function data.random(name, length)
  return support.list(length, function()
    if data.is_float(name) then
      return math.random(-400, 400) / 4
    end
    return (string.unpack("<" .. data.FORMATS[name], string.pack("<i8", math.random(0))))
  end)
end

function data.less(name)
  return name == "uint64_t" and math.ult or function(a, b)
    return a < b
  end
end

-- The values on the device, starting one element into their memory if the length is odd.
function data.vec(name, values)
  local skipped = #values % 2
  return enki.GpuVec.new(name, #values + skipped):slice(skipped + 1):write(values)
end

-- One spec for each type, which calls check(name, values, vec) at each length. `tags_of` gives what a type needs.
function data.for_each_type(it, title, check, tags_of)
  for name in pairs(data.FORMATS) do
    it(title .. ": " .. name .. (tags_of and tags_of(name) or ""), function()
      math.randomseed(#title)
      for _, length in ipairs(data.LENGTHS) do
        local values = data.random(name, length)
        check(name, values, data.vec(name, values))
      end
    end)
  end
end

return data
