#include "runtime/call.h"

#include "base/numbers.h"

#include <string.h>

enum {
  ATOMICS = 1 << RESOURCE_ATOMIC,
  VECS = 1 << RESOURCE_VEC | 1 << RESOURCE_ATOMIC_VEC,
  QUEUES = 1 << RESOURCE_QUEUE,
  MAPS = 1 << RESOURCE_MAP,
};

static const struct {
  unsigned kinds;
  const char *words;
} ACCEPTED[] = {
    [MODE_UNIFORM] = {ATOMICS, "a Lua value or a GpuAtomic"},
    [MODE_CELL_IN] = {VECS | QUEUES, "a GpuVec or a GpuQueue"},
    [MODE_CELL_OUT] = {VECS | QUEUES, "a GpuVec or a GpuQueue"},
    [MODE_ARRAY_IN] = {VECS | QUEUES, "a GpuVec or a GpuQueue"},
    [MODE_ARRAY_OUT] = {VECS, "a GpuVec"},
    [MODE_ATOMIC] = {ATOMICS, "a GpuAtomic"},
    [MODE_ATOMIC_ARRAY] = {VECS, "a GpuAtomicVec or a GpuVec"},
    [MODE_MAP_IN] = {MAPS, "a GpuAtomicMap"},
    [MODE_MAP_ATOMIC] = {MAPS, "a GpuAtomicMap"},
    [MODE_APPEND] = {QUEUES, "a GpuQueue"},
};

static const uint32_t DEFAULT_TILES[3][3] = {{256, 1, 1}, {16, 16, 1}, {8, 8, 4}};

const char *call_expected(const Parameter *parameter) {
  return parameter->axes ? "a vec with a shape" : ACCEPTED[parameter->mode].words;
}

bool call_check_axes(const char *owner, const char *name, uint32_t axes, const Resource *argument,
                     Error *error) {
  if (argument->dimensions == axes)
    return true;
  return FAIL(error, ERROR_ARGUMENT, "%s: '%s' has %u axes, but this %s has %s\nhint: give it %s", owner,
              name, axes, RESOURCE_NAMES[argument->kind],
              argument->dimensions == 0   ? "no shape"
              : argument->dimensions == 2 ? "2"
                                          : "3",
              axes == 2   ? "v:reshape(width, height)"
              : axes == 3 ? "v:reshape(width, height, depth)"
                          : "v:reshape(#v)");
}

static bool check_argument(const Call *call, uint32_t i, Error *error) {
  const char *kernel = call->signature->name;
  const Parameter *parameter = &call->signature->parameters[i];
  const Resource *argument = call->arguments[i];
  const char *given = RESOURCE_NAMES[argument->kind];
  if (!argument->storage)
    return FAIL(error, ERROR_ARGUMENT, "%s: the %s given for '%s' has been freed", kernel, given,
                parameter->name);
  if (!(ACCEPTED[parameter->mode].kinds >> argument->kind & 1))
    return FAIL(error, ERROR_ARGUMENT, "%s: '%s' takes %s, not a %s", kernel, parameter->name,
                call_expected(parameter), given);
  if (argument->type != parameter->type)
    return FAIL(error, ERROR_ARGUMENT, "%s: '%s' takes elements of type %s, but this %s holds %s%s", kernel,
                parameter->name, parameter->type->name, given, argument->type->name,
                strcmp(argument->type->name, parameter->type->name) ? "" : " with other fields");
  if (parameter->axes && !call_check_axes(kernel, parameter->name, parameter->axes, argument, error))
    return false;
  if (argument->key_type != parameter->key_type)
    return FAIL(error, ERROR_ARGUMENT, "%s: '%s' takes keys of type %s, but this map has %s", kernel,
                parameter->name, parameter->key_type->name, argument->key_type->name);
  if (parameter->whole_value && parameter->type->size == 8 && argument->offset % 8 != 0)
    return FAIL(error, ERROR_ARGUMENT, "%s: '%s' swaps 8 bytes at a time, and this view is not aligned to 8",
                kernel, parameter->name);
  return true;
}

