#include "gpu/spirv.h"

#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_WORDS = 5, OP_EXECUTION_MODE = 16, OP_CAPABILITY = 17, OP_TYPE_FLOAT = 22 };
enum {
  CAN_FLOAT64 = 10,
  CAN_SUBGROUPS = 61,
  CAN_KEEP_SUBNORMALS = 4464,
  CAN_KEEP_SPECIALS = 4466,
  CAN_ROUND_TO_EVEN = 4467
};
enum {
  MODE_LOCAL_SIZE = 17,
  MODE_KEEP_SUBNORMALS = 4459,
  MODE_KEEP_SPECIALS = 4461,
  MODE_ROUND_TO_EVEN = 4462
};

// SPIR-V's numbers for the capabilities that need an optional feature.
static const struct {
  uint32_t capability;
  Feature feature;
} NEEDS[] = {
    {9, FEATURE_FLOAT16},
    {CAN_FLOAT64, FEATURE_FLOAT64},
    {12, FEATURE_INT64_ATOMICS},
    {22, FEATURE_INT16},
    {39, FEATURE_INT8},
    {62, FEATURE_SUBGROUP_VOTE},
    {63, FEATURE_SUBGROUP_ARITHMETIC},
    {64, FEATURE_SUBGROUP_BALLOT},
    {65, FEATURE_SUBGROUP_SHUFFLE},
    {66, FEATURE_SUBGROUP_SHUFFLE_RELATIVE},
    {67, FEATURE_SUBGROUP_CLUSTERED},
    {68, FEATURE_SUBGROUP_QUAD},
    {4433, FEATURE_INT16},
    {4448, FEATURE_INT8},
};

// The first instruction with this opcode whose operand number `position` is `value`, or NULL.
static const uint32_t *find(const Spirv *spirv, uint32_t opcode, int position, uint32_t value) {
  enum { OP_FUNCTION = 54 }; // all that is looked for comes before the first
  for (const uint32_t *at = spirv->words + HEADER_WORDS; (at[0] & 0xffff) != OP_FUNCTION; at += at[0] >> 16)
    if ((at[0] & 0xffff) == opcode && at[position] == value)
      return at;
  return NULL;
}

static bool needs(const Spirv *spirv, uint32_t capability) {
  return find(spirv, OP_CAPABILITY, 1, capability) != NULL;
}

bool spirv_check_features(const Spirv *spirv, const GpuInfo *device, Error *error) {
  for (size_t i = 0; i < COUNT_OF(NEEDS); i++)
    if (!device->features[NEEDS[i].feature] && needs(spirv, NEEDS[i].capability))
      return FAIL(error, ERROR_LIMIT, "this kernel needs %s, which %s lacks", FEATURE_NAMES[NEEDS[i].feature],
                  device->name);
  return true;
}

bool spirv_uses_subgroups(const Spirv *spirv) {
  return needs(spirv, CAN_SUBGROUPS);
}

// Every compute shader has this instruction. Its operands are the entry point, the mode and the three
// extents.
static const uint32_t *local_size(const Spirv *spirv) {
  return find(spirv, OP_EXECUTION_MODE, 2, MODE_LOCAL_SIZE);
}

uint32_t spirv_threads(const Spirv *spirv) {
  return local_size(spirv)[3];
}

static void insert(Spirv *spirv, size_t at, const uint32_t *instruction) {
  size_t count = instruction[0] >> 16;
  memmove(spirv->words + at + count, spirv->words + at, (spirv->count - at) * sizeof *instruction);
  memcpy(spirv->words + at, instruction, count * sizeof *instruction);
  spirv->count += count;
}

static void add_mode(Spirv *spirv, uint32_t capability, uint32_t mode, uint32_t narrowest, uint32_t widest) {
  insert(spirv, HEADER_WORDS, (const uint32_t[]){2 << 16 | OP_CAPABILITY, capability});
  const uint32_t *place = local_size(spirv), entry_point = place[1];
  for (uint32_t bits = narrowest; bits <= widest; bits *= 2)
    insert(spirv, (size_t)(place - spirv->words),
           (const uint32_t[]){4 << 16 | OP_EXECUTION_MODE, entry_point, mode, bits});
}

static bool is_float_arithmetic(const uint32_t *at) {
  enum {
    OP_EXTENDED = 12,
    OP_NEGATE = 127,
    OP_ADD = 129,
    OP_SUBTRACT = 131,
    OP_MULTIPLY = 133,
    OP_DIVIDE = 136
  };
  enum { EXTENDED_FMA = 50 };
  uint32_t opcode = at[0] & 0xffff;
  return opcode == OP_NEGATE || opcode == OP_ADD || opcode == OP_SUBTRACT || opcode == OP_MULTIPLY ||
         opcode == OP_DIVIDE || (opcode == OP_EXTENDED && at[4] == EXTENDED_FMA);
}

bool spirv_keep_arithmetic(Spirv *spirv) {
  enum { OP_DECORATE = 71, NO_CONTRACTION = 42, DECORATION_WORDS = 3 };
  const uint32_t *words = spirv->words, *end = words + spirv->count, *first = words + HEADER_WORDS;
  while ((first[0] & 0xffff) != OP_DECORATE) // every shader has one, for its push constants
    first += first[0] >> 16;
  // No instruction is shorter than its decoration.
  uint32_t *marked = malloc(2 * spirv->count * sizeof *marked);
  if (!marked)
    return false;
  size_t count = (size_t)(first - words);
  memcpy(marked, words, count * sizeof *marked);
  for (const uint32_t *at = first; at < end; at += at[0] >> 16)
    if (is_float_arithmetic(at)) {
      const uint32_t decoration[] = {DECORATION_WORDS << 16 | OP_DECORATE, at[2], NO_CONTRACTION};
      memcpy(marked + count, decoration, sizeof decoration);
      count += DECORATION_WORDS;
    }
  memcpy(marked + count, first, (size_t)(end - first) * sizeof *marked);
  count += (size_t)(end - first);
  free(spirv->words);
  *spirv = (Spirv){marked, count};
  return true;
}

bool spirv_keep_floats(Spirv *spirv, FloatModes modes) {
  enum { MOST_ADDED = 3 * (2 + 3 * 4) };
  uint32_t *grown = realloc(spirv->words, (spirv->count + MOST_ADDED) * sizeof *grown);
  if (!grown)
    return false;
  spirv->words = grown;
  bool for_halves = modes.defines_halves && find(spirv, OP_TYPE_FLOAT, 2, 16);
  if (modes.keeps_specials)
    add_mode(spirv, CAN_KEEP_SPECIALS, MODE_KEEP_SPECIALS, for_halves ? 16 : 32,
             needs(spirv, CAN_FLOAT64) ? 64 : 32);
  if (for_halves || modes.widest_subnormal > 16)
    add_mode(spirv, CAN_KEEP_SUBNORMALS, MODE_KEEP_SUBNORMALS, 16, modes.widest_subnormal);
  if (for_halves)
    add_mode(spirv, CAN_ROUND_TO_EVEN, MODE_ROUND_TO_EVEN, 16, modes.widest_rounded);
  return true;
}
