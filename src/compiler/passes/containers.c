// Queues and maps, where combining has left them as written.
#include "compiler/support/containers.h"
#include "compiler/passes/passes.h"

// Any operation but a load makes the key.
static Inst *update_in_map(Builder *b, Inst *atomic, Inst *entry) {
  Resource *map = root_of(entry)->resource;
  bool loads = atomic->op == ATOMIC_LOAD;
  Inst *slot = loads ? build_search(b, map, entry->operands[1]) : build_insertion(b, entry);
  atomic->operands[0] = build_fields_like(b, build_value_in(b, map, slot), atomic->operands[0]);
  return loads ? atomic : build_guarded(b, build_with(b, OPERATOR_GREATER_EQUAL, slot, 0), atomic);
}

static Inst *rewrite(Builder *b, Inst *inst, void *data) {
  (void)data;
  Inst *first = first_operand(inst);
  if (!first || !is_place(first) || !root_of(first))
    return inst;
  Resource *resource = root_of(first)->resource;
  switch (inst->kind) {
  case OP_PUSH:
    return build_push_at(b, inst, build_claim(b, resource, build_uint(b, 1)));
  case OP_CONTAINS:
    return build_binary(b, OPERATOR_LESS_EQUAL, build_search(b, resource, inst->operands[1]),
                        resource->length);
  case OP_KEY:
    return is_read_only(first->variable)
               ? build_value_in(b, resource, build_search(b, resource, inst->operands[1]))
               : inst;
  case OP_ATOMIC:
    return without_fields(first)->kind == OP_KEY ? update_in_map(b, inst, without_fields(first)) : inst;
  default:
    return inst;
  }
}

void write_containers(Unit *unit) {
  rewrite_functions(unit, user_functions(unit), rewrite, NULL);
}
