// Combining: an atomic gathers in registers or shared memory, and each workgroup merges it once. A slot that
// still holds the operation's identity was never touched, and is not merged.

@section slots
// Lanes share the replicas out, so that neighbours use different banks.
void ${name}_gather(uint slot, ${A} value) {
  int at = int(slot * ${replicas}u + enki_lane % ${replicas}u);
@if is_private
  ${slots}[at] = ${join}(${slots}[at], value);
@else
  ${gather}(at, value);
@end
}

void ${name}_merge() {
  for (uint slot = enki_lane; slot < ${slot_count}u; slot += enki_threads) {
    uint first = slot * ${replicas}u;
    ${A} total = ${from}(${slots}[first + enki_lane % ${replicas}u]);
    [[unroll]] for (uint i = 1u; i < ${replicas}u; i++) {
      total = ${join}(total, ${from}(${slots}[first + (enki_lane + i) % ${replicas}u]));
    }
@if is_cache
    uint index = ${name}_keys[slot / ${components}u] - 1u;
@else
    uint index = slot / ${components}u;
@end
    if (${bits}(total) != ${bits}(${identity})) {
      ${merge}(enki_at(${start}, index, ${size}u) + slot % ${components}u * ${scalar_size}u, ${leave}(total));
    }
  }
}

@section join
${A} ${name}(${A} a, ${A} b) {
  return ${joined};
}

@section bins
${T} ${name}(int index, ${T} value) {
  ${gather_components}
  return value;
}

@section cache
// The first index to hash to a slot keeps it. Hot indices come early, so they are the ones that get slots.
${T} ${name}(int at, ${T} value) {
  uint index = uint(at) * 2654435761u >> ${hash_shift}, key = uint(at) + 1u;
  uint holder = atomicLoad(${name}_keys[index], gl_ScopeWorkgroup, 0, 0);
  if (holder == 0u) holder = atomicCompSwap(${name}_keys[index], 0u, key);
  if (holder == 0u || holder == key) {
    ${gather_components}
  } else {
    ${direct}(enki_at(${start}, uint(at), ${size}u), value);
  }
  return value;
}

@section register
@if is_sum_of_floats
// A step's few values add up in the part, and the steps in the wider total, which keeps rounding from growing
// with their number. A cell that loops can add any number, so then each value is a step.
${A} ${name}_part = ${A}(0);
${Total} ${name}_total = ${Total}(0);
@if compensates
// With no wider type, what the total's additions round away is carried to the next.
${A} ${name}_lost = ${A}(0);
@end
bool ${name}_touched = false;
@else
${A} ${name}_part = ${identity};
@end

void ${name}_end_step() {
@if is_sum_of_floats
@if compensates
  precise ${A} part = ${name}_part + ${name}_lost, sum = ${name}_total + part, kept = sum - ${name}_total;
  precise ${A} lost = (${name}_total - (sum - kept)) + (part - kept);
  ${name}_lost = abs(lost) <= abs(sum) ? lost : ${A}(0); // not the NaN that an infinity leaves
  ${name}_total = sum;
@else
  ${name}_total += ${Total}(${name}_part);
@end
  ${name}_part = ${A}(0);
@end
}

void ${name}_take(${A} value) {
  ${name}_part = ${join}(${name}_part, value);
@if is_sum_of_floats
  ${name}_touched = ${name}_touched || ${bits}(value) != ${bits}(${identity});
@end
@if cells_loop
  ${name}_end_step();
@end
}

void ${name}_finish() {
  ${name}_end_step();
@if is_sum_of_floats
  ${A} value = ${A}(${name}_total);
  bool touched = ${name}_touched;
@else
  ${A} value = ${name}_part;
  bool touched = value != ${identity};
@end
@if reduce
  value = ${reduce}(value);
  touched = subgroupAny(touched) && subgroupElect();
@end
  if (touched) ${owner}_gather(${component}u, value);
}
