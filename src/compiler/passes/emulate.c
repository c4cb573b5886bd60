// Atomic operations as written: native where the device has them, and otherwise emulated with the same
// results. After this pass an ATOMIC is one of GLSL's, on one word, and a SYNCHRONIZE either waits or orders.
#include "compiler/analyse/analyse.h"
#include "compiler/passes/passes.h"
#include "compiler/support/memory.h"
#include "compiler/support/order.h"

#include "base/numbers.h"

// One operation on one value.
typedef struct {
  Resource *resource;
  const Type *type;
  AtomicOperation op; // one that does not negate, and has its operand
  Function *update;
  uint32_t count;
  Inst **operands;
  Inst *at; // an address, or the index of a word in shared memory
} Operation;

// The type of the words that hold a value. Shared memory has only one; a buffer can be viewed as any.
static const Type *word_type(const Unit *unit, const Resource *resource, const Type *type) {
  if (is_shared_atomic(resource))
    type = resource->parameter->whole_value ? resource->parameter->type
                                            : type_component(resource->parameter->type);
  if (is_shared_atomic(resource) && resource->keeps_floats)
    return type;
  if (exceeds_atomic_word(unit, type, is_shared_atomic(resource)))
    return TYPE_UINT;
  return type_is_integer(type) ? type : type_integer(NUMBER_UNSIGNED, type->size);
}

static Variable *add_shared(Unit *unit, const char *name, const Type *word, uint32_t count, bool is_zeroed) {
  Variable *variable = new_variable(unit, STORAGE_SHARED, name, array_of(unit->c, word, count));
  if (is_zeroed)
    PUSH(unit->c, unit->shared, variable);
  return variable;
}

static Variable *words_of(Unit *unit, Resource *resource, const Type *type) {
  const Type *word = word_type(unit, resource, type);
  if (!is_shared_atomic(resource))
    return memory_view(unit, word, MEMORY_PLAIN, false);
  if (!resource->words)
    resource->words = add_shared(unit, resource->parameter->name, word,
                                 resource->memory->type->size / word->size, !resource->is_slots);
  return resource->words;
}

// How far apart two values of a type are, in the units of a position.
static uint32_t stride_of(const Unit *unit, const Resource *resource, const Type *type) {
  return is_shared_atomic(resource) ? type->size / word_type(unit, resource, type)->size : type->size;
}

static Inst *position_of(Builder *b, const Resource *resource, Inst *place) {
  if (!is_shared_atomic(resource))
    return build_address(b, place);
  // The same as its offset in bytes over the size of a word, which a driver would not see through.
  if (place->kind == OP_VARIABLE)
    return build_uint(b, 0);
  Inst *index = build_convert(b, place->operands[1], TYPE_UINT);
  Inst *own = build_with(b, OPERATOR_MULTIPLY, index, stride_of(b->unit, resource, place->type));
  return build_binary(b, OPERATOR_ADD, position_of(b, resource, place->operands[0]), own);
}

static Inst *native(Builder *b, const Operation *o, Variable *words) {
  const Type *word = words->type->element;
  Inst *operands[3] = {build_element(b, words->place, o->at)};
  for (uint32_t i = 0; i < o->count; i++)
    operands[1 + i] = build_to_bits(b, o->operands[i], word);
  Inst *atomic = build(b, OP_ATOMIC, o->op == ATOMIC_STORE ? NULL : word, 1 + o->count, operands);
  atomic->op = o->op;
  return atomic->type ? build_from_bits(b, atomic, o->type) : NULL;
}

static Inst *same_bits(Builder *b, Inst *first, Inst *second) {
  Inst **these = encode_words(b, first), **those = encode_words(b, second), *same = build_bool(b, true);
  for (uint32_t i = 0; i < first->type->size / 4; i++)
    same = build_binary(b, OPERATOR_AND, same, build_binary(b, OPERATOR_EQUAL, these[i], those[i]));
  return same;
}

