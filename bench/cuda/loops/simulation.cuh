// The kernels of lua/loops/simulation.lua, line for line in CUDA.
#pragma once

#include "../loop_trial.cuh"

namespace loop_kernels {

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

__global__ void diffuse(int n, float rate, const float *t, float *next) {
  int x = cell_x(), y = cell_y(), z = cell_z();
  if (x >= n || y >= n || z >= n)
    return;
  int i = (z * n + y) * n + x;
  if (x == 0 || y == 0 || z == 0 || x == n - 1 || y == n - 1 || z == n - 1) {
    next[i] = t[i];
    return;
  }
  float around = t[i - 1] + t[i + 1] + t[i - n] + t[i + n] + t[i - n * n] + t[i + n * n];
  next[i] = t[i] + rate * (around - 6.0f * t[i]);
}

inline Trial heat_3d(const Job &job) {
  int n = int(std::lround(std::cbrt(double(job.elements))));
  Buffer<float> t = fractions(job.elements), next(job.elements);
  return probed(next, [=] { launch_cube(diffuse, n, 0.1f, t.data(), next.data()); });
}

__device__ inline float2 wrapped(const float2 *field, int n, int x, int y) {
  return field[(y + n) % n * n + (x + n) % n];
}

__global__ void react(int n, float feed, float kill, float dt, const float2 *field, float2 *next) {
  int x = cell_x(), y = cell_y();
  if (x >= n || y >= n)
    return;
  float2 c = field[y * n + x];
  float2 left = wrapped(field, n, x - 1, y), right = wrapped(field, n, x + 1, y);
  float2 up = wrapped(field, n, x, y - 1), down = wrapped(field, n, x, y + 1);
  float2 laplacian = {left.x + right.x + up.x + down.x - 4.0f * c.x,
                      left.y + right.y + up.y + down.y - 4.0f * c.y};
  float reaction = c.x * c.y * c.y;
  float du = 0.16f * laplacian.x - reaction + feed * (1.0f - c.x);
  float dv = 0.08f * laplacian.y + reaction - (feed + kill) * c.y;
  next[y * n + x] = {c.x + dt * du, c.y + dt * dv};
}

inline Trial reaction_diffusion(const Job &job) {
  int n = side_of(job.elements);
  Buffer<float> field = fractions(2 * job.elements), next(2 * job.elements);
  return probed(
      next, [=] { launch_square(react, n, 0.035f, 0.065f, 0.5f, field.as<float2>(), next.as<float2>()); });
}

} // namespace loop_kernels
