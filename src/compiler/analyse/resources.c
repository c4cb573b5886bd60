// What a kernel does with each of its parameters and with shared memory, and so what may be combined.
#include "compiler/analyse/analyse.h"
#include "compiler/analyse/effects.h"
#include "compiler/analyse/strands.h"
#include "compiler/ir/walk.h"

#include "base/numbers.h"
#include "model/records.h"

#include <math.h>

// What run_debug keeps for a value of this type.
static uint32_t shadow_bytes(const Type *type) {
  return type->size / type->grain * (uint32_t)sizeof(Shadow);
}

void gather_uses(Unit *unit) {
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    FOR_EACH_WITHIN (inst, functions.items[i]->body) {
      bool updates = inst->kind == OP_ATOMIC || inst->kind == OP_PUSH;
      Resource *resource = updates || inst->kind == OP_LOAD ? root_of(inst->operands[0])->resource : NULL;
      if (resource && updates)
        PUSH(unit->c, resource->uses, inst);
      else if (resource)
        resource->is_read = true;
      else if (inst->kind == OP_CONTAINS)
        root_of(inst->operands[0])->resource->contains = inst;
    }
}

// How it runs as written.
static void study_atomic(Unit *unit, Resource *resource) {
  Parameter *parameter = resource->parameter;
  bool is_shared = is_shared_atomic(resource), swaps = false;
  resource->family = resource->uses.count > 0 ? ATOMIC_INFO[resource->uses.items[0]->op].family : FAMILY_NONE;
  for (uint32_t i = 0; i < resource->uses.count; i++) {
    const Inst *use = resource->uses.items[i];
    const Type *type = use->operands[0]->type, *word = parameter->whole_value ? type : type_component(type);
    Family family = ATOMIC_INFO[use->op].family;
    bool is_emulated = word->number == NUMBER_FLOAT && family &&
                       !(family == FAMILY_ADD && has_native_add(unit, word, is_shared));
    parameter->retries |= is_emulated || use->function;
    parameter->takes_locks |= exceeds_atomic_word(unit, word, is_shared);
    swaps |= use->op == ATOMIC_COMPARE_EXCHANGE;
    if (family != resource->family || use->uses > 0)
      resource->family = FAMILY_NONE;
  }
  // Making a key can be seen, by `contains` and by the next key that finds no room. And fields differ in
  // type.
  parameter->family =
      unit->orders_memory || parameter->key_type || parameter->type->fields ? FAMILY_NONE : resource->family;
  // Shared memory has one type, and a float has neither integer operations nor compare-and-swap.
  resource->keeps_floats = is_shared && has_native_add(unit, type_component(parameter->type), true) &&
                           !parameter->retries && !swaps && !parameter->whole_value &&
                           !parameter->takes_locks;
}

bool is_ever_changed(const Resource *resource) {
  for (uint32_t i = 0; i < resource->uses.count; i++)
    if (resource->uses.items[i]->kind == OP_PUSH || resource->uses.items[i]->op != ATOMIC_LOAD)
      return true;
  return false;
}

static bool is_read_back(const Resource *resource) {
  bool reads = resource->contains;
  for (uint32_t i = 0; i < resource->uses.count; i++)
    reads |= resource->uses.items[i]->uses > 0;
  return resource->parameter->mode == MODE_ARRAY_OUT || (reads && is_ever_changed(resource));
}

static const char *kernel_obstacle(Unit *unit) {
  if (unit->options->as_written)
    return "the kernel was compiled with combine = false";
  if (unit->orders_memory)
    return "the kernel has an ordering or a fence";
  return unit->spin ? format(unit->c, "the exit of the loop at %s can depend on an atomic read",
                             position_place(unit->c, unit->spin->at))
                    : NULL;
}

// try_push needs its place at once. So do the pushes beside it, or it could take the room of an earlier one.
static void study_pushes(const Unit *unit, Resource *queue) {
  Parameter *parameter = queue->parameter;
  for (uint32_t i = 0; !unit->options->reproducible && i < queue->uses.count; i++)
    parameter->used.exist |= is_try_push(queue->uses.items[i]);
  if (queue->uses.count > 0 && !parameter->used.exist)
    parameter->gatherable.slot_bytes = (uint32_t)type_shared_size(parameter->type);
}

