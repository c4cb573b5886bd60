#include "compiler/check/internal.h"

#include "base/numbers.h"
#include "compiler/front/front.h"

void refuse_type_name(Checker *checker, const Node *node) {
  Compilation *c = checker->c;
  if (strcmp(node->name, "void") == 0)
    fail(c, node->at, NULL, "only a function's result can be void");
  refuse_if_unsupported(checker, node);
  Suggestion suggestion;
  suggestion_start(&suggestion, node->name);
  offer_visible_names(checker, &suggestion, NAMES_TYPES);
  const char *hint = habit_hint(c, node->at), *near = suggestion_hint(c, &suggestion);
  hint = hint ? hint : foreign_hint(c, node->name);
  if (!hint && !(near && type_named(suggestion.best)))
    hint = format(c,
                  "%s%sdeclare the struct, pass one from enki.struct in the option `use = {%s}`, or give it "
                  "in `define`",
                  near ? near : "", near ? " Or " : "", node->name);
  fail(c, node->at, hint ? hint : near, "'%s' is not a type", node->name);
}

uint32_t check_extent(Checker *checker, const Node *node, const char *what) {
  const char *problem = format(checker->c, "%s must be a constant integer above 0", what);
  ExactInteger size = check_integer(checker, node, problem);
  // Some values of the constants leave an array with nothing to hold, but every type takes some room.
  if (size == 0 && checker->declarations->is_specialized)
    return 1;
  if (size < 1)
    fail(checker->c, node->at, NULL, "%s", problem);
  return (uint32_t)smaller((uint64_t)size, UINT32_MAX);
}

// The length of what is `level` dimensions inside the example, or 0.
static uint32_t example_length(const Expr *example, uint32_t level) {
  for (; example && !example->type && level > 0; level--)
    example = example->operands.count ? example->operands.items[0] : NULL;
  if (!example || !example->type)
    return example ? example->operands.count : 0;
  const Type *type = example->type;
  for (; type->shape == SHAPE_ARRAY && level > 0; level--)
    type = type->element;
  return type->shape == SHAPE_ARRAY ? type->count : 0;
}

typedef struct {
  const NodeList *dimensions;
  uint32_t skipped; // of the outermost
  const Expr *example;
  bool is_unbounded; // the device's own limit applies
} Sizing;

static const Type *sized_type(Checker *checker, const Node *node, Sizing sizing) {
  Compilation *c = checker->c;
  const Type *type = look_up_type(checker, node).type;
  if (!type)
    refuse_type_name(checker, node);
  count_operations(checker, node->at, 1 + sizing.dimensions->count);
  for (uint32_t level = sizing.dimensions->count; level-- > sizing.skipped;) {
    const Node *size = sizing.dimensions->items[level];
    uint32_t count =
        size ? check_extent(checker, size, "an array's size") : example_length(sizing.example, level);
    if (!count)
      fail(c, node->at, NULL, "this array needs a size");
    uint64_t bytes = (uint64_t)type->size * count;
    check_limit(c, node->at, LIMIT_TYPE_BYTES, sizing.is_unbounded && bytes <= INT32_MAX ? 0 : bytes);
    check_limit(c, node->at, LIMIT_NESTING, type->depth);
    type = array_of(c, type, count);
  }
  return type;
}

const Type *check_written_type(Checker *checker, const Node *node, const NodeList *dimensions,
                               const Expr *example) {
  const Type *type = sized_type(checker, node, (Sizing){.dimensions = dimensions, .example = example});
  if (checker->frame.routine)
    refuse_references(checker->c, node->at, type);
  return type;
}

const Type *check_unbounded_type(Checker *checker, const Node *declarator, uint32_t skipped) {
  return sized_type(
      checker, child(declarator, 0),
      (Sizing){.dimensions = &declarator->dimensions, .skipped = skipped, .is_unbounded = true});
}

const Type *check_struct(Checker *checker, const Node *node) {
  Compilation *c = checker->c;
  Field *fields = NEW_ARRAY(c, Field, node->children.count);
  Table seen = {0};
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < node->children.count; i++) {
    const Node *field = node->children.items[i];
    void **slot = slot_of(c, &seen, field->name, strlen(field->name));
    if (*slot)
      fail(c, field->at, NULL, "the field '%s' is declared twice", field->name);
    *slot = &fields[i];
    fields[i] =
        (Field){field->name, check_written_type(checker, child(field, 0), &field->dimensions, NULL), 0};
    check_limit(c, node->at, LIMIT_TYPE_BYTES, bytes += fields[i].type->size);
  }
  const Type *type = or_no_memory(c, type_struct(&c->types, node->name, fields, node->children.count));
  check_limit(c, node->at, LIMIT_TYPE_BYTES, type->size);
  check_limit(c, node->at, LIMIT_NESTING, type->depth);
  return type;
}

void check_can_be_atomic(Compilation *c, Position at, const Type *type) {
  type = type_innermost(type, NULL);
  if (type->grain < 4)
    fail(c, at, "use int, uint or float", "%s cannot be atomic: it has 8- or 16-bit parts", type->name);
  if (!type_can_be_atomic(type))
    fail_as(c, ERROR_LIMIT, at, NULL, "an atomic holds %d bytes at most, and %s has %u", TYPE_MAX_ATOMIC_SIZE,
            type->name, type->size);
}

