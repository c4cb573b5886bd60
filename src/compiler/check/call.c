// Choosing among overloads, as GLSL does: the winner suits each argument at least as well as any rival.
#include "compiler/check/library.h"

#include "base/numbers.h"

void check_argument_count(Compilation *c, const Node *node, uint32_t given, uint32_t wanted) {
  if (given != wanted)
    fail(c, node->at, NULL, "%s takes %u argument%s, not %u", node->name, wanted, wanted == 1 ? "" : "s",
         given);
}

static const Routine *external_routine(Checker *checker, const Node *node) {
  return checker->find ? look_up_type(checker, node).routine : NULL;
}

bool is_function(Checker *checker, const Node *node) {
  return declares_function(checker, node->name) || external_routine(checker, node) ||
         visible_form(checker, node->name) || names_random(checker, node->name);
}

static uint8_t axes_of(const Expr *argument) {
  return is_grid(argument) ? argument->symbol->axes : 0;
}

static Rank by_name_rank(const Formal *formal, const Expr *argument) {
  const Type *type = argument->type;
  if (is_atomic(argument) != mode_is_atomic(formal->mode) ||
      is_queue(argument) != (formal->mode == MODE_APPEND) ||
      (is_map(argument) ? argument->symbol->key_type : NULL) != formal->key_type ||
      (formal->axes && formal->axes != axes_of(argument)))
    return RANK_NONE;
  if (type != formal->type &&
      !(mode_is_array(formal->mode) && type->shape == SHAPE_ARRAY && type->element == formal->type->element))
    return RANK_NONE;
  if (formal->mode == MODE_ARRAY_OUT && (!argument->root || argument->root->why_read_only))
    return RANK_FALLBACK; // to be refused with its reason
  return type == formal->type && formal->axes == axes_of(argument) ? RANK_EXACT : RANK_PROMOTION;
}

static Rank argument_rank(const Formal *formal, const Expr *argument) {
  if (!argument->type)
    return RANK_NONE;
  if (mode_is_by_name(formal->mode))
    return by_name_rank(formal, argument);
  if (is_reference(argument))
    return RANK_NONE;
  if (formal->role == ROLE_INOUT)
    return formal->type == argument->type ? RANK_EXACT : RANK_NONE;
  if (formal->role != ROLE_OUT)
    return value_rank(argument, formal->type);
  Rank rank = type_rank(formal->type, argument->type);
  return rank == RANK_PROMOTION ? RANK_CONVERSION : rank;
}

// 0 if it takes the arguments, 1 if only as a last resort, and 2 if not.
static int tier_of(const Candidate *candidate, const Expr *call) {
  Rank worst = RANK_EXACT;
  for (uint32_t i = 0; i < call->operands.count; i++)
    worst = (Rank)larger(worst, argument_rank(&candidate->formals[i], call->operands.items[i]));
  return (worst >= RANK_FALLBACK) + (worst == RANK_NONE);
}

static bool is_better_somewhere(const Candidate *one, const Candidate *other, const Expr *call) {
  for (uint32_t i = 0; i < call->operands.count; i++) {
    const Formal *own = &one->formals[i], *rival = &other->formals[i];
    Rank rank = argument_rank(own, call->operands.items[i]),
         rival_rank = argument_rank(rival, call->operands.items[i]);
    if (rank < rival_rank ||
        (rank == rival_rank && own->role == ROLE_IN && type_scalar(own->type) == TYPE_FLOAT &&
         type_scalar(rival->type) == TYPE_DOUBLE))
      return true;
  }
  return false;
}

// Keeps only the candidates of the best tier, and none if none takes the arguments.
static void keep_viable(Checker *checker, const Expr *call) {
  uint32_t kept = 0;
  int best_tier = 1;
  for (uint32_t i = 0; i < checker->candidates.count; i++) {
    int tier = tier_of(&checker->candidates.items[i], call);
    if (tier < best_tier) {
      best_tier = tier;
      kept = 0;
    }
    if (tier == best_tier)
      checker->candidates.items[kept++] = checker->candidates.items[i];
  }
  checker->candidates.count = kept;
}

// A helper wins a tie with one of GLSL's functions. Two generic forms tie only where they are the same.
static bool may_tie(const Candidate *best, const Candidate *rival) {
  return rival->form && (!best->form || best->form->scalars);
}

