#include "compiler/analyse/strands.h"

#include "compiler/analyse/effects.h"
#include "compiler/ir/walk.h"

// Each strand has code and registers of its own.
enum { MOST_STRANDS = 64, LARGEST_MERGED = 128 };
_Static_assert(TYPE_MAX_ATOMIC_SIZE / 4 <= MOST_STRANDS, "one element never has too many");

// What sets indices apart: their remainders by a modulus; their values; or nothing.
enum { BY_VALUE = 0, ALL_ALIKE = 1 };

typedef struct {
  Unit *unit;
  Resource *resource;
  int64_t modulus;
  LIST(Strand *) strands;
  Update *updates; // for each use
} Spinner;

static Inst *index_of(const Inst *atomic) {
  Inst *element = without_fields(atomic->operands[0]);
  return element->kind == OP_PART ? element->operands[1] : NULL;
}

bool has_fixed_place(const Inst *atomic) {
  const Inst *index = index_of(atomic);
  return index ? index->kind == OP_CONSTANT : !is_in_map(atomic->operands[0]);
}

bool has_used_result(const Inst *atomic) {
  return ATOMIC_INFO[atomic->op].family && atomic->uses > 0 && type_is_integer(atomic->type);
}

// An index as `k * modulus + remainder`.
static int64_t modulus_of(const Inst *index, int64_t *remainder) {
  enum { LARGEST_SHIFT = 6 };
  *remainder = 0;
  if (!index || is_integer_constant(index, remainder))
    return index ? BY_VALUE : ALL_ALIKE;
  int64_t constant;
  for (int side = 0; index->kind == OP_BINARY && side < 2; side++) {
    if (!is_integer_constant(index->operands[side], &constant) || constant < 0 || constant > INT32_MAX)
      continue;
    if (index->op == OPERATOR_ADD) {
      int64_t modulus = modulus_of(index->operands[!side], remainder);
      *remainder += constant;
      return modulus;
    }
    if (index->op == OPERATOR_MULTIPLY && constant > 0)
      return constant;
    if (index->op == OPERATOR_SHIFT_LEFT && side == 1 && constant <= LARGEST_SHIFT)
      return (int64_t)1 << constant;
  }
  *remainder = 0;
  return ALL_ALIKE;
}

static int64_t greatest_divisor(int64_t a, int64_t b) {
  return b == 0 ? a : greatest_divisor(b, a % b);
}

static int64_t common_modulus(const Resource *resource) {
  int64_t common = BY_VALUE, remainder;
  for (uint32_t i = 0; i < resource->uses.count; i++) {
    int64_t own = modulus_of(index_of(resource->uses.items[i]), &remainder);
    common = greatest_divisor(common, own);
  }
  return common;
}

static Strand *strand_at(Spinner *s, const Inst *use, uint32_t offset, const Type *type) {
  int64_t index;
  modulus_of(index_of(use), &index);
  index = s->modulus == BY_VALUE ? index : index % s->modulus;
  for (uint32_t i = 0; i < s->strands.count; i++)
    if (s->strands.items[i]->offset == offset && s->strands.items[i]->index == index)
      return s->strands.items[i];
  Strand *strand = NEW(s->unit->c, Strand);
  *strand = (Strand){.offset = offset, .index = index, .type = type};
  PUSH(s->unit->c, s->strands, strand);
  return strand;
}

// Why a use cannot be gathered with others of its kind, or NULL.
static const char *own_obstacle(Spinner *s, const Inst *use, bool commutes) {
  Compilation *c = s->unit->c;
  const char *name = ATOMIC_INFO[use->op].name;
  if (!commutes && use->op == ATOMIC_MERGE)
    return format(c, "merge at %s has effects, or a value of over %d bytes", position_place(c, use->at),
                  LARGEST_MERGED);
  if (!commutes)
    return format(c, "%s at %s does not commute", name, position_place(c, use->at));
  return use->uses > 0 && !use->is_guard
             ? format(c, "the result of %s at %s is used", name, position_place(c, use->at))
             : NULL;
}

