// The kernels of lua/atomics/scatters.lua, line for line in CUDA.
#pragma once

#include "from_zero.cuh"

namespace atomic_works {

constexpr int row_width = 64;

__global__ void add_by_key(int n, const int *key, const float *x, float *sums) {
  if (int i = cell_x(); i < n)
    atomicAdd(&sums[key[i]], x[i]);
}

__global__ void add_to_rows(int n, const int *rows, const float *x, float *table) {
  if (int i = cell_x(); i < n)
    atomicAdd(&table[rows[i / row_width] * row_width + i % row_width], x[i]);
}

// Each key sends `width` terms to as many sums.
inline Trial keyed_sums(const Job &job, void (*kernel)(int, const int *, const float *, float *), int width) {
  Job key_job = job;
  key_job.elements /= width;
  Buffer<int> keys = bin_indices(key_job);
  Buffer<float> terms = side_floats(job), sums(job.bins * width);
  return {from_zero(sums), [=] { launch_row(kernel, job.elements, keys.data(), terms.data(), sums.data()); },
          probed_result(sums)};
}

inline Trial scatter(const Job &job) {
  return keyed_sums(job, add_by_key, 1);
}

inline Trial add_rows(const Job &job) {
  return keyed_sums(job, add_to_rows, row_width);
}

} // namespace atomic_works