// -1 for a queue whose count only the device knows.
static int64_t known_length(const Resource *argument) {
  return argument->kind == RESOURCE_QUEUE ? argument->known_count : argument->length;
}

Space call_space_of(const Signature *signature, const Resource *vec) {
  if (!signature->names_rows || !vec->dimensions)
    return (Space){.size = {vec->length, 1, 1}, .dimensions = 1};
  return (Space){.size = {vec->sides[0], vec->sides[1], vec->sides[2]}, .dimensions = vec->dimensions};
}

// The shape of the per-cell arguments; or if they are flat, that of the grids with as many elements.
static bool infer_shape(Call *call, Error *error) {
  const Signature *signature = call->signature;
  const Parameter *parameters = signature->parameters;
  int64_t leader = -1;
  for (int takes_grids = 0; takes_grids < 2 && leader < 0; takes_grids++) {
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
      const Resource *vec = call->arguments[i];
      if (!(takes_grids ? parameters[i].axes : mode_is_per_cell(parameters[i].mode)) || !vec->dimensions ||
          vec->length != call->space.size[0])
        continue;
      leader = leader < 0 ? i : leader;
      const Resource *first = call->arguments[leader];
      if (memcmp(vec->sides, first->sides, sizeof vec->sides) != 0)
        return FAIL(error, ERROR_ARGUMENT,
                    "%s: '%s' is %s and '%s' is %s, so there is no common shape\n"
                    "hint: give the space yourself, as in %s:run(%s, ...)",
                    signature->name, parameters[leader].name,
                    show_sides(first->sides, first->dimensions).text, parameters[i].name,
                    show_sides(vec->sides, vec->dimensions).text, signature->name, parameters[i].name);
    }
  }
  if (leader >= 0)
    call->space = call_space_of(signature, call->arguments[leader]);
  return true;
}

bool call_infer_space(Call *call, Error *error) {
  const Signature *signature = call->signature;
  const Parameter *parameters = signature->parameters;
  int64_t leader = -1; // the first queue, or else the first vec
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    if (!mode_is_per_cell(parameters[i].mode))
      continue;
    if (!check_argument(call, i, error))
      return false;
    if (leader < 0 ||
        (call->arguments[i]->kind == RESOURCE_QUEUE && resource_is_vec(call->arguments[leader])))
      leader = i;
  }
  if (leader < 0)
    return FAIL(
        error, ERROR_ARGUMENT,
        "%s has no per-cell parameter to take a length from\nhint: give the space, as in %s:run(n, ...)",
        signature->name, signature->name);
  const Resource *source = call->arguments[leader];
  call->sized_by = resource_is_vec(source) ? NULL : source;
  call->space = (Space){.size = {call->sized_by ? 0 : source->length, 1, 1}, .dimensions = 1};
  call->same_lengths = false;
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    if (!mode_is_per_cell(parameters[i].mode) || call->arguments[i] == source)
      continue;
    int64_t wanted = known_length(source), length = known_length(call->arguments[i]);
    bool may_be_longer =
        call->sized_by && parameters[i].role == ROLE_OUT && resource_is_vec(call->arguments[i]);
    call->same_lengths |= call->sized_by && !may_be_longer;
    if (wanted >= 0 && length >= 0 && (may_be_longer ? length < wanted : length != wanted))
      return FAIL(error, ERROR_ARGUMENT,
                  "%s: '%s' has %u elements and '%s' has %u, so there is no common length\n"
                  "hint: give the space yourself, as in %s:run(n, ...)",
                  signature->name, parameters[leader].name, (uint32_t)wanted, parameters[i].name,
                  (uint32_t)length, signature->name);
  }
  return call->sized_by || !signature->names_rows || infer_shape(call, error);
}

