// One atomic: it gathers in a register, then across the subgroup, then in the workgroup's slot.
#include "compiler/combine/slots.h"

// A cell with more turns than this may add any number of values in one step.
enum { MOST_TURNS_IN_A_STEP = 64 };

static Function *subgroup_reduction(const Gathering *g) {
  static const char *const NAMES[] = {
      [FAMILY_ADD] = "subgroupAdd", [FAMILY_MIN] = "subgroupMin", [FAMILY_MAX] = "subgroupMax",
      [FAMILY_AND] = "subgroupAnd", [FAMILY_OR] = "subgroupOr",   [FAMILY_XOR] = "subgroupXor"};
  Function *reduce = new_function(g->unit, "reduce", g->gathered);
  Builder b = builder_in(g->unit, reduce);
  Inst *value = add_parameter(g->unit, reduce, g->gathered);
  build_return(&b, build_builtin(&b, NAMES[g->resource->family], g->gathered, 1, &value));
  return reduce;
}

static void start(Gathering *g) {
  Unit *unit = g->unit;
  const bool *features = unit->device->features;
  add_slots(g, 0, NULL);
  unit->is_exact |= g->is_sum_of_floats && !features[FEATURE_FLOAT64]; // or its compensation would cancel
  Support **registers = g->own = NEW_ARRAY(unit->c, Support *, g->components);
  for (uint32_t i = 0; i < g->components; i++) {
    Support *support = registers[i] = open_support(unit, "register");
    bind_gathering(g, support);
    bind_number(support, "COMPONENT", i);
    bind_function(support, "gather", support_function(g->slots, "gather"));
    bind_function(support, "reduce", subgroup_reduction(g));
    bind_flag(support, "REDUCES",
              features[FEATURE_SUBGROUP_ARITHMETIC] && features[FEATURE_SUBGROUP_VOTE] &&
                  (g->gathered->size == 4 || features[FEATURE_SUBGROUP_EXTENDED_TYPES]));
    bind_flag(support, "IS_SUM_OF_FLOATS", g->is_sum_of_floats);
    bind_flag(support, "COMPENSATES", !features[FEATURE_FLOAT64]);
    bind_type(support, "Total", features[FEATURE_FLOAT64] ? TYPE_DOUBLE : TYPE_FLOAT);
    bind_flag(support, "CELLS_LOOP", unit->extent.iterations > MOST_TURNS_IN_A_STEP);
    add_to_hook(support, HOOK_END_STEP, "end_step");
    add_to_hook(support, HOOK_FINISH_REGISTERS, "finish");
  }
}

static void update(Builder *b, const Gathering *g, Inst *place, Inst *operand) {
  (void)place;
  for (uint32_t i = 0; i < g->components; i++)
    call_support(b, ((Support **)g->own)[i], "take", INSTS(gathered_value(b, g, operand, i)));
}

const Combiner REGISTER_COMBINER = {start, update};
