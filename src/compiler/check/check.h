// Names, types and overloads: from the syntax to the typed tree. A declaration at the top level is checked
// when it is first needed, because its meaning can depend on the kernel's tile.
#pragma once

#include "compiler/check/tree.h"
#include "compiler/source.h"
#include "model/interface.h"

typedef struct Checker Checker;

// What the checkers of one source share. It lives in the compilation that made it, and outlasts theirs.
typedef struct Declarations Declarations;

// Indexes the top level. Of the request it keeps only a copy of the list of structs.
Declarations *declarations_of(Compilation *c, const Syntax *syntax, const SourceRequest *request);

// `kernel` is a NODE_KERNEL of the syntax. If `is_first_time`, the work counts towards the source's limit and
// what it reaches is noted; otherwise `declarations` does not change.
const Routine *check_kernel(Compilation *c, Declarations *declarations, const Node *kernel,
                            bool is_first_time);

// Sets a shader's constants and its tile, before `main` is checked. The members' types are added to `types`.
Interface *check_interface(Compilation *c, Declarations *declarations, const Node *main,
                           const SourceRequest *request, TypeTable *types);

// Checks whatever no kernel has reached, so that its mistakes are reported too.
void check_rest(Compilation *c, Declarations *declarations);

typedef LIST(const Type *) TypeList;

// The structs that the source declares at its top level, in order.
TypeList check_structs(Compilation *c, Declarations *declarations);

// The `external` of each symbol is its FreeName, and any other name is an ERROR_ARGUMENT. The value is given
// `type` unless that is NULL: as by a constructor if it `converts`, and otherwise implicitly.
const Expr *check_lone_expression(Compilation *c, Declarations *declarations, const Node *node,
                                  const FreeName *names, uint32_t name_count, const Type *type,
                                  bool converts);

// What a name stands for that support code uses but does not declare. At most one is set.
typedef struct {
  const Type *type;
  const Constant *constant;
  const Expr *value;      // a constant that may be loose
  Symbol *variable;       // if its type is an array with a count of 0, any integer indexes it
  const Routine *routine; // its parameters are all `in`
} External;

typedef External (*FindExternal)(void *data, const char *name);

// Support code is a source with three differences. `find` is asked about any name that is not declared,
// before GLSL's own are tried. Where the condition of an `if` or a `?:`, or the left of `&&` or `||`, is a
// constant, what it rules out is dropped unchecked. And GLSL's atomic functions take any place.
Checker *support_checker(Compilation *c, Declarations *declarations, FindExternal find, void *data);

// A function with no overloads, a variable, a constant or a struct that the support code declares; or
// nothing.
External check_export(Checker *checker, const char *name);
