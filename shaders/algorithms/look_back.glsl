// The sum of a count over all earlier tiles, in one pass. Each tile posts its own count, and then the sum through
// itself, and looks back to the nearest that has posted a sum. Vulkan does not promise that another workgroup is
// running, so after a bounded wait a tile does that one's counting itself: see Smith, Levien and Owens, "Decoupled
// Fallback" (SPAA 2025).
// Defined by the includer: LANES, and COUNT_TILE(tile), which a subgroup evaluates together from what the macros
// TAKES_ARRAYS and PASS_ARRAYS pass. The sum is below 2^31, and `posts` start as zeros. PATIENCE, the
// most looks at a silent tile, is at least 1.

// A post is one more than a tile's own count, or else a sum with this bit.
const uint IS_SUM = 0x80000000u;
#ifndef PATIENCE
#define PATIENCE 64
#endif

// One subgroup of the tile calls this. Each lane watches a tile in each of four windows, which are read together.
uint look_back(TAKES_ARRAYS atomic uint posts[], int tile, uint own) {
  int lane = int(gl_SubgroupInvocationID);
  if (lane == 0) posts[tile].store(own + 1u);
  uint before = 0u;
  uvec4 seen = uvec4(0u);
  for (int latest = tile - 1; latest >= 0; latest -= LANES) {
    bool is_needed;
    [[dont_unroll]] for (int turn = 0; turn <= PATIENCE + LANES; turn++) {
      is_needed = subgroupBallotExclusiveBitCount(subgroupBallot(seen.x >= IS_SUM)) == 0u;
      uvec4 silent = subgroupBallot(is_needed && seen.x == 0u);
      if (silent == uvec4(0u)) break;
      if (turn >= PATIENCE) {
        int nearest = int(subgroupBallotFindLSB(silent));
        uint counted = COUNT_TILE(latest - nearest);
        if (lane == nearest) seen.x = counted + 1u;
      }
      [[unroll]] for (int i = 0; i < 4; i++) {
        int watched = latest - i * LANES - lane;
        if (seen[i] == 0u) seen[i] = watched >= 0 && watched < posts.length() ? posts[watched].load() : IS_SUM;
      }
    }
    if (is_needed) before += seen.x >= IS_SUM ? seen.x - IS_SUM : seen.x - 1u;
    if (subgroupAny(seen.x >= IS_SUM)) break;
    seen = uvec4(seen.yzw, 0u);
  }
  before = subgroupAdd(before);
  if (lane == 0) posts[tile].store(before + own | IS_SUM);
  return before;
}
