-- Exact sums of floats. A finite double is a whole multiple of 2^-1074, so a sum is one long integer.
local exact_sum = {}

local LIMB = 24
local LIMB_MASK = (1 << LIMB) - 1
local LIMBS = 92 -- room for 2^31 of the greatest double
local LOWEST = -1074

-- The bits of the significand, and the exponents of the least number above zero and of the first past the greatest.
exact_sum.FORMATS = {
  float = { name = "float", pack = "<f", digits = 24, least = -149, limit = 128 },
  double = { name = "double", pack = "<d", digits = 53, least = -1074, limit = 1024 },
}

local Sum = {}
Sum.__index = Sum

function exact_sum.new()
  local limbs = {}
  for i = 0, LIMBS - 1 do
    limbs[i] = 0
  end
  -- `bound` is 1e-6 of the sum of the terms' magnitudes. `special` sums the terms that are not finite.
  return setmetatable({ limbs = limbs, bound = 0.0, special = 0.0 }, Sum)
end

-- Adds `x`, by default once, and up to 2^31 times in all.
function Sum:add(x, times)
  times = times or 1
  local bits = string.unpack("<i8", string.pack("<d", x))
  local exponent, significand = bits >> 52 & 0x7ff, bits & (1 << 52) - 1
  if exponent == 0x7ff then
    self.special = self.special + x
    return self
  elseif exponent > 0 then
    exponent, significand = exponent - 1, significand | 1 << 52
  end
  self.bound = self.bound + 1e-6 * math.abs(x) * times
  for i = 0, 3 do
    local at, piece = exponent // LIMB + i, significand << exponent % LIMB - i * LIMB & LIMB_MASK
    self.limbs[at] = self.limbs[at] + (bits < 0 and -piece or piece) * times
  end
  return self
end

-- The digits of `sign` times the sum, or nil if that is negative.
local function magnitude(limbs, sign)
  local digits, carry = {}, 0
  for i = 0, LIMBS - 1 do
    carry = carry + sign * limbs[i]
    digits[i], carry = carry & LIMB_MASK, carry // (1 << LIMB)
  end
  return carry == 0 and digits or nil
end

-- The nearest number of this format, and of two the even one.
function Sum:rounded(format)
  if self.special ~= 0 then
    return self.special
  end
  local sign = magnitude(self.limbs, 1) and 1 or -1
  local digits = magnitude(self.limbs, sign)
  local function bit(at)
    return at >= 0 and digits[at // LIMB] >> at % LIMB & 1 or 0
  end
  local top, bottom = LIMBS * LIMB - 1, 0
  while top >= 0 and bit(top) == 0 do
    top = top - 1
  end
  while bottom < top and bit(bottom) == 0 do
    bottom = bottom + 1
  end
  local last, kept = math.max(top - format.digits + 1, format.least - LOWEST), 0
  for at = top, last, -1 do
    kept = 2 * kept + bit(at)
  end
  if bit(last - 1) == 1 and (bottom < last - 1 or kept & 1 == 1) then
    kept = kept + 1
  end
  local result = kept * 2.0 ^ (last + LOWEST)
  return sign * (result >= 2.0 ^ format.limit and math.huge or result)
end

-- Whether `actual` is the sum rounded once. Any NaN stands for another, and either zero for the other.
function Sum:is_rounded_to(actual, format)
  local expected = self:rounded(format)
  return actual == expected or actual ~= actual and expected ~= expected
end

-- Whether `actual` is within the bound of the sum.
function Sum:is_near(actual, format)
  return self:is_rounded_to(actual, format)
    or math.abs(actual - self:rounded(exact_sum.FORMATS.double)) <= self.bound
end

return exact_sum
