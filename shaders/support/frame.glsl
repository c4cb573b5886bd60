// What a workgroup does, around the cells that passes/frame.c loads, runs and stores.

// This workgroup's share of `count` items: the first, the end, and the stride. A GPU's memory likes its
// workgroups side by side, and a CPU's caches like each to run straight on.
uvec3 share_of(uint count) {
  if (!IS_CPU) return uvec3(group, count, groups);
  uint each = (count + groups - 1u) / groups;
  return uvec3(group * each, min(count, group * each + each), 1u);
}

uint steps_staged;

void start_step() {
  if (STAGES) {
    if (steps_staged == STEPS_PER_FLUSH) {
      barrier();
      reserve();
      barrier();
      flush();
      barrier();
      steps_staged = 0u;
    }
    steps_staged++;
  }
}

void run_if_below(uint cell, uint cells) {
  if (cell < cells) {
    enter(cell);
    run_cell();
  }
  end_row();
}

uint first_of_step(uint step) {
  return step * THREADS * STEP_CELLS + lane * WIDTH;
}

void run_whole_step(uint step) {
  is_in_step = true;
  run_step(first_of_step(step));
  is_in_step = false;
}

// The steps that stand aside, and the rows after the last step, share one copy of the body. Subgroups decide for
// themselves, so a lane has the same cells of a step either way.
void run_gated_cells(uint cells) {
  uint steps = stepped_cells(cells) / (THREADS * STEP_CELLS);
  uint rows_after = (cells + THREADS - 1u) / THREADS - steps * STEP_CELLS;
  for (uint i = group; i < steps + rows_after; i += groups) {
    start_step();
    bool is_step = i < steps;
    uint first = is_step ? first_of_step(i) : (steps * STEP_CELLS + (i - steps)) * THREADS + lane;
    if (is_step && step_combines()) run_whole_step(i);
    else [[dont_unroll]] for (uint j = 0u; j < (is_step ? STEP_CELLS : 1u); j++) run_if_below(first + j / WIDTH * WIDTH * THREADS + j % WIDTH, cells);
    end_step();
  }
}

void run_many_cells(uint cells) {
  uint rows_done = 0u;
  if (STEP_CELLS > 1u) {
    uint whole_steps = stepped_cells(cells) / (THREADS * STEP_CELLS);
    uvec3 steps = share_of(whole_steps);
    for (uint i = steps.x; i < steps.y; i += steps.z) {
      start_step();
      run_whole_step(i);
      end_step();
    }
    rows_done = whole_steps * STEP_CELLS;
  }
  uvec3 rows = share_of((cells + THREADS - 1u) / THREADS - rows_done);
  for (uint i = rows.x; i < rows.y; i += rows.z) {
    start_step();
    run_if_below((rows_done + i) * THREADS + lane, cells);
    end_step();
  }
}

void run_in_column(ivec3 top, uint row) {
  enter_in_column(top, row);
  if (WHOLE_TILES || is_inside) run_cell();
}

void run_tile() {
  ivec3 top = corner_of(group) + cell_in_tile(lane);
  if (ROWS == 1u) run_in_column(top, 0u);
  else if (all(lessThan(uvec3(top) + uvec3(0u, ROWS - 1u, 0u), uvec3(size)))) run_step(top);
  else [[dont_unroll]] for (uint row = 0u; row < ROWS - 1u; row++) run_in_column(top, row);
}

void find_size() {
  if (SIZE_SITE != 0u) {
    int64_t wanted = int64_t_at[size_address];
    fault_in_full_unless(uint64_t(wanted) <= 0x7ffffffful, SIZE_SITE, wanted, 0);
    size = ivec3(int(wanted), 1, 1);
  } else {
    size = ivec3(head.size.x, DIMENSIONS > 1u ? head.size.y : 1, DIMENSIONS > 2u ? head.size.z : 1);
  }
}

void check_subgroups(uint site) {
  fault_in_full_unless(real_subgroups == subgroup_count(), site, real_subgroups, int(subgroup_count()));
}

uint busy_groups(uint cells) {
  if (HAS_TILE) return tile_counts().x * tile_counts().y * tile_counts().z;
  else return (cells + THREADS - 1u) / THREADS;
}

// Once the driver's budget of iterations is spent, every loop runs just once. This one then falls short.
void check_budget() {
  uint bound = 4u + (head.origin >> 31), turns = 0u;
  for (uint i = 0u; i < bound; i++) turns++;
  if (turns != bound) {
    is_clean = false;
    fault_site = CANARY_SITE;
    fault_id = id;
  }
}

void report_fault() {
  bool is_in_full = (fault_site & IS_IN_FULL) != 0u;
  uint high = is_in_full ? fault_high : (fault_site & IS_SIGNED) != 0u ? uint(int(fault_low) >> 31) : 0u;
  int count = length_by_number(fault_site >> ARRAY_SHIFT);
  report(fault_site & 0xffffu, int64_t(packUint2x32(uvec2(fault_low, high))), is_in_full ? fault_length : count);
}

void run() {
  find_group();
  start();
  read_arguments();
  find_size();
  uint cells = uint(size.x * size.y * size.z), wanted_groups = busy_groups(cells);
  if (!SETTLES) first_checks(cells);
  if (SETTLES || group < wanted_groups && is_clean) {
    initialize();
    if (INITIALIZES) barrier();
    if (SETTLES) settle();
    else if (HAS_GATE) run_gated_cells(cells);
    else if (MANY_CELLS) run_many_cells(cells);
    else if (HAS_TILE) run_tile();
    else run_if_below(group * THREADS + lane, cells);
    finish_registers();
    end_step();
    if (GATHERS) barrier();
    merge();
    reserve();
    if (STAGES) barrier();
    flush();
  }
  if (CANARY_SITE != 0u) check_budget();
  if (CAN_FAULT && !is_clean) report_fault();
  report_dropped();
}
