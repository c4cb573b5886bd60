// The kernels of lua/loops/graphs.lua, line for line in CUDA.
#pragma once

#include "../loop_trial.cuh"
#include "../row_patterns.cuh"

namespace loop_kernels {

__global__ void pull_rank(int n, float damping, const int *starts, const int *sources, const int *out_degrees,
                          const float *ranks, float *next) {
  int v = cell_x();
  if (v >= n)
    return;
  float sum = 0.0f;
  for (int e = starts[v]; e < starts[v + 1]; e++) {
    int u = sources[e];
    sum += ranks[u] / float(out_degrees[u]);
  }
  next[v] = (1.0f - damping) / float(n) + damping * sum;
}

inline Trial pagerank(const Job &job) {
  int n = job.elements;
  Buffer<int> starts = row_patterns::starts(n), sources = row_patterns::scattered_columns(n);
  Buffer<int> out_degrees = row_patterns::lengths(n);
  Buffer<float> ranks = fractions(n), next(n);
  return probed(next, [=] {
    launch_row(pull_rank, n, 0.85f, starts.data(), sources.data(), out_degrees.data(), ranks.data(),
               next.data());
  });
}

__device__ inline int common_neighbours(const int *starts, const int *neighbours, int v, int u) {
  int i = starts[v], i_end = starts[v + 1], j = starts[u], j_end = starts[u + 1], count = 0;
  while (i < i_end && j < j_end) {
    int a = neighbours[i], b = neighbours[j];
    if (a < b) {
      i++;
    } else if (a > b) {
      j++;
    } else {
      count++;
      i++;
      j++;
    }
  }
  return count;
}

__global__ void count_triangles(int n, const int *starts, const int *neighbours, int *triangles) {
  int v = cell_x(), count = 0;
  if (v >= n)
    return;
  for (int e = starts[v]; e < starts[v + 1]; e++)
    count += common_neighbours(starts, neighbours, v, neighbours[e]);
  triangles[v] = count;
}

inline Trial triangle_count(const Job &job) {
  int n = job.elements;
  Buffer<int> starts = row_patterns::starts(n), neighbours = row_patterns::banded_columns(n), triangles(n);
  return probed(triangles,
                [=] { launch_row(count_triangles, n, starts.data(), neighbours.data(), triangles.data()); });
}

} // namespace loop_kernels
