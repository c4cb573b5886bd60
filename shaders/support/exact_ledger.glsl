// One exact sum in a ledger, which has all its entries' first words, then all their second ones, and so on. Terms of
// one magnitude then touch little of it.

uint64_t first_word(uint entry) {
  return ledger.address + uint64_t(ledger.entries) * OFFSET + uint64_t(entry) * L_size;
}

void take(uint element, Scaled term) {
  add(first_word(entry_for(element)), term);
}

// The next 32 bits of `sign` times the sum of the limbs and the old value.
uint next_digit(uint64_t first, uint limb, Scaled old, int sign, inout int64_t carry) {
  int64_t word = words[first + limb * stride()];
  bool has_old = old.position >> 5 == int(limb);
  int64_t low = carry + sign * (int64_t(uint(word)) + (has_old ? low_part(old) : int64_t(0)));
  carry = (low >> 32) + sign * ((word >> 32) + (has_old ? high_part(old) : int64_t(0)));
  return uint(low);
}

W rounded(W old_bits, uint64_t first) {
  Scaled old = unpack(old_bits);
  int64_t carry = 0;
  for (uint limb = 0u; limb < WORDS - 1u; limb++) next_digit(first, limb, old, 1, carry);
  int sign = carry < 0 ? -1 : 1;

  // The highest digit that is not 0, the two below it, and whether any lower one is not.
  uvec3 leading = uvec3(0u), latest = uvec3(0u);
  uint top = 0u, passed = 0u, below = 0u;
  carry = 0;
  for (uint limb = 0u; limb < WORDS - 1u; limb++) {
    passed |= latest.z;
    latest = uvec3(next_digit(first, limb, old, sign, carry), latest.xy);
    if (latest.x != 0u) {
      leading = latest;
      top = limb;
      below = passed;
    }
  }
  uint flags = uint(words[first + (WORDS - 1u) * stride()]) | (old.position < 0 ? uint(old.amount) : 0u);
  uint zeros = uint(31 - findMSB(leading.x | 1u));
  uint64_t last = uint64_t(leading.z) << zeros;
  W magnitude = nearest(packUint2x32(leading.yx) << zeros | last >> 32, 32u * top + 31u - zeros, (uint(last) | below) != 0u);
  W zero = (flags & SAW_PLUS_ZERO) == 0u && old_bits == SIGN ? SIGN : W(0), special = unless_finite(old_bits, flags);
  return special != W(0) ? special : leading.x == 0u ? zero : sign < 0 ? magnitude | SIGN : magnitude;
}

T with_total(T old, uint64_t first) {
  return from_bits(rounded(to_bits(old), first));
}

void settle(uint entry, uint element) {
  uint64_t first = first_word(entry);
  L any = L(0);
  [[unroll]] for (uint word = 0u; word < WORDS; word++) any |= words[first + word * stride()];
  if (any != L(0)) {
    update(element, first);
    for (uint word = 0u; word < WORDS; word++) if (words[first + word * stride()] != L(0)) words[first + word * stride()] = L(0);
  }
}
