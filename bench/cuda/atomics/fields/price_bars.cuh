// The kernel of lua/atomics/fields/price_bars.lua, line for line in CUDA.
#pragma once

#include "../from_zero.cuh"

namespace atomic_works {

struct Bar {
  uint32_t low, high, volume, trades;
};

__global__ void add_trade(int n, int symbols, const int *second, const int *symbol, const uint32_t *prices,
                          const uint32_t *sizes, Bar *bars) {
  int i = cell_x();
  if (i >= n)
    return;
  uint32_t price = prices[i], shares = sizes[i];
  int at = second[i] / 60 * symbols + symbol[i];
  atomicMin(&bars[at].low, price);
  atomicMax(&bars[at].high, price);
  atomicAdd(&bars[at].volume, shares);
  atomicAdd(&bars[at].trades, 1u);
}

inline Trial price_bars(const Job &job) {
  constexpr int symbol_count = 500, trades_a_minute = 1 << 17;
  auto seconds = generate<int>(job, [] __device__(uint32_t i, uint32_t) { return i * 60 / trades_a_minute; });
  auto symbols = generate<int>(job, [] __device__(uint32_t i, uint32_t) {
    return bin_of(word_at(i, Distribution::zipf), symbol_count);
  });
  auto prices = generate<uint32_t>(
      job, [] __device__(uint32_t i, uint32_t) { return 10000 + (side_word_at(i) >> 20); });
  auto sizes =
      generate<uint32_t>(job, [] __device__(uint32_t i, uint32_t) { return side_word_at(i) % 1000 + 1; });
  int word_count = 4 * (job.elements / trades_a_minute) * symbol_count;
  auto empty = generate<uint32_t>(uniform_job(word_count),
                                  [] __device__(uint32_t i, uint32_t) { return i % 4 ? 0u : ~0u; });
  Buffer<uint32_t> bars(word_count);
  auto run = [=] {
    launch_row(add_trade, job.elements, symbol_count, seconds.data(), symbols.data(), prices.data(),
               sizes.data(), bars.as<Bar>());
  };
  return {[=] { bars.copy_from(empty); }, run, ordered_result(bars)};
}

} // namespace atomic_works
