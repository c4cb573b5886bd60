// What the entries of atomic_works.cuh share: the launches and probes of the loop kernels, and a reset.
#pragma once

#include "../loop_trial.cuh"

namespace atomic_works {

using namespace loop_kernels;

// Makes a trial's `reset`.
template <typename... Buffers> std::function<void()> from_zero(Buffers... outputs) {
  return [=] { (outputs.zero(), ...); };
}

} // namespace atomic_works
