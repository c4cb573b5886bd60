// The frame around a kernel's body. The body is a function, so its `return` skips none of this.

@section cell
void enki_start_cell(uint id) {
  enki_enter(id);
  enki_strikes = 0u;
  ${restart_globals}
}

void enki_run_cell(uint id) {
  enki_start_cell(id);
@if skips_outside
  if (!enki_inside) return;
@end
  ${load_cell}
  enki_kernel(${cell_arguments});
  if (enki_inside) {
    ${store_cell}
  }
}

@section many_cells
// This workgroup's share of `count` items: the first, the end, and the stride. A GPU's memory likes its
// workgroups side by side, and a CPU's caches like each to run straight on.
uvec3 enki_share(uint count) {
@if is_cpu
  uint each = (count + enki_groups - 1u) / enki_groups;
  return uvec3(enki_group * each, min(count, enki_group * each + each), 1u);
@else
  return uvec3(enki_group, count, enki_groups);
@end
}

uint enki_steps_staged = 0u;

void enki_start_step() {
@if stages
  if (enki_steps_staged == ${steps_per_flush}u) {
    barrier();
    ${reserve}
    barrier();
    ${flush}
    barrier();
    enki_steps_staged = 0u;
  }
  enki_steps_staged++;
@end
  ${end_step}
}

void enki_run_cells(uint cells) {
  uint rows_done = 0u;
@if run_step
  // All the loads of a step are issued before any of its cells runs.
  uvec3 steps = enki_share(cells / (enki_threads * ${step_cells}u));
  for (uint i = steps.x; i < steps.y; i += steps.z) {
    enki_start_step();
    uint first = i * enki_threads * ${step_cells}u + enki_lane * ${width}u;
    ${run_step}
  }
  rows_done = cells / (enki_threads * ${step_cells}u) * ${step_cells}u;
@end
  uvec3 rows = enki_share((cells + enki_threads - 1u) / enki_threads - rows_done);
  for (uint i = rows.x; i < rows.y; i += rows.z) {
    enki_start_step();
    uint id = (rows_done + i) * enki_threads + enki_lane;
    if (id < cells) enki_run_cell(id);
  }
}

@section main
void main() {
  enki_find_group();
  enki_id = 0u;
  enki_position = ivec3(0);
  ${read_arguments}
@if sized_on_device
  int64_t wanted = ${read_size};
  enki_fault_if(wanted < 0 || wanted > 0x7fffffff, ${size_site}, wanted, 0);
  enki_size = ivec3(int(wanted), 1, 1);
@else
  enki_size = ${size};
@end
  uint cells = uint(enki_size.x * enki_size.y * enki_size.z);
  ${first_checks}
@if tiled
  uvec3 tiles = enki_tile_counts();
  bool has_work = enki_group < tiles.x * tiles.y * tiles.z;
@else
  bool has_work = enki_group < (cells + enki_threads - 1u) / enki_threads;
@end
  if (has_work && enki_fault_site == 0u) {
@if initialize
    ${initialize}
    barrier();
@end
@if many_cells
    enki_run_cells(cells);
@else
    uint id = enki_group * enki_threads + enki_lane;
@if tiled
    enki_run_cell(id);
@else
    if (id < cells) enki_run_cell(id);
@end
@end
@if gathers
    ${finish_registers}
    barrier();
    ${merge}
@end
@if stages
    ${reserve}
    barrier();
    ${flush}
@end
  }
@if has_canary
  enki_canary();
@end
@if reports
  if (enki_fault_site != 0u) enki_report(enki_fault_site, enki_fault_index(), enki_fault_length, 0u);
  ${report_dropped}
@end
}
