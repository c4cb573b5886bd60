// The IR: typed values that are each made once, variables that are loaded and stored, and structured control
// flow. Instructions run in the order of their block, and a value can be used in the rest of its block and in
// the blocks nested there.
#pragma once

#include "compiler/check/tree.h"
#include "compiler/source.h"
#include "model/shape.h"
#include "os/extensions.h"

typedef struct Inst Inst;
typedef struct Function Function;
typedef struct Resource Resource;
typedef struct Support Support;
typedef struct Strand Strand;
typedef struct Update Update;

// The name, the class and the number of operands, or -1 if that varies. A FREE one is in no block, and has
// one value throughout a cell's run of a function. A PLACE names memory, and does nothing by itself.
#define OPS(X)                                                                                               \
  X(CONSTANT, FREE, 0)                                                                                       \
  X(PARAMETER, FREE, 0)                                                                                      \
  X(FACT, FREE, 0)     /* a scalar; .position is its axis */                                                 \
  X(LENGTH, FREE, 0)   /* of .variable, a resource; or with a .position from 1, its side along that axis */  \
  X(WORD, FREE, 0)     /* number .position of the push constants */                                          \
  X(VARIABLE, FREE, 0) /* a place too */                                                                     \
  X(UNARY, PURE, 1)    /* this and the next five work on each component of scalars and vectors */            \
  X(BINARY, PURE, 2)                                                                                         \
  X(CONVERT, PURE, 1)                                                                                        \
  X(BITCAST, PURE, 1)    /* between a float and the unsigned integer of its size */                          \
  X(SELECT, PURE, 3)     /* condition, if true, if false */                                                  \
  X(CONSTRUCT, PURE, -1) /* a value for each part */                                                         \
  X(EXTRACT, PURE, 1)    /* the part at .position */                                                         \
  X(BUILTIN, PURE, -1)   /* but not pure if it has outputs, or asks other lanes */                           \
  X(PART, PLACE, -1)     /* place, index, and the result of its CHECK if it has one */                       \
  X(KEY, PLACE, 2)       /* map, key */                                                                      \
  X(POINTER, PLACE, 1)   /* address */                                                                       \
  X(LOAD, READ, 1)                                                                                           \
  X(STORE, EFFECT, 2)                                                                                        \
  X(ATOMIC, EFFECT, -1) /* place, operands; .function gives the next value, if it takes one */               \
  X(PUSH, EFFECT, 2)    /* queue, item; for try_push, whether it was kept */                                 \
  X(CONTAINS, READ, 2)                                                                                       \
  X(SYNCHRONIZE, EFFECT, 0)                                                                                  \
  X(CHECK, EFFECT, 2)  /* index, length: whether it fits; .fault if not, unless NULL */                      \
  X(ASSERT, EFFECT, 1) /* .fault unless it holds */                                                          \
  X(PRINT, EFFECT, -1) /* the text of .fault is its format */                                                \
  X(CALL, EFFECT, -1)                                                                                        \
  X(IF, CONTROL, 1)                                                                                          \
  X(LOOP, CONTROL, -1)  /* with a start and a step it is a value, its counter, which each turn `op`s */      \
  X(SWITCH, CONTROL, 1) /* its block has only CASEs, each of which runs on into the next */                  \
  X(CASE, CONTROL, 0)   /* .constant, or NULL for the default */                                             \
  X(WHILE, CONTROL, 1)  /* directly in a loop, which it leaves unless its operand holds */                   \
  X(BREAK, CONTROL, 0)                                                                                       \
  X(CONTINUE, CONTROL, 0)                                                                                    \
  X(RETURN, CONTROL, -1)

#define OP_NAME(name, class, operands) OP_##name,
typedef enum { OPS(OP_NAME) OP_COUNT } Op;

typedef enum { CLASS_FREE, CLASS_PURE, CLASS_PLACE, CLASS_READ, CLASS_EFFECT, CLASS_CONTROL } OpClass;

typedef struct {
  const char *name;
  OpClass class;
  int operands;
} OpInfo;

extern const OpInfo OP_INFO[OP_COUNT];

typedef enum {
  STORAGE_LOCAL,
  STORAGE_PRIVATE, // one for each invocation
  STORAGE_TABLE,   // a constant that is indexed
  STORAGE_SHARED,
  STORAGE_INPUT,     // one of GLSL's variables
  STORAGE_RESOURCE,  // the elements of a kernel's parameter
  STORAGE_ARGUMENTS, // at `offset` in the argument block
  STORAGE_MEMORY,    // all of the device's: its index is an address
} Storage;

