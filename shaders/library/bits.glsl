// GLSL's bit counts for 64-bit integers, which Vulkan has for 32 bits only. See src/compiler/check/library.c.

int64_t bitCount(uint64_t x) {
  return bitCount(uint(x)) + bitCount(uint(x >> 32));
}

int64_t findLSB(uint64_t x) {
  return uint(x) != 0 || x == 0 ? findLSB(uint(x)) : 32 + findLSB(uint(x >> 32));
}

int64_t findMSB(uint64_t x) {
  return x >> 32 == 0 ? findMSB(uint(x)) : 32 + findMSB(uint(x >> 32));
}

int64_t bitCount(int64_t x) {
  return bitCount(uint64_t(x));
}

int64_t findLSB(int64_t x) {
  return findLSB(uint64_t(x));
}

int64_t findMSB(int64_t x) {
  return findMSB(uint64_t(x < 0 ? ~x : x));
}

#define FOR_VECTORS(f, VECTOR) \
  i64vec2 f(VECTOR##2 v) { return i64vec2(f(v.x), f(v.y)); } \
  i64vec3 f(VECTOR##3 v) { return i64vec3(f(v.xy), f(v.z)); } \
  i64vec4 f(VECTOR##4 v) { return i64vec4(f(v.xy), f(v.zw)); }

FOR_VECTORS(bitCount, i64vec)
FOR_VECTORS(bitCount, u64vec)
FOR_VECTORS(findLSB, i64vec)
FOR_VECTORS(findLSB, u64vec)
FOR_VECTORS(findMSB, i64vec)
FOR_VECTORS(findMSB, u64vec)
