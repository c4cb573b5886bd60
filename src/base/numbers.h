#pragma once

#include "os/extensions.h"

#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PI 3.14159265358979323846
#define KIB ((uint64_t)1024)
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)

static inline uint64_t smaller(uint64_t a, uint64_t b) {
  return a < b ? a : b;
}

static inline uint64_t larger(uint64_t a, uint64_t b) {
  return a > b ? a : b;
}

static inline uint64_t divide_up(uint64_t value, uint64_t divisor) {
  return value / divisor + (value % divisor != 0);
}

static inline uint64_t round_up(uint64_t value, uint64_t multiple) {
  return divide_up(value, multiple) * multiple;
}

// Both logarithms give 0 for 0.
static inline unsigned log2_down(uint64_t value) {
  return 63 - leading_zeros(value | 1);
}

static inline unsigned log2_up(uint64_t value) {
  return value <= 1 ? 0 : log2_down(value - 1) + 1;
}
