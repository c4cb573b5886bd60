// printf records values, and src/runtime/print.c formats them.

@section record
layout(buffer_reference, scalar, buffer_reference_align = 8) buffer enki_PrintBuffer {
  uint used;
  uint overflowed;
  uvec2 slots[];
};

// Gives the slot of the record's first value, or -1 if the buffer is full.
int enki_print_start(uint site, uint values) {
  const uint capacity = 128u * 1024u;
  enki_PrintBuffer printed = enki_PrintBuffer(enki_args.print_buffer);
  uint size = 1u + 5u * values, at = atomicLoad(printed.used, gl_ScopeDevice, 0, 0);
  if (at <= capacity) at = atomicAdd(printed.used, size);
  if (at + size > capacity) {
    printed.overflowed = 1u;
    return -1;
  }
  printed.slots[at] = uvec2(enki_args.printer, site | values << 16);
  return int(at + 1u);
}

void enki_print_slot(int record, int slot, uint64_t bits) {
  if (record >= 0) enki_PrintBuffer(enki_args.print_buffer).slots[record + slot] = unpackUint2x32(bits);
}

@section value
void enki_print(int record, int position, ${T} value) {
  enki_print_slot(record, 5 * position, packUint2x32(uvec2(${kind}, ${count})));
  ${components}
}
