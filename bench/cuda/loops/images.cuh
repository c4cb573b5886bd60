// The kernels of lua/loops/images.lua, line for line in CUDA.
#pragma once

#include "../loop_trial.cuh"

namespace loop_kernels {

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

__device__ inline float pixel(const uint8_t *image, int n, int x, int y) {
  return float(image[clamp(y, 0, n - 1) * n + clamp(x, 0, n - 1)]);
}

__global__ void find_edges(int n, const uint8_t *image, float *magnitudes) {
  int x = cell_x(), y = cell_y();
  if (x >= n || y >= n)
    return;
  float nw = pixel(image, n, x - 1, y - 1), ne = pixel(image, n, x + 1, y - 1);
  float sw = pixel(image, n, x - 1, y + 1), se = pixel(image, n, x + 1, y + 1);
  float west = pixel(image, n, x - 1, y), east = pixel(image, n, x + 1, y);
  float north = pixel(image, n, x, y - 1), south = pixel(image, n, x, y + 1);
  float gx = (ne + 2.0f * east + se) - (nw + 2.0f * west + sw);
  float gy = (sw + 2.0f * south + se) - (nw + 2.0f * north + ne);
  magnitudes[y * n + x] = sqrtf(gx * gx + gy * gy);
}

inline Trial sobel(const Job &job) {
  int n = side_of(job.elements);
  Buffer<uint8_t> image = bytes(uniform_job(job.elements));
  Buffer<float> magnitudes(job.elements);
  return probed(magnitudes, [=] { launch_square(find_edges, n, image.data(), magnitudes.data()); });
}

__device__ inline float gaussian(float square_distance, float sigma) {
  return expf(-square_distance / (2.0f * sigma * sigma));
}

__global__ void denoise(int n, int radius, float sigma_space, float sigma_range, const float *image,
                        float *smoothed) {
  int column = cell_x(), row = cell_y();
  if (column >= n || row >= n)
    return;
  float centre = image[row * n + column], sum = 0.0f, weights = 0.0f;
  for (int dy = -radius; dy <= radius; dy++) {
    for (int dx = -radius; dx <= radius; dx++) {
      int x = column + dx, y = row + dy;
      if (x < 0 || x >= n || y < 0 || y >= n)
        continue;
      float value = image[y * n + x], contrast = value - centre;
      float weight =
          gaussian(float(dx * dx + dy * dy), sigma_space) * gaussian(contrast * contrast, sigma_range);
      sum += weight * value;
      weights += weight;
    }
  }
  smoothed[row * n + column] = sum / weights;
}

inline Trial bilateral_filter(const Job &job) {
  int n = side_of(job.elements);
  Buffer<float> image = fractions(job.elements), smoothed(job.elements);
  return probed(smoothed, [=] { launch_square(denoise, n, 3, 2.0f, 0.25f, image.data(), smoothed.data()); });
}

} // namespace loop_kernels
