#pragma once

#include "compiler/compilation.h"

// A hint for what programmers of Lua or C type by habit, or NULL. It is asked for
// only once the line has failed to compile.
const char *habit_hint(Compilation *c, Position at);
