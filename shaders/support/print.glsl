// printf records values, and src/runtime/print.c formats them.

const uint SLOT_BYTES = 8u;

// Gives the address of the call's first value, or 0 if the buffer is full.
uint64_t start_call(uint site, uint values) {
  uint wanted = (PrintCall_size + values * PrintValue_size) / SLOT_BYTES;
  uint at = atomicLoad(PrintHeader_at[print_buffer].used);
  if (at <= PRINT_SLOTS) at = atomicAdd(PrintHeader_at[print_buffer].used, wanted);
  uint64_t address = print_buffer + PrintHeader_size + uint64_t(at) * SLOT_BYTES;
  bool fits = at + wanted <= PRINT_SLOTS;
  if (fits) PrintCall_at[address] = PrintCall(printer, site);
  else PrintHeader_at[print_buffer].overflowed = 1u;
  return fits ? address + PrintCall_size : 0ul;
}

void put_value(uint64_t first, uint number, uint scalar, uint count, u64vec4 components) {
  if (first != 0ul) PrintValue_at[first + number * PrintValue_size] = PrintValue(scalar, count, components);
}
