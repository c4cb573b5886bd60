// What surrounds the body: reading the arguments, loading and storing each cell's elements, and main, which
// is in shaders/support/frame.glsl. The body is a function, so its `return` skips none of this.
#include "compiler/passes/passes.h"
#include "compiler/support/memory.h"
#include "compiler/support/support.h"
#include "model/records.h"

typedef struct {
  Unit *unit;
  Support *support;
  uint32_t count;  // of the kernel's parameters
  Inst **uniforms; // for each, the place of its value if it is a uniform
} Frame;

static Builder start_function(const Frame *frame, const char *name, Function **function) {
  *function = new_function(frame->unit, name, NULL);
  return builder_in(frame->unit, *function);
}

static Inst *read_memory(Builder *b, const Type *type, Inst *address) {
  return build_load(b, build_element(b, memory_view(b->unit, type, MEMORY_READONLY, false)->place, address));
}

// What is read once for each invocation: uniforms, and the lengths of queues.
static Function *read_arguments(Frame *frame) {
  Unit *unit = frame->unit;
  Function *function;
  Builder b = start_function(frame, "read_arguments", &function);
  for (uint32_t i = 0; i < frame->count; i++) {
    Resource *resource = unit->resources.items[i];
    const Parameter *parameter = resource->parameter;
    Inst *start =
        shape_of(unit, resource)->on_device ? build_load(&b, start_of(unit, resource)->place) : NULL;
    if (parameter->mode == MODE_UNIFORM && resource->received) {
      frame->uniforms[i] = new_variable(unit, STORAGE_PRIVATE, parameter->name, parameter->type)->place;
      build_store(&b, frame->uniforms[i],
                  start ? read_memory(&b, parameter->type, start) : build_load(&b, resource->memory->place));
    } else if (start) {
      Inst *count = build_with(&b, OPERATOR_ADD, start,
                               (int64_t)offsetof(QueueHeader, count) - (int64_t)sizeof(QueueHeader));
      build_store(&b, length_variable(unit, resource)->place, read_memory(&b, TYPE_INT, count));
    }
  }
  return function;
}

static void require(Builder *b, Inst *holds, Fault *fault, Inst *shown, Inst *length) {
  call_common(b, "fault", "fault_in_full_unless",
              INSTS(holds, build_uint(b, site_of(b->unit, fault)), build_convert(b, shown, TYPE_INT64),
                    build_convert(b, length, TYPE_INT)));
}

static void check_length(Builder *b, const Resource *resource, Inst *cells) {
  Unit *unit = b->unit;
  const char *name = resource->parameter->name;
  bool is_exact = unit->shape->same_lengths &&
                  (resource->parameter->role != ROLE_OUT || shape_of(unit, resource)->on_device);
  Fault *fault =
      is_exact
          ? new_fault(
                unit, ERROR_ARGUMENT, resource->at,
                format(unit->c,
                       "a queue has " SHOW_INDEX " items and '%s' has " SHOW_LENGTH
                       ", so there is no common length",
                       name),
                format(unit->c, "give the space yourself, as in %s:run(queue, ...)", unit->signature->name))
          : new_fault(unit, ERROR_BOUNDS, resource->at,
                      format(unit->c,
                             "the space has " SHOW_INDEX " cells, and '%s' only " SHOW_LENGTH " elements",
                             name),
                      NULL);
  Inst *length = build_convert(b, resource->length, TYPE_UINT);
  require(b, build_binary(b, is_exact ? OPERATOR_EQUAL : OPERATOR_LESS_EQUAL, cells, length), fault, cells,
          length);
}

