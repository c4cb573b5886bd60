// The kernel of lua/atomics/fields/kmer_counts.lua, line for line in CUDA.
#pragma once

#include "../from_zero.cuh"

namespace atomic_works {

constexpr int kmer_length = 17, read_length = 128, read_starts = 1 << 18;

// CUDA has no map, so this is the usual one: linear probing, with twice as many slots as enki's has capacity.
struct CountMap {
  static constexpr int slot_bits = 20, slots = 1 << slot_bits;
  unsigned long long *tags; // A key plus one, or zero in a free slot.
  uint32_t *counts;

  __device__ uint32_t *operator[](uint64_t key) const {
    for (uint32_t slot = key * 0x9e3779b97f4a7c15ull >> (64 - slot_bits);; slot = (slot + 1) % slots) {
      unsigned long long tag = tags[slot];
      if (tag == 0)
        tag = atomicCAS(&tags[slot], 0ull, key + 1ull);
      if (tag == 0 || tag == key + 1)
        return &counts[slot];
    }
  }
};

inline long long keyed_digest(CountMap map) {
  return tally(map.counts, CountMap::slots, [=] __device__(const uint32_t *counts, uint32_t slot) {
    uint64_t key = map.tags[slot] - 1;
    return counts[slot] * position_weight(uint32_t(key ^ key >> 32));
  });
}

__global__ void count_kmers(int n, const uint8_t *bases, CountMap counts) {
  int i = cell_x();
  if (i >= n || i % read_length > read_length - kmer_length)
    return;
  uint64_t kmer = 0;
  for (int j = 0; j < kmer_length; j++)
    kmer |= uint64_t(bases[i + j]) << 2 * j;
  atomicAdd(counts[kmer], 1u);
}

inline Trial kmer_counts(const Job &job) {
  auto bases = generate<uint8_t>(job, [] __device__(uint32_t i, uint32_t) {
    uint32_t locus = scramble(i / read_length) % read_starts + i % read_length;
    return side_word_at(locus / 16) >> locus % 16 * 2 & 3;
  });
  Buffer<unsigned long long> tags(CountMap::slots);
  Buffer<uint32_t> counts(CountMap::slots);
  CountMap map{tags.data(), counts.data()};
  return {from_zero(tags, counts), [=] { launch_row(count_kmers, job.elements, bases.data(), map); },
          [=] { return std::to_string(keyed_digest(map)); }};
}

} // namespace atomic_works
