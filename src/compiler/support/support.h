// Support code: the files of shaders/support, which are in enki's own language and pass through the same
// front end. A file is opened once for each use, and takes its types, sizes and callbacks from the names
// bound there.
//
// A name that a file does not declare is looked for among its bindings, then the unit's, the records and
// numbers of model/records.h, and the declarations of space.glsl and fault.glsl. For any type T, `T_size` is
// its size and `T_at[address]` one in memory.
#pragma once

#include "compiler/ir/build.h"

// Binds what all support code can use. The unit has its shape.
void start_support(Unit *unit);

Support *open_support(Unit *unit, const char *file);

// For a file that needs no bindings of its own, and is opened once.
Support *common_support(Unit *unit, const char *file);

void bind_type(Support *support, const char *name, const Type *type);
void bind_constant(Support *support, const char *name, const Constant *constant);
void bind_flag(Support *support, const char *name, bool value);
void bind_number(Support *support, const char *name, uint32_t value); // as a uint
void bind_variable(Support *support, const char *name, Variable *variable);
void bind_function(Support *support, const char *name, Function *function);

// Lets it use what another file declares.
void bind_exports(Support *support, Support *other);

Function *support_function(Support *support, const char *name);
Variable *support_variable(Support *support, const char *name);
Inst *call_support(Builder *b, Support *support, const char *name, uint32_t count, Inst *const *arguments);

// Calls a function of a common file.
Inst *call_common(Builder *b, const char *file, const char *name, uint32_t count, Inst *const *arguments);

// Has the frame call a function of no parameters.
void add_to_hook(Support *support, Hook hook, const char *name);
