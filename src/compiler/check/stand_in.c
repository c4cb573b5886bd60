#include "compiler/check/stand_in.h"

#include "compiler/check/library.h"

const Routine *library_stand_in(Compilation *c, Table *opened, bool is_support, const Expr *call) {
  const char *name = call->builtin->name;
  const char *file =
      call->operands.count ? library_file(name, type_scalar(call->operands.items[0]->type)) : NULL;
  if (!file)
    return NULL;
  const char *key = format(c, "library %s %d", file, is_support);
  void **library = slot_of(c, opened, key, strlen(key));
  if (!*library)
    *library = new_checker(c, read_library(c, file), false);
  return library_overload(*library, name, call);
}
