// The kernel of lua/atomics/fields/charge_deposit.lua, line for line in CUDA.
#pragma once

#include "../from_zero.cuh"

namespace atomic_works {

__global__ void deposit(int n, int side, const float *xs, const float *ys, const float *charges,
                        float *density) {
  int i = cell_x();
  if (i >= n)
    return;
  float x = xs[i], y = ys[i], charge = charges[i];
  int left = int(x), low = int(y), right = (left + 1) % side, high = (low + 1) % side;
  float u = x - float(left), v = y - float(low);
  atomicAdd(&density[low * side + left], charge * (1.0f - u) * (1.0f - v));
  atomicAdd(&density[low * side + right], charge * u * (1.0f - v));
  atomicAdd(&density[high * side + left], charge * (1.0f - u) * v);
  atomicAdd(&density[high * side + right], charge * u * v);
}

inline Trial charge_deposit(const Job &job) {
  constexpr int side = 256;
  auto x = generate<float>(job, [] __device__(uint32_t, uint32_t word) { return (word >> 20) / 16.0f; });
  auto y =
      generate<float>(job, [] __device__(uint32_t, uint32_t word) { return (word >> 8 & 4095) / 16.0f; });
  auto charges = generate<float>(
      job, [] __device__(uint32_t i, uint32_t) { return (side_word_at(i) >> 16) / 65536.0f; });
  Buffer<float> density(side * side);
  return {
      from_zero(density),
      [=] { launch_row(deposit, job.elements, side, x.data(), y.data(), charges.data(), density.data()); },
      probed_result(density)};
}

} // namespace atomic_works
