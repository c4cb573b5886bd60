// The IR as GLSL. By now every instruction is one that GLSL has, so the printer decides nothing but spelling.
#pragma once

#include "compiler/ir/ir.h"

const char *print_glsl(Unit *unit);
