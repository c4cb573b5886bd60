// The kernels of lua/loops/sparse.lua, line for line in CUDA.
#pragma once

#include "../loop_trial.cuh"
#include "../row_patterns.cuh"

namespace loop_kernels {

__global__ void spmv(int rows, const int *starts, const int *columns, const float *values, const float *x,
                     float *y) {
  int row = cell_x();
  if (row >= rows)
    return;
  float sum = 0.0f;
  for (int e = starts[row]; e < starts[row + 1]; e++)
    sum += values[e] * x[columns[e]];
  y[row] = sum;
}

inline Trial sparse_times_vector(const Job &job) {
  int rows = job.elements;
  Buffer<int> starts = row_patterns::starts(rows), columns = row_patterns::banded_columns(rows);
  Buffer<float> values = side_fractions(columns.size()), x = fractions(rows), y(rows);
  return probed(
      y, [=] { launch_row(spmv, rows, starts.data(), columns.data(), values.data(), x.data(), y.data()); });
}

__global__ void spmm(int width, int rows, const int *starts, const int *columns, const float *values,
                     const float *b, float *c) {
  int column = cell_x(), row = cell_y();
  if (column >= width || row >= rows)
    return;
  float sum = 0.0f;
  for (int e = starts[row]; e < starts[row + 1]; e++)
    sum += values[e] * b[columns[e] * width + column];
  c[row * width + column] = sum;
}

inline Trial sparse_times_dense(const Job &job) {
  int width = 64, rows = job.elements / width;
  Buffer<int> starts = row_patterns::starts(rows), columns = row_patterns::scattered_columns(rows);
  Buffer<float> values = side_fractions(columns.size()), b = fractions(job.elements), c(job.elements);
  return probed(c, [=] {
    launch_rectangle(spmm, width, rows, starts.data(), columns.data(), values.data(), b.data(), c.data());
  });
}

} // namespace loop_kernels
