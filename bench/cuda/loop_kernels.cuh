// The kernels of lua/loop_kernels.lua, line for line in CUDA.
#pragma once

#include "loop_trial.cuh"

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

__global__ void escape(int n, float pitch, int most_turns, int *turns) {
  int column = cell_x(), row = cell_y();
  if (column >= n || row >= n)
    return;
  float cx = column * pitch - 2.0f, cy = row * pitch - 1.5f, x = 0.0f, y = 0.0f;
  int turn = 0;
  while (turn < most_turns && x * x + y * y <= 4.0f) {
    float next_x = x * x - y * y + cx;
    y = 2.0f * x * y + cy;
    x = next_x;
    turn++;
  }
  turns[row * n + column] = turn;
}

inline Trial mandelbrot(const Job &job) {
  int n = side_of(job.elements);
  Buffer<int> turns(job.elements);
  return probed(turns, [=] { launch_square(escape, n, 3.0f / n, 500, turns.data()); });
}

__global__ void attract(int n, const float4 *bodies, float3 *accelerations) {
  int i = cell_x();
  if (i >= n)
    return;
  float4 body = bodies[i];
  float3 sum = {0.0f, 0.0f, 0.0f};
  for (int j = 0; j < n; j++) {
    float4 other = bodies[j];
    float3 d = {other.x - body.x, other.y - body.y, other.z - body.z};
    float inverse = rsqrtf(d.x * d.x + d.y * d.y + d.z * d.z + 0.01f);
    float pull = other.w * inverse * inverse * inverse;
    sum = {sum.x + d.x * pull, sum.y + d.y * pull, sum.z + d.z * pull};
  }
  accelerations[i] = sum;
}

inline Trial all_pairs_forces(const Job &job) {
  Buffer<float> bodies = fractions(4 * job.elements), accelerations(3 * job.elements);
  return probed(accelerations,
                [=] { launch_row(attract, job.elements, bodies.as<float4>(), accelerations.as<float3>()); });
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

inline const TrialsByWork trials = {
    {"matrix_product", matrix_product},
    {"mandelbrot", mandelbrot},
    {"all_pairs_forces", all_pairs_forces},
    {"transpose", transpose},
};

} // namespace loop_kernels
