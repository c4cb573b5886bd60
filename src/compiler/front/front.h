// From text to the syntax tree.
#pragma once

#include "compiler/front/habits.h"
#include "compiler/front/syntax.h"
#include "compiler/source.h"

// Preprocesses and parses. The tree keeps copies of all the text that it needs. Its `structs` are not used.
const Syntax *read_source(Compilation *c, const SourceRequest *request);

// The last item of this name in a layout, which may be NULL; or NULL.
const Node *layout_item(const Node *layout, const char *name);
