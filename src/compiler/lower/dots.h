// The functions of GL_EXT_integer_dot_product, as ordinary arithmetic.
#pragma once

#include "compiler/ir/build.h"

// Of two vectors of integers, or of the bytes of two words. A third argument is added, and that sum
// saturates.
Inst *build_integer_dot(Builder *b, const Type *type, uint32_t count, Inst *const *arguments);
