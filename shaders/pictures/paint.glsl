// Turns values of type T, which has CHANNELS components, into RGBA pixels. REAL is the widest float type.

// GLSL has no logarithm of a double.
REAL logarithm(REAL x) {
  int exponent;
  REAL mantissa = frexp(x, exponent);
  return REAL(exponent) + REAL(log2(float(mantissa)));
}

// Where x lies, from 0 at `low` to 1 at `high`. NaN gives 0.
float level(REAL x, REAL low, REAL high, bool is_log) {
  if (isnan(x) || x <= low) return 0.0;
  if (x >= high) return 1.0;
  // Halved, so that the widest range does not overflow.
  precise REAL part = is_log ? logarithm(x) - logarithm(low) : x * 0.5 - low * 0.5;
  precise REAL whole = is_log ? logarithm(high) - logarithm(low) : high * 0.5 - low * 0.5;
  return whole > 0.0 ? clamp(float(part / whole), 0.0, 1.0) : 0.0;
}

// `stops` is the colour map: two or more colours, evenly spaced.
kernel void paint(in T values[], uniform bool flip, uniform REAL low, uniform REAL high, uniform bool is_log,
                  in vec3 stops[], out uint pixel) {
  T value = values[space.x + space.size.x * (flip ? space.size.y - 1 - space.y : space.y)];
#if CHANNELS == 1
  float along = level(REAL(value), low, high, is_log) * float(stops.length() - 1);
  int below = min(int(along), stops.length() - 2);
  vec4 color = vec4(mix(stops[below], stops[below + 1], along - float(below)), 1.0);
  if (isnan(REAL(value))) color = vec4(0.0);
#else
  vec4 color = vec4(level(REAL(value.r), low, high, false), level(REAL(value.g), low, high, false),
                    level(REAL(value.b), low, high, false), 1.0);
#if CHANNELS == 4
  color.a = level(REAL(value.a), 0.0, OPAQUE, false);
#endif
#endif
  pixel = packUnorm4x8(color);
}