// What only the device can check before any cell runs: see check_lengths in runtime/call.c.
static Function *first_checks(const Frame *frame) {
  Unit *unit = frame->unit;
  const Shape *shape = unit->shape;
  Function *function;
  Builder b = start_function(frame, "first_checks", &function);
  Inst *cells = add_parameter(unit, function, TYPE_UINT);
  for (uint32_t i = 0; i < frame->count; i++) {
    const Resource *resource = unit->resources.items[i];
    if (mode_is_per_cell(resource->parameter->mode) &&
        (shape->sized_on_device || shape_of(unit, resource)->on_device))
      check_length(&b, resource, cells);
  }
  if (shape->sized_on_device && unit->signature->whole_tiles && !(unit->signature->in_bounds_axes & 1)) {
    Fault *fault = new_fault(unit, ERROR_ARGUMENT, unit->at,
                             "a space of " SHOW_INDEX " cells is not a whole number of tiles of " SHOW_LENGTH,
                             "guard the cells outside with `if (space.in_bounds())`");
    Inst *left_over = build_with(&b, OPERATOR_REMAINDER, cells, shape->threads);
    require(&b, build_with(&b, OPERATOR_EQUAL, left_over, 0), fault, cells, build_uint(&b, shape->threads));
  }
  if (unit->uses_subgroups && !unit->device->has_steady_subgroups) {
    Fault *fault = new_fault(unit, ERROR_LIMIT, unit->at,
                             "the driver made " SHOW_INDEX
                             " subgroups of a tile, where subgroup_size gives " SHOW_LENGTH,
                             "update the driver to one with VK_EXT_subgroup_size_control");
    call_support(&b, frame->support, "check_subgroups", INSTS(build_uint(&b, site_of(unit, fault))));
  }
  return function;
}

// The elements of `width` neighbouring cells. An `in` parameter may lie exactly over a writable one, and must
// then be loaded before that is stored.
static Inst *elements_at(Builder *b, const Resource *resource, Inst *index, uint32_t width) {
  Unit *unit = b->unit;
  const Type *type = resource->parameter->type;
  MemoryUse use = resource->parameter->mode == MODE_ARRAY_OUT ? MEMORY_PLAIN : MEMORY_READONLY;
  for (uint32_t i = 0; i < unit->signature->parameter_count; i++) {
    const Parameter *other = &unit->signature->parameters[i];
    use = other->mode == MODE_CELL_OUT && other->type->size == type->size ? MEMORY_PLAIN : use;
  }
  Variable *view = memory_view(unit, width > 1 ? array_of(unit->c, type, width) : type, use,
                               width > 1 || shape_of(unit, resource)->aligned);
  return build_element(b, view->place, build_address(b, build_element(b, resource->memory->place, index)));
}

// Gives a place for each per-cell parameter, which holds its elements, or zero where the cell is not
// `inside`.
static Inst **load_cells(Builder *b, const Frame *frame, Inst *index, bool is_step, Inst *inside) {
  uint32_t width = is_step ? b->unit->shape->width : 1;
  Inst **held = NEW_ARRAY(b->unit->c, Inst *, frame->count);
  for (uint32_t i = 0; i < frame->count; i++) {
    const Resource *resource = b->unit->resources.items[i];
    if (!is_loaded_by_cell(resource->parameter))
      continue;
    bool may_be_short = resource->parameter->is_prefetched && !is_step;
    Inst *elements = elements_at(
        b, resource, may_be_short ? build_at_most_last(b, index, resource->length) : index, width);
    held[i] = resource->cell_copy
                  ? resource->cell_copy->place
                  : new_variable(b->unit, STORAGE_LOCAL, resource->parameter->name, elements->type)->place;
    if (resource->parameter->is_overwritten || !equals_integer(inside, 1))
      build_store(b, held[i], build_zero(b, elements->type));
    if (!resource->parameter->is_overwritten) {
      Builder loading = build_if(b, inside);
      build_store(&loading, held[i], build_load(&loading, elements));
    }
  }
  return held;
}

// Runs the body, or one of its pieces with what the cell keeps.
static void run_body(Builder *b, const Frame *frame, Function *body, Inst **held, uint32_t width,
                     uint32_t cell, Inst **kept) {
  InstList arguments = {0};
  for (uint32_t i = 0; i < frame->count; i++) {
    const Inst *received = b->unit->resources.items[i]->received;
    if (!received)
      continue;
    Inst *place = !held[i] ? frame->uniforms[i] : width > 1 ? build_part(b, held[i], cell) : held[i];
    Inst *argument = is_place(received) ? place : build_load(b, place);
    PUSH(b->unit->c, arguments, argument);
  }
  for (uint32_t i = 0; kept && i < b->unit->kept.count; i++)
    PUSH(b->unit->c, arguments, kept[i]);
  call_common(b, "fault", "start_cell", 0, NULL);
  build_call(b, body, arguments.count, arguments.items);
}

