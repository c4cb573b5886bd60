// The kernel of lua/atomics/fields/pricing_summary.lua, line for line in CUDA.
#pragma once

#include "../from_zero.cuh"

namespace atomic_works {

using Total = unsigned long long;

__global__ void summarise(int n, int last_day, const int *days, const int *statuses, const int *quantities,
                          const int *prices, Total *orders, Total *units, Total *revenue) {
  int i = cell_x();
  if (i >= n || days[i] > last_day)
    return;
  int status = statuses[i], quantity = quantities[i], cents = prices[i];
  atomicAdd(&orders[status], Total(1));
  atomicAdd(&units[status], Total(quantity));
  atomicAdd(&revenue[status], Total(quantity) * Total(cents));
}

inline Trial pricing_summary(const Job &job) {
  constexpr int status_count = 6, last_day = 2400;
  auto days = generate<int>(job, [] __device__(uint32_t, uint32_t word) { return word % 2557; });
  auto statuses =
      generate<int>(job, [] __device__(uint32_t, uint32_t word) { return bin_of(word, status_count); });
  auto quantities =
      generate<int>(job, [] __device__(uint32_t i, uint32_t) { return side_word_at(i) % 50 + 1; });
  auto prices = generate<int>(job, [] __device__(uint32_t i, uint32_t) { return side_word_at(i) >> 12; });
  Buffer<Total> orders(status_count), units(status_count), revenue(status_count);
  auto run = [=] {
    launch_row(summarise, job.elements, last_day, days.data(), statuses.data(), quantities.data(),
               prices.data(), orders.data(), units.data(), revenue.data());
  };
  auto result = [=] {
    std::string text;
    for (const auto &totals : {orders, units, revenue})
      for (int status = 0; status < status_count; status++)
        text += (text.empty() ? "" : " ") + std::to_string(totals.at(status));
    return text;
  };
  return {from_zero(orders, units, revenue), run, result};
}

} // namespace atomic_works