// NULL if there is no one best. Helpers are listed first.
static const Candidate *best_candidate(const Checker *checker, const Expr *call) {
  const Candidate *first = checker->candidates.items, *end = first + checker->candidates.count, *best = first;
  for (const Candidate *rival = first + 1; rival < end; rival++)
    if (is_better_somewhere(rival, best, call) && !is_better_somewhere(best, rival, call))
      best = rival;
  for (const Candidate *rival = first; rival < end; rival++)
    if (rival != best && (is_better_somewhere(rival, best, call) ||
                          (!may_tie(best, rival) && !is_better_somewhere(best, rival, call))))
      return NULL;
  return best;
}

static void add_external(Checker *checker, const Routine *routine) {
  Formal *formals = NEW_ARRAY(checker->c, Formal, routine->parameters.count + 1);
  for (uint32_t i = 0; i < routine->parameters.count; i++)
    formals[i] = (Formal){routine->parameters.items[i]->type, NULL, ROLE_IN, MODE_CELL_IN, 0};
  PUSH(checker->c, checker->candidates, ((Candidate){.external = routine, .formals = formals}));
}

static bool could_take(const TopLevel *overload, const Expr *call) {
  return !overload->opaque && parameter_count(overload->node) == call->operands.count;
}

static void gather_helpers(Checker *checker, const TopLevels *helpers, const Expr *call) {
  // A parameter's size can hold a call, which would use the same list.
  for (uint32_t i = 0; i < helpers->count; i++)
    if (could_take(helpers->items[i], call))
      formals_of(checker, definition_of(checker, helpers->items[i]));
  checker->candidates.count = 0;
  for (uint32_t i = 0; i < helpers->count; i++)
    if (could_take(helpers->items[i], call)) {
      Definition *definition = definition_of(checker, helpers->items[i]);
      PUSH(checker->c, checker->candidates,
           ((Candidate){.definition = definition, .formals = definition->formals}));
    }
}

// A helper that takes the arguments, even as a last resort, wins over the library's forms for doubles.
static void drop_library_rivals(Checker *checker, const Expr *call) {
  bool has_helper = false;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < checker->candidates.count; i++) {
    const Candidate *candidate = &checker->candidates.items[i];
    has_helper |= candidate->definition && tier_of(candidate, call) < 2;
    if (!has_helper || !candidate->form || !candidate->returns ||
        type_scalar(candidate->returns) != TYPE_DOUBLE ||
        !library_file(candidate->form->builtin.name, TYPE_DOUBLE))
      checker->candidates.items[kept++] = *candidate;
  }
  checker->candidates.count = kept;
}

static void gather_candidates(Checker *checker, const Node *node, const Expr *call) {
  const Routine *external = external_routine(checker, node);
  gather_helpers(checker, &top_name(checker->declarations, node->name)->overloads, call);
  if (!external)
    add_builtin_candidates(checker, node->name, call);
  else if (external->parameters.count == call->operands.count)
    add_external(checker, external);
  drop_library_rivals(checker, call);
}

static const char *formal_text(Compilation *c, const Formal *formal) {
  const char *type =
      formal->key_type ? format(c, "%s[%s]", formal->type->element->name, formal->key_type->name)
      : formal->axes   ? format(c, "%s[%.*s]", formal->type->element->name, formal->axes - 1, ",,")
                       : formal->type->name;
  return formal->mode == MODE_CELL_IN ? type : format(c, "%s %s", ROLE_INFO[formal->role].name, type);
}

static const char *argument_types(Compilation *c, const Expr *call) {
  Text text = {0};
  text_add(c, &text, "(");
  for (uint32_t i = 0; i < call->operands.count && i < MAX_PARAMETERS; i++) {
    const Expr *argument = call->operands.items[i];
    Formal like = {argument->type, is_map(argument) ? argument->symbol->key_type : NULL,
                   is_atomic(argument) ? ROLE_ATOMIC : ROLE_APPEND,
                   is_atomic(argument) || is_queue(argument) ? MODE_NONE : MODE_CELL_IN, axes_of(argument)};
    text_add(c, &text, "%s%s", i ? ", " : "", argument->type ? formal_text(c, &like) : "void");
  }
  text_add(c, &text, ")");
  return text.text;
}

enum { MOST_SHOWN = 8 };

static void describe_helper(Checker *checker, Text *text, Definition *helper) {
  const Node *node = helper->top->node;
  const Formal *formals = formals_of(checker, helper);
  text_add(checker->c, text, "%s(", node->name);
  for (uint32_t i = 0; i < parameter_count(node); i++)
    text_add(checker->c, text, "%s%s", i ? ", " : "", formal_text(checker->c, &formals[i]));
  text_add(checker->c, text, ")");
}