static void store_cells(Builder *b, const Frame *frame, Inst *index, uint32_t width, Inst **held) {
  for (uint32_t i = 0; i < frame->count; i++) {
    const Resource *resource = b->unit->resources.items[i];
    if (resource->parameter->mode == MODE_CELL_OUT && b->unit->shape->kind != PLAN_REHEARSAL) {
      Inst *elements = elements_at(b, resource, index, width);
      build_store(b, elements, build_load(b, held[i]));
    }
  }
}

static Inst *space_value(Builder *b, const char *name) {
  return build_load(b, support_variable(common_support(b->unit, "space"), name)->place);
}

// Runs the cell that has been entered.
static Function *run_cell(const Frame *frame) {
  Function *function;
  Builder b = start_function(frame, "run_cell", &function);
  Inst *index = space_value(&b, "index");
  Inst *inside = frame->unit->signature->whole_tiles ? space_value(&b, "is_inside") : build_bool(&b, true);
  Inst **held = load_cells(&b, frame, index, false, inside);
  run_body(&b, frame, frame->unit->body, held, 1, 0, NULL);
  Builder storing = build_if(&b, inside);
  store_cells(&storing, frame, index, 1, held);
  return function;
}

// For each cell of a step, its own variables for the unit's `kept`.
static Inst ***keep_for_cells(Builder *b) {
  const Unit *unit = b->unit;
  Inst ***kept = NEW_ARRAY(unit->c, Inst **, step_cells(unit->shape));
  for (uint32_t cell = 0; cell < step_cells(unit->shape); cell++) {
    kept[cell] = NEW_ARRAY(unit->c, Inst *, unit->kept.count);
    for (uint32_t i = 0; i < unit->kept.count; i++)
      kept[cell][i] = build_temporary(b, build_zero(b, unit->kept.items[i]->type));
  }
  return kept;
}

// One step of many cells, all inside the space: all its loads are issued before any of its cells runs. In a
// tile the stores wait too, so that one cell's reads need not wait for another's result.
static Function *run_step(const Frame *frame) {
  Unit *unit = frame->unit;
  const Shape *shape = unit->shape;
  bool has_tile = shape->tile[0] > 0;
  Function *function;
  Builder b = start_function(frame, "run_step", &function);
  Inst *first = add_parameter(unit, function, has_tile ? TYPE_VECTOR(INT, 3) : TYPE_UINT);
  Inst ***held = NEW_ARRAY(unit->c, Inst **, shape->unroll),
       **indices = NEW_ARRAY(unit->c, Inst *, shape->unroll);
  for (uint32_t part = 0; part < shape->unroll; part++) {
    indices[part] = has_tile ? call_common(&b, "space", "index_in_column", INSTS(first, build_uint(&b, part)))
                             : build_with(&b, OPERATOR_ADD, first, part * shape->width * shape->threads);
    held[part] = load_cells(&b, frame, indices[part], true, build_bool(&b, true));
  }
  Inst ***kept = keep_for_cells(&b);
  const Piece whole = {unit->body, NULL};
  for (const Piece *piece = unit->pieces.count ? unit->pieces.items : &whole; piece;
       piece = piece->pause ? piece + 1 : NULL) {
    for (uint32_t part = 0; part < shape->unroll; part++) {
      for (uint32_t cell = 0; cell < shape->width; cell++) {
        if (has_tile)
          call_common(&b, "space", "enter_in_column", INSTS(first, build_uint(&b, part)));
        else
          call_common(&b, "space", "enter", INSTS(build_with(&b, OPERATOR_ADD, indices[part], cell)));
        run_body(&b, frame, piece->function, held[part], shape->width, cell,
                 kept[part * shape->width + cell]);
      }
      if (!has_tile && !piece->pause) {
        store_cells(&b, frame, indices[part], shape->width, held[part]);
        build_call(&b, unit->hooks[HOOK_END_ROW], 0, NULL);
      }
    }
    if (piece->pause)
      build_call(&b, piece->pause, 0, NULL);
  }
  for (uint32_t part = 0; has_tile && part < shape->unroll; part++)
    store_cells(&b, frame, indices[part], 1, held[part]);
  return function;
}

// How many of the cells may run in steps: those that have an element in each prefetched array.
static Function *stepped_cells(const Frame *frame) {
  Function *function = new_function(frame->unit, "stepped_cells", TYPE_UINT);
  Builder b = builder_in(frame->unit, function);
  Inst *cells = add_parameter(frame->unit, function, TYPE_UINT);
  for (uint32_t i = 0; i < frame->count; i++) {
    const Resource *resource = frame->unit->resources.items[i];
    if (resource->parameter->is_prefetched)
      cells =
          build_builtin(&b, "min", TYPE_UINT, INSTS(cells, build_convert(&b, resource->length, TYPE_UINT)));
  }
  build_return(&b, cells);
  return function;
}

