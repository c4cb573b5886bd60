// Turns values into RGBA pixels. Defined by the caller: what keys.glsl takes, BITS (a vector of CHANNELS of those
// keys), and OPAQUE.
#include "algorithms/number.glsl"

// The ends, in units of 2^unit. On a log scale, the low end's logarithm in two parts, and the high end's above it.
struct Scale {
  int64_t low;
  int64_t high;
  int unit;
  int log_exponent;
  float log_fraction;
  float log_span;
};

// Where a value lies, from 0 at the low end of the scale to 1 at the high end. NaN gives 0.
float level(WORD bits, Scale scale) {
  Number x = number_of(bits);
  if (is_nan(bits)) return 0.0;
  if (scale.log_span > 0.0) {
    int exponent;
    float fraction = frexp(float(max(x.mantissa, 1l)), exponent);
    precise float above = float(x.exponent + exponent - scale.log_exponent) + (log2(fraction) - scale.log_fraction);
    return x.mantissa > 0l ? clamp(above / scale.log_span, 0.0, 1.0) : 0.0;
  }
  int up = clamp(x.exponent - scale.unit, 0, 62);
  int64_t most = 1l << 62 - up;
  int64_t units = clamp(x.mantissa >> clamp(scale.unit - x.exponent, 0, 63), -most, most) << up;
  return units <= scale.low ? 0.0 : units >= scale.high ? 1.0 : float(units - scale.low) / float(scale.high - scale.low);
}

// `stops` is the colour map: two or more colours, evenly spaced.
kernel void paint(in BITS values[], uniform bool flip, uniform Scale scale, in vec3 stops[], out uint pixel) {
  BITS value = values[space.x + space.size.x * (flip ? space.size.y - 1 - space.y : space.y)];
#if CHANNELS == 1
  float along = level(value, scale) * float(stops.length() - 1);
  int below = min(int(along), stops.length() - 2);
  vec4 color = vec4(mix(stops[below], stops[below + 1], along - float(below)), 1.0);
  if (is_nan(value)) color = vec4(0.0);
#else
  vec4 color = vec4(level(value.r, scale), level(value.g, scale), level(value.b, scale), 1.0);
#if CHANNELS == 4
  color.a = level(value.a, Scale(0l, OPAQUE << 20, -20, 0, 0.0, 0.0));
#endif
#endif
  pixel = packUnorm4x8(color);
}
