// A reproducible kernel may do nothing whose outcome depends on the order in which its cells run.
#include "compiler/analyse/analyse.h"
#include "compiler/analyse/strands.h"
#include "compiler/ir/walk.h"

#define REFUSAL "this kernel cannot be reproducible: '%s' depends on timing, because "

static _Noreturn void refuse(Unit *unit, const Resource *resource, const Inst *use, const char *reason) {
  fail(unit->c, use->at, "accumulate with one operation and ignore its result, or push to a queue",
       REFUSAL "%s", resource->parameter->name, reason);
}

// A shared atomic between two barriers may take loads, or stores, or one family. `met` has a bit for each of
// those that may have come since the last.
enum { MET_LOAD = 1 << (FAMILY_XOR + 1), MET_STORE = MET_LOAD << 1 };

static unsigned meet(Unit *unit, const Resource *resource, const Inst *use, unsigned met) {
  Compilation *c = unit->c;
  const AtomicInfo *info = &ATOMIC_INFO[use->op];
  unsigned own = use->op == ATOMIC_LOAD ? MET_LOAD : use->op == ATOMIC_STORE ? MET_STORE : 1U << info->family;
  if (own == 1 << FAMILY_NONE)
    refuse(unit, resource, use, format(c, "%s does not commute", info->name));
  if (met & ~own)
    refuse(unit, resource, use, format(c, "no barrier keeps %s apart from its other operations", info->name));
  if (info->family && use->uses > 0)
    refuse(unit, resource, use, format(c, "the result of %s is used", info->name));
  if (info->family == FAMILY_ADD && use->type->number == NUMBER_FLOAT)
    refuse(unit, resource, use, format(c, "%s rounds each time in shared memory", info->name));
  return own;
}

static unsigned study_shared(Unit *unit, const Resource *resource, const Block *block, unsigned met) {
  for (const Inst *inst = block->first; inst; inst = inst->next) {
    if (is_tile_barrier(inst))
      met = 0;
    else if (inst->kind == OP_ATOMIC && root_of(inst->operands[0])->resource == resource)
      met = meet(unit, resource, inst, met);
    else if (inst->kind == OP_CALL)
      met = study_shared(unit, resource, inst->function->body, met);
    unsigned before = met;
    for (int i = 0; i < count_blocks(inst); i++)
      met |= study_shared(unit, resource, inst->inner[i], before);
    if (inst->kind == OP_LOOP && met != before) // one turn follows another
      met |= study_shared(unit, resource, inst->inner[0], met);
  }
  return met;
}

static bool rounds(const Inst *inst) {
  if (!inst->type || inst->type->number != NUMBER_FLOAT)
    return false;
  bool picks = is_builtin(inst, "min") || is_builtin(inst, "max") || is_builtin(inst, "clamp") ||
               is_builtin(inst, "abs");
  return inst->kind == OP_BINARY || (inst->kind == OP_BUILTIN && !picks);
}

static bool is_rounded(const Inst *inst, uint32_t mark) {
  return inst->mark == mark || (is_place(inst) && root_of(inst) && root_of(inst)->mark == mark);
}

// Marks the values and variables that hold something rounded, and the function if its caller gets one. A
// comparison of them is not rounded. Gives whether it marked a new variable.
static bool spread_rounding(Function *function, uint32_t mark) {
  bool spreads = false;
  FOR_EACH_WITHIN (inst, function->body) {
    bool rounded = rounds(inst) || (inst->kind == OP_CALL && inst->function->mark == mark);
    for (uint32_t i = 0; i < inst->count; i++)
      rounded |= is_rounded(inst->operands[i], mark);
    if (!rounded)
      continue;
    if (inst->type && inst->type->number != NUMBER_BOOL)
      inst->mark = mark;
    if (inst->kind == OP_RETURN)
      function->mark = mark;
    for (uint32_t i = 0; may_write_operands(inst) && i < inst->count; i++) {
      Variable *written = is_place(inst->operands[i]) ? root_of(inst->operands[i]) : NULL;
      if (!written)
        continue;
      spreads |= written->mark != mark;
      written->mark = mark;
      if (written->is_parameter)
        function->mark = mark;
    }
  }
  return spreads;
}

// Arithmetic on floats is not associative to the last bit, so a merge that keeps its result depends on the
// order of its values. One that is split by fields has exact sums instead.
static void study_merge(Unit *unit, const Resource *resource, const Inst *use) {
  if (use->kind != OP_ATOMIC || use->op != ATOMIC_MERGE || (use->update && use->update->is_split))
    return;
  FunctionList functions = functions_from(unit, use->function);
  uint32_t mark = new_mark(unit);
  for (uint32_t i = 0; i < functions.count; i++)
    while (spread_rounding(functions.items[i], mark)) {
    }
  if (use->function->mark == mark)
    fail(unit->c, use->at, "keep sums with fetch_add, which is exact here, and work out the rest from them",
         REFUSAL "merge's function rounds floats", resource->parameter->name);
}

void study_timing(Unit *unit) {
  for (uint32_t i = 0; unit->options->reproducible && i < unit->resources.count; i++) {
    const Resource *resource = unit->resources.items[i];
    for (uint32_t j = 0; j < resource->uses.count; j++)
      if (is_try_push(resource->uses.items[j]) && resource->uses.items[j]->uses > 0)
        refuse(unit, resource, resource->uses.items[j], "the result of try_push is used");
    if (!mode_is_atomic(resource->parameter->mode) || resource->uses.count == 0)
      continue;
    if (resource->contains && is_ever_changed(resource))
      refuse(unit, resource, resource->contains, "contains may come before or after a key is made");
    if (is_shared_atomic(resource))
      study_shared(unit, resource, unit->body->body, 0);
    else if (resource->unsteady)
      refuse(unit, resource, resource->unsteady->in_the_way, resource->unsteady->obstacle);
    for (uint32_t j = 0; j < resource->uses.count; j++)
      study_merge(unit, resource, resource->uses.items[j]);
  }
}
