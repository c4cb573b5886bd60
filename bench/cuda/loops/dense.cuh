// The kernels of lua/loops/dense.lua, line for line in CUDA.
#pragma once

#include "../loop_trial.cuh"

namespace loop_kernels {

__global__ void multiply(int n, const float *a, const float *b, float *c) {
  int x = cell_x(), y = cell_y();
  if (x >= n || y >= n)
    return;
  float sum = 0.0f;
  for (int k = 0; k < n; k++)
    sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

inline Trial matrix_product(const Job &job) {
  Buffer<float> a = fractions(job.elements), b = side_fractions(job.elements), c(job.elements);
  return probed(c, [=] { launch_square(multiply, side_of(job.elements), a.data(), b.data(), c.data()); });
}

__global__ void flip(int n, const float *a, float *b) {
  int x = cell_x(), y = cell_y();
  if (x < n && y < n)
    b[y * n + x] = a[x * n + y];
}

inline Trial transpose(const Job &job) {
  Buffer<float> a = fractions(job.elements), b(job.elements);
  return probed(b, [=] { launch_square(flip, side_of(job.elements), a.data(), b.data()); });
}

} // namespace loop_kernels
