// Each input is a function of its index. inputs.lua, cuda/inputs.cuh and python/inputs.py give the same bits.

// MurmurHash3's finalizer.
uint scramble(uint h) {
  h = (h ^ (h >> 16)) * 0x85ebca6bu;
  h = (h ^ (h >> 13)) * 0xc2b2ae35u;
  return h ^ (h >> 16);
}

// Distributions: 0 is uniform, 1 all equal, 2 Zipf. Zipf gives each of 20 octaves of rank the same share, so
// a rank's probability is within a factor of two of c / rank; the multiplier then scatters the ranks.
uint word_at(uint i, int distribution) {
  uint h = scramble(i);
  if (distribution == 0) return h;
  if (distribution == 1) return 0xc0000000u;
  uint octave = 1u << ((h >> 20) % 20u);
  return (octave | (h & (octave - 1u))) * 0x9e3779b1u;
}

// A multiple of 2^-24 in [0, 1), so that 2^28 of them sum exactly in a double.
float fraction_of(uint word) { return float(word >> 8) * (1.0 / 16777216.0); }

uint byte_of(uint word) { return word >> 24; }

// Whether the word's fraction is above a half.
bool is_kept(uint word) { return (word >> 8) > (1u << 23); }

uint bin_of(uint word, uint bins) { return uint(uint64_t(word) * uint64_t(bins) >> 32); }

// One of `keys` keys, spread over all 32 bits.
uint key_of(uint word, uint keys) { return scramble(bin_of(word, keys)); }

// A second, uniform stream: weights, and the first y of y += 2x.
uint side_word_at(uint i) { return scramble(~i); }

// What position i counts for in a digest. A run of these telescopes, which lets the oracle digest a scan
// without computing it.
uint64_t position_weight(uint i) { return uint64_t(scramble(i + 1u) - scramble(i)); }