typedef enum { MEMORY_PLAIN, MEMORY_READONLY, MEMORY_COHERENT } MemoryUse;

typedef struct {
  const char *name;
  const Type *type;
  Storage storage;
  uint32_t id;
  Position at;
  Inst *place;
  const Constant *value; // of a table, or what a private one starts as
  Resource *resource;    // if it is a kernel's parameter or a shared atomic
  uint32_t offset;       // in the argument block; or of a shared one's shadow, in its tile's
  MemoryUse use;
  bool is_aligned;   // its elements start at multiples of 16 bytes, if their size is one
  bool is_parameter; // of a function, which may change it for its caller
  bool is_filled;    // in shared memory, and written before it is read: see analyse/filling.c
  bool is_volatile;  // in a shader's source
  bool is_global;    // in the source, so that any helper can name it

  // These belong to whichever pass is running.
  uint32_t mark;
  uint8_t depends;
  Inst *known;
} Variable;

typedef LIST(Inst *) InstList;
typedef LIST(Variable *) VariableList;
typedef LIST(Function *) FunctionList;

// One index on the way to a leaf's scalar: how many values it has, or 0 for any number, and the bytes between
// two.
typedef struct {
  uint32_t count, stride;
} Spacing;

// A parameter of the kernel, or a shared atomic.
struct Resource {
  Parameter *parameter; // for a shared atomic, one that is in no signature
  Position at;
  uint32_t number;     // among the kernel's parameters
  Variable *memory;    // where its elements are
  Inst *received;      // the body's parameter for a uniform or a cell's element, unless that is large
  Variable *cell_copy; // of a large per-cell parameter, which is not passed to the body
  Inst *length, *sides[3];
  Variable *length_variable;
  InstList uses;            // its atomic operations and pushes
  bool is_read;             // by an index
  Family family;            // that of all its uses, if they have one and no result is used
  LIST(Strand *) strands;   // those that can be gathered
  const Strand *obstructed; // the first that cannot
  const Strand *unsteady;   // and the first of those whose value depends on timing
  const Inst *contains;     // one that asks it for a key
  Support *support;         // that of its map or its queue

  // Of a shader's member.
  const Type *stored; // its elements' layout, if that is not enki's: see Member
  bool is_aliased, is_coherent;
  uint32_t first_offset; // these two place the scalars of a leaf, with the outermost index first
  LIST(Spacing) strides;

  // Of a shared atomic.
  Variable *words, *locks;
  bool keeps_floats; // in its words, which otherwise are integers
  bool has_fields;   // which have taken its place: see passes/fields.c
  bool is_slots;     // another combines in it
};

// What a check reports. It becomes a site if it is still there when the checks are written out.
typedef struct {
  ErrorKind kind;
  Position at;
  const char *text, *hint;
  uint32_t site;
} Fault;

typedef struct {
  Inst *first, *last;
  Inst *owner; // NULL for a function's body
} Block;

// What analyse/ranges.c has shown of an operation on integers.
enum {
  PROVED_PLAIN = 1,   // its divisor is neither 0 nor -1, or its shift is within the width
  PROVED_NATURAL = 2, // no operand is negative
};

struct Inst {
  Op kind;
  uint32_t id;
  const Type *type; // NULL if it is no value; for a place, that of what lies there
  Position at;
  Inst **operands;
  uint32_t count;
  uint32_t position;
  Inst *previous, *next;
  Block *block;
  Block *inner[2];
  Inst *replacement; // what its users take instead, as a rewrite reaches them

  union {
    const Constant *constant;
    Variable *variable;
    const Builtin *builtin;
    Function *function;
    Fault *fault;
    const char *text; // of a FACT that is one of GLSL's variables
  };
  uint8_t op;            // an Operator; for an ATOMIC, an AtomicOperation; for a FACT, a Fact
  uint8_t ordering;      // of an ATOMIC
  uint8_t waits, orders; // of a SYNCHRONIZE
  uint8_t control;       // of an IF or a LOOP
  uint8_t use;           // a POINTER's MemoryUse
  uint8_t proved;
  uint8_t claim;      // the number, from 1, of the claim that would settle it: see model/proof.h
  uint8_t height;     // of its expression, as it is printed
  bool orders_memory; // a barrier that orders buffers, as well as shared memory

