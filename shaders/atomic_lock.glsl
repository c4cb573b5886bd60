// Any update of a value too large for one atomic, under a lock. The work stands inside the attempt, because a
// lane that waited outside it would keep its subgroup from ever reaching the unlock.

@section locked
${T} ${name}(${At} at${parameters}) {
  uint lock = uint(at >> ${at_shift}) * 2654435761u >> ${lock_shift};
  ${W} mine = {};
  bool done = false;
  for (uint tries = 0u; !done && tries < 1u << 24; tries++) {
@if cooperates
    // Lanes that want the same element take the lock once, and apply their updates in turn.
    bool together = subgroupAllEqual(${at_words});
    bool leads = subgroupElect() || !together;
    bool won = leads && atomicCompSwap(${lock}, 0u, 1u) == 0u;
    won = subgroupAny(won) && together || won;
@else
    const bool leads = true;
    bool won = atomicCompSwap(${lock}, 0u, 1u) == 0u;
@end
    if (won) {
      ${fence}();
      ${W} words;
      [[unroll]] for (int i = 0; i < ${word_count}; i++) words[i] = atomicLoad(${word}, ${scope}, 0, 0);
@if cooperates
      if (together) {
        [[unroll]] for (int i = 0; i < ${word_count}; i++) words[i] = subgroupBroadcastFirst(words[i]);
        for (uvec4 left = subgroupBallot(true); left != uvec4(0u);) {
          uint lane = subgroupBallotFindLSB(left);
          left &= subgroupBallot(gl_SubgroupInvocationID > lane);
          ${W} next = ${step}(words${arguments});
          [[unroll]] for (int i = 0; i < ${word_count}; i++) {
            mine[i] = gl_SubgroupInvocationID == lane ? words[i] : mine[i];
            words[i] = subgroupShuffle(next[i], lane);
          }
        }
      } else
@end
      {
        mine = words;
        words = ${step}(words${arguments});
      }
      if (leads) {
        [[unroll]] for (int i = 0; i < ${word_count}; i++) atomicStore(${word}, words[i], ${scope}, 0, 0);
        ${fence}();
        atomicExchange(${lock}, 0u);
      }
      done = true;
    }
@if backs_off
    // Another thread holds the lock. Spend time, rather than the driver's budget of iterations.
    if (!subgroupAny(won)) {
      [[unroll]] for (int i = 0; i < 32; i++) atomicOr(${lock}, 0u);
    }
@end
  }
  enki_fault_if(!done, ${site}, 0, 0);
  return ${from}(mine);
}
