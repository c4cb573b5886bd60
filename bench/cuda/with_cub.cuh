// The same work through CUB's device-wide algorithms.
#pragma once

#include "inputs.cuh"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

namespace with_cub {

struct IsHigh {
  __host__ __device__ uint32_t operator()(float x) const {
    return x > 0.5f;
  }
};

struct Plus {
  __host__ __device__ uint32_t operator()(uint32_t a, uint32_t b) const {
    return a + b;
  }
};

// `algorithm` takes CUB's scratch address and size. The scratch memory is allocated here, off the clock.
template <typename Algorithm> Trial trial_of(Algorithm algorithm, std::function<std::string()> result) {
  size_t needed = 0;
  check(algorithm(nullptr, needed));
  Buffer<uint8_t> scratch(needed);
  auto run = [=] {
    size_t size = scratch.size();
    check(algorithm(scratch.data(), size));
  };
  return {no_reset, run, result};
}

inline Trial count(const Job &job) {
  auto x = fractions<float>(job);
  Buffer<uint32_t> counter(1);
  auto algorithm = [=](void *scratch, size_t &size) {
    return cub::DeviceReduce::TransformReduce(scratch, size, x.data(), counter.data(), job.elements, Plus(),
                                              IsHigh(), 0u);
  };
  return trial_of(algorithm, scalar_result(counter));
}

template <typename T> Trial sum(const Job &job) {
  Buffer<T> x = fractions<T>(job), total(1);
  auto algorithm = [=](void *scratch, size_t &size) {
    return cub::DeviceReduce::Sum(scratch, size, x.data(), total.data(), job.elements);
  };
  return trial_of(algorithm, scalar_result(total));
}

inline Trial float_max(const Job &job) {
  Buffer<float> x = fractions<float>(job), largest(1);
  auto algorithm = [=](void *scratch, size_t &size) {
    return cub::DeviceReduce::Max(scratch, size, x.data(), largest.data(), job.elements);
  };
  return trial_of(algorithm, scalar_result(largest));
}

template <typename T, typename Level> Trial even_histogram(Buffer<T> samples, int bin_count, Level end) {
  Buffer<uint32_t> bins(bin_count);
  auto algorithm = [=](void *scratch, size_t &size) {
    return cub::DeviceHistogram::HistogramEven(scratch, size, samples.data(), bins.data(), bin_count + 1,
                                               Level(0), end, int(samples.size()));
  };
  return trial_of(algorithm, ordered_result(bins));
}

inline Trial push(const Job &job) {
  Buffer<float> x = fractions<float>(job), kept(job.elements);
  Buffer<uint32_t> count(1);
  auto algorithm = [=](void *scratch, size_t &size) {
    return cub::DeviceSelect::If(scratch, size, x.data(), kept.data(), count.data(), job.elements, IsHigh());
  };
  return trial_of(algorithm, queue_result(kept, count));
}

inline Trial scan(const Job &job) {
  Buffer<uint32_t> terms = words(job), sums(job.elements);
  auto algorithm = [=](void *scratch, size_t &size) {
    return cub::DeviceScan::ExclusiveSum(scratch, size, terms.data(), sums.data(), job.elements);
  };
  return trial_of(algorithm,
                  [=] { return std::to_string(ordered_digest(sums.data(), sums.size()) & 0xffffffff); });
}

inline Trial sort(const Job &job) {
  Buffer<uint32_t> unsorted = words(job), keys(job.elements);
  auto algorithm = [=](void *scratch, size_t &size) {
    return cub::DeviceRadixSort::SortKeys(scratch, size, unsorted.data(), keys.data(), job.elements);
  };
  return trial_of(algorithm, [=] {
    return std::to_string(unordered_digest(keys.data(), keys.size())) + " " +
           std::to_string(count_descents(keys.data(), keys.size()));
  });
}

inline const TrialsByWork trials = {
    {"count", count},
    {"float_sum", sum<float>},
    {"double_sum", sum<double>},
    {"float_max", float_max},
    {"histogram", [](const Job &job) { return even_histogram(fractions<float>(job), job.bins, 1.0f); }},
    {"byte_histogram", [](const Job &job) { return even_histogram(bytes(job), 256, 256); }},
    {"push", push},
    {"scan", scan},
    {"sort", sort},
};

} // namespace with_cub