static bool check_tile(const GpuInfo *device, Call *call, Error *error) {
#define GUARD(axis) "guard the cells outside with `space.in_bounds_" axis "()` or `space.in_bounds()`"
  static const char *const GUARDS[] = {GUARD("x"), GUARD("y"), GUARD("z")};
  const Signature *signature = call->signature;
  const uint32_t *fixed = signature->tile, *asked = call->space.tile, *size = call->space.size;
  if (fixed[0] && asked[0] && memcmp(fixed, asked, sizeof call->tile) != 0)
    return FAIL(error, ERROR_ARGUMENT,
                "%s fixes its tile at %u x %u x %u, but the space asks for %u x %u x %u", signature->name,
                fixed[0], fixed[1], fixed[2], asked[0], asked[1], asked[2]);
  const uint32_t *tile = fixed[0] ? fixed : asked[0] ? asked : DEFAULT_TILES[call->space.dimensions - 1];
  memcpy(call->tile, tile, sizeof call->tile);
  bool has_tile = signature->tiled || fixed[0] || asked[0];
  if (has_tile && smaller((uint64_t)tile[0] * tile[1], UINT32_MAX) * tile[2] > device->max_threads)
    return FAIL(error, ERROR_LIMIT, "%s: a tile of %u x %u x %u is more than the %u cells that %s allows",
                signature->name, tile[0], tile[1], tile[2], device->max_threads, device->name);
  for (int axis = call->sized_by ? 1 : 0; signature->whole_tiles && call->cells > 0 && axis < 3; axis++)
    if (size[axis] % tile[axis] != 0 && !(signature->in_bounds_axes >> axis & 1))
      return FAIL(
          error, ERROR_ARGUMENT,
          "%s runs whole tiles, and a space of %u x %u x %u is not a whole number of %u x %u x %u "
          "tiles along %c\n"
          "hint: %s, or pad the space",
          signature->name, size[0], size[1], size[2], tile[0], tile[1], tile[2], 'x' + axis,
          signature->strides
              ? "its loop counts on every cell of each tile: start at `space.x` and stride by `space.size.x`"
              : GUARDS[axis]);
  return true;
}

// A queue's length, and the length needed by a space sized on the device, are checked in the kernel.
static bool check_lengths(Call *call, Error *error) {
  const Signature *signature = call->signature;
  const Resource *source = call->sized_by;
  call->cells = call->space.size[0] * call->space.size[1] * call->space.size[2];
  if (source && !source->storage)
    return FAIL(error, ERROR_ARGUMENT, "%s: the space has been freed", signature->name);
  if (source)
    call->cells = source->kind == RESOURCE_QUEUE ? source->length : MAX_LENGTH;
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    const Resource *argument = call->arguments[i];
    if (!argument || !mode_is_per_cell(signature->parameters[i].mode))
      continue;
    if (source)
      call->cells = (uint32_t)smaller(call->cells, argument->length);
    else if (resource_is_vec(argument) && argument->length < call->cells)
      return FAIL(error, ERROR_BORROW, "%s: '%s' has %u elements, fewer than the %u cells of the space",
                  signature->name, signature->parameters[i].name, argument->length, call->cells);
  }
  return true;
}

static bool may_overlap(const Parameter *a, const Resource *x, const Parameter *b, const Resource *y) {
  if (mode_only_reads(a->mode) && mode_only_reads(b->mode))
    return true;
  if (mode_is_atomic(a->mode) && mode_is_atomic(b->mode))
    return a->type == b->type && x->offset % a->type->size == y->offset % a->type->size &&
           !((a->per_component || b->per_component) && (a->whole_value || b->whole_value));
  if (a->mode == MODE_APPEND && b->mode == MODE_APPEND)
    return true;
  return mode_is_per_cell(a->mode) && mode_is_per_cell(b->mode) && a->mode != b->mode &&
         x->offset == y->offset && a->type->size == b->type->size;
}

