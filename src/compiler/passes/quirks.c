// Steers generated code round the drivers' faults that gpu/quirks.c describes.
#include "compiler/passes/passes.h"
#include "compiler/support/memory.h"
#include "compiler/support/order.h"
#include "model/records.h"

// The origin's top bit is always 0, which the driver cannot know.
static Inst *opaque(Builder *b, Inst *value) {
  const Type *scalar = type_component(value->type), *word = type_integer(NUMBER_UNSIGNED, scalar->size);
  Inst *zero =
      build_with(b, OPERATOR_SHIFT_RIGHT, build_pushed(b, TYPE_UINT, offsetof(ArgumentHeader, origin)), 31);
  Inst *bits = build_bitcast(b, value, word);
  return build_bitcast(b, build_binary(b, OPERATOR_BIT_XOR, bits, build_convert(b, zero, word)), scalar);
}

static bool has_float_zero(Compilation *c, const Inst *inst) {
  if (inst->kind != OP_CONSTANT || inst->type->number != NUMBER_FLOAT || !type_is_plain(inst->type))
    return false;
  for (uint32_t i = 0; i < inst->type->count; i++)
    if (constant_part(c, inst->constant, i)->number.real == 0)
      return true;
  return inst->type->count == 0 && inst->constant->number.real == 0;
}

// A zero can reach arithmetic through variables and calls too, or be an integer that the driver works out.
static Inst *hide_zeros(Builder *b, Inst *inst, void *data) {
  (void)data;
  bool compares = inst->kind == OP_BINARY && operator_compares(inst->op);
  bool makes_float = inst->kind == OP_CONVERT && inst->type->number == NUMBER_FLOAT;
  for (uint32_t i = 0; !compares && i < inst->count; i++)
    if (has_float_zero(b->unit->c, inst->operands[i]) ||
        (makes_float && type_has_integers(inst->operands[i]->type)))
      inst->operands[i] = opaque(b, inst->operands[i]);
  return inst;
}

// Whether a loop can leave before it has read anything but its own variables.
static bool tests_first(const Inst *loop) {
  const Inst *inst = loop->inner[0]->first;
  while (inst && (is_pure(inst) || loads_own_variable(inst)))
    inst = inst->next;
  return inst && inst->kind == OP_WHILE;
}

static void add_exit(Unit *unit, Inst *loop) {
  Builder first = {unit, loop->inner[0], loop->inner[0]->first, loop->at};
  build(&first, OP_WHILE, NULL,
        INSTS(build_with(&first, OPERATOR_EQUAL, opaque(&first, build_uint(&first, 0)), 0)));
}

// The same place, at an address that seems to differ between lanes, so that only active ones read it.
static Inst *for_each_lane(Builder *b, const Inst *place) {
  Variable *lane = new_variable(b->unit, STORAGE_INPUT, "gl_SubgroupInvocationID", TYPE_UINT);
  Inst *zero = build_binary(b, OPERATOR_BIT_AND, build_load(b, lane->place), opaque(b, build_uint(b, 0)));
  Inst *address = build_binary(b, OPERATOR_ADD, place->operands[0], build_convert(b, zero, TYPE_UINT64));
  Inst *own = build(b, OP_POINTER, place->type, INSTS(address));
  own->use = place->use;
  return own;
}

static Inst *mend_atomic(Builder *b, Inst *inst) {
  const Unit *unit = b->unit;
  if (unit->device->quirks.loses_uniform_addresses && inst->op == ATOMIC_LOAD &&
      inst->operands[0]->kind == OP_POINTER)
    inst->operands[0] = for_each_lane(b, inst->operands[0]);
  Inst *place = inst->operands[0];
  if (!type_is_integer(place->type))
    return inst;
  for (uint32_t i = 1;
       unit->device->quirks.mistypes_atomic_operands && place->kind == OP_POINTER && i < inst->count; i++)
    inst->operands[i] = opaque(b, inst->operands[i]);
  // Where fences are only the compiler's, a load or a store that orders anything must be a read-modify-write,
  // which the processor does order, and which no optimizer lifts out of a loop.
  bool is_load = inst->op == ATOMIC_LOAD;
  if (!unit->device->quirks.fences_are_barriers || !(unit->spin || unit->orders_memory) ||
      (!is_load && inst->op != ATOMIC_STORE))
    return inst;
  Inst *update = build(b, OP_ATOMIC, place->type,
                       INSTS(place, is_load ? build_zero(b, place->type) : inst->operands[1]));
  update->op = is_load ? ATOMIC_OR : ATOMIC_EXCHANGE;
  return is_load ? update : NULL;
}

// The lanes of a CPU's subgroup never part, so there a subgroup's fence serves for its barrier too.
static void mend_synchronize(Inst *inst) {
  if (inst->waits != AMONG_TILE) {
    inst->waits = AMONG_NONE;
    inst->orders = AMONG_SUBGROUP;
  }
}

static Inst *test_bits(Builder *b, const Inst *inst) {
  const Type *scalar = type_component(inst->operands[0]->type);
  Inst *bits = build_bitcast(b, inst->operands[0], type_integer(NUMBER_UNSIGNED, scalar->size));
  return build_with(b, is_builtin(inst, "isnan") ? OPERATOR_GREATER : OPERATOR_EQUAL,
                    build_with(b, OPERATOR_SHIFT_LEFT, bits, 1),
                    (int64_t)((uint64_t)infinity_bits(scalar) << 1));
}

