// The sum of a count over all earlier tiles, in one pass. Each tile posts its own count, and then the sum through
// itself, and looks back to the nearest that has posted a sum. Vulkan does not promise that another workgroup is
// running, so after a bounded wait a tile does that one's counting itself: see Smith, Levien and Owens, "Decoupled
// Fallback" (SPAA 2025).
// Defined by the includer: LANES, and COUNT_TILE(tile), which a subgroup evaluates together from what the macros
// TAKES_ARRAYS and PASS_ARRAYS pass. The sum is below 2^31, and `posts` start as zeros.

// A post is one more than a tile's own count, or else a sum with this bit.
const uint IS_SUM = 0x80000000u;
#ifndef PATIENCE
#define PATIENCE 64
#endif

// One subgroup of the tile calls this.
uint look_back(TAKES_ARRAYS atomic uint posts[], int tile, uint own) {
  uint lane = gl_SubgroupInvocationID, before = 0u;
  if (lane == 0u) posts[tile].store(own + 1u);
  for (int latest = tile - 1; latest >= 0; latest -= LANES) {
    int watched = latest - int(lane);
    uint post = watched < 0 ? IS_SUM : 0u, nearest_sum;
    [[dont_unroll]] for (int turn = 0; turn <= PATIENCE + LANES; turn++) {
      if (post == 0u) post = posts[watched].load();
      nearest_sum = subgroupMin(post >= IS_SUM ? lane : LANES);
      uint nearest_silent = subgroupMin(post == 0u ? lane : LANES);
      if (nearest_silent >= nearest_sum) break;
      if (turn >= PATIENCE) {
        uint counted = COUNT_TILE(latest - int(nearest_silent));
        if (lane == nearest_silent) post = counted + 1u;
      }
    }
    before += subgroupAdd(lane < nearest_sum ? post - 1u : lane == nearest_sum ? post - IS_SUM : 0u);
    if (nearest_sum < LANES) break;
  }
  if (lane == 0u) posts[tile].store(before + own | IS_SUM);
  return before;
}