// ROLE_COUNT if it has none.
static Role role_of(Compilation *c, const Node *declarator) {
  Role found = ROLE_COUNT;
  for (Role role = 0; role < ROLE_COUNT; role++) {
    if (!(declarator->qualifiers >> role & 1))
      continue;
    if (found != ROLE_COUNT)
      fail(c, declarator->at, found == ROLE_IN && role == ROLE_OUT ? "write inout" : NULL,
           "a parameter cannot be both '%s' and '%s'", ROLE_INFO[found].name, ROLE_INFO[role].name);
    found = role;
  }
  return found;
}

static Form form_of(Checker *checker, const Node *declarator, const Type **key_type) {
  if (!declarator->dimensions.count)
    return FORM_ONE;
  const Node *first = declarator->dimensions.items[0];
  if (!first)
    return FORM_ARRAY;
  *key_type = first->kind == NODE_NAME ? look_up_type(checker, first).type : NULL;
  if (*key_type && !type_is_wide_integer(*key_type))
    fail(checker->c, first->at, NULL, "a map's keys are 32- or 64-bit integers, not %s", (*key_type)->name);
  return *key_type ? FORM_MAP : FORM_ONE;
}

static _Noreturn void refuse_unqualified(Compilation *c, const Node *declarator, Form form) {
  const char *type = child(declarator, 0)->name, *name = declarator->name;
  const char *written = format(c, "%s %s", type, name ? name : "x");
  const char *hint =
      form == FORM_ONE
          ? format(c, "`uniform %s` is one value for all cells, and `in %s` this cell's element of a vec",
                   written, written)
          : format(c, "`in %s[]` reads a whole vec, and `atomic %s[]` updates one", written, written);
  fail(c, declarator->at, hint, "the parameter '%s' needs a qualifier", name ? name : type);
}

Formal check_formal(Checker *checker, const Node *declarator, bool is_of_kernel) {
  Compilation *c = checker->c;
  Position at = declarator->at;
  ImageType image;
  if (checker->declarations->is_shader && !declarator->dimensions.count &&
      read_image_type(child(declarator, 0)->name, &image)) {
    Role role = declarator->qualifiers & QUALIFIER_READONLY ? ROLE_IN : ROLE_INOUT;
    return (Formal){image_reference(c, &image), NULL, role, ROLE_INFO[role].modes[FORM_ARRAY], 0};
  }
  Formal formal = {.role = role_of(c, declarator), .axes = declarator->axes};
  Form form = form_of(checker, declarator, &formal.key_type);
  if (formal.role == ROLE_COUNT && is_of_kernel)
    refuse_unqualified(c, declarator, form);
  if (formal.role == ROLE_COUNT || (formal.role == ROLE_UNIFORM && form == FORM_ONE && !is_of_kernel))
    formal.role = ROLE_IN;
  formal.mode = ROLE_INFO[formal.role].modes[form];
  const char *role = ROLE_INFO[formal.role].name, *name = declarator->name ? declarator->name : "xs";
  if (formal.mode == MODE_NONE)
    fail(c, at, NULL, "a parameter that is '%s' cannot be %s", role,
         form == FORM_MAP ? "a map" : "an array with no size");
  if (declarator->qualifiers & QUALIFIER_CONST && !mode_only_reads(formal.mode))
    fail(c, at, NULL, "a parameter cannot be both 'const' and '%s'", role);
  if (declarator->qualifiers & QUALIFIER_SHARED)
    fail(c, at, "declare shared memory above the kernel", "a %s parameter cannot be 'shared'",
         is_of_kernel ? "kernel's" : "function's");

  const Type *element =
      sized_type(checker, child(declarator, 0),
                 (Sizing){.dimensions = &declarator->dimensions, .skipped = form != FORM_ONE});
  bool takes_arrays =
      is_of_kernel ? formal.mode == MODE_UNIFORM : mode_is_per_cell(formal.mode) || form == FORM_ARRAY;
  if (element->shape == SHAPE_ARRAY && !takes_arrays)
    fail(c, at, format(c, "write %s[] for a whole vec: its length comes with it", name),
         "the elements of '%s' cannot be arrays", name);
  if (formal.role == ROLE_ATOMIC)
    check_can_be_atomic(c, at, element);
  formal.type = form == FORM_ONE ? element : array_of(c, element, 0);
  return formal;
}

const Formal *formals_of(Checker *checker, Definition *function) {
  if (function->formals)
    return function->formals;
  const Node *node = function->top->node;
  Formal *formals = NEW_ARRAY(checker->c, Formal, parameter_count(node) + 1);
  Frame outer = enter_top_level(checker, node->at);
  for (uint32_t i = 0; i < parameter_count(node); i++)
    formals[i] = check_formal(checker, node->children.items[FIRST_PARAMETER + i], false);
  leave_top_level(checker, outer);
  return function->formals = formals;
}
