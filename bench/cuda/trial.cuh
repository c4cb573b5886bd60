// What the CUB and as-written trials share: a job, a trial, device memory and error checks.
#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>

// lib/tsv.lua describes the fields.
struct Job {
  std::string runner, work, distribution;
  int elements, bins, steps;
  double budget;
};

struct Trial {
  std::function<void()> reset; // Restores the state from before `run`. Not timed.
  std::function<void()> run;
  std::function<std::string()> result;
  bool timed_on_host = false;
  double warm_up = 0; // Seconds of further runs before the first sample.
};

using TrialsByWork = std::map<std::string, Trial (*)(const Job &)>;

constexpr int block_size = 256;

inline int blocks_for(int elements) {
  return (elements + block_size - 1) / block_size;
}

inline void check(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(cudaGetErrorString(status));
}

inline void no_reset() {}

// Copies share the memory, so a trial's closures keep their buffers alive by capturing them.
template <typename T> class Buffer {
public:
  explicit Buffer(size_t size) : size_(size) {
    T *memory;
    check(cudaMalloc(&memory, size * sizeof(T)));
    memory_.reset(memory, cudaFree);
    zero();
  }

  T *data() const {
    return memory_.get();
  }
  template <typename Other> Other *as() const {
    return reinterpret_cast<Other *>(data());
  }
  size_t size() const {
    return size_;
  }
  void zero() const {
    check(cudaMemsetAsync(data(), 0, size_ * sizeof(T)));
  }

  void copy_from(const Buffer &source) const {
    check(cudaMemcpyAsync(data(), source.data(), size_ * sizeof(T), cudaMemcpyDeviceToDevice));
  }

  T at(size_t index) const {
    T value;
    check(cudaMemcpy(&value, data() + index, sizeof(T), cudaMemcpyDeviceToHost));
    return value;
  }
  T first() const {
    return at(0);
  }

private:
  std::shared_ptr<T> memory_;
  size_t size_;
};

inline std::string exact_text(double number) {
  char text[32];
  std::snprintf(text, sizeof text, "%.17g", number);
  return text;
}