// `values` are the old one and then the operands.
static Inst *next_value(Builder *b, const Operation *o, Inst **values) {
  Family family = ATOMIC_INFO[o->op].family;
  if (o->update)
    return build_call(b, o->update, 1 + o->count, values);
  if (o->type->number == NUMBER_FLOAT && (family == FAMILY_MIN || family == FAMILY_MAX))
    return call_support(b, float_order(b->unit, o->type), family == FAMILY_MIN ? "lesser" : "greater", 2,
                        values);
  if (family)
    return build_join(b, family, values[0], values[1]);
  if (o->op == ATOMIC_COMPARE_EXCHANGE)
    return build_select(b, same_bits(b, values[0], values[1]), values[2], values[0]);
  return values[o->count];
}

// The operands travel as one struct, which cannot be empty.
static const Type *operands_type(Compilation *c, const Operation *o) {
  Field *fields = NEW_ARRAY(c, Field, o->count + 1);
  for (uint32_t i = 0; i <= o->count; i++)
    fields[i] = (Field){format(c, "operand%u", i), i < o->count ? o->operands[i]->type : TYPE_BOOL, 0};
  return or_no_memory(c, type_struct(&c->types, "Operands", fields, (uint32_t)larger(o->count, 1)));
}

static Function *step_function(Unit *unit, const Operation *o, const Type *bits, const Type *operands) {
  Function *step = new_function(unit, "step", bits);
  Builder b = builder_in(unit, step);
  Inst **values = NEW_ARRAY(unit->c, Inst *, 1 + o->count);
  values[0] = build_from_bits(&b, add_parameter(unit, step, bits), o->type);
  Inst *given = add_parameter(unit, step, operands);
  for (uint32_t i = 0; i < o->count; i++)
    values[1 + i] = build_extract(&b, given, i);
  build_return(&b, build_to_bits(&b, next_value(&b, o, values), bits));
  return step;
}

static void bind_locks(Unit *unit, Support *support, Resource *resource) {
  bool has_many = is_shared_atomic(resource) && resource->is_slots && resource->memory->type->count > 1;
  uint32_t locks_log2 = has_many ? SLOT_LOCKS_LOG2 : SHARED_LOCKS_LOG2;
  if (is_shared_atomic(resource) && !resource->locks)
    resource->locks = add_shared(unit, "locks", TYPE_UINT, 1 << locks_log2, true);
  bind_variable(support, "locks",
                is_shared_atomic(resource) ? resource->locks
                                           : memory_view(unit, TYPE_UINT, MEMORY_PLAIN, false));
  bind_variable(support, "first_lock", argument_at(unit, unit->signature->locks_offset, TYPE_UINT64));
  bind_number(support, "SHARED_LOCKS_LOG2", locks_log2);
  const char *text = format(unit->c, "cell " SHOW_CELL " gave up waiting for the lock on an element of '%s'",
                            resource->parameter->name);
  const char *hint = has_wide_atomics(unit, is_shared_atomic(resource))
                         ? "values of 8 bytes or fewer need no lock"
                         : "values of 4 bytes need no lock";
  bind_number(support, "SITE", site_of(unit, new_fault(unit, ERROR_LIMIT, resource->at, text, hint)));
}

static bool needs_lock(const Unit *unit, const Operation *o) {
  return word_type(unit, o->resource, o->type)->size < o->type->size;
}

static Function *retrying_function(Unit *unit, const Operation *o) {
  // A heavier update is not worth repeating in the text.
  enum { HEAVIEST_REPEATED = 40 };
  Resource *resource = o->resource;
  Function **made = (Function **)made_once(unit, "retry %u %p %d %u", resource->memory->id,
                                           (const void *)o->type, o->op, o->update ? o->update->id : 0);
  if (*made)
    return *made;
  bool takes_locks = needs_lock(unit, o), has_budget = unit->device->quirks.loop_cap > 0;
  Variable *words = words_of(unit, resource, o->type);
  const Type *bits = takes_locks ? array_of(unit->c, TYPE_UINT, o->type->size / 4) : words->type->element;
  const Type *operands = operands_type(unit->c, o);
  Support *support = open_support(unit, takes_locks ? "lock" : "swap");
  bind_type(support, "W", bits);
  bind_type(support, "At", o->at->type);
  bind_type(support, "Operands", operands);
  bind_variable(support, "words", words);
  bind_flag(support, "IS_SHARED", is_shared_atomic(resource));
  bind_function(support, "next_bits", step_function(unit, o, bits, operands));
  bind_flag(support, "COOPERATES", unit->device->quirks.reconverges && !resource->is_slots);
  bool is_light =
      !o->update || (o->update->extent.weight <= HEAVIEST_REPEATED && o->update->extent.iterations == 0);
  bind_flag(support, "REPEATS", has_budget && is_light && unit->extent.iterations > 0);
  if (takes_locks)
    bind_locks(unit, support, resource);
  return *made = support_function(support, "update");
}

