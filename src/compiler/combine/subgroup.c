// A result that is used, anywhere: the lanes of a subgroup that want the same element update it once.
#include "compiler/combine/combiner.h"

static bool can_join_lanes(const GpuInfo *device, const Type *type) {
  return has_subgroup_arithmetic(device, type) && device->features[FEATURE_SUBGROUP_BALLOT] &&
         device->features[FEATURE_SUBGROUP_SHUFFLE];
}

static Reason plan(Room *room, const Parameter *parameter, uint32_t length, ParameterShape *shape) {
  (void)shape;
  // In a longer array, lanes that meet are too rare for a CPU to look for them.
  enum { LONGEST_ON_A_CPU = 4 };
  if (!parameter->used.exist || !can_join_lanes(room->device, TYPE_INT))
    return REASON_UNSUITED;
  if (room->device->is_cpu && parameter->mode != MODE_APPEND && length > LONGEST_ON_A_CPU)
    return REASON_UNSUITED;
  if (!room->fills_device && room->signature->own_iterations == 0)
    return REASON_TOO_FEW_CELLS;
  // An invocation that has found a queue full claims no more for its later cells, so it should have many.
  room->merges |= parameter->mode == MODE_APPEND;
  return REASON_NONE;
}

static uint32_t parting_site(Unit *unit, const Inst *use) {
  if (unit->device->quirks.reconverges || unit->device->is_cpu)
    return 0;
  return site_of(unit,
                 new_fault(unit, ERROR_LIMIT, use->at,
                           "this driver keeps a subgroup's lanes apart after a branch, in cell " SHOW_CELL,
                           "compile the kernel with combine = false"));
}

static Inst *rewrite(Builder *b, Inst *use) {
  enum { MOST_ROUNDS = 8 };
  Unit *unit = b->unit;
  const Type *type = use->type;
  Family family = ATOMIC_INFO[use->op].family;
  if (!can_join_lanes(unit->device, type))
    return use;
  Support *support = open_support(unit, "subgroup");
  bind_type(support, "T", type);
  bind_constant(support, "IDENTITY", build_identity(b, family, type)->constant);
  bind_function(support, "join", join_function(unit, family, type));
  bind_function(support, "scan", subgroup_function(unit, "Exclusive", family, type));
  bind_function(support, "reduce", subgroup_function(unit, "", family, type));
  bind_function(support, "fetch", fetch_function(unit, use, type));
  bind_number(support, "ROUNDS", has_fixed_place(use) || unit->device->quirks.loop_cap > 0 ? 1 : MOST_ROUNDS);
  bind_flag(support, "ADDS_ALIKE",
            family == FAMILY_ADD && (use->count == 1 || use->operands[1]->kind == OP_CONSTANT));
  bind_number(support, "SITE", parting_site(unit, use));

  Inst *fits, *element = build_key(b, use, false, &fits), *result = build_temporary(b, build_zero(b, type));
  Builder fitting = build_if(b, fits);
  build_store(
      &fitting, result,
      call_support(&fitting, support, "fetch_together", INSTS(element, family_operand(&fitting, use))));
  return build_load(b, result);
}

static void explain(const ParameterShape *shape, char *words, size_t size) {
  (void)shape;
  snprintf(words, size, "its results are used, and combined across the subgroup");
}

const Combiner SUBGROUP_COMBINER = {"subgroup", plan, .rewrite = rewrite, .explain = explain};
