// The library's helpers for the forms of functions that devices lack. They are chosen after checking, which
// may yet turn a call on floats into one on doubles.
#pragma once

#include "compiler/check/tree.h"

// For an EXPR_BUILTIN; NULL if devices have it. `opened` keeps the files that have been read. Support code
// gets helpers of its own.
const Routine *library_stand_in(Compilation *c, Table *opened, bool is_support, const Expr *call);