static void zero_shared(Unit *unit, Variable *variable) {
  Builder hook = builder_in_hook(unit, HOOK_INITIALIZE);
  uint32_t count;
  const Type *innermost = type_innermost(variable->type, &count);
  Inst *i, *place = variable->place;
  Builder b =
      build_for(&hook, call_common(&hook, "space", "own_lane", 0, NULL), count, unit->shape->threads, &i);
  for (bool is_outermost = true; place->type != innermost; is_outermost = false) {
    count /= place->type->count;
    Inst *index = build_with(&b, OPERATOR_DIVIDE, i, count);
    place = build_element(
        &b, place, is_outermost ? index : build_with(&b, OPERATOR_REMAINDER, index, place->type->count));
  }
  build_store(&b, place, build_zero(&b, innermost));
}

// Zeroes the shared memory that is still in use. Gives whether any code has a loop, or will have.
static bool survey(Unit *unit) {
  FunctionList functions = all_functions(unit);
  uint32_t used = new_mark(unit);
  bool has_loops = unit->extent.iterations > 0 || unit->shape->many_cells || unit->shape->unroll > 1;
  for (uint32_t i = 0; i < functions.count; i++)
    FOR_EACH_WITHIN (inst, functions.items[i]->body) {
      has_loops |= inst->kind == OP_LOOP;
      if (inst->count > 0 && inst->operands[0]->kind == OP_VARIABLE)
        inst->operands[0]->variable->mark = used;
    }
  for (uint32_t i = 0; i < unit->shared.count; i++)
    if (unit->shared.items[i]->mark == used && !unit->shared.items[i]->resource &&
        !unit->shared.items[i]->is_filled)
      zero_shared(unit, unit->shared.items[i]);
  return has_loops || unit->hooks[HOOK_INITIALIZE];
}

// The length or the side whose number a check's site holds in its place.
static Function *length_by_number(const Frame *frame) {
  Function *function = new_function(frame->unit, "length_by_number", TYPE_INT);
  Builder b = builder_in(frame->unit, function);
  Inst *number = add_parameter(frame->unit, function, TYPE_UINT), *length = build_zero(&b, TYPE_INT);
  for (uint32_t i = 0; i < frame->count; i++) {
    const Resource *resource = frame->unit->resources.items[i];
    for (uint32_t j = 0; mode_is_array(resource->parameter->mode) && j <= resource->parameter->axes; j++) {
      Inst *own = j == 0 ? resource->length : resource->sides[j - 1];
      length = build_select(&b, build_with(&b, OPERATOR_EQUAL, number, length_number(own)), own, length);
    }
  }
  build_return(&b, length);
  return function;
}

static void bind_sites(const Frame *frame, bool has_loops) {
  Unit *unit = frame->unit;
  const GpuInfo *device = unit->device;
  uint32_t canary = 0, size = 0;
  if (device->quirks.loop_cap > 0 && has_loops)
    canary = site_of(
        unit,
        new_fault(unit, ERROR_LIMIT, unit->at,
                  format(unit->c,
                         "%s ended a loop early, near cell " SHOW_CELL ": it allows %u iterations in all",
                         without_controls(format(unit->c, "%s", device->name)), device->quirks.loop_cap),
                  "spread the work over more cells or more dispatches, or use a newer Mesa"));
  if (unit->shape->sized_on_device)
    size = site_of(unit, new_fault(unit, ERROR_BOUNDS, unit->at,
                                   "the size held on the device is " SHOW_INDEX
                                   ", and a space has 0 to 2^31 - 1 cells",
                                   NULL));
  bind_number(frame->support, "CANARY_SITE", canary);
  bind_number(frame->support, "SIZE_SITE", size);
  bind_flag(frame->support, "CAN_FAULT", unit->sites.count > 0 && unit->shape->kind != PLAN_REHEARSAL);
}

