// Counts how many of a sample a chain keeps. Each cell takes one element from a stretch of its own, by a hash, so that
// no pattern in the data misleads it.
#include "algorithms/chain.glsl"

kernel void sample_kept(ARRAYS uniform uint cells, atomic uint kept) {
  uint64_t first = uint64_t(space.index) * cells, hash = uint(space.index) * 0x9e3779b9u;
  hash = (hash ^ hash >> 15) * 0x85ebca6bu & 0xffffffffu;
  if (IS_KEPT_AT(int((first + (hash * cells >> 32)) / uint(space.size.x)))) kept.inc();
}
