// An array too large for shared memory: the first elements to be hit get the slots, and the rest run as
// written.
#include "compiler/combine/slots.h"

static void start(Gathering *g) {
  Support *cache = g->own = open_support(g->unit, "cache");
  bind_number(cache, "SLOTS_LOG2", g->shape->slots_log2);
  add_slots(g, 0, support_function(cache, "index_in"));
  add_to_hook(cache, HOOK_INITIALIZE, "initialize");
}

static void update(Builder *b, const Gathering *g, Inst *place, Inst *operand) {
  Builder fitting = build_if(b, build_fits(b, place));
  Inst *slot = call_support(&fitting, g->own, "slot_for", 1, &place->operands[1]);
  Inst *branch = build(&fitting, OP_IF, NULL, INSTS(build_with(&fitting, OPERATOR_GREATER_EQUAL, slot, 0)));
  Builder hit = builder_inside(g->unit, branch, 0), miss = builder_inside(g->unit, branch, 1);
  gather_element(&hit, g, slot, operand);
  build_update(&miss, g, build_element(&miss, place->operands[0], place->operands[1]), operand);
}

const Combiner CACHE_COMBINER = {start, update};
