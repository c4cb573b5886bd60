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

// The highest digit so far that is not 0, its number, the two below it, and whether any lower one is not.
struct Leading {
  uvec3 digits, latest;
  uint top, below, passed;
};

void follow(inout Leading leading, uint limb, uint digit) {
  leading.passed |= leading.latest.z;
  leading.latest = uvec3(digit, leading.latest.xy);
  if (digit != 0u) leading = Leading(leading.latest, leading.latest, limb, leading.passed, leading.passed);
}

// Of `sign` times the sum. Gives whether that is negative. A float's few limbs are loaded all at once.
bool find_leading(uint64_t first, Scaled old, int sign, out Leading leading) {
  int64_t carry = 0;
  if (W_size == 4u) [[unroll]] for (uint limb = 0u; limb < WORDS - 1u; limb++) follow(leading, limb, next_digit(first, limb, old, sign, carry));
  else for (uint limb = 0u; limb < WORDS - 1u; limb++) follow(leading, limb, next_digit(first, limb, old, sign, carry));
  return carry < 0;
}

W rounded(W old_bits, uint64_t first) {
  Scaled old = unpack(old_bits);
  Leading leading;
  bool is_negative = find_leading(first, old, 1, leading);
  if (is_negative) find_leading(first, old, -1, leading);
  uint flags = uint(words[first + (WORDS - 1u) * stride()]) | (old.position < 0 ? uint(old.amount) : 0u);
  uint zeros = uint(31 - findMSB(leading.digits.x | 1u));
  uint64_t last = uint64_t(leading.digits.z) << zeros;
  W magnitude = nearest(packUint2x32(leading.digits.yx) << zeros | last >> 32, 32u * leading.top + 31u - zeros, (uint(last) | leading.below) != 0u);
  W zero = (flags & SAW_PLUS_ZERO) == 0u && old_bits == SIGN ? SIGN : W(0), special = unless_finite(old_bits, flags);
  return special != W(0) ? special : leading.digits.x == 0u ? zero : is_negative ? magnitude | SIGN : magnitude;
}

T with_total(T old, uint64_t first) {
  return from_bits(rounded(to_bits(old), first));
}

void settle(uint entry, uint element) {
  uint64_t first = first_word(entry);
  uint used = 0u; // a bit for each word, and for that 32 after it
  [[unroll]] for (uint word = 0u; word < WORDS; word++) used |= words[first + word * stride()] != L(0) ? 1u << word % 32u : 0u;
  if (used != 0u) {
    update(element, first);
    for (uint word = 0u; word < WORDS; word++) if ((used >> word % 32u & 1u) != 0u) words[first + word * stride()] = L(0);
  }
}
