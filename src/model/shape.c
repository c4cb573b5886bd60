#include "model/shape.h"

#include "model/records.h"

Shape simple_shape(const Signature *signature, PlanKind kind) {
  static const uint32_t ROW[3] = {64, 1, 1};
  const uint32_t *tile = signature->tiled && signature->tile[0] ? signature->tile : ROW;
  Shape shape = {.kind = kind,
                 .dimensions = tile[2] > 1 ? 3 : 1 + (tile[1] > 1),
                 .width = 1,
                 .unroll = 1,
                 .threads = (uint16_t)(tile[0] * tile[1] * tile[2])};
  for (int axis = 0; signature->tiled && axis < 3; axis++)
    shape.tile[axis] = (uint16_t)tile[axis];
  return shape;
}

void later_shape(const Signature *signature, const Shape *first, Phase phase, Shape *later) {
  memset(later, 0, shape_size(signature));
  later->phase = phase;
  later->dimensions = later->width = later->unroll = 1;
  later->threads = SETTLING_THREADS;
  if (signature->tiled)
    memcpy(later->tile, (uint16_t[]){SETTLING_THREADS, 1, 1}, sizeof later->tile);
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    const ParameterShape *given = &first->parameters[i];
    ParameterShape *own = &later->parameters[i];
    if (given->ledger == LEDGER_NONE || (phase != PHASE_SETTLE && given->ledger != LEDGER_PUSHES))
      continue;
    own->ledger = given->ledger;
    own->is_compact = given->is_compact;
    own->sharing = given->sharing;
    if (given->ledger == LEDGER_PARTIALS) {
      own->strategy = STRATEGY_REGISTER;
      own->slots = (Slots){1, 1};
    }
  }
}
