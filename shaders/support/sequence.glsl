// Pushes in the order of their cells. The ledger has a tag for each entry; then the items; then a count for each
// cell; and then a total for each chunk of cells, and for them all. A tag is one more than the item's cell, and the
// item's number within that cell.

uint64_t item_address(uint entry) {
  return ledger.address + uint64_t(ledger.entries) * uvec2_size + uint64_t(entry) * T_size;
}

uint64_t count_address(uint cell) {
  return (item_address(ledger.entries) + 3ul & ~3ul) + uint64_t(cell) * uint_size;
}

uint64_t total_address(uint chunk) {
  return count_address(ledger.cells) + chunk * uint_size;
}

// Whole tiles have cells outside the space too.
uint cell_number() {
  if (!KNOWS_TILE) return uint(index);
  uvec3 covered = tile_counts() * TILE, at = uvec3(position);
  return at.x + covered.x * (at.y + covered.y * at.z);
}

// The queue grants consecutive slots, and no more than the ledger has entries.
void push(T item, bool is_tried) {
  uint slot = is_tried ? try_claim(1u) : claim(1u), cell = cell_number();
  if (slot < uint(slots)) {
    uint entry = slot % ledger.entries;
    uvec2_at[ledger.address + uint64_t(entry) * uvec2_size] = uvec2(cell + 1u, uint_at[count_address(cell)]++);
    T_at[item_address(entry)] = item;
  }
}

shared uint lane_totals[THREADS];

// Replaces each of `count` words by the sum of those before it. The last lane gets their total.
uint scan(uint64_t first, uint count) {
  uint each = (count + THREADS - 1u) / THREADS, begin = lane * each, end = min(count, begin + each), sum = 0u;
  for (uint i = begin; i < end; i++) sum += uint_at[first + i * uint_size];
  lane_totals[lane] = sum;
  barrier();
  sum = 0u;
  for (uint i = 0u; i < lane; i++) sum += lane_totals[i];
  for (uint i = begin; i < end; i++) {
    uint own = uint_at[first + i * uint_size];
    uint_at[first + i * uint_size] = sum;
    sum += own;
  }
  return sum;
}

void scan_chunks() {
  uint chunk = min(group, ledger.cells / SCANNED_CELLS - 1u);
  uint total = scan(count_address(chunk * SCANNED_CELLS), chunk == group ? SCANNED_CELLS : 0u);
  if (chunk == group && lane == THREADS - 1u) uint_at[total_address(chunk)] = total;
}

void scan_totals() {
  uint chunks = ledger.cells / SCANNED_CELLS, total = scan(total_address(0u), chunks);
  if (lane == THREADS - 1u) uint_at[total_address(chunks)] = total;
}

void settle() {
  uint first = QueueHeader_at[start - QueueHeader_size].count - uint_at[total_address(ledger.cells / SCANNED_CELLS)];
  for (uint i = 0u; i < SETTLED_EACH; i++) {
    uint entry = settled_entry(i);
    uvec2 tag = uvec2(0u);
    if (entry < ledger.entries) tag = uvec2_at[ledger.address + uint64_t(entry) * uvec2_size];
    if (tag.x != 0u) {
      uint cell = tag.x - 1u, before = uint_at[total_address(cell / SCANNED_CELLS)] + uint_at[count_address(cell)];
      put(first + before + tag.y, T_at[item_address(entry)]);
    }
  }
}