static bool orders_int64(const Inst *inst) {
  return inst->kind == OP_BINARY && inst->op >= OPERATOR_LESS && inst->op <= OPERATOR_GREATER_EQUAL &&
         type_component(inst->operands[0]->type) == TYPE_INT64;
}

// With their top bits flipped, signed numbers are in the same order as unsigned ones.
static void order_as_unsigned(Builder *b, Inst *inst) {
  for (int i = 0; i < 2; i++)
    inst->operands[i] =
        build_with(b, OPERATOR_BIT_XOR, build_convert(b, inst->operands[i], TYPE_UINT64), INT64_MIN);
}

// The steps from a table to a place in it, outermost first.
typedef struct {
  Inst *indices[MAX_NESTING + 2];
  uint32_t count;
} Path;

static Inst *pick(Builder *b, Inst *value, const Path *path, uint32_t step) {
  if (step == path->count)
    return value;
  int64_t position;
  if (is_integer_constant(path->indices[step], &position))
    return pick(b, build_extract(b, value, (uint32_t)position), path, step + 1);
  Inst *found = pick(b, build_extract(b, value, 0), path, step + 1);
  for (uint32_t i = 1; i < value->type->count; i++) {
    Inst *part = pick(b, build_extract(b, value, i), path, step + 1);
    found = build_select(b, build_with(b, OPERATOR_EQUAL, path->indices[step], i), part, found);
  }
  return found;
}

static void trace(Path *path, Inst *place) {
  if (place->kind == OP_PART) {
    trace(path, place->operands[0]);
    path->indices[path->count++] = place->operands[1];
  }
}

// Reads a long table in a function that compares each index with each position in turn.
static Inst *read_table(Builder *b, Inst *load) {
  enum { LONGEST_READ_PLAINLY = 32 };
  Unit *unit = b->unit;
  const Variable *table = root_of(load->operands[0]);
  Path path = {.count = 0};
  trace(&path, load->operands[0]);
  InstList arguments = {0};
  Text key = {0};
  text_add(unit->c, &key, "reader %u", table->id);
  uint64_t choices = 1;
  const Type *type = table->type;
  for (uint32_t i = 0; i < path.count; i++) {
    int64_t position;
    if (!is_integer_constant(path.indices[i], &position)) {
      PUSH(unit->c, arguments, build_convert(b, path.indices[i], TYPE_INT));
      choices *= type->count;
    }
    text_add(unit->c, &key, " %d", (int)position);
    type = type_part(type, position < 0 ? 0 : (uint32_t)position);
  }
  if (choices <= LONGEST_READ_PLAINLY)
    return load;
  Function *reader = table_find(&unit->made, key.text, key.length);
  if (!reader) {
    reader = new_function(unit, "read_table", load->type);
    for (uint32_t i = 0; i < path.count; i++)
      if (path.indices[i]->kind != OP_CONSTANT)
        path.indices[i] = add_parameter(unit, reader, TYPE_INT);
    Builder body = builder_in(unit, reader);
    build_return(&body, pick(&body, constant_inst(unit, table->value), &path, 0));
    *slot_of(unit->c, &unit->made, key.text, key.length) = reader;
  }
  return build_call(b, reader, arguments.count, arguments.items);
}

static bool has_exits(const Inst *loop) {
  FOR_EACH_WITHIN (inst, loop->inner[0])
    if (inst->kind >= OP_BREAK)
      return true;
  return false;
}

static Inst *rewrite(Builder *b, Inst *inst, void *data) {
  (void)data;
  const GpuQuirks *quirks = &b->unit->device->quirks;
  if (inst->kind == OP_ATOMIC)
    return mend_atomic(b, inst);
  if (inst->kind == OP_SYNCHRONIZE && quirks->fences_are_barriers)
    mend_synchronize(inst);
  // Unrolled, each copy of a loop's exits would nest inside the last, out of the sight of analyse/extent.c.
  if (inst->kind == OP_LOOP && quirks->nesting_cap > 0 && has_exits(inst))
    inst->control = CONTROL_DONT_UNROLL;
  if (inst->kind == OP_LOOP && quirks->loses_last_turn && !tests_first(inst))
    add_exit(b->unit, inst);
  if (quirks->skips_narrowing && inst->kind == OP_CONVERT && inst->type->number == NUMBER_SIGNED &&
      inst->type->grain < 4 && type_has_integers(inst->operands[0]->type))
    inst->operands[0] = opaque(b, inst->operands[0]);
  // NVIDIA drops a rounding to a half that is widened again, and Vulkan has no way to forbid that.
  if (inst->kind == OP_CONVERT && type_has_halves(inst->type))
    return opaque(b, build_convert(b, inst->operands[0], TYPE_HALF));
  if (quirks->misorders_widened && orders_int64(inst))
    order_as_unsigned(b, inst);
  if (quirks->assumes_finite && (is_builtin(inst, "isnan") || is_builtin(inst, "isinf")))
    return test_bits(b, inst);
  const Variable *root = inst->kind == OP_LOAD ? root_of(inst->operands[0]) : NULL;
  return quirks->slow_constant_tables && root && root->storage == STORAGE_TABLE ? read_table(b, inst) : inst;
}

void avoid_quirks(Unit *unit) {
  if (unit->device->quirks.folds_float_zeros && unit->is_exact)
    rewrite_functions(unit, user_functions(unit), hide_zeros, NULL);
  rewrite_functions(unit, all_functions(unit), rewrite, NULL);
}
