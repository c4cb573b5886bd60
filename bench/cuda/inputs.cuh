// The inputs and digests in CUDA. lua/inputs.glsl explains them.
#pragma once

#include "trial.cuh"

enum class Distribution { uniform, equal, zipf };

__host__ __device__ inline uint32_t scramble(uint32_t h) {
  h = (h ^ (h >> 16)) * 0x85ebca6bu;
  h = (h ^ (h >> 13)) * 0xc2b2ae35u;
  return h ^ (h >> 16);
}

__host__ __device__ inline uint32_t word_at(uint32_t i, Distribution distribution) {
  uint32_t h = scramble(i);
  if (distribution == Distribution::uniform)
    return h;
  if (distribution == Distribution::equal)
    return 0xc0000000u;
  uint32_t octave = 1u << ((h >> 20) % 20);
  return (octave | (h & (octave - 1))) * 0x9e3779b1u;
}

__host__ __device__ inline float fraction_of(uint32_t word) {
  return float(word >> 8) * 0x1p-24f;
}

__device__ inline uint32_t side_word_at(uint32_t i) {
  return scramble(~i);
}

__device__ inline uint32_t bin_of(uint32_t word, uint32_t bins) {
  return __umulhi(word, bins);
}

__host__ __device__ inline uint64_t position_weight(uint32_t i) {
  return uint32_t(scramble(i + 1) - scramble(i));
}

template <typename T, typename Element>
__global__ void generate_kernel(T *out, int n, Distribution distribution, Element element) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = T(element(i, word_at(i, distribution)));
}

// `element` maps an index and its word to a value.
template <typename T, typename Element> Buffer<T> generate(const Job &job, Element element) {
  static const std::map<std::string, Distribution> distributions = {
      {"uniform", Distribution::uniform}, {"equal", Distribution::equal}, {"zipf", Distribution::zipf}};
  Buffer<T> out(job.elements);
  generate_kernel<<<blocks_for(job.elements), block_size>>>(out.data(), job.elements,
                                                            distributions.at(job.distribution), element);
  return out;
}

inline Buffer<uint32_t> words(const Job &job) {
  return generate<uint32_t>(job, [] __device__(uint32_t, uint32_t word) { return word; });
}

inline Buffer<uint8_t> bytes(const Job &job) {
  return generate<uint8_t>(job, [] __device__(uint32_t, uint32_t word) { return word >> 24; });
}

inline Buffer<int> bin_indices(const Job &job) {
  int bins = job.bins;
  return generate<int>(job, [=] __device__(uint32_t, uint32_t word) { return bin_of(word, bins); });
}

template <typename T> Buffer<T> fractions(const Job &job) {
  return generate<T>(job, [] __device__(uint32_t, uint32_t word) { return fraction_of(word); });
}

inline Buffer<float> side_floats(const Job &job) {
  return generate<float>(job, [] __device__(uint32_t i, uint32_t) { return fraction_of(side_word_at(i)); });
}

template <typename Term>
__global__ void tally_kernel(const uint32_t *words, size_t n, Term term, unsigned long long *total) {
  unsigned long long own_total = 0;
  for (uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    own_total += term(words, i);
  atomicAdd(total, own_total);
}

// The sum of `term` over `n` 4-byte elements, modulo 2^64, signed as Lua would print it.
template <typename Term> long long tally(const void *words, size_t n, Term term) {
  Buffer<unsigned long long> total(1);
  tally_kernel<<<1024, block_size>>>(static_cast<const uint32_t *>(words), n, term, total.data());
  return static_cast<long long>(total.first());
}

inline long long ordered_digest(const void *elements, size_t n) {
  return tally(elements, n, [] __device__(const uint32_t *words, uint32_t i) {
    return uint64_t(words[i]) * position_weight(i);
  });
}

inline long long unordered_digest(const void *elements, size_t n) {
  return tally(elements, n, [] __device__(const uint32_t *words, uint32_t i) { return scramble(words[i]); });
}

inline long long count_descents(const void *elements, size_t n) {
  return tally(elements, n,
               [] __device__(const uint32_t *words, uint32_t i) { return i > 0 && words[i - 1] > words[i]; });
}

// These make a trial's `result`.

template <typename T> std::function<std::string()> scalar_result(Buffer<T> scalar) {
  return [=] { return exact_text(scalar.first()); };
}

template <typename T> std::function<std::string()> ordered_result(Buffer<T> elements) {
  return [=] { return std::to_string(ordered_digest(elements.data(), elements.size())); };
}

inline std::function<std::string()> queue_result(Buffer<float> items, Buffer<uint32_t> count) {
  return [=] {
    return std::to_string(count.first()) + " " +
           std::to_string(unordered_digest(items.data(), count.first()));
  };
}
