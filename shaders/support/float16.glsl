// Conversions of halves that owe nothing to a driver's rounding, or to its treatment of subnormals.

// Between the fields of a half and those of a float.
const uint SHIFT = 13u, REBIAS = 127u - 15u << 23;

float widen(float16_t x) {
  uint bits = float16BitsToUint16(x), magnitude = bits & 0x7fffu;
  uint subnormal = floatBitsToUint(float(int(magnitude)) * (1.0f / 16777216.0f));
  uint normal = (magnitude << SHIFT) + (magnitude >= 0x7c00u ? 2u * REBIAS : REBIAS);
  return uintBitsToFloat(mix(normal, subnormal, magnitude < 0x400u) | (bits & 0x8000u) << 16);
}

float16_t narrow(float x) {
  uint bits = floatBitsToUint(x), magnitude = bits & 0x7fffffffu;
  // The last place of 0.5 is the least half.
  uint subnormal = floatBitsToUint(uintBitsToFloat(magnitude) + 0.5f) - floatBitsToUint(0.5f);
  uint normal = min(magnitude - REBIAS + 0xfffu + (magnitude >> SHIFT & 1u) >> SHIFT, 0x7c00u);
  uint rounded = mix(mix(normal, subnormal, magnitude < 0x38800000u), 0x7e00u, magnitude > 0x7f800000u);
  return uint16BitsToFloat16(uint16_t(rounded | bits >> 16 & 0x8000u));
}

// A float that rounds to the same half as x. Its last bit is set if any of the rest were.
float rounded_to_odd(double x) {
  uvec2 bits = unpackDouble2x32(x);
  bits.x = (bits.x | (bits.x & 0x1fffffffu) + 0x1fffffffu) & 0xe0000000u;
  return float(packDouble2x32(bits));
}
