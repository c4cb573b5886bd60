// The order of floats that fetch_min and fetch_max keep: see shaders/support/order.glsl.
#pragma once

#include "compiler/support/support.h"

// Binds to_bits and from_bits.
void bind_casts(Unit *unit, Support *support, const Type *scalar);

Support *float_order(Unit *unit, const Type *scalar);

static inline int64_t infinity_bits(const Type *scalar) {
  return scalar->size == 8 ? (int64_t)0x7ff << 52 : 0xff << 23;
}