static void add_use(Spinner *s, Strand *strand, const Inst *use, Family family, Function *merge) {
  static const char *const NAMES[] = {"merge", "add", "min", "max", "and", "or", "xor"};
  const Inst *first = strand->first_use ? strand->first_use : use;
  bool stores_alike = use->op == ATOMIC_STORE && use->operands[1]->kind == OP_CONSTANT &&
                      use->operands[1] == first->operands[first->count - 1];
  strand->is_steady =
      (first == use || strand->is_steady) && use->op == first->op && (use->op == ATOMIC_LOAD || stores_alike);
  strand->first_use = first;
  if (strand->obstacle || use->is_guard) // the update that it guards has the same strand
    return;
  strand->obstacle = own_obstacle(s, use, family || merge);
  if (!strand->obstacle && (strand->family || strand->merge) &&
      (strand->family != family || strand->merge != merge))
    strand->obstacle =
        format(s->unit->c, "it mixes %s with %s%s at %s", NAMES[strand->family],
               merge && strand->merge ? "another " : "", NAMES[family], position_place(s->unit->c, use->at));
  strand->in_the_way = use;
  strand->family = family;
  strand->merge = merge;
}

// `families` has one for each scalar, or is NULL if the use's own goes for all.
static void add_scalars(Spinner *s, const Inst *use, const Family *families, const Type *type,
                        uint32_t offset, Update *update) {
  for (uint32_t i = 0; i < type->count; i++)
    add_scalars(s, use, families, type_part(type, i), offset + type_part_offset(type, i), update);
  if (type->count > 0)
    return;
  Family family = families ? families[update->count] : ATOMIC_INFO[use->op].family;
  Strand *strand = update->strands[update->count++] =
      family || !families ? strand_at(s, use, offset, type) : NULL;
  if (strand)
    add_use(s, strand, use, family, NULL);
}

static uint32_t field_offset(const Inst *place) {
  return is_field(place) ? field_offset(place->operands[0]) +
                               type_part_offset(place->operands[0]->type,
                                                (uint32_t)place->operands[1]->constant->number.integer)
                         : 0;
}

static void spin_use(Spinner *s, const Inst *use, Update *update, bool may_split) {
  const Inst *place = use->operands[0];
  const Type *type = place->type;
  const Family *families = may_split && use->function ? families_by_field(s->unit, use->function) : NULL;
  *update =
      (Update){.strands = NEW_ARRAY(s->unit->c, Strand *, type_scalar_count(type)), .is_split = families};
  if (families || ATOMIC_INFO[use->op].family) {
    add_scalars(s, use, families, type, field_offset(place), update);
    return;
  }
  bool merges = use->op == ATOMIC_MERGE && type->size <= LARGEST_MERGED && !type_is_large(type) &&
                is_pure_function(s->unit, use->function);
  Strand *strand = update->strands[update->count++] = strand_at(s, use, field_offset(place), type);
  add_use(s, strand, use, FAMILY_NONE, merges ? use->function : NULL);
}

// A whole value's updates can be split only if all can, since any other would see one half done.
static bool can_split(Unit *unit, const Resource *resource) {
  for (uint32_t i = 0; i < resource->uses.count; i++) {
    const Inst *use = resource->uses.items[i];
    if (use->function ? use->uses > 0 || !families_by_field(unit, use->function)
                      : resource->parameter->whole_value)
      return false;
  }
  return true;
}

static const Strand *first_obstructed(const Spinner *s) {
  for (uint32_t i = 0; i < s->strands.count; i++)
    if (s->strands.items[i]->obstacle)
      return s->strands.items[i];
  return NULL;
}

static Spinner spin(Unit *unit, Resource *resource, int64_t modulus, bool may_split) {
  Spinner s = {unit, resource, modulus, .updates = NEW_ARRAY(unit->c, Update, resource->uses.count)};
  for (uint32_t i = 0; i < resource->uses.count && s.strands.count <= MOST_STRANDS; i++)
    spin_use(&s, resource->uses.items[i], &s.updates[i], may_split);
  return s;
}

