// The sparse patterns in CUDA. lua/row_patterns.lua explains them.
#pragma once

#include "loop_trial.cuh"

namespace loop_kernels::row_patterns {

constexpr int mean_length = 16, band = 128;

__host__ __device__ inline int draw(int i, int bound) {
  return int(scramble(uint32_t(i)) % uint32_t(bound));
}

__host__ __device__ inline int start_at(int row) {
  return mean_length * row + draw(row, mean_length);
}

__device__ inline int length_at(int row) {
  return start_at(row + 1) - start_at(row);
}

__device__ inline int banded_column_at(int entry, int rows) {
  int row = entry / mean_length;
  if (entry < start_at(row))
    row--;
  int gap = band / length_at(row);
  return clamp(row - band / 2, 0, rows - band) + (entry - start_at(row)) * gap + draw(entry, gap);
}

inline Buffer<int> starts(int rows) {
  return generate<int>(uniform_job(rows + 1), [] __device__(int i, uint32_t) { return start_at(i); });
}

inline Buffer<int> lengths(int rows) {
  return generate<int>(uniform_job(rows), [] __device__(int i, uint32_t) { return length_at(i); });
}

inline Buffer<int> scattered_columns(int rows) {
  return generate<int>(uniform_job(start_at(rows)),
                       [=] __device__(int i, uint32_t) { return draw(i, rows); });
}

inline Buffer<int> banded_columns(int rows) {
  return generate<int>(uniform_job(start_at(rows)),
                       [=] __device__(int i, uint32_t) { return banded_column_at(i, rows); });
}

} // namespace loop_kernels::row_patterns
