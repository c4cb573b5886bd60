#include "compiler/combine/combiner.h"

const Combiner *combiner_of(Strategy strategy) {
  static const Combiner DIRECT = {.name = "direct"};
  static const Combiner *const COMBINERS[STRATEGY_COUNT] = {[STRATEGY_DIRECT] = &DIRECT,
                                                            [STRATEGY_REGISTER] = &REGISTER_COMBINER,
                                                            [STRATEGY_BINS] = &BINS_COMBINER,
                                                            [STRATEGY_NARROW] = &NARROW_COMBINER,
                                                            [STRATEGY_CACHE] = &CACHE_COMBINER,
                                                            [STRATEGY_RUNS] = &RUNS_COMBINER,
                                                            [STRATEGY_STAGE] = &STAGE_COMBINER,
                                                            [STRATEGY_SEQUENCE] = &SEQUENCE_COMBINER,
                                                            [STRATEGY_APPEND] = &APPEND_COMBINER,
                                                            [STRATEGY_RANK] = &RANK_COMBINER,
                                                            [STRATEGY_SUBGROUP] = &SUBGROUP_COMBINER};
  return COMBINERS[strategy];
}

const char *strategy_name(Strategy strategy) {
  return combiner_of(strategy)->name;
}

Reason try_strategy(Strategy strategy, Room *room, const Parameter *parameter, uint32_t length,
                    ParameterShape *shape) {
  uint8_t *chosen = strategy >= STRATEGY_APPEND ? &shape->used_strategy : &shape->strategy;
  Reason reason = *chosen ? REASON_UNSUITED : combiner_of(strategy)->plan(room, parameter, length, shape);
  *chosen = reason == REASON_NONE ? strategy : *chosen;
  return reason;
}

static void add_words(char *line, const char *joint, const char *words) {
  size_t length = strlen(line);
  snprintf(line + length, EXPLANATION_SIZE - length, "%s%s", length ? joint : "", words);
}

const char *combining_obstacle(const Parameter *parameter, const ParameterShape *shape, Reason reason) {
  static const char *const REASONS[] = {[REASON_NONE] = "no strategy suits this device",
                                        [REASON_LIVE] = "it is live",
                                        [REASON_OVERLAPS] = "it overlaps another argument",
                                        [REASON_TOO_LARGE] = "it is too large for shared memory",
                                        [REASON_TOO_FEW_CELLS] = "there are too few cells to gain from it"};
  if (shape->used_strategy ||
      (shape->strategy && !(parameter->obstacle && parameter->gatherable.strands > 0)))
    return NULL;
  return reason == REASON_NONE && parameter->obstacle ? parameter->obstacle : REASONS[reason];
}

void explain_combining(const Parameter *parameter, const ParameterShape *shape, Reason reason,
                       char line[EXPLANATION_SIZE]) {
  const Gatherable *gatherable = &parameter->gatherable;
  const Strategy strategies[] = {shape->strategy, shape->used_strategy};
  char words[EXPLANATION_SIZE / 4];
  line[0] = '\0';
  for (size_t i = 0; i < COUNT_OF(strategies); i++)
    if (strategies[i] != STRATEGY_DIRECT) {
      if (parameter->mode == MODE_APPEND && strategies[i] == shape->used_strategy)
        snprintf(words, sizeof words,
                 "combined: try_push needs its place at once, so a %s claims room together",
                 strategies[i] == STRATEGY_RANK ? "workgroup" : "subgroup");
      else
        combiner_of(strategies[i])->explain(shape, words, sizeof words);
      add_words(line, "; ", words);
    }
  bool is_combined = line[0], is_split = gatherable->splits_updates && shape->sharing == SHARING_NONE;
  const char *obstacle = combining_obstacle(parameter, shape, reason);
  if (obstacle) {
    add_words(line, "; the rest is ", "not combined, because");
    add_words(line, " ", obstacle);
  }
  if (is_split)
    add_words(line, "; ", "each field is updated by itself");
  if (shape->ledger == LEDGER_DENSE || shape->ledger == LEDGER_HASHED) {
    add_words(line, "; ",
              shape->is_compact      ? "summed in 64 bits"
              : gatherable->is_exact ? "summed exactly"
                                     : "summed as doubles");
    add_words(line, ", ", shape->ledger == LEDGER_HASHED ? "in a hashed ledger" : "in a ledger");
    add_words(line, " ", "that a second dispatch rounds");
  } else if (shape->ledger == LEDGER_PARTIALS) {
    add_words(line, ", ", "in a second dispatch");
  } else if (!is_combined && !is_split && (parameter->takes_locks || parameter->retries)) {
    add_words(line, "; ",
              parameter->takes_locks ? "each operation takes a lock" : "emulated with integer atomics");
  }
}
