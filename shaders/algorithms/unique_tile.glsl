// The distinct keys of a vec that one tile can hold, in one dispatch. Equal keys need no stable order, so a bitonic
// network sorts them, which is quicker here than passes by digit.
// Defined by the caller: what totals.glsl takes with no values, THREADS, SUBGROUPS and HELD_BITS.
#include "algorithms/totals.glsl"
#define SUM uint
#include "algorithms/tile_prefix.glsl"

const uint HELD = 1u << HELD_BITS, LENGTH = THREADS * HELD;

// A gap after each HELD orders keeps the cells in different banks.
shared WORD orders[LENGTH + THREADS];
#define ORDER(at) orders[(at) % LENGTH + (at) % LENGTH / HELD]

// In merging runs of 2^run_bits, compares the orders whose indices differ in bit `top`, and then in each of the next
// few. For that a cell holds all those whose indices differ only in these bits.
void merge_in_registers(uint cell, int run_bits, int top) {
  int low = max(top - HELD_BITS + 1, 0);
  uint first = cell >> low << low + HELD_BITS | cell & (1u << low) - 1u;
  WORD held[HELD], flips[HELD];
  [[unroll]] for (uint i = 0u; i < HELD; i++) {
    flips[i] = WORD(0) - WORD((first | i << low) >> run_bits & 1u);
    held[i] = ORDER(first | i << low) ^ flips[i];
  }
  [[unroll]] for (int bit = HELD_BITS - 1; bit >= 0; bit--) {
    if (low + bit > top) continue;
    [[unroll]] for (uint pair = 0u; pair < HELD / 2u; pair++) {
      uint i = pair + (pair >> bit << bit), j = i + (1u << bit);
      WORD lesser = min(held[i % HELD], held[j % HELD]);
      held[j % HELD] = max(held[i % HELD], held[j % HELD]);
      held[i % HELD] = lesser;
    }
  }
  [[unroll]] for (uint i = 0u; i < HELD; i++) ORDER(first | i << low) = held[i] ^ flips[i];
}

// Writes the keys' distinct values and counts, and their number.
kernel tile(THREADS) void unique(in KEY keys[], atomic uint total, RESULTS) {
  uint cell = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID, length = keys.length();
  [[unroll]] for (uint i = 0u; i < HELD; i++) {
    uint at = i * THREADS + cell;
    ORDER(at) = order_of(keys[min(at, length - 1u)]) | (at < length ? WORD(0) : ~WORD(0));
  }
  barrier();
  [[dont_unroll]] for (int run_bits = 1; run_bits <= findMSB(length - 1u) + 1; run_bits++) {
    [[dont_unroll]] for (int top = run_bits - 1; top >= 0; top -= HELD_BITS) {
      merge_in_registers(cell, run_bits, top);
      barrier();
    }
  }
  uint first = cell * HELD, ends = 0u, start = 0u;
  [[unroll]] for (uint i = 0u; i < HELD; i++) {
    uint at = first + i;
    ends |= uint(at + 1u < length && ORDER(at) != ORDER(at + 1u) || at + 1u == length) << i;
  }
  uint own = bitCount(ends), place = subgroupExclusiveAdd(own) + total_before(subgroupAdd(own), gl_SubgroupID);
  if (cell == THREADS - 1u) total.store(place + own);
  for (uint step = LENGTH / 2u; step > 0u; step /= 2u) {
    start += start + step <= first && ORDER(start + step - 1u) < ORDER(first) ? step : 0u;
  }
  for (; ends != 0u; ends &= ends - 1u, place++) {
    uint at = first + findLSB(ends);
    STORE_RESULTS(place, ORDER(at), at + 1u - start);
    start = at + 1u;
  }
}
