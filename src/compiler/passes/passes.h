// The passes that change the IR. Each is a file of this folder, and pipeline.c has their order.
#pragma once

#include "compiler/ir/walk.h"

// It sets `orders_memory` from what is left.
void drop_idle_fences(Unit *unit);
void untile(Unit *unit);
void separate_leaves(Unit *unit);
void prefetch_elements(Unit *unit);
void inline_calls(Unit *unit);
void simplify(Unit *unit);
void hoist_invariants(Unit *unit);
void find_counters(Unit *unit);
void split_shared_fields(Unit *unit);
void find_guarded_updates(Unit *unit);
void prune(Unit *unit);

void apply_claims(Unit *unit);
void check_barriers(Unit *unit);
void version_loops(Unit *unit);
void guard_loops(Unit *unit);
void step_addresses(Unit *unit);
void poll_long_loops(Unit *unit);
void join_tests(Unit *unit);
void rehearse_updates(Unit *unit);
void write_checks(Unit *unit);
void watch_races(Unit *unit);
void define_integers(Unit *unit);
void define_floats(Unit *unit);
void write_containers(Unit *unit);
void write_prints(Unit *unit);
void emulate_atomics(Unit *unit);
void nest_after_returns(Unit *unit);
void split_at_pauses(Unit *unit);
void add_frame(Unit *unit);
void move_large_values(Unit *unit);
void write_addresses(Unit *unit);
void avoid_quirks(Unit *unit);
