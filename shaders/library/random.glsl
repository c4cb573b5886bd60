// Random and its methods, for src/compiler/check/library_call.c.
#include "library/floats.glsl"
#include "library/long_product.glsl"
#include "library/philox.glsl"

struct Random {
  uvec2 seed, stream;
  uint64_t drawn; // words so far
  uvec4 words;    // what is left of the block, next first. They move down, as an index would keep them out of registers.
};

Random random(uint64_t seed, uint64_t stream) {
  return Random(unpackUint2x32(seed), unpackUint2x32(stream), 0ul, uvec4(0u));
}

uint next_uint(inout Random r) {
  uvec4 words = r.words;
  [[dont_flatten]] if ((uint(r.drawn) & 3u) == 0u) words = philox(uvec4(unpackUint2x32(r.drawn >> 2), r.stream), r.seed);
  r.words = words.yzww;
  r.drawn++;
  return words.x;
}

uint64_t next_pair(inout Random r) {
  return packUint2x32(uvec2(next_uint(r), next_uint(r)));
}

float next_float(inout Random r) {
  return unit_float(next_uint(r));
}

double next_double(inout Random r) {
  return double(int64_t(next_pair(r) >> 11)) * (1.0 / 9007199254740992.0);
}

// The normal quantile of (word + 1/2) / 2^32. With x the chance of being nearer to 0, it is x times a smooth function of
// -log(1 - x^2). Each step is correctly rounded, and none fuses, so all devices agree.
float next_normal(inout Random r) {
  uint word = next_uint(r), nearer = word << 1 | 1u;
  bool is_negative = word < 0x80000000u;
  nearer = is_negative ? -nearer : nearer;
  float x = float(nearer) * (1.0f / 4294967296.0f), beyond = float(-nearer) * (1.0f / 4294967296.0f);
  Logarithm parts = split_logarithm(floatBitsToUint(beyond * (1.0f + x)));
  float w = rounded(float(parts.twos) * -0.693147181f) - parts.rest, ratio;
  if (w < 5.0f) {
    float t = w - 2.5f;
    ratio = unfused(t, 4.1352056e-08f, vec4(4.85132489e-07, -5.00647548e-06, -6.2073741e-06, 0.000309236144));
    ratio = unfused(t, ratio, vec4(-0.0017730433, -0.00590834627, 0.348802686, 2.12331367));
  } else {
    float t = sqrt(w) - 3.5f;
    ratio = unfused(t, 5.85018206e-05f, 2.66431907e-05f);
    ratio = unfused(t, ratio, vec4(-0.000442381745, 0.000717617688, -0.000861607841, 0.0014898713));
    ratio = unfused(t, ratio, vec4(-0.00295008859, 0.00464500254, 1.42463756, 4.7170887));
  }
  return rounded((is_negative ? -x : x) * ratio);
}

// next_below is the whole part of n times a fraction, whose first bits are drawn. In the rare case that later bits could
// carry into it, 64 more come from a block that no stream reaches. So it needs no loop, and always draws as many words.
uint64_t later_bits(Random r) {
  return packUint2x32(philox(uvec4(unpackUint2x32(r.drawn | 1ul << 63), r.stream), r.seed).xy);
}

uint next_below(inout Random r, uint n) {
  uint64_t product = uint64_t(next_uint(r)) * n;
  [[dont_flatten]] if (uint(product) > ~n) product += high_product(later_bits(r), n);
  return uint(product >> 32);
}

uint64_t next_below(inout Random r, uint64_t n) {
  uint64_t fraction = next_pair(r), whole = high_product(fraction, n), rest = fraction * n;
  [[dont_flatten]] if (rest > ~n) whole += uint64_t(rest > ~high_product(later_bits(r), n));
  return whole;
}

int next_below(inout Random r, int n) {
  return int(next_below(r, uint(n)));
}

int64_t next_below(inout Random r, int64_t n) {
  return int64_t(next_below(r, uint64_t(n)));
}

// For a Random that is no variable.
uint next_uint_once(Random r) { return next_uint(r); }
float next_float_once(Random r) { return next_float(r); }
double next_double_once(Random r) { return next_double(r); }
float next_normal_once(Random r) { return next_normal(r); }

#define FOR_BOUNDS(T)                                                \
  T next_below_once(Random r, T n) { return next_below(r, n); }      \
  T checked_bound(T n) {                                             \
    assert(n > 0, "next_below needs a bound above 0");               \
    return max(n, 1);                                                \
  }

FOR_BOUNDS(int)
FOR_BOUNDS(uint)
FOR_BOUNDS(int64_t)
FOR_BOUNDS(uint64_t)
