// Going through the IR, to read it or to change it.
#pragma once

#include "compiler/ir/build.h"

// The next instruction in the order of the text, within `top` and the blocks nested in it.
Inst *next_within(const Block *top, const Inst *inst);

// The body must leave `inst` in its block.
#define FOR_EACH_WITHIN(inst, top) for (Inst * (inst) = (top)->first; inst; (inst) = next_within(top, inst))

// All that `root` can call, and itself, each after those that it calls.
FunctionList functions_from(Unit *unit, Function *root);

// Those of the whole shader, or as many of them as there are yet.
FunctionList all_functions(Unit *unit);

// Those that come from the user's source.
FunctionList user_functions(Unit *unit);

// Takes the replacement of each operand that has one.
void update_operands(Inst *inst);

// Gives the instruction to keep it, another value to replace it, or NULL to remove it. `b` builds before it,
// and what it builds there is not visited. The blocks of an instruction that is kept are visited next.
typedef Inst *Rewriter(Builder *b, Inst *inst, void *data);

void rewrite_block(Unit *unit, Block *block, Rewriter *rewriter, void *data);
void rewrite_functions(Unit *unit, FunctionList functions, Rewriter *rewriter, void *data);

// Takes all replacements within the block, and folds the conditions that they settle.
void fold_conditions(Unit *unit, Block *block);

// Sets `uses` for each instruction in a block of the function.
void count_uses(Function *function);

// Gives each variable that may be written within the block a new mark, and returns it.
uint32_t mark_written(Unit *unit, const Block *block);

typedef struct {
  Unit *unit;
  Table copies;
  bool renews_locals;
} Cloner;

// From now on, copies use `to` where their originals use `from`.
void clone_as(Cloner *cloner, Inst *from, Inst *to);

// What copies use in place of this.
Inst *clone_of(Cloner *cloner, Inst *original);

// Builds a copy, with all that is nested in it.
Inst *clone_inst(Cloner *cloner, Builder *b, Inst *inst);
