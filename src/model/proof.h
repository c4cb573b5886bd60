// Whether a check can fail often rests only on a call's sizes, lengths and uniforms. The compiler then leaves
// a formula, which the host works out in intervals for each call, and the checks that it proves are not
// compiled.
#pragma once

#include "model/interval.h"

// Each with the fields that it uses. An operand is the number of an earlier step.
typedef enum {
  STEP_CONSTANT, // .interval
  STEP_INPUT,  // .input, of parameter or axis .which; a uniform is of .type, at .offset in the argument block
  STEP_BINARY, // .op on two operands, in .type
  STEP_CONVERT, // to .type
  STEP_MIN,
  STEP_MAX,
  STEP_CLAMP,
  STEP_EITHER,
  STEP_GIVEN,   // the first, where it compares by .op with the second
  STEP_COUNTER, // start, step and bound; .op, .test and .type
  STEP_TURNS,   // the second, times the tests of a counter that crosses the first in steps of the third
  STEP_TOTAL,   // of two counts of updates
  // A claim, number .which: the first is at least 0, and
  STEP_INDEXES, // less than the second
  STEP_DIVIDES, // the second is more than 0
} StepKind;

typedef enum {
  INPUT_UNIFORM,
  INPUT_LENGTH, // or with an .offset from 1, the side along that axis
  INPUT_SIZE,
  INPUT_TILE,
  INPUT_COVERED /* by whole tiles */
} Input;

typedef struct {
  const Type *type;
  Interval interval;
  uint32_t offset;
  uint16_t operands[3];
  uint8_t kind, op, test, input, which;
  uint8_t unused; // so that there is no padding, and steps can be compared as bytes
} Step;

enum { MOST_STEPS = 512, MOST_CLAIMS = 64 };

typedef struct {
  uint32_t count;
  const Step *steps;
  uint16_t updates; // the step that bounds a cell's atomic operations and pushes, or 0
} Formula;

typedef struct {
  uint64_t claims; // a bit for each that holds
  int64_t updates; // INT32_MAX if unknown
} Proof;

Proof prove_claims(Formula formula, Interval (*input)(const void *call, const Step *step), const void *call);