static void study_combining(Unit *unit, Resource *resource) {
  Parameter *parameter = resource->parameter;
  parameter->obstacle = unit->signature->obstacle         ? unit->signature->obstacle
                        : resource->uses.count == 0       ? "it is never used"
                        : is_seen_plainly(unit, resource) ? "it overlaps another argument"
                        : resource->obstructed            ? resource->obstructed->obstacle
                        : resource->contains ? format(unit->c, "contains at %s asks for its keys",
                                                      position_place(unit->c, resource->contains->at))
                                             : NULL;
  parameter->gatherable.is_complete &= !resource->contains;
  if (parameter->mode == MODE_APPEND)
    study_pushes(unit, resource);
  else
    measure_gathering(unit, resource);
}

typedef enum { FIRST_OPEN, FIRST_OVERWRITES, FIRST_NEEDS } FirstUse;

static bool names(const Inst *inst, const Variable *variable) {
  for (uint32_t i = 0; i < inst->count; i++)
    if (inst->operands[i] == variable->place)
      return true;
  return false;
}

// Whether every run of a block assigns all of the variable before anything reads it or returns.
static FirstUse first_use(const Block *block, const Variable *variable) {
  for (const Inst *inst = block->first; inst; inst = inst->next) {
    if (names(inst, variable) || inst->kind == OP_RETURN)
      return inst->kind == OP_STORE ? FIRST_OVERWRITES : FIRST_NEEDS;
    FirstUse inner[2] = {FIRST_OPEN, FIRST_OPEN};
    for (int i = 0; i < count_blocks(inst); i++)
      inner[i] = first_use(inst->inner[i], variable);
    if (inner[0] == FIRST_OVERWRITES && inner[1] == FIRST_OVERWRITES)
      return FIRST_OVERWRITES;
    if (inner[0] != FIRST_OPEN || inner[1] != FIRST_OPEN)
      return FIRST_NEEDS;
  }
  return FIRST_OPEN;
}

// The fewest cells whose elements fill whole 16-byte words in every per-cell parameter, or else 1.
static uint32_t wide_cells(const Signature *signature) {
  // No argument's share of one wide step may be larger, or it would not stay in registers.
  enum { WIDEST_BYTES = 64 };
  uint64_t width = 1, largest = 0;
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    const Parameter *parameter = &signature->parameters[i];
    while (is_loaded_by_cell(parameter) && width * parameter->type->size % 16 != 0)
      width *= 2;
    largest = is_loaded_by_cell(parameter) ? larger(largest, parameter->type->size) : largest;
  }
  return width * largest <= WIDEST_BYTES ? (uint32_t)width : 1;
}

// A uniform's place holds its value, or in a kernel an atomic's address. Any other holds an address, a length
// and any sides.
static void lay_out_arguments(Unit *unit) {
  enum { ADDRESS = 8, PRINT_BYTES = ADDRESS + 4 };
  Signature *signature = unit->signature;
  uint32_t offset = sizeof(ArgumentHeader);
  bool lacks_wide = !has_wide_atomics(unit, false);
  // run_debug's records are 64-bit atomics.
  bool takes_locks = lacks_wide && signature->shared_shadow_bytes > 0;
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    Resource *resource = unit->resources.items[i];
    Parameter *parameter = resource->parameter;
    resource->memory->offset = parameter->offset = offset;
    offset += parameter->mode == MODE_UNIFORM
                  ? larger(parameter->member ? 0 : ADDRESS, round_up(parameter->type->size, 4))
                  : ADDRESS + (parameter->mode == MODE_ATOMIC ? 0 : 4 + 4U * parameter->axes);
    bool has_ledger =
        parameter->gatherable.sum_bytes > 0 || parameter->gatherable.partial_bytes > 0 ||
        (parameter->mode == MODE_APPEND && signature->is_reproducible && resource->uses.count > 0);
    parameter->ledger_offset = has_ledger ? offset : 0;
    offset += has_ledger ? sizeof(LedgerArguments) : 0;
    check_limit(unit->c, resource->at, LIMIT_ARGUMENT_BYTES, offset + ADDRESS + PRINT_BYTES);
    bool has_wide_keys = parameter->mode == MODE_MAP_ATOMIC && parameter->key_type->size == 8;
    takes_locks |= parameter->takes_locks ||
                   (lacks_wide && (has_wide_keys || has_ledger || parameter->mode == MODE_ARRAY_OUT));
  }
  signature->locks_offset = takes_locks ? offset : 0;
  offset += takes_locks ? ADDRESS : 0;
  signature->print_offset = unit->prints ? offset : 0;
  signature->argument_bytes = offset + (unit->prints ? PRINT_BYTES : 0);
}

