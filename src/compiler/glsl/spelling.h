// The names of types, constants and variables. Each declares what it needs the first time.
#pragma once

#include "compiler/ir/ir.h"

typedef struct {
  Unit *unit;
  Text declarations; // at the top level
  Text locals;       // of the function that is being printed
  uint32_t declared, declared_here;
} Speller;

const char *spell_type(Speller *s, const Type *type);
const char *spell_field(Speller *s, const Type *type, uint32_t position);
const char *spell_constant(Speller *s, const Constant *constant);
const char *spell_variable(Speller *s, Variable *variable);

// The buffer reference through which a POINTER is used.
const char *spell_pointer(Speller *s, const Inst *pointer);
