// Integers that move by a fixed stride for each step of a loop's counter, as 32-bit arithmetic has it.
#pragma once

#include "compiler/ir/build.h"

// Whether a value is made before the loop.
bool is_from_outside(const Inst *inst, const Inst *loop);

// Whether a loop's counter, of 32 bits, adds or subtracts a step, with that and its start from outside
// `nest`.
bool steps_evenly(const Inst *loop, const Inst *nest);

// Whether a value is a sum of such counters, each times something from outside `nest`. `counts` says which
// loops may be among them.
bool is_affine(const Inst *inst, const Inst *nest, bool (*counts)(const Inst *loop, const Inst *nest));

// For an affine value, as an int: what it is in the first turn; or with `along`, how far it moves when that
// loop's counter goes up by 1. `b` builds before the nest.
Inst *build_affine(Builder *b, Inst *inst, const Inst *nest, const Inst *along);