  // Of an ATOMIC.
  const Update *update; // if it can be gathered: see analyse/strands.h
  bool is_guard;        // a load that only spares the kernel an update which would change nothing
  bool gives_result;    // see has_used_result
  bool can_rank;        // see combine/rank.c; of a PUSH too

  bool is_pause; // a CALL that all of a workgroup must make together: see passes/split.c

  // Of a LOOP.
  bool spins;           // it may be waiting for another cell
  bool follows_fault;   // a cell may have faulted before it: see analyse/effects.h
  bool starts_clean;    // but such cells take another copy
  bool is_counted;      // its counter is known to reach its bound
  bool is_finite;       // it is enki's own, and needs no guard
  uint16_t turn_weight; // 0 unless it is to look for enki.cancel: see analyse/stops.c
  bool holds_polls;     // so is a loop within it
  bool stops_together;  // all of a tile must leave it in the same turn

  uint8_t effects;                  // see analyse/effects.h
  uint8_t depends, counter_depends; // see analyse/dependence.h
  uint32_t uses;                    // see count_uses
  uint32_t mark;                    // these two belong to whichever pass is running
  void *note;
};

// How much a function or a block does, with its calls.
typedef struct {
  double weight;
  double iterations;     // of loops, at most; infinite if unknown
  double own_iterations; // the same, but for those that probe a map
  double updates;        // atomic operations and pushes, likewise
  double pushes;         // infinite if one is in a loop
  double local_bytes;
  uint32_t depth; // of control flow, as a driver sees it
  Position deepest;
} Extent;

// What a function or a block runs, if each loop that looks for enki.cancel takes one turn.
typedef struct {
  double weight;
  bool polls; // it has such a loop
} Stint;

struct Function {
  const char *name;
  uint32_t id;
  Position at;
  const Type *returns;
  InstList parameters; // each a PARAMETER, or the VARIABLE of one that it may change
  Block *body;
  bool is_support; // its indices are trusted, and its arithmetic is GLSL's own
  bool is_precise;
  uint32_t local_bytes; // that it declares

  Extent extent;
  Stint stint;
  uint8_t effects;
  uint8_t called_under, result_depends; // see analyse/dependence.h
  uint32_t mark;
};

// Work that the frame does around the cells. Passes add to these, in functions of no parameters.
typedef enum {
  HOOK_START, // of an invocation, whether or not its workgroup has cells
  HOOK_INITIALIZE,
  HOOK_END_ROW, // after a few neighbouring cells, with all lanes together
  HOOK_END_STEP,
  HOOK_FINISH_REGISTERS, // another end of a step follows
  HOOK_MERGE,
  HOOK_RESERVE,
  HOOK_FLUSH,
  HOOK_REPORT_DROPPED,
  HOOK_SETTLE, // in a later phase, in place of the cells
  HOOK_COUNT
} Hook;

// A stretch of the body. It takes the body's parameters, and then the unit's `kept`.
typedef struct {
  Function *function;
  Function *pause; // that follows it, or NULL
} Piece;

// One kernel, with all that it uses.
typedef struct {
  Compilation *c;
  const GpuInfo *device;
  const SourceRequest *options;
  const Shape *shape;
  const Interface *interface; // these two are NULL unless it is a plain shader
  const Arrangement *arrangement;
  Position at;
  uint32_t last_id, last_mark;
  Table made; // whatever is made once, by a key of its maker's

  Function *body, *main;
  Signature *signature;
  LIST(Resource *) resources; // the parameters, and then the shared atomics
  VariableList shared;        // as the source declares it

  Extent extent;
  bool uses_subgroups, has_barriers, has_subgroup_barriers, orders_memory, prints;
  bool is_exact;        // its floats follow enki's rules, and not the driver's
  bool checks_barriers; // the tile may not reach them together
  bool has_spare_shared;
  bool arrays_cross_barriers; // it uses writable arrays both before and after some barrier
  bool reads_aliases;         // a shader has plain accesses to memory that another of its members shares
  bool indexes_by_cell;       // a shader has some access at the cell's index that is not prefetched
  const Inst *spin;           // the first loop that spins

  LIST(Site) sites;
  Function *hooks[HOOK_COUNT];
  uint32_t steps_per_flush;
  Function *step_combines; // if the frame is to ask before each step: see combine/gate.c
  LIST(Piece) pieces;      // none unless the body pauses
  InstList kept;           // the variables that a cell keeps from one piece to the next
  Support *bindings;       // the names that all support code can use
  struct Lowering *lowering;
} Unit;

