// What a kernel does with each of its parameters and with shared memory, and so what may be combined.
#include "compiler/analyse/analyse.h"
#include "compiler/analyse/effects.h"
#include "compiler/ir/walk.h"

#include "base/numbers.h"
#include "model/records.h"

#include <math.h>

uint32_t shadow_bytes(const Type *type) {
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
    }
}

// A vector's components are updated one by one, which a lock or a swap of the whole would not see.
static void choose_style(Unit *unit, Resource *resource) {
  Parameter *parameter = resource->parameter;
  bool is_shared_vector = is_shared_atomic(resource) && parameter->type->shape == SHAPE_VECTOR;
  const char *per_component = NULL, *whole_value = NULL;
  for (uint32_t i = 0; parameter->type->shape != SHAPE_SCALAR && i < resource->uses.count; i++) {
    const Inst *use = resource->uses.items[i];
    // A tile sums into a shared vector and reads it after a barrier, so its loads and stores suit either
    // style.
    if (is_shared_vector && (use->op == ATOMIC_LOAD || use->op == ATOMIC_STORE))
      continue;
    *(ATOMIC_INFO[use->op].takes == TAKES_ANY ? &whole_value : &per_component) = ATOMIC_INFO[use->op].name;
    if (per_component && whole_value)
      fail(unit->c, use->at, "use fetch_update for both, or two kernels",
           "'%s' cannot take both %s, which works on each component, and %s, which works on the whole value",
           parameter->name, per_component, whole_value);
  }
  parameter->per_component = per_component;
  parameter->whole_value = whole_value || (is_shared_vector && !per_component);
  parameter->takes_locks = parameter->whole_value && parameter->type->size > 8;
}

static void study_atomic(Unit *unit, Resource *resource) {
  Parameter *parameter = resource->parameter;
  const GpuInfo *device = unit->device;
  const Type *scalar = type_component(parameter->type);
  bool is_shared = is_shared_atomic(resource);
  choose_style(unit, resource);
  uint32_t word_size = parameter->takes_locks   ? 4
                       : parameter->whole_value ? parameter->type->size
                                                : scalar->size;
  Feature wide = is_shared ? FEATURE_SHARED_INT64_ATOMICS : FEATURE_INT64_ATOMICS;
  if ((word_size == 8 || (parameter->key_type && parameter->key_type->size == 8)) &&
      resource->uses.count > 0 && !device->features[wide])
    fail_as(unit->c, ERROR_LIMIT, resource->at, NULL, "'%s' needs %s, which %s lacks", parameter->name,
            FEATURE_NAMES[wide], device->name);
  resource->has_native_add = has_native_add(unit, scalar, is_shared);
  for (uint32_t i = 0; i < resource->uses.count; i++) {
    AtomicOperation operation = resource->uses.items[i]->op;
    Family family = ATOMIC_INFO[operation].family;
    bool is_emulated =
        scalar->number == NUMBER_FLOAT && family && !(family == FAMILY_ADD && resource->has_native_add);
    parameter->retries |= is_emulated || operation == ATOMIC_UPDATE;
    // Shared memory has one type, and a float has neither integer operations nor compare-and-swap.
    resource->needs_bits |= parameter->retries || operation == ATOMIC_COMPARE_EXCHANGE;
  }
}

bool has_native_add(const Unit *unit, const Type *scalar, bool is_shared) {
  Feature feature = scalar == TYPE_FLOAT
                        ? (is_shared ? FEATURE_SHARED_FLOAT_ATOMIC_ADD : FEATURE_FLOAT_ATOMIC_ADD)
                    : is_shared ? FEATURE_SHARED_DOUBLE_ATOMIC_ADD
                                : FEATURE_DOUBLE_ATOMIC_ADD;
  return scalar->number == NUMBER_FLOAT && !unit->options->emulate && unit->device->features[feature];
}