// Constant indices are told apart so that they get registers, and remainders only if that removes an
// obstacle.
static Spinner best_spinning(Unit *unit, Resource *resource, bool may_split) {
  Spinner alike = spin(unit, resource, ALL_ALIKE, may_split);
  int64_t modulus = common_modulus(resource);
  if (modulus == ALL_ALIKE || (modulus != BY_VALUE && !first_obstructed(&alike)))
    return alike;
  Spinner apart = spin(unit, resource, modulus, may_split);
  return apart.strands.count <= MOST_STRANDS ? apart : alike;
}

static void study_parameter(Unit *unit, Resource *resource) {
  Parameter *parameter = resource->parameter;
  Gatherable *gatherable = &parameter->gatherable;
  Spinner s = best_spinning(unit, resource, can_split(unit, resource));
  const Strand *obstructed = first_obstructed(&s);
  for (uint32_t i = s.strands.count; i-- > 0;)
    if (s.strands.items[i]->obstacle && !s.strands.items[i]->is_steady)
      resource->unsteady = s.strands.items[i];
  if (obstructed) {
    resource->obstructed = obstructed;
    if (parameter->whole_value)
      return;
  }
  gatherable->is_complete = !obstructed;
  gatherable->is_fixed = parameter->mode == MODE_ATOMIC || s.modulus == BY_VALUE;
  for (uint32_t i = 0; i < s.strands.count; i++) {
    Strand *strand = s.strands.items[i];
    strand->number = resource->strands.count;
    if (!strand->obstacle)
      PUSH(unit->c, resource->strands, strand);
  }
  for (uint32_t i = 0; i < resource->uses.count; i++) {
    Inst *use = resource->uses.items[i];
    const Update *update = &s.updates[i];
    uint32_t first = 0;
    while (!update->strands[first])
      first++;
    if (update->strands[first]->obstacle)
      continue;
    use->update = update;
    gatherable->is_guarded |= use->is_guard;
    gatherable->splits_updates |= update->is_split;
  }
}

// A vector's components are updated one by one, and so are fields, which a lock or a swap of the whole would
// not see.
static void choose_style(Unit *unit, Resource *resource) {
  Parameter *parameter = resource->parameter;
  bool is_shared_vector = is_shared_atomic(resource) && parameter->type->shape == SHAPE_VECTOR;
  const char *by_parts = resource->has_fields ? "an operation on a field" : NULL, *whole_value = NULL;
  for (uint32_t i = 0; parameter->type->shape != SHAPE_SCALAR && i < resource->uses.count; i++) {
    const Inst *use = resource->uses.items[i], *place = use->operands[0];
    const AtomicInfo *info = &ATOMIC_INFO[use->op];
    // A tile sums into a shared vector and reads it after a barrier, so its loads and stores suit either
    // style.
    if (is_shared_vector && (use->op == ATOMIC_LOAD || use->op == ATOMIC_STORE))
      continue;
    if (is_field(place) && info->takes == TAKES_ANY && place->type->shape != SHAPE_SCALAR)
      fail(unit->c, use->at, "use it on each scalar field, or on all of the atomic",
           "%s works on a whole atomic or on a scalar field, and this is a field of type %s", info->name,
           place->type->name);
    if (is_field(place))
      by_parts = "an operation on a field";
    else if (info->takes == TAKES_ANY)
      whole_value = info->name;
    else
      by_parts = format(unit->c, "%s, which works on each component,", info->name);
    if (by_parts && whole_value)
      fail(unit->c, use->at, "use fetch_update for both, or two kernels",
           "'%s' cannot take both %s and %s, which works on the whole value", parameter->name, by_parts,
           whole_value);
  }
  parameter->per_component = by_parts;
  parameter->whole_value = whole_value || (is_shared_vector && !by_parts);
}

void study_strands(Unit *unit) {
  FunctionList functions = user_functions(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    count_uses(functions.items[i]);
  for (uint32_t i = 0; i < unit->resources.count; i++) {
    Resource *resource = unit->resources.items[i];
    if (!mode_is_atomic(resource->parameter->mode))
      continue;
    choose_style(unit, resource);
    if (!is_shared_atomic(resource) && !unit->options->as_written && resource->uses.count > 0 &&
        !is_seen_plainly(unit, resource))
      study_parameter(unit, resource);
  }
}
