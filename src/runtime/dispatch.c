#include "runtime/dispatch.h"

#include "base/numbers.h"
#include "os/interrupt.h"
#include "runtime/ledger.h"
#include "runtime/streak.h"
#include "runtime/transfer.h"

#include <string.h>

// What shaders/runtime/size.glsl reads.
typedef struct {
  uint64_t source, size, gate;
  uint32_t source_size, source_is_signed, group_cells, max_groups, parts, wave_groups;
} SizerArguments;

_Static_assert(offsetof(FaultRecord, is_stopped) == offsetof(FaultRecord, groups) + 12,
               "shaders/runtime/size.glsl writes this layout");

// The later phases, and the fills that clear a ledger of up to 128 GiB.
enum { MOST_LATER_COMMANDS = PHASE_COUNT + 128 };

_Static_assert(GPU_BATCH_COMMANDS <= 1 << ORIGIN_PART &&
                   MOST_PARTS <= 1 << (ORIGIN_LAST_PART - ORIGIN_PART) &&
                   1 + MOST_PARTS + MOST_LATER_COMMANDS <= GPU_BATCH_COMMANDS,
               "the numbers fit their bits of the origin, and the parts one batch");

// The scratch memory that a dispatch can need: a size, a shadow, a ledger, spilled arguments, and a
// snapshot for each uniform that comes from a live atomic.
enum { MOST_SCRATCH = 4 + MAX_PARAMETERS };

typedef struct {
  Context *context;
  Call *call;
  Error *error;
  uint32_t access_count, scratch_count;
  bool has_live; // atomic that the kernel can watch
  Access accesses[MAX_PARAMETERS + MOST_SCRATCH];
  Storage *scratch[MOST_SCRATCH];
  Variant *variants[PHASE_COUNT]; // NULL for a phase that the call does not have
  Storage *count;                 // of a rehearsal
  Ledgers ledgers;
  bool settles_later; // see streak_follow
} Recording;

// It lives until the dispatch has run.
static Storage *add_scratch(Recording *recording, uint64_t size, AccessKind kind) {
  Storage *storage = storage_scratch(recording->context, MEMORY_DEVICE, size, recording->error);
  if (storage) {
    recording->scratch[recording->scratch_count++] = storage;
    recording->accesses[recording->access_count++] =
        (Access){.storage = storage, .range = {0, size}, .kind = kind};
  }
  return storage;
}

static void put_address(Call *call, uint32_t offset, uint64_t address) {
  memcpy(call->block + offset, &address, sizeof address);
}

static bool bind_argument(Recording *recording, const Parameter *parameter, const ParameterShape *shape,
                          Resource *argument) {
  Call *call = recording->call;
  if (parameter->mode == MODE_UNIFORM && argument->live) {
    Storage *snapshot = add_scratch(recording, argument->type->size, ACCESS_READ);
    if (!snapshot)
      return false;
    put_address(call, parameter->offset, snapshot->block.span.address);
    return transfer_copy(recording->context, snapshot, 0, argument->storage, 0, snapshot->size,
                         recording->error);
  }
  // Even a skipped load needs a valid address on some drivers, and an empty view may lie at the very end.
  uint64_t start = argument->kind == RESOURCE_MAP || (argument->length == 0 && resource_is_vec(argument))
                       ? 0
                       : argument->offset;
  put_address(call, parameter->offset, storage_at(argument->storage, start).address);
  if (parameter->mode != MODE_UNIFORM && parameter->mode != MODE_ATOMIC) {
    uint8_t *length = call->block + parameter->offset + sizeof(uint64_t);
    memcpy(length, &argument->length, sizeof argument->length);
    memcpy(length + sizeof argument->length, argument->sides, parameter->axes * sizeof *argument->sides);
  }
  recording->has_live |= argument->live;
  if (parameter->mode == MODE_APPEND)
    argument->known_count = -1;

  Range range = call_range(call, (uint32_t)(parameter - call->signature->parameters));
  Access access = {.storage = argument->storage, .range = range, .kind = ACCESS_WRITE};
  if (mode_only_reads(parameter->mode)) {
    access.kind = ACCESS_READ;
  } else if (shape->ledger && recording->settles_later) {
    access.kind = ACCESS_ACCUMULATE;
    access.operation = (uint64_t)(uintptr_t)parameter;
  } else if (parameter->family && parameter->gatherable.sums == 0 && !shape->ledger &&
             (!shape->sharing || !parameter->takes_locks)) {
    // A sum's bound needs its old value, a ledger is settled with plain stores, and a lock does not exclude
    // an update that goes by halves.
    access.kind = ACCESS_ACCUMULATE;
    access.operation = (uint64_t)(uintptr_t)parameter->type << 4 | parameter->family;
  }
  recording->accesses[recording->access_count++] = access;
  return true;
}

