// enki's kernels word for word in CUDA: a thread for each element, and atomics straight to memory.
#pragma once

#include "inputs.cuh"

namespace as_written {

__device__ inline int cell() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void count_high(int n, const float *x, uint32_t *counter) {
  if (int i = cell(); i < n && x[i] > 0.5f)
    atomicAdd(counter, 1u);
}

__global__ void add_up(int n, const float *x, float *total) {
  if (int i = cell(); i < n)
    atomicAdd(total, x[i]);
}

// CUDA has no float atomicMax, but floats that are not negative order as their bits do.
__global__ void find_largest(int n, const float *x, float *largest) {
  if (int i = cell(); i < n)
    atomicMax(reinterpret_cast<int *>(largest), __float_as_int(x[i]));
}

__global__ void bin_floats(int n, const float *x, uint32_t *bins, int bin_count) {
  if (int i = cell(); i < n)
    atomicAdd(&bins[int(x[i] * bin_count)], 1u);
}

__global__ void keep_high(int n, const float *x, float *kept, uint32_t *count) {
  if (int i = cell(); i < n && x[i] > 0.5f)
    kept[atomicAdd(count, 1u)] = x[i];
}

__global__ void add_twice(int n, const float *x, float *y) {
  if (int i = cell(); i < n)
    y[i] += 2.0f * x[i];
}

__global__ void advance(int n, uint32_t *states) {
  if (int i = cell(); i < n)
    states[i] = states[i] * 3u + 1u;
}

template <typename... Parameters, typename... Arguments>
void launch(void (*kernel)(int, Parameters...), int n, Arguments... arguments) {
  kernel<<<blocks_for(n), block_size>>>(n, arguments...);
}

template <typename T> Trial reduction(const Job &job, void (*kernel)(int, const float *, T *)) {
  auto x = fractions<float>(job);
  Buffer<T> scalar(1);
  return {[=] { scalar.zero(); }, [=] { launch(kernel, job.elements, x.data(), scalar.data()); },
          scalar_result(scalar)};
}

inline Trial copy(const Job &job) {
  Buffer<uint32_t> source = words(job), target(job.elements);
  return {no_reset, [=] { target.copy_from(source); }, ordered_result(target)};
}

inline Trial histogram(const Job &job) {
  auto x = fractions<float>(job);
  Buffer<uint32_t> bins(job.bins);
  return {[=] { bins.zero(); }, [=] { launch(bin_floats, job.elements, x.data(), bins.data(), job.bins); },
          ordered_result(bins)};
}

inline Trial push(const Job &job) {
  Buffer<float> x = fractions<float>(job), kept(job.elements);
  Buffer<uint32_t> count(1);
  return {[=] { count.zero(); },
          [=] { launch(keep_high, job.elements, x.data(), kept.data(), count.data()); },
          queue_result(kept, count)};
}

inline Trial axpy(const Job &job) {
  Buffer<float> x = fractions<float>(job), first_y = side_floats(job), y(job.elements);
  return {[=] { y.copy_from(first_y); }, [=] { launch(add_twice, job.elements, x.data(), y.data()); },
          ordered_result(y)};
}

inline Trial dispatch_chain(const Job &job) {
  Buffer<uint32_t> first_states = words(job), states(job.elements);
  auto run = [=] {
    for (int step = 0; step < job.steps; step++)
      launch(advance, job.elements, states.data());
  };
  return {[=] { states.copy_from(first_states); }, run, ordered_result(states), true};
}

inline Trial round_trip(const Job &job) {
  auto x = fractions<float>(job);
  Buffer<uint32_t> counter(1);
  auto sum_of_readings = std::make_shared<long long>();
  auto run = [=] {
    *sum_of_readings = 0;
    for (int step = 0; step < job.steps; step++) {
      launch(count_high, job.elements, x.data(), counter.data());
      *sum_of_readings += counter.first();
    }
  };
  return {[=] { counter.zero(); }, run, [=] { return std::to_string(*sum_of_readings); }, true};
}

inline const TrialsByWork trials = {
    {"copy", copy},
    {"count", [](const Job &job) { return reduction(job, count_high); }},
    {"float_sum", [](const Job &job) { return reduction(job, add_up); }},
    {"float_max", [](const Job &job) { return reduction(job, find_largest); }},
    {"histogram", histogram},
    {"push", push},
    {"axpy", axpy},
    {"dispatch_chain", dispatch_chain},
    {"round_trip", round_trip},
};

} // namespace as_written
