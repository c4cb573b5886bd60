// The kernel library: helpers in shaders/library, read when first needed.
#pragma once

#include "compiler/check/internal.h"

const Routine *library_routine(Checker *checker, const char *name, const Type *argument);

// Whether the expression is a value of the library's type Random.
bool is_random(const Checker *checker, const Expr *expr);

// `node` is a method or a field.
Expr *random_member(Checker *checker, const Node *node, Expr *object);