static bool bind_locks(Recording *recording) {
  Context *context = recording->context;
  if (!context->locks) {
    Storage *locks =
        storage_scratch(context, MEMORY_DEVICE, sizeof(uint32_t) << LOCKS_LOG2, recording->error);
    if (!locks || !transfer_zero(context, locks, recording->error) ||
        !context_prepare(context, 1, recording->error)) {
      storage_release(context, locks);
      return false;
    }
    // Every dispatch leaves the locks open, so this is the only barrier that they need.
    hazard_fence(context);
    context->locks = locks;
  }
  put_address(recording->call, recording->call->signature->locks_offset, context->locks->block.span.address);
  return true;
}

// The shadows of the writable arrays, in order, and then each tile's: see shaders/support/race.glsl.
static bool bind_shadow(Recording *recording, const Plan *plan, ArgumentHeader *header) {
  const Call *call = recording->call;
  const Signature *signature = call->signature;
  uint64_t tile_bytes =
      signature->shared_shadow_bytes + signature->cell_shadow_bytes * (plan->shape.threads + 1);
  uint64_t size = plan->groups * tile_bytes;
  for (uint32_t i = 0; i < signature->parameter_count; i++)
    if (call->arguments[i] && signature->parameters[i].mode == MODE_ARRAY_OUT)
      size += (uint64_t)call->arguments[i]->length * signature->parameters[i].shadow_bytes;
  if ((uint64_t)plan->groups * plan->shape.threads > UINT32_MAX - 1)
    return FAIL(recording->error, ERROR_LIMIT, "%s: run_debug cannot number so many cells", signature->name);
  Storage *shadow = add_scratch(recording, size, ACCESS_WRITE);
  if (!shadow)
    return false;
  header->shadow = shadow->block.span.address;
  return transfer_zero(recording->context, shadow, recording->error);
}

// For a space that is sized on the device: a tiny kernel reads the size once, and works out the workgroups
// for it.
typedef struct {
  const GpuPipeline *pipeline;
  Storage *size;
} Sizer;

static bool bind_sizer(Recording *recording, const Kernel *kernel, Sizer *sizer, ArgumentHeader *header) {
  Context *context = recording->context;
  kernel_charge(context, kernel->program, kernel->number); // with the time to compile the sizer
  sizer->pipeline = builtin_get(context, BUILTIN_SIZE, recording->error);
  sizer->size = sizer->pipeline ? add_scratch(recording, sizeof(int64_t), ACCESS_READ) : NULL;
  if (sizer->size)
    memcpy(header->size, &sizer->size->block.span.address, sizeof(uint64_t));
  return sizer->size != NULL;
}

// The dispatch has been armed.
static void record_sizer(Recording *recording, const Sizer *sizer, const Plan *plan, const Parts *parts) {
  Context *context = recording->context;
  const Resource *source = recording->call->sized_by;
  bool queue = source->kind == RESOURCE_QUEUE;
  SizerArguments arguments = {.source = source->storage->block.span.address,
                              .size = sizer->size->block.span.address,
                              .gate = stop_gate(context).address,
                              .source_size = queue ? sizeof(uint32_t) : source->type->size,
                              .source_is_signed = !queue && source->type->number == NUMBER_SIGNED,
                              .group_cells = plan->group_cells,
                              .max_groups = parts->groups,
                              .parts = parts->count,
                              .wave_groups = parts->wave_groups};
  const Access accesses[] = {
      {.storage = source->storage, .range = {0, arguments.source_size}, .kind = ACCESS_READ},
      {.storage = sizer->size, .range = {0, sizer->size->size}, .kind = ACCESS_WRITE}};
  hazard_order(context, accesses, COUNT_OF(accesses));
  gpu_record_dispatch(context->gpu, sizer->pipeline, &arguments, sizeof arguments, 1);
}

