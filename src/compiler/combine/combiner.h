// What a strategy's file provides, and what those files share.
#pragma once

#include "compiler/combine/gathering.h"
#include "compiler/combine/strategy.h"

#include "base/numbers.h"

#include <stdio.h>

typedef struct {
  const char *name;
  Reason (*plan)(Room *room, const Parameter *parameter, uint32_t length, ParameterShape *shape);
  // For updates whose results are ignored: gives the sink that takes one strand's.
  Function *(*gather)(Gathering *g);
  // For the others, and for pushes: a Rewriter of one use.
  Inst *(*rewrite)(Builder *b, Inst *use);
  void (*explain)(const ParameterShape *shape, char *words, size_t size);
} Combiner;

extern const Combiner REGISTER_COMBINER, BINS_COMBINER, NARROW_COMBINER, CACHE_COMBINER, RUNS_COMBINER,
    SEQUENCE_COMBINER, STAGE_COMBINER, APPEND_COMBINER, RANK_COMBINER, SUBGROUP_COMBINER;

const Combiner *combiner_of(Strategy strategy);

static inline bool take_shared(Room *room, uint64_t bytes) {
  bytes = round_up(bytes, 16);
  bool fits = bytes <= room->shared_left;
  room->shared_left -= fits ? bytes : 0;
  return fits;
}

// So few slots cost each invocation next to nothing to zero and to merge.
static inline uint64_t cheap_slots(const Room *room) {
  enum { WITH_MANY_CELLS = 256 };
  return room->shape->many_cells ? WITH_MANY_CELLS : room->shape->threads;
}

// The most slots that a workgroup can pay for, if enough workgroups are to be left to fill the device.
static inline uint64_t affordable_slots(const Room *room) {
  uint64_t enough_groups = divide_up(room->device->resident_threads, CELLS_PER_SLOT * MERGING_THREADS);
  bool pays = room->shape->many_cells && room->fills_device;
  return larger(cheap_slots(room), pays ? room->cells / enough_groups / CELLS_PER_SLOT : 0);
}

// Whether it is an array or a map with strands whose elements vary.
static inline bool gathers_elements(const Parameter *parameter) {
  const Gatherable *gatherable = &parameter->gatherable;
  return gatherable->strands > 0 && !gatherable->is_fixed &&
         (!parameter->key_type || gatherable->is_complete);
}

// The ways out of a cache.
typedef struct {
  Function *home;       // the sink for what is merged as a workgroup ends
  Function *miss;       // and for what is not gathered
  Function *note_claim; // of no parameters, or NULL: a key has taken a slot, which has saved nothing yet
} Exits;

// The sinks that strategies put together. Each passes on to `next`, or ends in the strand's home.
Function *through_gate(Gathering *g, Function *(*behind)(Gathering *g, Exits exits));
Function *deferred(Gathering *g, Function *next);
Function *through_runs(Gathering *g, Function *next);
Function *through_cache(Gathering *g, Exits exits);

// With `spare` more slots, which are never merged. `key_in` gives a slot's key, if that is not its number.
Function *through_slots(Gathering *g, uint32_t spare, Function *key_in, Function *next);

// Whether a cache fits, and if so takes its memory.
bool plan_cache_slots(Room *room, const Parameter *parameter, uint64_t most, ParameterShape *shape);

// Whether a stage pays and fits, and if so takes its memory.
Reason plan_stage(Room *room, uint64_t slot_bytes, Slots *planned);

typedef struct {
  const Type *item;
  uint32_t slots;
  double pushes;        // in one cell, at most
  const Constant *step; // from one item's place to the next's
  bool has_cell;        // an item's field `cell` says whose work `put` does
} Staging;

// `stage` is a new shaders/support/stage.glsl, with its `claim` and `put` bound.
void start_stage(Unit *unit, Support *stage, Staging staging);

// Adds what a later phase does for a queue whose pushes are in sequence.
void settle_pushes(Unit *unit, Resource *queue);