static Inst *build_fact(Builder *b, const Inst *inst) {
  static const char *const NAMES[] = {[FACT_POSITION] = "own_position",
                                      [FACT_INDEX] = "own_index",
                                      [FACT_SIZE] = "own_size",
                                      [FACT_CELL] = "own_cell",
                                      [FACT_CELL_INDEX] = "own_lane",
                                      [FACT_TILE] = "own_tile",
                                      [FACT_TILE_INDEX] = "own_group",
                                      [FACT_TILE_SIZE] = "tile_extent",
                                      [FACT_TILE_COUNTS] = "tile_counts",
                                      [FACT_SUBGROUP] = "own_subgroup",
                                      [FACT_SUBGROUP_COUNT] = "subgroup_count",
                                      [FACT_SUBGROUP_SIZE] = "subgroup_lanes",
                                      [FACT_SUBGROUP_LANE] = "own_subgroup_lane"};
  if (inst->op == FACT_INSIDE)
    return call_common(b, "space", "is_inside_along", INSTS(build_uint(b, inst->position)));
  return build_convert(b, build_extract(b, call_common(b, "space", NAMES[inst->op], 0, NULL), inst->position),
                       inst->type);
}

static Inst *build_length(Builder *b, const Inst *length) {
  Resource *resource = length->variable->resource;
  const ParameterShape *shape = shape_of(b->unit, resource);
  if (length->position > 0)
    return build_load(b, side_variable(b->unit, resource, length->position - 1)->place);
  return shape->exact ? build_integer(b, TYPE_INT, shape->slots.count)
                      : build_load(b, length_variable(b->unit, resource)->place);
}

// A function works out each fact and length that it uses as it starts.
static void write_facts(Unit *unit, Function *function) {
  uint32_t written = new_mark(unit);
  Builder start = {unit, function->body, function->body->first, function->at};
  FOR_EACH_WITHIN (inst, function->body)
    for (uint32_t i = 0; i < inst->count; i++) {
      Inst *operand = inst->operands[i];
      if (operand->kind != OP_FACT && operand->kind != OP_LENGTH)
        continue;
      if (operand->mark != written)
        operand->note =
            operand->kind == OP_FACT ? build_fact(&start, operand) : build_length(&start, operand);
      operand->mark = written;
      inst->operands[i] = operand->note;
    }
}

void add_frame(Unit *unit) {
  const Shape *shape = unit->shape;
  uint32_t count = unit->signature->parameter_count;
  Frame frame = {unit, open_support(unit, "frame"), count, NEW_ARRAY(unit->c, Inst *, count)};
  Support *support = frame.support;
  bool has_loops = survey(unit);
  bind_flag(support, "INITIALIZES", unit->hooks[HOOK_INITIALIZE]);
  bind_flag(support, "STAGES", unit->hooks[HOOK_FLUSH]);
  bind_flag(support, "GATHERS", unit->hooks[HOOK_FLUSH] || unit->hooks[HOOK_MERGE]);
  for (Hook hook = 0; hook < HOOK_COUNT; hook++) {
    builder_in_hook(unit, hook);
    bind_function(support, unit->hooks[hook]->name, unit->hooks[hook]);
  }
  bind_flag(support, "SETTLES", shape->phase != PHASE_CELLS);
  bind_flag(support, "WHOLE_TILES", unit->signature->whole_tiles);
  bind_flag(support, "MANY_CELLS", shape->many_cells);
  bind_number(support, "WIDTH", shape->width);
  bind_number(support, "STEP_CELLS", step_cells(shape));
  bind_number(support, "STEPS_PER_FLUSH", unit->steps_per_flush);
  bind_variable(support, "size_address", argument_at(unit, offsetof(ArgumentHeader, size), TYPE_UINT64));
  bind_function(support, "read_arguments", read_arguments(&frame));
  bind_function(support, "first_checks", first_checks(&frame));
  bind_function(support, "run_cell", run_cell(&frame));
  bind_function(support, "stepped_cells", stepped_cells(&frame));
  bind_flag(support, "HAS_GATE", unit->step_combines);
  if (unit->step_combines)
    bind_function(support, "step_combines", unit->step_combines);
  if (step_cells(shape) > 1 || unit->step_combines)
    bind_function(support, "run_step", run_step(&frame));
  bind_function(support, "length_by_number", length_by_number(&frame));
  bind_sites(&frame, has_loops);
  unit->main = support_function(support, "run");
  FunctionList functions = all_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    write_facts(unit, functions.items[i]);
}
