// Queues and maps.
#include "compiler/combine/combine.h"
#include "compiler/passes/passes.h"
#include "compiler/support/memory.h"
#include "compiler/support/support.h"

static Support *open_container(Unit *unit, Resource *resource, const char *file) {
  Support *support = open_support(unit, file);
  bind_type(support, "T", resource->parameter->type);
  bind_variable(support, "start", start_of(unit, resource));
  bind_variable(support, "slots", length_variable(unit, resource));
  return support;
}

static Function *pusher(Unit *unit, Resource *queue) {
  Function **made = (Function **)made_once(unit, "pusher %u", queue->number);
  if (*made)
    return *made;
  const Parameter *parameter = queue->parameter;
  Support *support = open_container(unit, queue, "queue");
  const char *text =
      format(unit->c, "the queue '%s' holds " SHOW_LENGTH " items, and " SHOW_WANTED " were wanted",
             parameter->name);
  bind_number(support, "SITE",
              site_of(unit, new_fault(unit, ERROR_OVERFLOW, queue->uses.items[0]->at, text, NULL)));
  bind_variable(support, "items",
                memory_view(unit, parameter->type, MEMORY_PLAIN, shape_of(unit, queue)->aligned));
  add_to_hook(support, HOOK_REPORT_DROPPED, "report_dropped");
  bool is_staged = shape_of(unit, queue)->strategy == STRATEGY_STAGE;
  return *made = is_staged ? stage_pushes(unit, queue, support) : support_function(support, "push");
}

static Support *map_support(Unit *unit, Resource *map) {
  if (!map->support) {
    map->support = open_container(unit, map, "map");
    bind_type(map->support, "K", map->parameter->key_type);
    const Type *word = type_integer(NUMBER_UNSIGNED, map->parameter->key_type->size);
    bind_type(map->support, "W", word);
    bind_flag(map->support, "IS_ATOMIC", map->parameter->mode == MODE_MAP_ATOMIC);
    bind_variable(map->support, "settled_keys", memory_view(unit, word, MEMORY_READONLY, false));
  }
  return map->support;
}

static Inst *find_slot(Builder *b, Inst *map, Inst *key) {
  return call_support(b, map_support(b->unit, map->variable->resource), "find", 1, &key);
}

static Inst *value_in(Builder *b, Resource *map, Inst *slot) {
  Variable *values = memory_view(b->unit, map->parameter->type, MEMORY_PLAIN, false);
  values->resource = map;
  return build_element(b, values->place,
                       call_support(b, map_support(b->unit, map), "value_address", 1, &slot));
}

// Any operation but a load makes the key.
static Inst *update_in_map(Builder *b, Inst *atomic) {
  Unit *unit = b->unit;
  Inst *entry = atomic->operands[0], *key = entry->operands[1];
  Resource *map = root_of(entry)->resource;
  if (atomic->op == ATOMIC_LOAD) {
    atomic->operands[0] = value_in(b, map, find_slot(b, entry->operands[0], key));
    return atomic;
  }
  const char *text = format(unit->c,
                            "the map '%s' holds " SHOW_LENGTH " keys, and key " SHOW_INDEX
                            " was one too many, in cell " SHOW_CELL,
                            map->parameter->name);
  Inst *site = build_uint(b, site_of(unit, new_fault(unit, ERROR_OVERFLOW, entry->at, text, NULL)));
  Inst *slot = call_support(b, map_support(unit, map), "insert", INSTS(key, site));
  atomic->operands[0] = value_in(b, map, slot);
  return build_guarded(b, build_with(b, OPERATOR_GREATER_EQUAL, slot, 0), atomic);
}

static Inst *rewrite(Builder *b, Inst *inst, void *data) {
  (void)data;
  Inst *first = first_operand(inst);
  switch (inst->kind) {
  case OP_PUSH:
    build_call(b, pusher(b->unit, first->variable->resource), 1, &inst->operands[1]);
    return NULL;
  case OP_CONTAINS:
    return build_binary(b, OPERATOR_LESS_EQUAL, find_slot(b, first, inst->operands[1]),
                        first->variable->resource->length);
  case OP_KEY:
    return is_read_only(first->variable)
               ? value_in(b, first->variable->resource, find_slot(b, first, inst->operands[1]))
               : inst;
  case OP_ATOMIC:
    return first->kind == OP_KEY ? update_in_map(b, inst) : inst;
  default:
    return inst;
  }
}

void write_containers(Unit *unit) {
  rewrite_functions(unit, user_functions(unit), rewrite, NULL);
}