static bool bind_printer(Recording *recording, Kernel *kernel, const Variant *variant) {
  Printer printer = {&kernel->owned, variant->code->sites, variant->code->site_count};
  PrintArguments arguments;
  if (!print_log_join(recording->context, printer, &arguments, recording->error))
    return false;
  // The block may end before the record's padding.
  memcpy(recording->call->block + kernel->signature->print_offset, &arguments,
         offsetof(PrintArguments, printer) + sizeof arguments.printer);
  return true;
}

// Parameters that do not fit in the push constants go to memory, and their address takes their place.
typedef struct {
  ArgumentHeader header;
  uint64_t parameters;
} SpilledBlock;

static bool spill(Recording *recording, uint64_t *address) {
  const Call *call = recording->call;
  uint32_t size = call->signature->argument_bytes - (uint32_t)sizeof(ArgumentHeader);
  Storage *spilled = add_scratch(recording, size, ACCESS_READ);
  if (!spilled)
    return false;
  *address = spilled->block.span.address;
  return transfer_write(recording->context, spilled, 0, size, call->block + sizeof(ArgumentHeader),
                        recording->error);
}

static bool split(Recording *recording, const Plan *plan, Pace *pace, Parts *parts) {
  Context *context = recording->context;
  do {
    Backlog backlog = {gpu_completed(context->gpu), context->stops.last_batch,
                       gpu_unfinished_commands(context->gpu)};
    *parts = pace_split(context->device, recording->call, plan, pace, backlog);
  } while (parts->awaits && context_settle(context, parts->awaits, WAIT_INTERRUPTIBLE, recording->error));
  return !parts->awaits;
}

// `header` starts the push constants. If the space `is_measured`, its sizer writes the workgroups of a part.
static void record_parts(Context *context, const GpuPipeline *pipeline, ArgumentHeader *header,
                         uint32_t push_size, const Parts *parts, bool is_measured) {
  Gpu *gpu = context->gpu;
  Timing *timing = parts->timing;
  Error ignored;
  if (timing && !gpu_record_timestamp(gpu, &timing->ticks[0], &ignored))
    timing = NULL;
  uint32_t groups = (uint32_t)divide_up(parts->groups, parts->count);
  bool is_gated = !is_measured && stop_wants_gate(context, parts->stopped_seconds);
  if (is_gated)
    stop_open_gate(context, groups);
  header->origin |= (parts->count - 1) << ORIGIN_LAST_PART;
  for (uint32_t part = 0; part < parts->count; part++, header->origin += 1 << ORIGIN_PART) {
    gpu_expect(gpu, parts->seconds);
    if (is_measured)
      gpu_record_indirect(gpu, pipeline, header, push_size, stop_gate(context));
    else if (is_gated)
      gpu_record_gated(gpu, pipeline, header, push_size, stop_gate(context));
    else
      gpu_record_dispatch(gpu, pipeline, header, push_size, groups);
  }
  if (timing && gpu_record_timestamp(gpu, &timing->ticks[1], &ignored))
    timing->batch = gpu_last_batch(gpu);
}

static ArgumentHeader header_for(const Space *space, const Shape *shape) {
  ArgumentHeader header = {0};
  memcpy(header.size, space->size, sizeof header.size);
  for (int axis = 0; space->dimensions > 1 && axis < 2; axis++) {
    uint32_t step = shape->tile[0] ? shape->tile[axis] * (axis == 1 ? shape->unroll : 1) : 1;
    header.reciprocals[axis] = reciprocal_of((uint32_t)divide_up(space->size[axis], step));
  }
  return header;
}

static bool bind_ledgers(Recording *recording, const Plan *plan, const Parts *parts) {
  if (!plan->phases)
    return true;
  if (!ledger_bind(recording->context, recording->call, plan, (uint32_t)round_up(parts->groups, parts->count),
                   &recording->ledgers, recording->error))
    return false;
  Storage *ledger = recording->context->ledger;
  ledger->owned.references++; // the context may drop it meanwhile
  recording->scratch[recording->scratch_count++] = ledger;
  recording->accesses[recording->access_count++] =
      (Access){.storage = ledger,
               .range = {0, ledger->size},
               .kind = recording->settles_later ? ACCESS_ACCUMULATE : ACCESS_WRITE};
  return true;
}

static void arm(Context *context, Origin *origin, const Variant *variant, ArgumentHeader *header) {
  origin->sites = variant->code->sites;
  origin->site_count = variant->code->site_count;
  header->origin = fault_log_arm(context, origin, &header->fault_record);
  if (origin->site_count > 0)
    gpu_expose_to_host(context->gpu);
}

