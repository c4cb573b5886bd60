// The forms of GLSL's functions that devices lack. They are helpers in shaders/library, read when first
// needed.
#include "compiler/check/library.h"

#include "compiler/front/front.h"

static Checker *library_checker(Checker *checker) {
  Compilation *c = checker->c;
  if (!checker->library) {
    SourceRequest request = {.path = "library/bits.glsl", .includes = INCLUDE_EMBEDDED};
    checker->library = NEW(c, Checker);
    *checker->library = (Checker){.c = c,
                                  .declarations = declarations_of(c, read_source(c, &request), &request),
                                  .expression = checker->expression,
                                  .define = checker->define};
  }
  return checker->library;
}

const Routine *library_routine(Checker *checker, const char *name, const Type *argument) {
  Checker *library = library_checker(checker);
  const TopLevels *overloads = &top_name(library->declarations, name)->overloads;
  for (uint32_t i = 0; i < overloads->count; i++) {
    Definition *helper = definition_of(library, overloads->items[i]);
    if (formals_of(library, helper)->type == argument)
      return use_definition(library, helper, helper->top->node->at).routine;
  }
  fail_internally(checker->c, "the library has no %s(%s)", name, argument->name);
}

bool is_random(const Checker *checker, const Expr *expr) {
  TopLevel *top = checker->library ? top_name(checker->library->declarations, "Random")->value : NULL;
  return top && expr->type && !is_reference(expr) &&
         expr->type == definition_of(checker->library, top)->meaning.type;
}

Expr *random_member(Checker *checker, const Node *node, Expr *object) {
  fail(checker->c, node->at, NULL, "%s has no member '%s'", object->type->name, node->name);
}
