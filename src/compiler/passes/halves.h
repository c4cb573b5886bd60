#pragma once

#include "compiler/ir/ir.h"

// The first step of define_floats.
void define_halves(Unit *unit);
