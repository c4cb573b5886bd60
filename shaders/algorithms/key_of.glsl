// The reverse of order_of. It gives +0 for both zeros, and one NaN for all.
#include "algorithms/keys.glsl"

KEY key_of(WORD order) {
#if defined(INFINITY)
  return order < SIGN ? SIGN - order | SIGN : order - SIGN;
#elif defined(SIGN)
  return KEY(order ^ SIGN);
#else
  return KEY(order);
#endif
}
