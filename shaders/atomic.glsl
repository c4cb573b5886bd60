// Atomic operations on one word. `at` is an address, or an index into shared memory; ${word} is the word there.

@section opaque
// The origin's top bit is always 0, which the driver cannot know.
${W} ${name}(${T} value) {
  return ${inner}(value) ^ ${W}(enki_head.origin >> 31);
}

@section load
${T} ${name}(${At} at) {
@if rmw_loads
  return ${from}(atomicOr(${word}, ${W}(0)));
@else
  return ${from}(atomicLoad(${word}, ${scope}, 0, 0));
@end
}

@section store
${T} ${name}(${At} at, ${T} value) {
@if rmw_loads
  atomicExchange(${word}, ${to}(value));
@else
  atomicStore(${word}, ${to}(value), ${scope}, 0, 0);
@end
  return value;
}

@section native
${T} ${name}(${At} at, ${T} value) {
  return ${from}(${function}(${word}, ${to}(value)));
}

@section compare_exchange
${T} ${name}(${At} at, ${T} expected, ${T} desired) {
  return ${from}(atomicCompSwap(${word}, ${to}(expected), ${to}(desired)));
}

@section float_order
// Orders floats as unsigned integers do, with -0 below +0. NaN becomes `absent`.
${W} enki_key(${T} value, ${W} absent) {
  ${W} bits = ${to}(value), sign = ${W}(1) << ${top_bit};
  return (bits & ~sign) > ${infinity} ? absent : bits ^ (${W}(${I}(bits) >> ${top_bit}) | sign);
}

${T} enki_unkey(${W} key) {
  ${W} sign = ${W}(1) << ${top_bit};
  return ${from}(key >= sign ? key ^ sign : ~key);
}

${T} enki_min(${T} old, ${T} value) {
  return enki_key(value, ~${W}(0)) < enki_key(old, ~${W}(0)) ? value : old;
}

${T} enki_max(${T} old, ${T} value) {
  return enki_key(value, ${W}(0)) > enki_key(old, ${W}(0)) ? value : old;
}

@section float_extreme
// Positive floats order as signed integers, and negative ones in reverse as unsigned, so one integer operation
// does it. Only a NaN of one sign wrongly survives that, and is then swapped out.
${T} ${name}(uint64_t at, ${T} value) {
  ${W} bits = ${to}(value), sign = ${W}(1) << ${top_bit}, old;
  if ((bits & ~sign) > ${infinity}) return ${from}(atomicLoad(${word}, gl_ScopeDevice, 0, 0));
  bool done = false;
  while (!done) {
    if (bits >= sign) old = ${reversed}(${word}, bits);
    else old = ${W}(${function}(${signed_word}, ${I}(bits)));
    done = (old & ~sign) <= ${infinity} || (old >= sign) != ${is_min};
    if (!done) done = atomicCompSwap(${word}, old, bits) == old;
  }
  return ${from}(old);
}

@section step
${W} ${name}(${W} word${parameters}) {
  ${T} old = ${from}(word);
  ${T} next = ${result};
  return ${to}(next);
}

@section swap_loop
// Any update of one word. An update that changes nothing, as most do in a search for a best, writes nothing.
${T} ${name}(${At} at${parameters}) {
  ${W} seen = atomicLoad(${word}, ${scope}, 0, 0), mine;
  bool done = false, contended = false;
  while (!done) {
    ${W} next, found;
@if cooperates
    // Only one swap on a word succeeds in each round trip. So lanes that compete for one word apply their
    // updates one after another in registers, and swap once for them all.
    if (contended && subgroupAllEqual(${at_words})) {
      found = next = seen = subgroupBroadcastFirst(seen);
      for (uvec4 left = subgroupBallot(true); left != uvec4(0u);) {
        uint lane = subgroupBallotFindLSB(left);
        left &= subgroupBallot(gl_SubgroupInvocationID > lane);
        mine = gl_SubgroupInvocationID == lane ? next : mine;
        next = subgroupShuffle(${step}(next${arguments}), lane);
      }
      if (subgroupElect() && next != seen) found = atomicCompSwap(${word}, seen, next);
      found = subgroupBroadcastFirst(found);
    } else
@end
    {
      found = mine = seen;
      next = ${step}(seen${arguments});
      if (next != seen) found = atomicCompSwap(${word}, seen, next);
    }
    done = found == seen;
    seen = found;
    contended = true;
  }
  return ${from}(mine);
}

@section per_component
${T} ${name}(${At} at${parameters}) {
  return ${T}(${components});
}
