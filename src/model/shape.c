#include "model/shape.h"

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
