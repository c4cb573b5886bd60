// A checked expression, as the text of a Term.
#pragma once

#include "compiler/check/tree.h"
#include "compiler/term/term.h"

// Fills in `read`, whose term's text lives in the compilation. `names` are those that the symbols refer to.
void write_term(Compilation *c, const Expr *expr, const FreeName *names, const GpuInfo *device,
                ReadTerm *read);
