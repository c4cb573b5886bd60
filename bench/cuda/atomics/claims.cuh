// The kernels of lua/atomics/claims.lua, line for line in CUDA. lua/atomics/claim_check.lua explains the
// digests.
#pragma once

#include "from_zero.cuh"

namespace atomic_works {

inline std::string claims_text(Buffer<uint32_t> counters, Buffer<int> bins, Buffer<uint32_t> claims) {
  const int *bin = bins.data();
  uint32_t digest = tally(claims.data(), claims.size(), [=] __device__(const uint32_t *claim, uint32_t i) {
    return position_weight(scramble(bin[i]) + claim[i]);
  });
  return ordered_result(counters)() + " " + std::to_string(digest);
}

__global__ void take_ticket(int n, const float *x, uint32_t *next, uint32_t *ticket) {
  if (int i = cell_x(); i < n && x[i] > 0.5f)
    ticket[i] = atomicAdd(next, 1u);
}

inline uint32_t tickets_digest(const float *x, Buffer<uint32_t> taken) {
  return tally(taken.data(), taken.size(), [=] __device__(const uint32_t *ticket, uint32_t i) {
    return x[i] > 0.5f ? position_weight(ticket[i]) : ticket[i];
  });
}

inline Trial tickets(const Job &job) {
  Buffer<float> x = ::fractions<float>(job);
  Buffer<uint32_t> next(1), taken(job.elements);
  return {
      from_zero(next, taken),
      [=] { launch_row(take_ticket, job.elements, x.data(), next.data(), taken.data()); },
      [=] { return std::to_string(next.first()) + " " + std::to_string(tickets_digest(x.data(), taken)); }};
}

__global__ void take_place(int n, const int *bin, uint32_t *cursors, uint32_t *place) {
  if (int i = cell_x(); i < n)
    place[i] = atomicAdd(&cursors[bin[i]], 1u);
}

inline Trial cursors(const Job &job) {
  Buffer<int> bins = bin_indices(job);
  Buffer<uint32_t> counters(job.bins), places(job.elements);
  return {from_zero(counters, places),
          [=] { launch_row(take_place, job.elements, bins.data(), counters.data(), places.data()); },
          [=] { return claims_text(counters, bins, places); }};
}

} // namespace atomic_works
