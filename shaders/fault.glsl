// Faults. An invocation keeps its first in registers, and reports it once, as it ends.

@section state
// Above its 16 bits, the site says how to widen the index, which spares most kernels a register.
const uint enki_is_signed = 1u << 16, enki_is_wide = 1u << 17;
uint enki_fault_site = 0u;
uint enki_fault_low = 0u, enki_fault_high = 0u;
int enki_fault_length = 0;
uint enki_fault_id = 0u;
uint enki_strikes = 0u; // 0 until this cell faults; then it counts the cell's loop iterations

// A bad read gives zero, which can keep a loop from ever ending. So a faulty cell gets only this many more.
const uint enki_grace = 4096u;

layout(buffer_reference, scalar, buffer_reference_align = 8) buffer enki_FaultRecord {
  uint claim;
  uint has_faulted;
  int64_t index;
  int count;
  ivec3 cell;
  ivec3 other_cell;
  uint dropped_low;
  uint dropped_high;
  uint64_t flag;
};

layout(buffer_reference, scalar, buffer_reference_align = 4) buffer enki_FaultFlag {
  uint is_set;
};

// With no branch, a check costs a GPU next to nothing, and a CPU driver compiles it three times as quickly.
void enki_fault_if(bool happens, uint site, uint index, int count) {
  bool is_first = all(bvec2(happens, enki_fault_site == 0u));
  enki_fault_site = mix(enki_fault_site, site, is_first);
  enki_fault_low = mix(enki_fault_low, index, is_first);
  enki_fault_length = mix(enki_fault_length, count, is_first);
  enki_fault_id = mix(enki_fault_id, enki_id, is_first);
  enki_strikes |= uint(happens);
@if spins
  // At once, because this invocation may not end before a cell that waits for it does.
  if (is_first) atomicExchange(enki_FaultRecord(enki_head.fault_record).has_faulted, 1u);
@end
}

void enki_fault_if(bool happens, uint site, int index, int count) {
  enki_fault_if(happens, site | enki_is_signed, uint(index), count);
}

void enki_fault_if(bool happens, uint site, uint64_t index, int count) {
  enki_fault_high = mix(enki_fault_high, uint(index >> 32), enki_fault_site == 0u);
  enki_fault_if(happens, site | enki_is_wide, uint(index), count);
}

void enki_fault_if(bool happens, uint site, int64_t index, int count) {
  enki_fault_if(happens, site, uint64_t(index), count);
}

int64_t enki_fault_index() {
  uint high = (enki_fault_site & enki_is_wide) != 0u     ? enki_fault_high
              : (enki_fault_site & enki_is_signed) != 0u ? uint(int(enki_fault_low) >> 31)
                                                         : 0u;
  return int64_t(packUint2x32(uvec2(enki_fault_low, high)));
}

bool enki_may_loop() {
  enki_strikes += enki_strikes != 0u ? 1u : 0u;
  return enki_strikes < enki_grace;
}

@section may_spin
// A cell that waits for another would wait for ever if that one has given up.
bool enki_may_spin() {
  enki_FaultRecord record = enki_FaultRecord(enki_head.fault_record);
@if rmw_loads
  if (atomicOr(record.has_faulted, 0u) != 0u) enki_strikes |= 1u;
@else
  if (atomicLoad(record.has_faulted, gl_ScopeDevice, 0, 0) != 0u) enki_strikes |= 1u;
@end
  return enki_may_loop();
}

@section check
bool enki_check(${I} index, int count, uint site, out int at) {
  bool fits = ${U}(index) < ${U}(count);
  enki_fault_if(!fits, site, index, count);
@if unmasked_loads
  at = fits ? int(index) : 0;
@else
  at = int(index);
@end
  return fits;
}

@section pick
// Indexes a value whose type the compiler has not worked out.
${E} enki_pick(${T} parts, int64_t index, uint site) {
  int at;
  return enki_check(index, ${count}, site, at) ? parts[at] : ${E}(0);
}

@section widen
int64_t enki_widen(${I} index) {
  return int64_t(index);
}

@section report
// The first report of a dispatch claims its record. `dropped` counts the pushes that a full queue refused.
void enki_report(uint site, int64_t index, int count, uint dropped) {
  enki_FaultRecord record = enki_FaultRecord(enki_head.fault_record);
  uint claim = site & 0xffffu;
  uint holder = atomicLoad(record.claim, gl_ScopeDevice, 0, 0);
  if (holder == 0u) holder = atomicCompSwap(record.claim, 0u, claim);
  if (holder == 0u) {
    atomicStore(enki_FaultFlag(record.flag - (enki_head.origin & 1023u) * 4u).is_set, 1u, gl_ScopeDevice, 0, 0);
    record.index = index;
    record.count = count;
@if tiled
    record.cell = enki_position;
@else
    record.cell = enki_position_of(enki_fault_id);
@end
@if debug
    record.other_cell = enki_position_of(uint(count));
@end
  }
@if has_queues
  if (dropped != 0u && (holder == 0u || holder == claim)) {
    if (atomicAdd(record.dropped_low, dropped) > ~dropped) atomicAdd(record.dropped_high, 1u);
  }
@end
}

@section canary
// Once the driver's budget of iterations is spent, every loop runs just once. This one then falls short.
void enki_canary() {
  uint bound = 4u + (enki_head.origin >> 31), runs = 0u;
  for (uint i = 0u; i < bound; i++) runs++;
  if (runs != bound) {
    enki_fault_site = ${site};
    enki_fault_id = enki_id;
  }
}
