#include "compiler/support/containers.h"

#include "compiler/support/memory.h"

Support *open_container(Unit *unit, Resource *resource, const char *file) {
  Support *support = open_support(unit, file);
  bind_type(support, "T", resource->parameter->type);
  bind_variable(support, "start", start_of(unit, resource));
  bind_variable(support, "slots", length_variable(unit, resource));
  return support;
}

Support *queue_support(Unit *unit, Resource *queue) {
  if (queue->support)
    return queue->support;
  const Parameter *parameter = queue->parameter;
  Support *support = queue->support = open_container(unit, queue, "queue");
  const char *text =
      format(unit->c, "the queue '%s' holds " SHOW_LENGTH " items, and " SHOW_WANTED " were wanted",
             parameter->name);
  bind_number(support, "SITE",
              site_of(unit, new_fault(unit, ERROR_OVERFLOW, queue->uses.items[0]->at, text, NULL)));
  bind_variable(support, "items",
                memory_view(unit, parameter->type, MEMORY_PLAIN, shape_of(unit, queue)->aligned));
  add_to_hook(support, HOOK_REPORT_DROPPED, "report_dropped");
  return support;
}

Inst *build_claim(Builder *b, Resource *queue, Inst *wanted) {
  return call_support(b, queue_support(b->unit, queue), "try_claim", 1, &wanted);
}

Inst *build_push_at(Builder *b, const Inst *push, Inst *slot) {
  Support *support = queue_support(b->unit, root_of(push->operands[0])->resource);
  Inst *is_kept =
      call_support(b, support, is_try_push(push) ? "try_push_at" : "push_at", INSTS(slot, push->operands[1]));
  return is_try_push(push) ? is_kept : NULL;
}

static bool counts_together(const Unit *unit, const Resource *map) {
  return shape_of(unit, map)->strategy == STRATEGY_CACHE;
}

static Support *map_support(Unit *unit, Resource *map) {
  if (!map->support) {
    map->support = open_container(unit, map, "map");
    bind_type(map->support, "K", map->parameter->key_type);
    const Type *word = type_integer(NUMBER_UNSIGNED, map->parameter->key_type->size);
    bind_type(map->support, "W", word);
    bind_flag(map->support, "IS_ATOMIC", map->parameter->mode == MODE_MAP_ATOMIC);
    bind_flag(map->support, "KEYS_TEAR", word->size == 8 && !has_wide_atomics(unit, false));
    bind_variable(map->support, "settled_keys", memory_view(unit, word, MEMORY_READONLY, false));
    bind_exports(map->support, common_support(unit, "hash"));
    bind_flag(map->support, "COUNTS_TOGETHER", counts_together(unit, map));
  }
  return map->support;
}

Inst *build_search(Builder *b, Resource *map, Inst *key) {
  return call_support(b, map_support(b->unit, map), "find", 1, &key);
}

static uint32_t overflow_site(Unit *unit, const Resource *map, Position at, const char *where) {
  const char *text =
      format(unit->c, "the map '%s' holds " SHOW_LENGTH " keys, and key " SHOW_INDEX " was one too many%s",
             map->parameter->name, where);
  return site_of(unit, new_fault(unit, ERROR_OVERFLOW, at, text, NULL));
}

static uint32_t late_site(Unit *unit, const Resource *map) {
  return overflow_site(unit, map, map->uses.items[0]->at, "");
}

static Inst *insert(Builder *b, Resource *map, Inst *key, uint32_t site) {
  return call_support(b, map_support(b->unit, map), "insert", INSTS(key, build_uint(b, site)));
}

Inst *build_insertion(Builder *b, Inst *entry) {
  Resource *map = root_of(entry)->resource;
  return insert(b, map, entry->operands[1], overflow_site(b->unit, map, entry->at, ", in cell " SHOW_CELL));
}

Function *late_insertion(Unit *unit, Resource *map) {
  Function **made = (Function **)made_once(unit, "late insertion %u", map->number);
  if (!*made) {
    const Type *key = map->parameter->key_type;
    *made = new_function(unit, "insert_late", TYPE_INT);
    Builder b = builder_in(unit, *made);
    Inst *bits = add_parameter(unit, *made, type_integer(NUMBER_UNSIGNED, key->size));
    build_return(&b, insert(&b, map, build_convert(&b, bits, key), late_site(unit, map)));
  }
  return *made;
}

void finish_insertions(Unit *unit, Resource *map) {
  if (!counts_together(unit, map))
    return;
  bind_number(map_support(unit, map), "LATE_SITE", late_site(unit, map));
  add_to_hook(map->support, HOOK_INITIALIZE, "initialize");
  add_to_hook(map->support, HOOK_MERGE, "count_the_rest");
}

Inst *build_value_in(Builder *b, Resource *map, Inst *slot) {
  Variable *values = memory_view(b->unit, map->parameter->type, MEMORY_PLAIN, false);
  values->resource = map;
  return build_element(b, values->place,
                       call_support(b, map_support(b->unit, map), "value_address", 1, &slot));
}