// Generated code moves a larger value in loops, and never holds it in registers: one statement for all of it
// can take a driver minutes to compile.
enum { LARGEST_VALUE = 256, LONGEST_ARRAY_VALUE = 64 };

static inline bool type_is_large(const Type *type) {
  if (!type || type->size <= LONGEST_ARRAY_VALUE * type->grain || type->size > LARGEST_VALUE)
    return type && type->size > LARGEST_VALUE;
  for (uint32_t i = 0; type->fields && i < type->count; i++)
    if (type_is_large(type->fields[i].type))
      return true;
  return type->element &&
         (type->size / type->alignment > LONGEST_ARRAY_VALUE || type_is_large(type->element));
}

static inline bool type_is_plain(const Type *type) {
  return type->shape == SHAPE_SCALAR || type->shape == SHAPE_VECTOR;
}

static inline bool is_place(const Inst *inst) {
  return inst->kind == OP_VARIABLE || OP_INFO[inst->kind].class == CLASS_PLACE;
}

// Whether its value depends on nothing but its operands, and it does nothing else.
static inline bool is_pure(const Inst *inst) {
  return OP_INFO[inst->kind].class == CLASS_PURE &&
         !(inst->kind == OP_BUILTIN && (inst->builtin->outputs || inst->builtin->is_subgroup));
}

static inline bool is_binary(const Inst *inst, Operator op) {
  return inst->kind == OP_BINARY && inst->op == op;
}

static inline bool is_builtin(const Inst *inst, const char *name) {
  return inst->kind == OP_BUILTIN && strcmp(inst->builtin->name, name) == 0;
}

// Those that are places, if it has any.
static inline bool may_write_operands(const Inst *inst) {
  return inst->kind == OP_STORE || inst->kind == OP_CALL || inst->kind == OP_BUILTIN;
}

// The whole of one that no other cell can reach.
static inline bool loads_own_variable(const Inst *inst) {
  return inst->kind == OP_LOAD && inst->operands[0]->kind == OP_VARIABLE &&
         inst->operands[0]->variable->storage <= STORAGE_PRIVATE;
}

static inline bool is_try_push(const Inst *inst) {
  return inst->kind == OP_PUSH && inst->type;
}

static inline bool is_tile_barrier(const Inst *inst) {
  return inst->kind == OP_SYNCHRONIZE && inst->waits == AMONG_TILE;
}

// Whether it is a scalar integer or bool constant; and if so which, or else -1.
static inline bool is_integer_constant(const Inst *inst, int64_t *value) {
  bool is_one =
      inst->kind == OP_CONSTANT && inst->type->shape == SHAPE_SCALAR && inst->type->number != NUMBER_FLOAT;
  *value = is_one ? inst->constant->number.integer : -1;
  return is_one;
}

static inline bool equals_integer(const Inst *inst, int64_t wanted) {
  int64_t value;
  return is_integer_constant(inst, &value) && value == wanted;
}

// The variable that a place lies in; NULL under a POINTER.
static inline Variable *root_of(const Inst *place) {
  while (place->kind == OP_PART || place->kind == OP_KEY)
    place = place->operands[0];
  return place->kind == OP_VARIABLE ? place->variable : NULL;
}

// The family of `test ? a : b`, where the test compares a, its operand on this side, with b.
static inline Family extreme_chosen_by(const Inst *test, int side) {
  bool is_less = test->op == OPERATOR_LESS || test->op == OPERATOR_LESS_EQUAL;
  if (!is_less && test->op != OPERATOR_GREATER && test->op != OPERATOR_GREATER_EQUAL)
    return FAMILY_NONE;
  return is_less == (side == 0) ? FAMILY_MIN : FAMILY_MAX;
}

// Whether it is the place of a struct's field.
static inline bool is_field(const Inst *place) {
  return place->kind == OP_PART && place->operands[0]->type->fields;
}

// The element or the variable whose field a place is, at any depth; or else the place.
static inline Inst *without_fields(Inst *place) {
  while (is_field(place))
    place = place->operands[0];
  return place;
}

static inline bool ends_in_exit(const Block *block) {
  return block->last && block->last->kind >= OP_BREAK;
}

