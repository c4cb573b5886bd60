#include "compiler/combine/combine.h"

#include "compiler/combine/slots.h"
#include "compiler/ir/walk.h"

static const Combiner *const COMBINERS[] = {[STRATEGY_REGISTER] = &REGISTER_COMBINER,
                                            [STRATEGY_BINS] = &BINS_COMBINER,
                                            [STRATEGY_CACHE] = &CACHE_COMBINER};

static Inst *rewrite(Builder *b, Inst *inst, void *data) {
  Resource *resource = inst->kind == OP_ATOMIC ? root_of(inst->operands[0])->resource : NULL;
  const ParameterShape *shape = resource ? shape_of(b->unit, resource) : NULL;
  if (!shape || shape->strategy == STRATEGY_DIRECT)
    return inst;
  const Combiner *combiner = COMBINERS[shape->strategy];
  Gathering *g = (Gathering *)data + resource->number;
  if (!g->unit) {
    *g = (Gathering){.unit = b->unit, .resource = resource, .shape = shape};
    combiner->start(g);
  }
  combiner->update(b, g, inst->operands[0], family_operand(b, inst));
  return NULL;
}

void combine_atomics(Unit *unit) {
  rewrite_functions(unit, user_functions(unit), rewrite,
                    NEW_ARRAY(unit->c, Gathering, unit->signature->parameter_count));
}
