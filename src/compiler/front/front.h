// From text to the syntax tree.
#pragma once

#include "compiler/front/syntax.h"
#include "compiler/source.h"

// Preprocesses and parses. The tree keeps copies of all the text that it needs. Its `structs` are not used.
const Syntax *read_source(Compilation *c, const SourceRequest *request);

// A hint for what programmers of Lua, C or another shading language type by habit, or NULL. It is asked for
// only once the line has failed to compile.
const char *habit_hint(Compilation *c, Position at);
