// Floats of type T in the order of unsigned integers W, with -0 below +0.

const W SIGN = W(1) << 8u * W_size - 1u;

bool is_nan(W bits) {
  return (bits & ~SIGN) > INFINITY;
}

// NaN becomes `absent`.
W to_key(T value, W absent) {
  W bits = to_bits(value), key = bits ^ (W(I(bits) >> 8u * W_size - 1u) | SIGN);
  return (bits & ~SIGN) > INFINITY ? absent : key;
}

T from_key(W key) {
  return from_bits(key >= SIGN ? key ^ SIGN : ~key);
}

T lesser(T old, T value) {
  return to_key(value, ~W(0)) < to_key(old, ~W(0)) ? value : old;
}

T greater(T old, T value) {
  return to_key(value, W(0)) > to_key(old, W(0)) ? value : old;
}

// Positive floats order as signed integers, and negative ones in reverse as unsigned, so one integer operation
// does it. Gives the old bits.
W try_extreme(uint64_t at, W bits, bool is_min) {
  W old;
  if (bits >= SIGN) old = is_min ? atomicMax(W_at[at], bits) : atomicMin(W_at[at], bits);
  else old = W(is_min ? atomicMin(I_at[at], I(bits)) : atomicMax(I_at[at], I(bits)));
  return old;
}

// Only a NaN of one sign wrongly survives that, and is then swapped out.
T update_extreme(uint64_t at, T value, bool is_min) {
  W bits = to_bits(value), old;
  if (is_nan(bits)) old = atomicLoad(W_at[at]);
  else old = try_extreme(at, bits, is_min);
  if (!is_nan(bits) && is_nan(old)) {
    while (is_nan(old) && old >= SIGN == is_min && atomicCompSwap(W_at[at], old, bits) != old) {
      old = try_extreme(at, bits, is_min);
    }
  }
  return from_bits(old);
}
