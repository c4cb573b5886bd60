// Whether any float is so small that a device may have flushed it, or a sum with it, to zero.
// Defined by the caller: what keys.glsl takes, and WORDS, which has a WORD for each component.
#include "algorithms/chain.glsl"

kernel void tiny(CELLS atomic uint found) {
  const WORD LEAST_SAFE = WORD(FRACTION_BITS + 1) << FRACTION_BITS;
  WORDS past_zero = (TO_BITS(X) & ~SIGN) - 1u;
  if (IS_KEPT && min(past_zero, WORDS(LEAST_SAFE)) != WORDS(LEAST_SAFE)) found.fetch_or(1u);
}
