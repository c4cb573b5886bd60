// What enki needs beyond C11, as GCC and Clang spell it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The positions of the format and of the first value, from 1. To MinGW's GCC, `printf` is Microsoft's.
#ifdef __clang__
#define PRINTF_LIKE(pattern, first) __attribute__((format(printf, pattern, first)))
#else
#define PRINTF_LIKE(pattern, first) __attribute__((format(gnu_printf, pattern, first)))
#endif

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

#define TYPE_OF(value) __typeof__(value)

__extension__ typedef __int128 Int128;
__extension__ typedef unsigned __int128 Uint128;

// These two need a bit to be set.
static inline unsigned leading_zeros(uint64_t bits) {
  return (unsigned)__builtin_clzll(bits);
}

static inline unsigned trailing_zeros(uint64_t bits) {
  return (unsigned)__builtin_ctzll(bits);
}

static inline unsigned count_ones(uint64_t bits) {
  return (unsigned)__builtin_popcountll(bits);
}

static inline uint64_t reverse_bytes(uint64_t bits) {
  return __builtin_bswap64(bits);
}

// For integers of any types. Each says whether the exact result does not fit `*result`.
#define ADD_OVERFLOWS(a, b, result) __builtin_add_overflow(a, b, result)
#define MULTIPLY_OVERFLOWS(a, b, result) __builtin_mul_overflow(a, b, result)