// Finds the one commutative family that all uses belong to, with no result used; or says why there is none.
static const char *find_family(Compilation *c, const Resource *resource, Family *found) {
  static const char *const NAMES[] = {"", "add", "min", "max", "and", "or", "xor"};
  Family common = FAMILY_NONE;
  for (uint32_t i = 0; i < resource->uses.count; i++) {
    const Inst *use = resource->uses.items[i];
    const AtomicInfo *info = &ATOMIC_INFO[use->op];
    if (!info->family)
      return format(c, "%s at %s does not commute", info->name, position_place(c, use->at));
    if (use->uses > 0)
      return format(c, "the result of %s at %s is used", info->name, position_place(c, use->at));
    if (common && info->family != common)
      return format(c, "it mixes %s with %s at %s", NAMES[common], NAMES[info->family],
                    position_place(c, use->at));
    common = info->family;
  }
  *found = common;
  return NULL;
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

static void study_combining(Unit *unit, Resource *resource) {
  Parameter *parameter = resource->parameter;
  bool is_queue = parameter->mode == MODE_APPEND;
  const char *obstacle = is_queue ? NULL : find_family(unit->c, resource, &resource->family);
  if (unit->signature->obstacle)
    obstacle = unit->signature->obstacle;
  else if (!obstacle && resource->uses.count == 0)
    obstacle = "it is never used";
  else if (!obstacle && parameter->key_type)
    obstacle = "it is a map";
  else if (!obstacle && !is_queue && parameter->type->alignment == 8 &&
           !unit->device->features[FEATURE_SHARED_INT64_ATOMICS])
    obstacle = "the device lacks shared_int64_atomics";
  parameter->obstacle = obstacle;
  parameter->slot_bytes = obstacle   ? 0
                          : is_queue ? (uint32_t)type_shared_size(parameter->type)
                                     : parameter->type->size;
  // Making a key can be seen, by `contains` and by the next key that finds no room.
  parameter->family = unit->orders_memory || parameter->key_type ? FAMILY_NONE : resource->family;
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
    while (mode_is_per_cell(parameter->mode) && width * parameter->type->size % 16 != 0)
      width *= 2;
    largest = mode_is_per_cell(parameter->mode) ? larger(largest, parameter->type->size) : largest;
  }
  return width * largest <= WIDEST_BYTES ? (uint32_t)width : 1;
}

// A uniform's place holds its value or an atomic's address. Any other holds an address and a length.
static void lay_out_arguments(Unit *unit) {
  enum { ADDRESS = 8, PRINT_BYTES = ADDRESS + 4 };
  Signature *signature = unit->signature;
  uint32_t offset = sizeof(ArgumentHeader);
  bool takes_locks = false;
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    Resource *resource = unit->resources.items[i];
    Parameter *parameter = resource->parameter;
    resource->memory->offset = parameter->offset = offset;
    offset += parameter->mode == MODE_UNIFORM ? larger(ADDRESS, round_up(parameter->type->size, 4))
                                              : ADDRESS + (parameter->mode == MODE_ATOMIC ? 0 : 4);
    check_limit(unit->c, resource->at, LIMIT_ARGUMENT_BYTES, offset + ADDRESS + PRINT_BYTES);
    takes_locks |= parameter->takes_locks;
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

void study_resources(Unit *unit) {
  Signature *signature = unit->signature;
  Extent *extent = &unit->extent;
  signature->obstacle = kernel_obstacle(unit);
  for (uint32_t i = 0; i < unit->resources.count; i++) {
    Resource *resource = unit->resources.items[i];
    Parameter *parameter = resource->parameter;
    if (mode_is_atomic(parameter->mode))
      study_atomic(unit, resource);
    if (mode_is_atomic(parameter->mode) || parameter->mode == MODE_APPEND)
      study_combining(unit, resource);
    if (resource->received && parameter->mode == MODE_CELL_OUT)
      parameter->is_overwritten =
          first_use(unit->body->body, resource->received->variable) == FIRST_OVERWRITES;
    if (resource->cell_copy) // it is loaded in a loop
      extent->iterations = INFINITY;
    parameter->shadow_bytes = shadow_bytes(parameter->type);
  }
  lay_out_arguments(unit);
  study_shared(unit);
  signature->width = wide_cells(signature);
  signature->weight = (uint32_t)extent->weight;
  signature->iterations = extent->iterations < INT32_MAX ? (int64_t)extent->iterations : -1;
  signature->updates = (int64_t)fmin(extent->updates, INT32_MAX);
}
