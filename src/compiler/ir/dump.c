#include "compiler/ir/inspect.h"

#include "compiler/ir/walk.h"

#include <ctype.h>
#include <inttypes.h>

static void dump_constant(Compilation *c, Text *text, const Constant *constant) {
  if (constant->type->shape != SHAPE_SCALAR)
    text_add(c, text, "%s(...)", constant->type->name);
  else if (constant->type->number == NUMBER_FLOAT)
    text_add(c, text, "%g", constant->number.real);
  else
    text_add(c, text, "%" PRId64, constant->number.integer);
}

static void dump_value(Compilation *c, Text *text, const Inst *inst) {
  if (inst->kind == OP_CONSTANT)
    dump_constant(c, text, inst->constant);
  else if (inst->kind == OP_VARIABLE)
    text_add(c, text, "%s", inst->variable->name);
  else if (inst->kind == OP_LENGTH)
    text_add(c, text, "length(%s)", inst->variable->name);
  else if (inst->kind == OP_FACT)
    text_add(c, text, "fact(%d, %u)", inst->op, inst->position);
  else if (inst->kind == OP_WORD)
    text_add(c, text, "word(%u)", inst->position);
  else
    text_add(c, text, "%%%u", inst->id);
}

static const char *detail(Compilation *c, const Inst *inst) {
  switch (inst->kind) {
  case OP_UNARY:
  case OP_BINARY:
  case OP_LOOP:
    return OPERATOR_INFO[inst->op].symbol;
  case OP_EXTRACT:
    return format(c, "%u", inst->position);
  case OP_BUILTIN:
    return inst->builtin->name;
  case OP_ATOMIC:
    return ATOMIC_INFO[inst->op].name;
  case OP_CALL:
    return inst->function->name;
  case OP_CASE:
    return inst->constant ? format(c, "%" PRId64, inst->constant->number.integer) : "default";
  default:
    return "";
  }
}

static void dump_block(Compilation *c, Text *text, const Block *block, int indent) {
  for (const Inst *inst = block->first; inst; inst = inst->next) {
    text_add(c, text, "%*s", indent, "");
    if (inst->type)
      text_add(c, text, "%%%u: %s = ", inst->id, inst->type->name);
    for (const char *letter = OP_INFO[inst->kind].name; *letter; letter++)
      text_add(c, text, "%c", tolower(*letter));
    const char *own = detail(c, inst);
    text_add(c, text, "%s%s", *own ? " " : "", own);
    for (uint32_t i = 0; i < inst->count; i++) {
      text_add(c, text, i ? ", " : " ");
      dump_value(c, text, inst->operands[i]);
    }
    text_add(c, text, "\n");
    if (inst->inner[0])
      dump_block(c, text, inst->inner[0], indent + 2);
    if (inst->inner[1] && inst->inner[1]->first) {
      text_add(c, text, "%*selse\n", indent, "");
      dump_block(c, text, inst->inner[1], indent + 2);
    }
  }
}

const char *dump_unit(Unit *unit) {
  Compilation *c = unit->c;
  FunctionList functions = unit->main ? all_functions(unit) : user_functions(unit);
  Text text = {0};
  for (uint32_t i = 0; i < functions.count; i++) {
    const Function *function = functions.items[i];
    text_add(c, &text, "function %s(", function->name);
    for (uint32_t j = 0; j < function->parameters.count; j++) {
      text_add(c, &text, "%s", j ? ", " : "");
      dump_value(c, &text, function->parameters.items[j]);
    }
    text_add(c, &text, ")\n");
    dump_block(c, &text, function->body, 2);
  }
  return text.text;
}