// Each has the first's arguments, and so is ordered after it.
static void record_later_phases(Recording *recording, Origin *origin, ArgumentHeader *header,
                                uint32_t push_size) {
  Context *context = recording->context;
  const Ledgers *ledgers = &recording->ledgers;
  if (recording->settles_later) { // it cannot fault, and so needs no record of its own
    header->origin &= (1 << ORIGIN_PART) - 1;
    gpu_put_off(context->gpu, recording->variants[PHASE_SETTLE]->pipeline, header, push_size,
                ledgers->groups[PHASE_SETTLE], ledgers->bytes);
    return;
  }
  for (Phase phase = PHASE_CELLS + 1; phase < PHASE_COUNT; phase++) {
    if (!recording->variants[phase])
      continue;
    arm(context, origin, recording->variants[phase], header);
    hazard_order(context, recording->accesses, recording->access_count);
    gpu_expect_transfer(context->gpu, ledgers->bytes);
    gpu_record_dispatch(context->gpu, recording->variants[phase]->pipeline, header, push_size,
                        ledgers->groups[phase]);
  }
  if (ledgers->dirty_bytes > 0) {
    hazard_order(context, recording->accesses, recording->access_count);
    gpu_record_fill(context->gpu, ledgers->span, ledgers->dirty_bytes, 0);
  }
}

static bool record(Recording *recording, Kernel *kernel, const Plan *plan, Origin *origin) {
  Variant *variant = recording->variants[PHASE_CELLS];
  Context *context = recording->context;
  Call *call = recording->call;
  const Signature *signature = call->signature;
  Parts parts;
  if (!split(recording, plan, &variant->pace, &parts))
    return false;
  ArgumentHeader header = header_for(&call->space, &plan->shape);
  for (uint32_t i = 0; i < signature->parameter_count; i++)
    if (call->arguments[i] &&
        !bind_argument(recording, &signature->parameters[i], &plan->shape.parameters[i], call->arguments[i]))
      return false;
  if ((signature->locks_offset && !bind_locks(recording)) ||
      (signature->print_offset && !bind_printer(recording, kernel, variant)) ||
      (call->mode == RUN_DEBUG && !bind_shadow(recording, plan, &header)) ||
      !bind_ledgers(recording, plan, &parts))
    return false;
  if (recording->count) {
    header.shadow = recording->count->block.span.address;
    recording->accesses[recording->access_count++] =
        (Access){.storage = recording->count, .range = {0, recording->count->size}, .kind = ACCESS_WRITE};
  }
  Sizer sizer = {0};
  if (call->sized_by && !bind_sizer(recording, kernel, &sizer, &header))
    return false;
  bool spills = signature->argument_bytes > context->device->push_bytes;
  SpilledBlock spilled;
  if ((spills && !spill(recording, &spilled.parameters)) ||
      !context_prepare(context, 1 + parts.count + (plan->phases ? MOST_LATER_COMMANDS : 0), recording->error))
    return false;

  kernel_charge(context, kernel->program, kernel->number);
  origin->dimensions = call->space.dimensions;
  arm(context, origin, variant, &header);
  if (sizer.size) {
    profile_start(context);
    record_sizer(recording, &sizer, plan, &parts);
  }
  void *push = memcpy(spills ? (void *)&spilled : call->block, &header, sizeof header);
  // Output keeps program order too. And a run that overlapped with earlier work would be timed too short.
  if (signature->print_offset || parts.timing)
    hazard_fence(context);
  hazard_order(context, recording->accesses, recording->access_count);
  kernel->owned.last_batch = gpu_last_batch(context->gpu);
  if (recording->has_live)
    gpu_expect_host(context->gpu);
  if (signature->print_offset) {
    context->prints.last_batch = kernel->owned.last_batch;
    gpu_expose_to_host(context->gpu);
  }
  uint32_t push_size = spills ? sizeof spilled : signature->argument_bytes;
  if (recording->settles_later &&
      streak_joins(context, call, plan, recording->variants[PHASE_SETTLE]->pipeline))
    gpu_withdraw(context->gpu);
  if (signature->polls)
    interrupt_watch();
  profile_start(context);
  record_parts(context, variant->pipeline, push, push_size, &parts, sizer.size != NULL);
  if (plan->phases)
    record_later_phases(recording, origin, push, push_size);
  profile_stop(context);
  return true;
}

