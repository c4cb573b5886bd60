// A checked expression, as the text of a Term.
#pragma once

#include "compiler/check/tree.h"
#include "compiler/term/term.h"

// Fills in `read`, whose term's text lives in the compilation. The symbols refer to the request's names.
void write_term(Compilation *c, const Expr *expr, const TermRequest *request, const GpuInfo *device,
                ReadTerm *read);
