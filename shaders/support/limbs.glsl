// An exact sum, in signed words of type L that lie `stride()` apart. Limb i counts units of 2^(32 i), and the word
// after the last has the flags. Whoever makes a limb overflow sees that in its old value, and carries.

const uint LIMBS = WORDS - 1u;

// Gives what the next limb must take.
int64_t add_to(At first, uint limb, int64_t amount) {
  L piece = L(amount), old;
  if (piece != L(0) && limb < LIMBS) old = atomicAdd(words[first + limb * stride()], piece);
  L sum = old + piece;
  int carry = ((old ^ sum) & (piece ^ sum)) >= L(0) ? 0 : piece < L(0) ? -1 : 1;
  if (L_size == 8u) return int64_t(carry) << 32;
  else return carry + (amount - piece >> 32);
}

void add(At first, Scaled term) {
  if (term.position < 0) {
    atomicOr(words[first + LIMBS * stride()], L(term.amount));
  } else {
    uint limb = uint(term.position) / 32u, shift = uint(term.position) % 32u;
    bool is_whole = L_size == 8u && uint64_t((term.amount >> 62u - shift) + 1) <= 1ul;
    int64_t left = add_to(first, limb, is_whole ? term.amount << shift : low_part(term));
    left += is_whole ? int64_t(0) : high_part(term);
    // Even a loop that is skipped would spend a driver's budget of iterations, which a kernel that loops needs.
    const bool SPARES_LOOP = HAS_BUDGET && CELLS_LOOP && W_size == 4u;
    [[unroll]] for (uint i = 0u; i < (SPARES_LOOP ? LIMBS - 1u : HAS_BUDGET ? 3u : L_size == 8u ? 0u : 1u); i++) left = add_to(first, ++limb, left);
    if (!SPARES_LOOP) if (left != 0) while (left != 0) left = add_to(first, ++limb, left);
  }
}
