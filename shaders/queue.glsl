// Pushing to a queue. Its count lies 16 bytes before its items: see src/runtime/queue.h.

@section direct
uint ${name}_dropped = 0u;

// Returns the first of `wanted` slots. Those past the capacity are given back, which never takes the count
// below the capacity, and leaves it exact when the dispatch ends.
uint ${name}_claim(uint wanted) {
  uint capacity = uint(${capacity});
  uint first = atomicAdd(${count}, wanted);
  if (first + wanted > capacity) {
    uint excess = min(wanted, first + wanted - capacity);
    atomicAdd(${count}, 0u - excess);
    ${name}_dropped += excess;
  }
  return first;
}

void ${name}_put(uint slot, ${T} item) {
  if (slot < uint(${capacity})) ${store}(enki_at(${start}, slot, ${size}u), item);
}

void ${name}_direct(${T} item) {
  ${name}_put(${name}_claim(1u), item);
}

@section stage
shared ${T} ${name}_items[${slots}];
shared uint ${name}_pushed, ${name}_held, ${name}_first;

void ${name}_staged(${T} item) {
  uint slot = atomicAdd(${name}_pushed, 1u);
@if can_overflow
  if (slot < ${slots}u) ${name}_items[slot] = item;
  else ${name}_direct(item);
@else
  ${name}_items[slot] = item;
@end
}

// A barrier stands before and after this.
void ${name}_reserve() {
  if (enki_lane == 0u) {
    uint held = min(${name}_pushed, ${slots}u);
    ${name}_pushed = 0u;
    ${name}_held = held;
    ${name}_first = held > 0u ? ${name}_claim(held) : 0u;
  }
}

void ${name}_flush() {
  uint held = ${name}_held, first = ${name}_first;
  for (uint i = enki_lane; i < held; i += enki_threads) ${name}_put(first + i, ${name}_items[i]);
}