// Whether the rest of its block is reached only if its condition is `*holds`.
static inline bool leaves_condition(const Inst *inst, bool *holds) {
  *holds = inst->kind != OP_IF || ends_in_exit(inst->inner[1]);
  return inst->kind == OP_WHILE || (inst->kind == OP_IF && ends_in_exit(inst->inner[0]) != *holds);
}

Inst *first_operand(const Inst *inst); // NULL if it has none

static inline int count_blocks(const Inst *inst) {
  return inst->kind == OP_IF ? 2 : inst->kind == OP_LOOP || inst->kind == OP_SWITCH || inst->kind == OP_CASE;
}

// The function that it runs, if any.
static inline Function *callee_of(const Inst *inst) {
  return inst->kind == OP_CALL || inst->kind == OP_ATOMIC ? inst->function : NULL;
}

static inline bool is_shared_atomic(const Resource *resource) {
  return resource->memory->storage == STORAGE_SHARED;
}

// Whether reading it touches no memory that cells share.
static inline bool is_at_hand(const Variable *variable) {
  return variable->storage <= STORAGE_PRIVATE || variable->storage == STORAGE_ARGUMENTS;
}

// Tells the lengths and the sides of a kernel's parameters apart, from 1.
static inline uint32_t length_number(const Inst *length) {
  return 1 + 4 * length->variable->resource->number + length->position;
}

// Whether nothing changes it while a kernel runs.
static inline bool is_read_only(const Variable *variable) {
  return variable->storage == STORAGE_TABLE || variable->storage == STORAGE_ARGUMENTS ||
         (variable->storage == STORAGE_RESOURCE && mode_only_reads(variable->resource->parameter->mode));
}

// The parameter's part of the shape; for a shared atomic, that of one which runs as written.
const ParameterShape *shape_of(const Unit *unit, const Resource *resource);

// Whether a shader may read or write an atomic's elements under another name, with no atomic operation.
static inline bool is_seen_plainly(const Unit *unit, const Resource *resource) {
  return resource->is_aliased && unit->reads_aliases;
}

// Whether the device has 64-bit atomics, in shared memory or in a buffer.
static inline bool has_wide_atomics(const Unit *unit, bool is_shared) {
  return unit->device->features[is_shared ? FEATURE_SHARED_INT64_ATOMICS : FEATURE_INT64_ATOMICS];
}

// Whether no atomic instruction covers a value of this type, likewise.
static inline bool exceeds_atomic_word(const Unit *unit, const Type *type, bool is_shared) {
  return type->size > (has_wide_atomics(unit, is_shared) ? 8 : 4);
}

// Whether adding to a float scalar is one instruction, likewise.
bool has_native_add(const Unit *unit, const Type *scalar, bool is_shared);

// Where the thing with this key is kept: NULL the first time. The place lasts as long as the unit.
PRINTF_LIKE(2, 3) void **made_once(Unit *unit, const char *key, ...);

// A number that no mark has yet.
static inline uint32_t new_mark(Unit *unit) {
  return ++unit->last_mark;
}

Fault *new_fault(Unit *unit, ErrorKind kind, Position at, const char *text, const char *hint);

// Turns control characters, which in a fault's text stand for recorded values, into spaces.
char *without_controls(char *text);

// The fault's number among the sites.
uint32_t site_of(Unit *unit, Fault *fault);

Variable *new_variable(Unit *unit, Storage storage, const char *name, const Type *type);
// Adds a parameter to the signature. There may be no shared atomic among the resources yet.
Resource *add_resource(Unit *unit, Position at, Parameter parameter);
// Gives a variable in shared memory its resource.
Resource *make_shared_atomic(Unit *unit, Variable *variable);

Function *new_function(Unit *unit, const char *name, const Type *returns);
Inst *add_parameter(Unit *unit, Function *function, const Type *type);

// In no block yet, and with the blocks that its kind has.
Inst *new_inst(Unit *unit, Op kind, const Type *type, uint32_t count, Inst *const *operands);

Inst *constant_inst(Unit *unit, const Constant *constant);
// The place of a table that holds a CONSTANT.
Inst *table_of(Unit *unit, const Inst *constant);

Inst *fact_inst(Unit *unit, Fact fact, uint32_t axis, const Type *type);

// At the end if `before` is NULL.
void insert_inst(Block *block, Inst *before, Inst *inst);
void remove_inst(Inst *inst);

// Whether `inst` lies in one of `owner`'s blocks, at any depth.
bool lies_within(const Inst *inst, const Inst *owner);