static Inst *retrying(Builder *b, const Operation *o) {
  Function *function = retrying_function(b->unit, o);
  const Type *type = function->parameters.items[1]->type;
  Inst *operands = o->count > 0 ? build_construct(b, type, o->operands) : build_zero(b, type);
  return build_from_bits(b, build_call(b, function, INSTS(o->at, operands)), o->type);
}

static Inst *perform(Builder *b, const Operation *o);

static Inst *per_component(Builder *b, const Operation *o) {
  Inst *results[4];
  const Type *scalar = o->type->element;
  for (uint32_t i = 0; i < o->type->count; i++) {
    Inst *operand = o->count > 0 ? build_extract(b, o->operands[0], i) : NULL;
    Inst *at = build_with(b, OPERATOR_ADD, o->at, (int64_t)i * stride_of(b->unit, o->resource, scalar));
    results[i] = perform(b, &(Operation){o->resource, scalar, o->op, NULL, o->count, &operand, at});
  }
  return o->op == ATOMIC_STORE ? NULL : build_construct(b, o->type, results);
}

// Whether nothing can see that a 64-bit integer is updated in two steps.
static bool goes_by_halves(const Unit *unit, const Operation *o) {
  const Resource *resource = o->resource;
  return resource->family && family_goes_by_halves(resource->family, o->type) &&
         shape_of(unit, resource)->sharing == SHARING_NONE;
}

static Inst *by_halves(Builder *b, const Operation *o) {
  Unit *unit = b->unit;
  Support **made = (Support **)made_once(unit, "halves %u", o->resource->memory->id);
  if (!*made) {
    Function *half = new_function(unit, "update_half", TYPE_UINT);
    Builder inner = builder_in(unit, half);
    Inst *at = add_parameter(unit, half, o->at->type), *operand = add_parameter(unit, half, TYPE_UINT);
    build_return(&inner, native(&inner, &(Operation){o->resource, TYPE_UINT, o->op, NULL, 1, &operand, at},
                                words_of(unit, o->resource, o->type)));
    *made = open_support(unit, "halves");
    bind_type(*made, "At", o->at->type);
    bind_function(*made, "update_half", half);
    bind_flag(*made, "CARRIES", o->op == ATOMIC_ADD);
    bind_number(*made, "STRIDE", stride_of(unit, o->resource, TYPE_UINT));
  }
  call_support(b, *made, "update", INSTS(o->at, build_convert(b, o->operands[0], TYPE_UINT64)));
  return build_zero(b, o->type);
}

static Inst *perform(Builder *b, const Operation *o) {
  Unit *unit = b->unit;
  Resource *resource = o->resource;
  if (o->type->shape == SHAPE_VECTOR && !resource->parameter->whole_value)
    return per_component(b, o);
  if (needs_lock(unit, o) && goes_by_halves(unit, o))
    return by_halves(b, o);
  if (needs_lock(unit, o) || o->update)
    return retrying(b, o);
  if (o->type->number != NUMBER_FLOAT || !ATOMIC_INFO[o->op].family ||
      word_type(unit, resource, o->type) == o->type)
    return native(b, o, words_of(unit, resource, o->type));
  if (is_shared_atomic(resource) || (o->op == ATOMIC_ADD && !has_native_add(unit, o->type, false)))
    return retrying(b, o);
  if (o->op == ATOMIC_ADD)
    return native(b, o, memory_view(unit, o->type, MEMORY_PLAIN, false));
  return call_support(b, float_order(unit, o->type), "update_extreme",
                      INSTS(o->at, o->operands[0], build_bool(b, o->op == ATOMIC_MIN)));
}

