// Faults. An invocation keeps its first in registers, and reports it once, as it ends. Until then each check
// overwrites them, which takes no branch: that costs a GPU next to nothing, and a CPU's driver compiles it three
// times as quickly.

// Above its 16 bits, the site says how to widen the index and where to find the length, which spares most kernels
// two registers.
const uint IS_SIGNED = 1u << 16, IS_IN_FULL = 1u << 17, ARRAY_SHIFT = 18u;

bool is_clean = true;
uint fault_site, fault_low, fault_high, fault_id;
int fault_length;

bool cell_is_clean = true, tile_is_clean = true;
uint strikes, tile_strikes; // the turns of loops since

void start_cell() {
  fault_id = is_clean ? id : fault_id;
  cell_is_clean = true;
  strikes = 0u;
}

void fault_unless(bool holds, uint site) {
  // At once, because this invocation may not end before a cell that waits for it does.
  if (SPINS && is_clean && !holds) atomicExchange(FaultRecord_at[head.fault_record].has_faulted, 1u);
  fault_site = is_clean ? site : fault_site;
  is_clean = is_clean && holds;
  cell_is_clean = cell_is_clean && holds;
}

// `array` is the number, from 1, of the length that is to be shown.
void index_fault_unless(bool holds, uint site, uint shown, bool is_signed, uint array) {
  fault_low = is_clean ? shown : fault_low;
  fault_unless(holds, site | (is_signed ? IS_SIGNED : 0u) | array << ARRAY_SHIFT);
}

void fault_in_full_unless(bool holds, uint site, int64_t shown, int count) {
  fault_low = is_clean ? uint(shown) : fault_low;
  fault_high = is_clean ? uint(shown >> 32) : fault_high;
  fault_length = is_clean ? count : fault_length;
  fault_unless(holds, site | IS_IN_FULL);
}

// For a check that all of a tile passes or fails together.
void tile_fault_unless(bool holds) {
  tile_is_clean = tile_is_clean && holds;
}

bool is_cell_clean() {
  return cell_is_clean;
}

bool may_loop() {
  strikes += cell_is_clean ? 0u : 1u;
  return strikes < GRACE_TURNS;
}

bool tile_may_loop() {
  tile_strikes += tile_is_clean ? 0u : 1u;
  return tile_strikes < GRACE_TURNS;
}

// A cell that waits for another would wait for ever if that one has given up. Asking takes as long as the read that
// the cell waits on, so it seldom asks.
uint spins;

bool may_spin() {
  if ((++spins & 63u) == 0u && atomicLoad(FaultRecord_at[head.fault_record].has_faulted) != 0u) cell_is_clean = false;
  return may_loop();
}

// The first report of a dispatch claims its record. Gives whether the record is this site's.
bool report(uint site, int64_t shown, int count) {
  uint64_t record = head.fault_record;
  uint holder = atomicLoad(FaultRecord_at[record].claim);
  if (holder == 0u) holder = atomicCompSwap(FaultRecord_at[record].claim, 0u, site);
  if (holder == 0u) {
    atomicStore(uint_at[FaultRecord_at[record].flag - (head.origin & (1u << ORIGIN_PART) - 1u) * uint_size], 1u);
    FaultRecord_at[record].index = shown;
    FaultRecord_at[record].length = count;
    FaultRecord_at[record].cell = KNOWS_TILE ? position : position_of(fault_id);
    if (IS_DEBUG) FaultRecord_at[record].other_cell = position_of(uint(count));
  }
  return holder == 0u || holder == site;
}