static bool accumulate_alike(const Parameter *a, const Parameter *b) {
  return (a->family && a->family == b->family) || (a->gatherable.only_adds && b->gatherable.only_adds);
}

Range call_range(const Call *call, uint32_t argument) {
  const Parameter *whole = call->signature->parameters[argument].whole;
  return resource_range(call->arguments[whole ? whole - call->signature->parameters : argument]);
}

static bool check_overlaps(Call *call, Error *error) {
  const Parameter *parameters = call->signature->parameters;
  for (uint32_t i = 0; i < call->signature->parameter_count; i++) {
    call->sharing[i] = call->arguments[i] && call->arguments[i]->live ? SHARING_LIVE : SHARING_NONE;
    for (uint32_t j = 0; call->arguments[i] && j < i; j++) {
      const Resource *x = call->arguments[j], *y = call->arguments[i];
      const Member *member = parameters[i].member;
      if (!x || x->storage != y->storage || (member && member == parameters[j].member) ||
          !ranges_overlap(call_range(call, j), call_range(call, i)))
        continue;
      if (!member && !may_overlap(&parameters[j], x, &parameters[i], y))
        return FAIL(error, ERROR_BORROW,
                    "%s: '%s' and '%s' overlap in memory, so cells would race on it\n"
                    "hint: pass a copy for one of them, made with :clone()",
                    call->signature->name, parameters[j].name, parameters[i].name);
      Sharing sharing = accumulate_alike(&parameters[i], &parameters[j]) ? SHARING_ALIKE : SHARING_OVERLAP;
      call->sharing[i] = (uint8_t)larger(call->sharing[i], sharing);
      call->sharing[j] = (uint8_t)larger(call->sharing[j], sharing);
    }
  }
  return true;
}

static bool check_sharing(const GpuInfo *device, const Call *call, Error *error) {
  const Signature *signature = call->signature;
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    const Parameter *parameter = &signature->parameters[i];
    Sharing sharing = call->sharing[i];
    if (!sharing || !mode_is_contended(parameter->mode))
      continue;
    // The host does not take the lock, and would see one half of an update.
    if (call->arguments[i]->live && parameter->takes_locks)
      return FAIL(error, ERROR_LIMIT, "%s: '%s' is live and of 8 bytes, so it needs %s, which %s lacks",
                  signature->name, parameter->name, FEATURE_NAMES[FEATURE_INT64_ATOMICS], device->name);
    if (signature->is_reproducible && (parameter->ledger_offset || !parameter->family))
      return FAIL(error, ERROR_ARGUMENT,
                  "%s is reproducible, so '%s' can neither be live nor overlap another argument",
                  signature->name, parameter->name);
    if (signature->is_reproducible && sharing == SHARING_OVERLAP)
      return FAIL(error, ERROR_ARGUMENT,
                  "%s is reproducible, so '%s' cannot overlap an argument with other operations",
                  signature->name, parameter->name);
  }
  return true;
}

static bool check_writable_arrays(const Call *call, Error *error) {
  const Signature *signature = call->signature;
  for (uint32_t i = 0; call->mode == RUN_SAFE && i < signature->parameter_count; i++)
    if (signature->parameters[i].mode == MODE_ARRAY_OUT)
      return FAIL(error, ERROR_BORROW,
                  "%s: '%s' is a writable array, so two cells could write one element\n"
                  "hint: make it per-cell or atomic; or check with run_debug, then use run_unchecked",
                  signature->name, signature->parameters[i].name);
  return true;
}

bool call_check(const GpuInfo *device, Call *call, Error *error) {
  call->counted_updates = UINT64_MAX;
  call->ledger_room = 0;
  for (uint32_t i = 0; !call->signature->is_shader && i < call->signature->parameter_count; i++)
    if (call->arguments[i] && !check_argument(call, i, error))
      return false;
  return check_lengths(call, error) && check_tile(device, call, error) && check_overlaps(call, error) &&
         check_sharing(device, call, error) && check_writable_arrays(call, error);
}
