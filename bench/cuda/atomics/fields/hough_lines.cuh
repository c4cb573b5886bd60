// The kernel of lua/atomics/fields/hough_lines.lua, line for line in CUDA.
#pragma once

#include "../from_zero.cuh"

namespace atomic_works {

__global__ void vote_for_lines(int side, int threshold, const uint8_t *strength, int directions,
                               const int *cosines, const int *sines, uint32_t *votes) {
  int x = cell_x(), y = cell_y();
  if (x >= side || y >= side || strength[y * side + x] < threshold)
    return;
  for (int d = 0; d < directions; d++) {
    int offset = (x * cosines[d] + y * sines[d]) >> 8;
    atomicAdd(&votes[d * 3 * side + side + offset], 1u);
  }
}

inline Trial hough_lines(const Job &job) {
  constexpr int directions = 64, threshold = 240;
  int side = side_of(job.elements);
  Buffer<uint8_t> image = bytes(job);
  auto cosines = generate<int>(uniform_job(directions), [] __device__(int d, uint32_t) {
    int t = d - directions / 2;
    return 256 * (1024 - t * t) / (1024 + t * t);
  });
  auto sines = generate<int>(uniform_job(directions), [] __device__(int d, uint32_t) {
    int t = d - directions / 2;
    return 256 * 64 * t / (1024 + t * t);
  });
  Buffer<uint32_t> votes(directions * 3 * side);
  auto run = [=] {
    launch_square(vote_for_lines, side, threshold, image.data(), directions, cosines.data(), sines.data(),
                  votes.data());
  };
  return {from_zero(votes), run, ordered_result(votes)};
}

} // namespace atomic_works
