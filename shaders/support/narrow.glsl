// Counters of BITS bits, several to a word. What overflows one is passed on. The overflow also carries into the
// next counter, so whoever causes it passes on the correction for that one too.

const uint PER_WORD = 32u / BITS, MOST = (1u << BITS) - 1u;

shared uint words[WORDS];

void initialize() {
  for (uint i = lane; i < WORDS; i += THREADS) words[i] = 0u;
}

uint counter_in(uint word, uint element) {
  return word >> element % PER_WORD * BITS & MOST;
}

void take(uint element, A value) {
  uint owed = uint(value), old;
  bool carries = false;
  if (owed <= MOST) {
    old = atomicAdd(words[element / PER_WORD], owed << element % PER_WORD * BITS);
    carries = counter_in(old, element) + owed > MOST;
    owed = carries ? MOST + 1u : 0u;
  }
  if (owed != 0u) {
    while (owed != 0u) {
      pass(element, A(owed));
      element++;
      bool is_reached = carries && element % PER_WORD != 0u && element < uint(elements);
      carries = counter_in(old, element) == MOST;
      owed = !is_reached ? 0u : carries ? MOST : ~0u;
    }
  }
}

void merge() {
  for (uint element = lane; element < uint(elements); element += THREADS) {
    uint count = counter_in(words[element / PER_WORD], element);
    if (count != 0u) send_home(element, A(count));
  }
}