static const char *signatures_hint(Checker *checker, const Node *node) {
  Compilation *c = checker->c;
  const TopName *name = top_name(checker->declarations, node->name);
  Text text = {0};
  for (uint32_t i = 0, shown = 0; i < name->overloads.count && shown <= MOST_SHOWN; i++) {
    if (name->overloads.items[i]->opaque)
      continue;
    text_add(c, &text, "%s%s", text.length ? "; " : "there is ", shown == MOST_SHOWN ? "..." : "");
    if (shown++ < MOST_SHOWN)
      describe_helper(checker, &text, definition_of(checker, name->overloads.items[i]));
  }
  const BuiltinForm *first = visible_form(checker, node->name);
  for (const BuiltinForm *form = first; form; form = next_form(form)) {
    text_add(c, &text, "%s", text.length ? "; " : "there is ");
    describe_form(c, &text, form);
  }
  if (first && strpbrk(first->signature, "TN"))
    text_add(c, &text, " (a type with N has N components)");
  return text.text;
}

// Says more than that nothing fits, where a helper has no overloads.
static void refuse_only_helper(Checker *checker, const Node *node, const Expr *call, TopLevel *only) {
  Compilation *c = checker->c;
  if (only->opaque)
    fail(c, node->at, foreign_hint(c, only->opaque->name), "'%s' cannot be called: it needs a %s", node->name,
         only->opaque->name);
  uint32_t wanted = parameter_count(only->node);
  if (wanted != call->operands.count)
    fail(c, node->at, signatures_hint(checker, node), "'%s' takes %u argument%s, not %u", node->name, wanted,
         wanted == 1 ? "" : "s", call->operands.count);
  const Formal *formals = formals_of(checker, definition_of(checker, only));
  for (uint32_t i = 0; i < wanted; i++) {
    Expr *argument = call->operands.items[i];
    if (!mode_is_by_name(formals[i].mode))
      as_value(c, argument);
    else if (argument_rank(&formals[i], argument) == RANK_NONE)
      fail(c, argument->at, format(c, "this call gives it %s", argument_types(c, call)),
           "argument %u of '%s' must name a parameter or a shared variable that is `%s`", i + 1, node->name,
           formal_text(c, &formals[i]));
  }
}

static _Noreturn void refuse_call(Checker *checker, const Node *node, const Expr *call) {
  const TopName *name = top_name(checker->declarations, node->name);
  if (name->overloads.count == 1 && !visible_form(checker, node->name))
    refuse_only_helper(checker, node, call, name->overloads.items[0]);
  for (uint32_t i = 0; !name->overloads.count && i < call->operands.count; i++)
    as_value(checker->c, call->operands.items[i]);
  fail(checker->c, node->at, signatures_hint(checker, node),
       "no function '%s' takes arguments of these types: %s", node->name, argument_types(checker->c, call));
}

// A library may call a function that it leaves to its user. That is a mistake only once a kernel needs it.
static const Candidate *choose_prototype(Checker *checker, const Node *node, const Expr *call) {
  gather_helpers(checker, &top_name(checker->declarations, node->name)->prototypes, call);
  keep_viable(checker, call);
  if (!checker->candidates.count)
    refuse_call(checker, node, call);
  if (!checker->will_not_run)
    fail(checker->c, node->at, NULL, "'%s' is declared, but has no body", node->name);
  const Candidate *best = best_candidate(checker, call);
  return best ? best : checker->candidates.items; // a prototype may be repeated
}

Expr *resolve_call(Checker *checker, const Node *node, Expr *call) {
  Compilation *c = checker->c;
  if (names_random(checker, node->name))
    return random_call(checker, call);
  gather_candidates(checker, node, call);
  keep_viable(checker, call);
  const Candidate *best =
      checker->candidates.count ? best_candidate(checker, call) : choose_prototype(checker, node, call);
  if (!best)
    fail(c, node->at,
         format(c, "convert the arguments to the types of one: %s", signatures_hint(checker, node)),
         "this call could mean more than one '%s', with %s", node->name, argument_types(c, call));
  for (uint32_t i = 0; i < call->operands.count; i++) {
    const Formal *formal = &best->formals[i];
    Expr **argument = &call->operands.items[i];
    if (formal->mode == MODE_CELL_IN)
      *argument = with_scalar(c, *argument, type_scalar(formal->type));
    else if (!mode_only_reads(formal->mode))
      as_target(c, *argument);
  }
  if (best->form)
    return finish_builtin_call(checker, call, best);
  call->routine =
      best->external ? best->external : use_definition(checker, best->definition, node->at).routine;
  call->type = call->routine->returns;
  refuse_copied_random(checker, call);
  return call;
}
