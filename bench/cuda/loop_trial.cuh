// What the entries of loop_kernels.cuh share. lua/loop_trials.lua explains the probes.
#pragma once

#include "inputs.cuh"

#include <cmath>

namespace loop_kernels {

constexpr int probe_count = 128;
constexpr double warm_up_seconds = 0.15;
constexpr int square_block_side = 16;

__device__ inline int cell_x() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ inline int cell_y() {
  return blockIdx.y * blockDim.y + threadIdx.y;
}

inline int side_of(int cells) {
  return int(std::sqrt(double(cells)));
}

inline Job uniform_job(int elements) {
  Job job{};
  job.distribution = "uniform";
  job.elements = elements;
  return job;
}

inline Buffer<float> fractions(int count) {
  return ::fractions<float>(uniform_job(count));
}

inline Buffer<float> side_fractions(int count) {
  return side_floats(uniform_job(count));
}

// Both launches give the kernel its `n` first.

template <typename Kernel, typename... Arguments>
void launch_row(Kernel kernel, int n, Arguments... arguments) {
  kernel<<<blocks_for(n), block_size>>>(n, arguments...);
}

template <typename Kernel, typename... Arguments>
void launch_square(Kernel kernel, int n, Arguments... arguments) {
  int blocks = (n + square_block_side - 1) / square_block_side;
  kernel<<<dim3(blocks, blocks), dim3(square_block_side, square_block_side)>>>(n, arguments...);
}

template <typename Scalar> Trial probed(Buffer<Scalar> output, std::function<void()> run) {
  auto result = [=] {
    std::string text = exact_text(output.at(output.size() - 1));
    for (uint32_t i = 0; i < probe_count - 1; i++)
      text += " " + exact_text(output.at(scramble(i) % output.size()));
    return text;
  };
  Trial trial{[=] { output.zero(); }, run, result};
  trial.warm_up = warm_up_seconds;
  return trial;
}

} // namespace loop_kernels
