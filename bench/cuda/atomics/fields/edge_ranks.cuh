// The kernel of lua/atomics/fields/edge_ranks.lua, line for line in CUDA.
#pragma once

#include "../../row_patterns.cuh"
#include "../claims.cuh"

namespace atomic_works {

__global__ void rank_edges(int n, const int *starts, const int *targets, uint32_t *in_degrees,
                           uint32_t *ranks) {
  int v = cell_x();
  if (v >= n)
    return;
  for (int e = starts[v]; e < starts[v + 1]; e++)
    ranks[e] = atomicAdd(&in_degrees[targets[e]], 1u);
}

inline Trial edge_ranks(const Job &job) {
  int n = job.elements;
  Buffer<int> starts = row_patterns::starts(n), targets = row_patterns::scattered_columns(n);
  Buffer<uint32_t> in_degrees(n), ranks(targets.size());
  return {from_zero(in_degrees, ranks),
          [=] { launch_row(rank_edges, n, starts.data(), targets.data(), in_degrees.data(), ranks.data()); },
          [=] { return claims_text(in_degrees, targets, ranks); }};
}

} // namespace atomic_works
