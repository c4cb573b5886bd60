// A reproducible kernel may do nothing whose outcome depends on the order in which its cells run.
#include "compiler/analyse/analyse.h"
#include "compiler/analyse/strands.h"

static _Noreturn void refuse(Unit *unit, const Resource *resource, const Inst *use, const char *reason) {
  fail(unit->c, use->at, "accumulate with one operation and ignore its result, or push to a queue",
       "this kernel cannot be reproducible: '%s' depends on timing, because %s", resource->parameter->name,
       reason);
}

// Only loads; or only stores, of one constant.
static bool is_settled(const Resource *resource) {
  const Inst *first = resource->uses.items[0];
  for (uint32_t i = 0; i < resource->uses.count; i++) {
    const Inst *use = resource->uses.items[i];
    bool stores_alike = use->op == ATOMIC_STORE && use->operands[1]->kind == OP_CONSTANT &&
                        use->operands[1] == first->operands[first->count - 1];
    if (use->op != first->op || (use->op != ATOMIC_LOAD && !stores_alike))
      return false;
  }
  return true;
}

// Its loads and stores are like those of any shared memory: barriers keep them from racing.
static void study_shared(Unit *unit, const Resource *resource) {
  Compilation *c = unit->c;
  Family common = FAMILY_NONE;
  for (uint32_t i = 0; i < resource->uses.count; i++) {
    const Inst *use = resource->uses.items[i];
    const AtomicInfo *info = &ATOMIC_INFO[use->op];
    if (unit->has_barriers && (use->op == ATOMIC_LOAD || use->op == ATOMIC_STORE))
      continue;
    if (!info->family || (common && info->family != common))
      refuse(unit, resource, use, format(c, "%s does not commute with its other operations", info->name));
    if (use->uses > 0)
      refuse(unit, resource, use, format(c, "the result of %s is used", info->name));
    if (info->family == FAMILY_ADD && use->type->number == NUMBER_FLOAT)
      refuse(unit, resource, use, format(c, "%s rounds each time in shared memory", info->name));
    common = info->family;
  }
}

void study_timing(Unit *unit) {
  for (uint32_t i = 0; unit->options->reproducible && i < unit->resources.count; i++) {
    const Resource *resource = unit->resources.items[i];
    if (!mode_is_atomic(resource->parameter->mode) || resource->uses.count == 0)
      continue;
    bool makes_keys = !is_settled(resource) || resource->uses.items[0]->op == ATOMIC_STORE;
    if (resource->contains && makes_keys)
      refuse(unit, resource, resource->contains, "contains may come before or after a key is made");
    if (is_settled(resource))
      continue;
    if (is_shared_atomic(resource))
      study_shared(unit, resource);
    else if (resource->obstructed)
      refuse(unit, resource, resource->obstructed->in_the_way, resource->obstructed->obstacle);
  }
}