static void study_shared(Unit *unit) {
  // What generated code keeps for the tile: its votes at barriers, and what run_debug shares.
  enum { SPARE_BYTES = 32 };
  Signature *signature = unit->signature;
  uint64_t own = 0, padded = unit->has_barriers ? SPARE_BYTES : 0, most = unit->device->shared_bytes;
  for (uint32_t i = 0; i < unit->shared.count; i++) {
    Variable *variable = unit->shared.items[i];
    uint64_t size = type_shared_size(variable->type);
    if (variable->resource)
      size = variable->type->size + (variable->resource->parameter->takes_locks ? 4 << SHARED_LOCKS_LOG2 : 0);
    own += size;
    padded += round_up(size, 16);
    if (own > most)
      fail_as(unit->c, ERROR_LIMIT, variable->at, NULL,
              "this brings shared memory to %.0f bytes, and %s has %.0f", (double)own, unit->device->name,
              (double)most);
    variable->offset = signature->shared_shadow_bytes;
    signature->shared_shadow_bytes += variable->resource ? 0 : shadow_bytes(variable->type);
  }
  unit->has_spare_shared = own + SPARE_BYTES <= most;
  if (unit->checks_barriers && !unit->has_spare_shared)
    fail_as(unit->c, ERROR_LIMIT, unit->at,
            "or let only uniforms and constants decide which barriers it meets",
            "this kernel must leave %d bytes of shared memory, to check that its tiles keep together",
            SPARE_BYTES);
  signature->shared_bytes = (uint32_t)smaller(padded, most);
  signature->cell_shadow_bytes = unit->orders_memory || unit->has_subgroup_barriers ? 8 : 0;
}

static void find_idle_members(Unit *unit) {
  FunctionList functions = user_functions(unit);
  uint32_t named = new_mark(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    FOR_EACH_WITHIN (inst, functions.items[i]->body)
      for (uint32_t j = 0; j < inst->count; j++)
        if (inst->operands[j]->kind == OP_VARIABLE || inst->operands[j]->kind == OP_LENGTH)
          inst->operands[j]->variable->mark = named;
  // A leaf comes after its whole.
  for (uint32_t i = unit->signature->parameter_count; i-- > 0;) {
    const Resource *resource = unit->resources.items[i];
    Parameter *parameter = resource->parameter;
    parameter->is_idle = resource->memory->mark != named && !resource->received && resource->uses.count == 0;
    if (parameter->whole && !parameter->is_idle)
      unit->resources.items[parameter->whole - unit->signature->parameters]->memory->mark = named;
  }
}

void study_resources(Unit *unit) {
  Signature *signature = unit->signature;
  Extent *extent = &unit->extent;
  signature->obstacle = kernel_obstacle(unit);
  signature->can_rehearse = !signature->whole_tiles && !unit->options->fast_math;
  for (uint32_t i = 0; i < unit->resources.count; i++) {
    Resource *resource = unit->resources.items[i];
    Parameter *parameter = resource->parameter;
    if (mode_is_atomic(parameter->mode))
      study_atomic(unit, resource);
    if ((mode_is_atomic(parameter->mode) && !is_shared_atomic(resource)) || parameter->mode == MODE_APPEND)
      study_combining(unit, resource);
    if (resource->received && parameter->mode == MODE_CELL_OUT)
      parameter->is_overwritten =
          first_use(unit->body->body, resource->received->variable) == FIRST_OVERWRITES;
    if (resource->cell_copy) // it is loaded in a loop
      extent->iterations = extent->own_iterations = INFINITY;
    signature->can_rehearse &= !is_read_back(resource);
    parameter->shadow_bytes = shadow_bytes(parameter->type);
  }
  if (unit->interface)
    find_idle_members(unit);
  study_shared(unit);
  lay_out_arguments(unit);
  // With wider steps, a subgroup's own accesses at its cells' indices would be scattered.
  signature->width = unit->indexes_by_cell ? 1 : wide_cells(signature);
  signature->weight = (uint32_t)extent->weight;
  signature->iterations = extent->iterations < INT32_MAX ? (int64_t)extent->iterations : -1;
  signature->own_iterations = extent->own_iterations < INT32_MAX ? (int64_t)extent->own_iterations : -1;
  signature->updates = (int64_t)fmin(extent->updates, INT32_MAX);
}
