// From text to the syntax tree.
#pragma once

#include "compiler/front/habits.h"
#include "compiler/front/syntax.h"
#include "compiler/source.h"

// Preprocesses and parses. The tree keeps copies of all the text that it needs. Its `structs` are not used.
const Syntax *read_source(Compilation *c, const SourceRequest *request);
