// The kernels of lua/atomic_works.lua that have a peer in CUDA, by work.
#pragma once

#include "atomics/claims.cuh"
#include "atomics/fields/charge_deposit.cuh"
#include "atomics/fields/edge_ranks.cuh"
#include "atomics/fields/hough_lines.cuh"
#include "atomics/fields/kmer_counts.cuh"
#include "atomics/fields/price_bars.cuh"
#include "atomics/fields/pricing_summary.cuh"
#include "atomics/scatters.cuh"

namespace atomic_works {

inline const TrialsByWork trials = {
    {"tickets", tickets},
    {"cursors", cursors},
    {"scatter", scatter},
    {"add_rows", add_rows},
    {"charge_deposit", charge_deposit},
    {"edge_ranks", edge_ranks},
    {"pricing_summary", pricing_summary},
    {"hough_lines", hough_lines},
    {"kmer_counts", kmer_counts},
    {"price_bars", price_bars},
};

} // namespace atomic_works
