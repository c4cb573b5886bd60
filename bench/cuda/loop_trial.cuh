// What the entries of loop_kernels.cuh share. lua/loop_trials.lua explains the probes.
#pragma once

#include "inputs.cuh"

#include <cmath>

namespace loop_kernels {

constexpr int probe_count = 128;
constexpr double warm_up_seconds = 0.15;
const dim3 square_block(16, 16), cube_block(8, 8, 4);

__device__ inline int cell_x() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ inline int cell_y() {
  return blockIdx.y * blockDim.y + threadIdx.y;
}

__device__ inline int cell_z() {
  return blockIdx.z * blockDim.z + threadIdx.z;
}

__device__ inline int clamp(int x, int low, int high) {
  return min(max(x, low), high);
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

inline dim3 blocks_over(dim3 cells, dim3 block) {
  return dim3((cells.x + block.x - 1) / block.x, (cells.y + block.y - 1) / block.y,
              (cells.z + block.z - 1) / block.z);
}

// Each launch gives the kernel its extent first. Blocks have the shapes of enki's default tiles.

template <typename Kernel, typename... Arguments>
void launch_row(Kernel kernel, int n, Arguments... arguments) {
  kernel<<<blocks_for(n), block_size>>>(n, arguments...);
}

template <typename Kernel, typename... Arguments>
void launch_square(Kernel kernel, int n, Arguments... arguments) {
  kernel<<<blocks_over(dim3(n, n), square_block), square_block>>>(n, arguments...);
}

template <typename Kernel, typename... Arguments>
void launch_rectangle(Kernel kernel, int width, int height, Arguments... arguments) {
  kernel<<<blocks_over(dim3(width, height), square_block), square_block>>>(width, height, arguments...);
}

template <typename Kernel, typename... Arguments>
void launch_cube(Kernel kernel, int n, Arguments... arguments) {
  kernel<<<blocks_over(dim3(n, n, n), cube_block), cube_block>>>(n, arguments...);
}

template <typename Scalar> std::function<std::string()> probed_result(Buffer<Scalar> output) {
  return [=] {
    std::string text = exact_text(output.at(output.size() - 1));
    for (uint32_t i = 0; i < probe_count - 1; i++)
      text += " " + exact_text(output.at(scramble(i) % output.size()));
    return text;
  };
}

template <typename Scalar> Trial probed(Buffer<Scalar> output, std::function<void()> run) {
  Trial trial{[=] { output.zero(); }, run, probed_result(output)};
  trial.warm_up = warm_up_seconds;
  return trial;
}

} // namespace loop_kernels