static Inst *emulate(Builder *b, Inst *inst, Resource *resource) {
  const AtomicInfo *info = &ATOMIC_INFO[inst->op];
  Inst *place = inst->operands[0], *amount;
  Operation o = {resource,
                 place->type,
                 inst->op,
                 inst->function,
                 inst->count - 1,
                 inst->operands + 1,
                 position_of(b, resource, place)};
  if (info->family) {
    amount = family_operand(b, inst);
    o = (Operation){resource, o.type, family_operation(info->family), NULL, 1, &amount, o.at};
  }
  Among among = is_shared_atomic(resource) ? AMONG_TILE : AMONG_DEVICE;
  if (inst->ordering & ORDER_RELEASE)
    build_synchronize(b, AMONG_NONE, among);
  Inst *old = perform(b, &o);
  if (inst->ordering & ORDER_ACQUIRE)
    build_synchronize(b, AMONG_NONE, among);
  return inst->type ? old : NULL;
}

// Only combining reads and writes a shared atomic plainly.
static Inst *access_slot(Builder *b, Inst *inst, Resource *slots) {
  const Type *type = inst->operands[0]->type;
  Variable *words = words_of(b->unit, slots, type);
  uint32_t count = stride_of(b->unit, slots, type);
  const Type *bits_type = count > 1 ? array_of(b->unit->c, TYPE_UINT, count) : words->type->element;
  Inst *at = position_of(b, slots, inst->operands[0]), **loaded = NEW_ARRAY(b->unit->c, Inst *, count);
  Inst *bits = inst->kind == OP_STORE ? build_to_bits(b, inst->operands[1], bits_type) : NULL;
  for (uint32_t i = 0; i < count; i++) {
    Inst *word = build_element(b, words->place, build_with(b, OPERATOR_ADD, at, i));
    if (bits)
      build_store(b, word, build_extract(b, bits, i));
    else
      loaded[i] = build_load(b, word);
  }
  return bits ? NULL : build_from_bits(b, build_construct(b, bits_type, loaded), type);
}

// Whether cells can pass values through a buffer, which their barriers must then order.
static bool exchanges_buffers(const Unit *unit) {
  for (uint32_t i = 0; i < unit->signature->parameter_count; i++) {
    const Resource *resource = unit->resources.items[i];
    Mode mode = resource->parameter->mode;
    if (mode_is_atomic(mode) && resource->uses.count > 0 && (!resource->family || unit->reads_aliases))
      return true;
  }
  return unit->arrays_cross_barriers;
}

static Inst *split_synchronize(Builder *b, Inst *inst) {
  inst->orders_memory = inst->waits == AMONG_TILE && b->unit->has_barriers && exchanges_buffers(b->unit);
  if (inst->waits && inst->orders) {
    Builder after = builder_after(b->unit, inst);
    build_synchronize(b, AMONG_NONE, inst->orders);
    build_synchronize(&after, AMONG_NONE, inst->orders);
    inst->orders = AMONG_NONE;
  }
  return inst->waits || inst->orders ? inst : NULL;
}

static Inst *rewrite(Builder *b, Inst *inst, void *own_memory) {
  if (inst->kind == OP_SYNCHRONIZE)
    return split_synchronize(b, inst);
  bool is_access = inst->kind == OP_ATOMIC || inst->kind == OP_LOAD || inst->kind == OP_STORE;
  const Variable *root = is_access ? root_of(inst->operands[0]) : NULL;
  if (!root)
    return inst;
  if (inst->kind == OP_ATOMIC && (root->resource || root->storage == STORAGE_MEMORY))
    return emulate(b, inst, root->resource ? root->resource : own_memory);
  return root->resource && root->resource->is_slots ? access_slot(b, inst, root->resource) : inst;
}

void emulate_atomics(Unit *unit) {
  // It stands for all that support code updates by address: ledgers, a map's keys, and run_debug's records.
  Parameter parameter = {.name = "enki's records"};
  Resource own_memory = {
      .parameter = &parameter, .at = unit->at, .memory = memory_view(unit, TYPE_UINT, MEMORY_PLAIN, false)};
  rewrite_functions(unit, all_functions(unit), rewrite, &own_memory);
}
