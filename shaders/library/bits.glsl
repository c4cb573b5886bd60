// GLSL's bit counts for 64-bit integers, which Vulkan has for 32 bits only.
#include "library/vectors.glsl"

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

FOR_VECTORS(i64vec, bitCount, i64vec)
FOR_VECTORS(i64vec, bitCount, u64vec)
FOR_VECTORS(i64vec, findLSB, i64vec)
FOR_VECTORS(i64vec, findLSB, u64vec)
FOR_VECTORS(i64vec, findMSB, i64vec)
FOR_VECTORS(i64vec, findMSB, u64vec)
