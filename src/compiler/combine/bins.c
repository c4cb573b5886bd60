// An array that fits in shared memory has a slot for each element.
#include "compiler/combine/slots.h"

static void start(Gathering *g) {
  add_slots(g, 1, NULL);
}

// A bad index goes to the spare slot, which is quicker than a branch around the operation.
static void update(Builder *b, const Gathering *g, Inst *place, Inst *operand) {
  Inst *spare = build_integer(b, TYPE_INT, (int64_t)1 << g->shape->slots_log2);
  gather_element(b, g, build_select(b, build_fits(b, place), place->operands[1], spare), operand);
}

const Combiner BINS_COMBINER = {start, update};