static bool find_variants(Recording *recording, Kernel *kernel, const Plan *plan) {
  for (Phase phase = PHASE_CELLS; phase < PHASE_COUNT; phase++) {
    recording->variants[phase] = NULL;
    if (phase != PHASE_CELLS && !(plan->phases >> phase & 1))
      continue;
    Shape later;
    if (phase != PHASE_CELLS)
      later_shape(kernel->signature, &plan->shape, phase, &later);
    recording->variants[phase] = kernel_variant(
        recording->context, kernel, phase == PHASE_CELLS ? &plan->shape : &later, recording->error);
    if (!recording->variants[phase])
      return false;
  }
  return true;
}

static bool record_plan(Context *context, Kernel *kernel, Call *call, Plan *plan, Origin *origin,
                        Storage *count, Error *error) {
  Recording recording; // the arrays are large, and are filled as they are counted
  recording.context = context;
  recording.call = call;
  recording.error = error;
  recording.access_count = recording.scratch_count = 0;
  recording.has_live = false;
  recording.count = count;
  recording.settles_later = streak_follow(context, kernel, call, plan);
  if (!find_variants(&recording, kernel, plan))
    return false;
  bool joins_held = context->flow_depth == 0 && gpu_resume(context->gpu);
  bool recorded = record(&recording, kernel, plan, origin);
  // The earlier calls' work must start whatever becomes of this one. A failure shows at the next wait.
  Error ignored;
  if (joins_held)
    (void)gpu_launch(context->gpu, &ignored);
  for (uint32_t i = 0; i < recording.scratch_count; i++)
    storage_release(context, recording.scratch[i]);
  return recorded;
}

// If the size is negative or too large, no cell runs, and the kernel reports it.
static bool read_size(Context *context, Call *call, Error *error) {
  const Resource *source = call->sized_by;
  uint64_t size = 0;
  if (!transfer_read_quietly(context, source->storage, 0,
                             source->kind == RESOURCE_QUEUE ? sizeof(uint32_t) : source->type->size, &size,
                             error))
    return false;
  call->cells = (uint32_t)(size > call->cells ? 1 : larger(size, 1));
  return true;
}

static bool rehearse(Context *context, Kernel *kernel, Call *call, Origin *origin, Error *error) {
  RunMode mode = call->mode;
  call->mode = RUN_REHEARSAL;
  Plan plan;
  plan_choose(context->device, call, &plan);
  Storage *count = storage_scratch(context, MEMORY_DEVICE, sizeof call->counted_updates, error);
  bool is_counted =
      count && transfer_zero(context, count, error) &&
      record_plan(context, kernel, call, &plan, origin, count, error) &&
      transfer_read_quietly(context, count, 0, sizeof call->counted_updates, &call->counted_updates, error);
  storage_release(context, count);
  call->mode = mode;
  return is_counted;
}

static void profile_call(Profiler *profiler, const Kernel *kernel, const Call *call, const Plan *plan) {
  profile_count(profiler, 0);
  for (uint32_t i = 0; !program_is_builtin(kernel->program) && i < call->signature->parameter_count; i++) {
    const Parameter *parameter = &call->signature->parameters[i];
    const char *obstacle = combining_obstacle(parameter, &plan->shape.parameters[i], plan->reasons[i]);
    if (obstacle && call->arguments[i] && mode_is_contended(parameter->mode))
      profile_remark(profiler, parameter->name,
                     call->mode == RUN_DEBUG ? "a debug run looks for races" : obstacle);
  }
}

bool dispatch_record(Context *context, Kernel *kernel, Call *call, Origin *origin, Error *error) {
  Plan plan;
  plan_choose(context->device, call, &plan);
  if (plan.phases && ledger_wants_size(context, call, &plan)) {
    if (!read_size(context, call, error))
      return false;
    plan_choose(context->device, call, &plan);
  }
  if (plan.phases && ledger_wants_rehearsal(context, call, &plan)) {
    if (!rehearse(context, kernel, call, origin, error))
      return false;
    plan_choose(context->device, call, &plan);
  }
  if (!record_plan(context, kernel, call, &plan, origin, NULL, error))
    return false;
  if (context->profiler.depth > 0)
    profile_call(&context->profiler, kernel, call, &plan);
  return true;
}
