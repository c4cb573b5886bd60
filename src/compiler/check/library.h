// The kernel library: helpers in shaders/library, read when first needed.
#pragma once

#include "compiler/check/internal.h"

const Routine *library_routine(Checker *checker, const char *name, const Type *argument);
