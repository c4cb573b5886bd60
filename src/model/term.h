// One element of a vec expression, as a function of an element of each operand. Its numbers stand apart from
// its text, so that terms which differ only in them share a kernel.
#pragma once

#include "gpu/device.h"
#include "model/type.h"

// With what a chain and a built-in add, these stay within a kernel's parameters.
enum { MAX_TERM_OPERANDS = 32, MAX_TERM_NUMBERS = 24 };

typedef struct {
  const Type *type; // a scalar
  Number value;
} TermNumber;

typedef struct {
  const Type *type;
  // In enki's language, with the functions of shaders/algorithms/operators.glsl. The operands are a0, a1 and
  // so on, the numbers k0, k1 and so on, and the element's place is `index`.
  const char *text;
  uint32_t operand_count, number_count;
  const Type *operands[MAX_TERM_OPERANDS]; // each element converts to this implicitly
  TermNumber numbers[MAX_TERM_NUMBERS];
  bool knows_index;
  bool cannot_wait; // it may fault, print or be refused, which must happen at the call that wrote it
} Term;

// A user's struct or field could have the name of a built-in's macro, or of another struct. So a term names a
// struct by this and its Type's address, and a field by this and its position, both in decimal.
#define STRUCT_ALIAS "gl_Struct"
#define FIELD_ALIAS "gl_Field"

// False only if the device surely has what a kernel needs for the type.
static inline bool may_lack_type(const GpuInfo *device, const Type *type) {
  const bool *has = device->features;
  return (!has[FEATURE_FLOAT64] && type->alignment == 8 && !type_has_integers(type)) ||
         (!has[FEATURE_FLOAT16] && type->grain < 4 && !type_has_integers(type)) ||
         (!(has[FEATURE_INT8] && has[FEATURE_INT16]) && type->grain < 4);
}
