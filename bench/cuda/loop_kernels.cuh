// The kernels of lua/loop_kernels.lua, by work.
#pragma once

#include "loops/dense.cuh"
#include "loops/graphs.cuh"
#include "loops/images.cuh"
#include "loops/simulation.cuh"
#include "loops/sparse.cuh"

namespace loop_kernels {

inline const TrialsByWork trials = {
    {"matrix_product", matrix_product},
    {"transpose", transpose},
    {"all_pairs_forces", all_pairs_forces},
    {"heat_3d", heat_3d},
    {"reaction_diffusion", reaction_diffusion},
    {"mandelbrot", mandelbrot},
    {"sobel", sobel},
    {"bilateral_filter", bilateral_filter},
    {"pagerank", pagerank},
    {"triangle_count", triangle_count},
    {"sparse_times_vector", sparse_times_vector},
    {"sparse_times_dense", sparse_times_dense},
};

} // namespace loop_kernels
