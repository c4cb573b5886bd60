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

uint post_of(atomic uint posts[], int tile) {
  return tile < 0 ? IS_SUM : posts[tile].load();
}

// One subgroup of the tile calls this. Each lane watches a tile, in windows that are read four at a time.
uint look_back(TAKES_ARRAYS atomic uint posts[], int tile, uint own) {
  int lane = int(gl_SubgroupInvocationID);
  if (lane == 0) posts[tile].store(own + 1u);
  uint before = 0u;
  uvec4 ahead;
  for (int window = 0; window * LANES < tile; window++) {
    int latest = tile - 1 - window * LANES;
    if (window % 4 == 0) [[unroll]] for (int i = 0; i < 4; i++) ahead[i] = post_of(posts, latest - i * LANES - lane);
    uint post = ahead.x;
    ahead = ahead.yzwx;
    bool is_needed;
    [[dont_unroll]] for (int turn = 0; turn <= PATIENCE + LANES; turn++) {
      is_needed = subgroupBallotExclusiveBitCount(subgroupBallot(post >= IS_SUM)) == 0u;
      uvec4 silent = subgroupBallot(is_needed && post == 0u);
      if (silent == uvec4(0u)) break;
      if (post == 0u) post = post_of(posts, latest - lane);
      if (turn >= PATIENCE) {
        int nearest = int(subgroupBallotFindLSB(silent));
        uint counted = COUNT_TILE(latest - nearest);
        if (lane == nearest && post == 0u) post = counted + 1u;
      }
    }
    if (is_needed) before += post >= IS_SUM ? post - IS_SUM : post - 1u;
    if (subgroupAny(post >= IS_SUM)) break;
  }
  before = subgroupAdd(before);
  if (lane == 0) posts[tile].store(before + own | IS_SUM);
  return before;
}
