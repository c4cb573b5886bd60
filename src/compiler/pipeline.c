#include "compiler/pipeline.h"

#include "compiler/analyse/analyse.h"
#include "compiler/analyse/dependence.h"
#include "compiler/analyse/effects.h"
#include "compiler/analyse/strands.h"
#include "compiler/combine/combine.h"
#include "compiler/glsl/print.h"
#include "compiler/ir/inspect.h"
#include "compiler/passes/passes.h"
#include "compiler/support/support.h"

#include "base/numbers.h"

// A compilation that is only to find the signature goes on in a small plain shape.
static void start_shape(Unit *unit) {
  if (!unit->shape) {
    Shape *shape = NEW(unit->c, Shape);
    *shape = simple_shape(unit->signature, PLAN_PLAIN);
    unit->shape = shape;
  }
  start_support(unit);
}

static const struct {
  const char *name;
  void (*run)(Unit *unit);
} PASSES[] = {
    // These do not look at the shape, so every shape of a kernel has the same signature.
    {"size", check_size},
    {"fences", drop_idle_fences},
    {"untile", untile},
    {"inline", inline_calls},
    {"simplify", simplify},
    {"leaves", separate_leaves},
    {"hoist", hoist_invariants},
    {"counters", find_counters},
    {"simplify counters", simplify},
    {"fields", split_shared_fields},
    {"prune counters", prune},
    {"guarded", find_guarded_updates},
    {"uses", gather_uses},
    {"ranges", apply_ranges},
    {"simplify ranges", simplify},
    {"prefetch", prefetch_elements},
    {"prune", prune},
    {"strands", study_strands},
    {"extent", measure_extent},
    {"effects", find_effects},
    {"dependence", find_dependence},
    {"tiles", study_barriers},
    {"filling", find_filled_arrays},
    {"waiting", study_waiting},
    {"long loops", find_long_loops},
    {"access", study_access},
    {"resources", study_resources},
    {"ranks", find_ranked_updates},
    {"timing", study_timing},
    {"formula", write_formula},
    {"appends", find_appends},

    {"support", start_shape},
    {"claims", apply_claims},
    {"barriers", check_barriers},
    {"tile loops", find_tile_loops},
    {"version", version_loops},
    {"guards", guard_loops},
    {"strides", step_addresses},
    {"polls", poll_long_loops},
    {"tests", join_tests},
    {"rehearse", rehearse_updates},
    {"combine", combine_atomics},
    {"checks", write_checks},
    {"races", watch_races},
    {"integers", define_integers},
    {"floats", define_floats},
    {"containers", write_containers},
    {"prints", write_prints},
    {"emulate", emulate_atomics},
    {"returns", nest_after_returns},
    {"split", split_at_pauses},
    {"frame", add_frame},
    {"prune frame", prune},
    {"large", move_large_values},
    {"addresses", write_addresses},
    {"quirks", avoid_quirks},
    {"prune all", prune},
    {"features", check_features},
};

#ifdef ENKI_SANITIZED
static const bool ALWAYS_VALIDATES = true;
#else
static const bool ALWAYS_VALIDATES = false;
#endif

const char *run_passes(Unit *unit, const char *dump_after) {
  for (size_t i = 0; i < COUNT_OF(PASSES); i++) {
    PASSES[i].run(unit);
    if (ALWAYS_VALIDATES || dump_after)
      validate_unit(unit, PASSES[i].name);
    if (dump_after && strcmp(dump_after, PASSES[i].name) == 0)
      return dump_unit(unit);
  }
  if (dump_after)
    fail_as(unit->c, ERROR_ARGUMENT, unit->at, NULL, "there is no pass '%.40s'", dump_after);
  return print_glsl(unit);
}
