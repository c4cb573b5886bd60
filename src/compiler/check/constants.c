#include "compiler/check/shader.h"

#include "base/numbers.h"
#include "compiler/front/front.h"

#include <math.h>

int64_t layout_number(Checker *checker, const Node *layout, const char *name, int64_t otherwise) {
  const Node *item = layout_item(layout, name);
  if (!item)
    return otherwise;
  const char *problem = format(checker->c, "%s must be a constant integer from 0 to 2^31 - 1", name);
  ExactInteger value = child(item, 0) ? check_integer(checker, child(item, 0), problem) : -1;
  if (value < 0 || value > INT32_MAX)
    fail(checker->c, item->at, NULL, "%s", problem);
  return (int64_t)value;
}

static const char *key_of(Compilation *c, const Specialization *given) {
  return given->name ? format(c, "'%.100s'", given->name) : format(c, "%lld", (long long)given->id);
}

static const Constant *given_value(Compilation *c, const Specialization *given, const Type *type) {
  const Constant *value = constant_scalar(c, given->type, given->value);
  double real = given->type == TYPE_DOUBLE ? given->value.real : 0;
  if (given->type == TYPE_DOUBLE && type_is_integer(type) && real == floor(real) && fabs(real) < 0x1p63)
    value = constant_convert(c, value, TYPE_INT64);
  bool fits =
      type_is_integer(type)
          ? value->type == TYPE_INT64 && (type == TYPE_UINT64 || type_holds(type, constant_exact(value)))
          : type->shape == SHAPE_SCALAR && (type == TYPE_BOOL) == (given->type == TYPE_BOOL);
  if (!fits || (type->number == NUMBER_FLOAT && isfinite(real) && isinf(number_rounded(type, real))))
    fail_as(c, ERROR_ARGUMENT, (Position){0}, NULL, "the value for the constant %s does not fit its type, %s",
            key_of(c, given), type->name);
  return constant_convert(c, value, type);
}

void apply_specialization(Compilation *c, const TopLevel *top, Symbol *constant) {
  if (top->specialization)
    constant->constant = given_value(c, top->specialization, constant->type);
}

// What one id stands for: any number of constants, and of a workgroup's sides.
typedef struct {
  TopLevel *first;
  const Specialization *given;
} Slot;

typedef struct {
  Checker *checker;
  Table by_key; // the slot for each id in decimal, and for each name
  Text all;     // for a hint
} Slots;

static Slot *slot_for(Slots *slots, int64_t id, const char *name) {
  Compilation *c = slots->checker->c;
  const char *key = format(c, "%lld", (long long)id);
  void **known = slot_of(c, &slots->by_key, key, strlen(key));
  if (!*known) {
    *known = NEW(c, Slot);
    text_add(c, &slots->all, "%s%s (%s)", slots->all.length ? ", " : "its constants are ", key, name);
  }
  return *known;
}

static void give(Slots *slots, const Specialization *given) {
  Compilation *c = slots->checker->c;
  const char *key = given->name ? format(c, "'%s'", given->name) : key_of(c, given);
  Slot *slot = table_find(&slots->by_key, key, strlen(key));
  if (!slot)
    fail_as(c, ERROR_ARGUMENT, (Position){0}, slots->all.text, "the shader has no specialization constant %s",
            key_of(c, given));
  if (slot->given)
    fail_as(c, ERROR_ARGUMENT, (Position){0}, NULL, "%s and %s set the same constant", key_of(c, slot->given),
            key_of(c, given));
  Specialization *kept = NEW(c, Specialization);
  *kept = *given;
  kept->name = given->name ? format(c, "%s", given->name) : NULL;
  slot->given = kept;
}

// Vulkan would leave a side at 1 until its id is set, though a constant with that id had another value.
static uint32_t side_of(Checker *checker, const Node *main, const char *name, const Slot *slot) {
  Compilation *c = checker->c;
  int64_t side = layout_number(checker, main->layout, name, -1);
  const Constant *value = slot && slot->given ? given_value(c, slot->given, TYPE_UINT) : NULL;
  if (!value && side < 0 && slot && slot->first)
    value = use_definition(checker, definition_of(checker, slot->first), main->at).variable->constant;
  side = value ? constant_convert(c, value, TYPE_INT64)->number.integer : side < 0 ? 1 : side;
  if (side < 1 && (!slot || slot->given))
    fail(c, main->layout->at, NULL, "%s must be at least 1", name);
  return (uint32_t)smaller(side < 1 ? 1 : (uint64_t)side, INT32_MAX);
}

void specialize(Checker *checker, const Node *main, const SourceRequest *request) {
  static const char *const SIDES[] = {"local_size_x", "local_size_y", "local_size_z"};
  Compilation *c = checker->c;
  const TopLevels *tops = &checker->declarations->in_order;
  Slots slots = {.checker = checker};
  Slot **of_top = NEW_ARRAY(c, Slot *, tops->count), *of_side[3] = {0};
  for (uint32_t i = 0; i < tops->count; i++) {
    const Node *node = tops->items[i]->node;
    int64_t id = layout_number(checker, node->layout, "constant_id", -1);
    if (id < 0)
      continue;
    if (node->kind != NODE_DECLARATOR || !(node->qualifiers & QUALIFIER_CONST))
      fail(c, node->at, NULL, "only a constant can have a constant_id");
    of_top[i] = slot_for(&slots, id, node->name);
    of_top[i]->first = of_top[i]->first ? of_top[i]->first : tops->items[i];
    const char *key = format(c, "'%s'", node->name);
    *slot_of(c, &slots.by_key, key, strlen(key)) = of_top[i];
  }
  for (int axis = 0; axis < 3; axis++) {
    int64_t id = layout_number(checker, main->layout, format(c, "%s_id", SIDES[axis]), -1);
    of_side[axis] = id < 0 ? NULL : slot_for(&slots, id, SIDES[axis]);
  }
  checker->declarations->is_specialized = slots.all.length > 0;
  for (uint32_t i = 0; i < request->specialization_count; i++)
    give(&slots, &request->specializations[i]);
  for (uint32_t i = 0; i < tops->count; i++) {
    if (!of_top[i])
      continue;
    tops->items[i]->specialization = of_top[i]->given;
    const Symbol *symbol = use_definition(checker, definition_of(checker, tops->items[i]), main->at).variable;
    if (!symbol->constant || symbol->type->shape != SHAPE_SCALAR)
      fail(c, symbol->at, NULL, "a specialization constant is one number or bool, with a constant value");
  }
  for (int axis = 0; axis < 3; axis++)
    checker->tile[axis] = side_of(checker, main, SIDES[axis], of_side[axis]);
  memcpy(checker->declarations->tile, checker->tile, sizeof checker->tile);
}
