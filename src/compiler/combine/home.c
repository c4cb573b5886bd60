// Where a strand ends up: in its element, or in a ledger that a later dispatch settles.
#include "compiler/combine/gathering.h"

#include "compiler/support/containers.h"
#include "compiler/support/memory.h"
#include "compiler/support/order.h"

// A strand's share of each entry of this call's ledger.
static uint32_t entry_bytes_of(const Gathering *g, const Strand *strand) {
  if (g->shape->ledger == LEDGER_PARTIALS)
    return partial_bytes(g->unit, strand);
  if (g->shape->ledger == LEDGER_NONE || !needs_ledger(g->unit, strand))
    return 0;
  return g->shape->is_compact ? COMPACT_SUM_BYTES : ledger_bytes(g->unit, strand);
}

// Binds ledger, ENTRY_BYTES, and the strand's OFFSET within an entry.
static void bind_ledger(const Gathering *g, Support *support) {
  uint32_t offset = 0;
  for (uint32_t i = 0; i < g->strand->number; i++)
    offset += entry_bytes_of(g, g->resource->strands.items[i]);
  bind_variable(support, "ledger", ledger_of(g->unit, g->resource));
  bind_number(support, "ENTRY_BYTES", entry_bytes(g->resource->parameter, g->shape));
  bind_number(support, "OFFSET", offset);
}

static Support *ledger_support(const Gathering *g) {
  Support **made = (Support **)made_once(g->unit, "ledger %u", g->resource->number);
  if (!*made) {
    *made = open_support(g->unit, "ledger");
    bind_ledger(g, *made);
    bind_flag(*made, "IS_HASHED", g->shape->ledger == LEDGER_HASHED);
    const char *text =
        format(g->unit->c, INTERNAL_FAILURE ": the ledger of '%s' is full", g->resource->parameter->name);
    if (g->shape->ledger == LEDGER_HASHED && g->unit->shape->phase == PHASE_CELLS)
      bind_number(*made, "SITE",
                  site_of(g->unit, new_fault(g->unit, ERROR_LIMIT, g->resource->at, text, NULL)));
    else
      bind_number(*made, "SITE", 0);
    bind_exports(*made, common_support(g->unit, "hash"));
  }
  return *made;
}

static void bind_exact_ledger(const Gathering *g, Support *support) {
  Unit *unit = g->unit;
  const Type *scalar = g->strand->type;
  const Type *limb = type_integer(NUMBER_SIGNED, ledger_bytes(unit, g->strand) / exact_words(scalar));
  Function *stride = new_function(unit, "stride", TYPE_UINT64);
  Builder b = builder_in(unit, stride);
  Inst *entries = build_load(&b, build_part(&b, ledger_of(unit, g->resource)->place, 1));
  build_return(&b, build_with(&b, OPERATOR_MULTIPLY, build_convert(&b, entries, TYPE_UINT64), limb->size));
  bind_limbs(g, support, memory_view(unit, limb, MEMORY_PLAIN, false), stride);
  bind_type(support, "T", scalar);
  bind_casts(unit, support, scalar);
}

static void bind_compact_ledger(const Gathering *g, Support *support) {
  Unit *unit = g->unit;
  Function *add = new_function(unit, "add_at", NULL);
  Builder b = builder_in(unit, add);
  Inst *word = build_element(&b, memory_view(unit, TYPE_UINT64, MEMORY_PLAIN, false)->place,
                             add_parameter(unit, add, TYPE_UINT64));
  build_merge(&b, support_function(support, "with_term"), word, add_parameter(unit, add, g->type));
  bind_function(support, "add_at", add);
}

static Support *open_sum(const Gathering *g) {
  Support *support = open_sink(g,
                               g->shape->is_compact ? "compact"
                               : g->is_exact        ? "exact_ledger"
                                                    : "wide",
                               NULL);
  bind_ledger(g, support);
  bind_function(support, "entry_for", support_function(ledger_support(g), "entry_for"));
  if (g->shape->is_compact)
    bind_compact_ledger(g, support);
  else if (g->is_exact)
    bind_exact_ledger(g, support);
  return support;
}

static Support *open_partials(const Gathering *g) {
  Support *support = open_sink(g, "partials", NULL);
  bind_ledger(g, support);
  bind_function(support, "update", direct_sink(g));
  return support;
}

static Function *element_sink(const Gathering *g) {
  if (g->unit->shape->phase != PHASE_CELLS || entry_bytes_of(g, g->strand) == 0)
    return direct_sink(g);
  return support_function(g->strand->merge ? open_partials(g) : open_sum(g), "take");
}

Function *home_sink(const Gathering *g) {
  Unit *unit = g->unit;
  if (!g->makes_keys_late)
    return element_sink(g);
  Function *sink = new_function(unit, "insert_and_update", NULL);
  Builder b = builder_in(unit, sink);
  Inst *slot = build_call(&b, late_insertion(unit, g->resource), INSTS(add_parameter(unit, sink, g->key)));
  Builder found = build_if(&b, build_with(&b, OPERATOR_GREATER_EQUAL, slot, 0));
  build_call(&found, element_sink(g),
             INSTS(build_convert(&found, slot, TYPE_UINT), add_parameter(unit, sink, g->type)));
  return sink;
}

// Adds a total to its element, with one rounding.
static Function *settling_update(const Gathering *g, Function *with_total) {
  Unit *unit = g->unit;
  Function *update = new_function(unit, "add_total", NULL);
  Builder b = builder_in(unit, update);
  Inst *place = build_strand_place(&b, g, add_parameter(unit, update, TYPE_UINT));
  Inst *total = add_parameter(unit, update, with_total->parameters.items[1]->type);
  if (g->shape->sharing == SHARING_NONE)
    build_store(&b, place, build_call(&b, with_total, INSTS(build_load(&b, place), total)));
  else
    build_merge(&b, with_total, place, total);
  return update;
}

void settle_sums(Unit *unit, const Gathering *strands, uint32_t count) {
  Function *entry = new_function(unit, "settle_entry", NULL);
  Builder b = builder_in(unit, entry);
  Inst *arguments[2];
  for (int i = 0; i < 2; i++)
    arguments[i] = add_parameter(unit, entry, TYPE_UINT);
  for (const Gathering *g = strands; g < strands + count; g++) {
    if (!needs_ledger(unit, g->strand))
      continue;
    Support *sum = open_sum(g);
    bind_function(sum, "update", settling_update(g, support_function(sum, "with_total")));
    call_support(&b, sum, "settle", 2, arguments);
  }
  bind_function(ledger_support(strands), "settle_entry", entry);
  add_to_hook(ledger_support(strands), HOOK_SETTLE, "settle");
}

void settle_partials(const Gathering *g) {
  Support *support = open_partials(g);
  bind_function(support, "gather", g->first);
  add_to_hook(support, HOOK_SETTLE, "settle");
}
