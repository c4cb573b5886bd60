// The studies of a kernel that do not depend on its shape. Each is a file of this folder.
#pragma once

#include "compiler/ir/ir.h"

// Refuses a kernel that is too large, before anything multiplies its size.
void check_size(Unit *unit);

// Sets the extent of the unit and of its functions, and refuses what nests too deeply for the device.
void measure_extent(Unit *unit);

// How many instructions it is, with its calls inlined. It needs the extents of the functions that it calls.
double weight_of(Unit *unit, const Inst *inst);

// Removes the checks that cannot fail, settles comparisons, and sets `proved`.
void apply_ranges(Unit *unit);

// Refuses a barrier that surely splits its tile, and sets `checks_barriers` if one may.
void study_barriers(Unit *unit);

// Whether some barrier depends on the cell.
bool may_split_tile(Unit *unit);

// Sets `is_filled`.
void find_filled_arrays(Unit *unit);

// Whether it is a branch, or the test of a loop, on `space.in_bounds()`.
bool asks_in_bounds(const Inst *inst);

// A barrier that some cells of the first tile surely miss, or the `return` by which they do; or NULL.
const Inst *find_certain_split(Unit *unit);

// Notes the loops that may be waiting for another cell, and refuses one that would wait for ever.
void study_waiting(Unit *unit);

// Sets `turn_weight` and `holds_polls`, and the signature's `polls` and `unpolled_weight`.
void find_long_loops(Unit *unit);

// Sets `stops_together`, for the long loops that decide which barriers a tile meets.
void find_tile_loops(Unit *unit);

// How the kernel walks over its space and its vecs.
void study_access(Unit *unit);

// Lists the operations on each resource. It comes before ranges, so that what a kernel may combine, and the
// features that it needs, can be read from its source.
void gather_uses(Unit *unit);

// Whether an atomic has any use but a load.
bool is_ever_changed(const Resource *resource);

// Refuses a reproducible kernel whose results would depend on timing.
void study_timing(Unit *unit);

// Completes the resources and the signature, and refuses what the device has no room or no feature for.
void study_resources(Unit *unit);

// Gives the signature its formula, and each instruction that this may settle its claim.
void write_formula(Unit *unit);

// Refuses generated code that needs a feature which the device lacks.
void check_features(Unit *unit);

// The elements of a shared atomic share this many locks, if they need any; and the slots in which an array
// combines, more.
enum { SHARED_LOCKS_LOG2 = 5, SLOT_LOCKS_LOG2 = 8 };
