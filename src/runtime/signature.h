// What the compiler tells the runtime about a kernel. lua/enki/compiler/signature.lua fills it in.
#pragma once

#include "runtime/type.h"

enum { MAX_PARAMETERS = 64, MAX_ARGUMENT_BYTES = 16384, MAX_NAME_SIZE = 128 };

typedef enum {
  MODE_UNIFORM,
  MODE_CELL_IN,
  MODE_CELL_OUT,
  MODE_ARRAY_IN,
  MODE_ARRAY_OUT,
  MODE_ATOMIC,
  MODE_ATOMIC_ARRAY,
  MODE_MAP_IN,
  MODE_MAP_ATOMIC,
  MODE_APPEND,
} Mode;

typedef struct {
  char name[MAX_NAME_SIZE];
  Mode mode;
  const Type *type, *key_type;
  uint32_t offset;       // in the argument block: an address then a length, or a uniform's value
  uint32_t family;       // non-zero if every use accumulates with one commutative operation, which this names
  uint32_t slot_bytes;   // of shared memory for one element when combined; 0 if it never can be
  uint32_t shadow_bytes; // for each element, under run_debug
  bool per_component, whole_value; // how atomic operations treat a vector
  bool is_result;                  // a per-cell `out`
  bool retries;                    // some of them are loops around a compare-and-swap
} Parameter;

// The start of every argument block, as in shaders/prelude.glsl.
typedef struct {
  uint64_t fault_record;
  uint64_t shadow; // under run_debug
  int32_t size[3]; // or, for a space sized on the device, the address of its size record
  uint32_t origin;
} ArgumentHeader;

// The origin has three numbers of ten bits: the dispatch's in its batch, then this part's and the last part's
// (see pace.h). Its top bit is 0.
enum { ORIGIN_PART = 10, ORIGIN_LAST_PART = 20 };

typedef struct {
  char name[MAX_NAME_SIZE];
  uint32_t argument_bytes;
  uint32_t locks_offset, print_offset; // in the argument block; 0 if not needed

  bool tiled;       // it knows its tile, so each invocation runs one cell
  bool whole_tiles; // cells outside the space run too
  bool asks_in_bounds;
  uint32_t tile[3]; // zeros unless the source fixes it
  uint32_t shared_bytes;
  uint32_t shared_shadow_bytes, cell_shadow_bytes; // under run_debug; a tile counts as one more cell

  bool combines;      // nothing rules the combined plan out
  uint32_t width;     // the fewest cells that fill whole 16-byte words in every per-cell argument, or 1
  uint32_t weight;    // the size of the body, with calls inlined
  int64_t iterations; // of loops, in one cell at most; -1 if unknown
  int64_t updates;    // atomic operations and pushes, in one cell at most

  uint32_t parameter_count;
  Parameter parameters[];
} Signature;

static inline bool mode_is_per_cell(Mode mode) {
  return mode == MODE_CELL_IN || mode == MODE_CELL_OUT;
}

static inline bool mode_only_reads(Mode mode) {
  return mode == MODE_UNIFORM || mode == MODE_CELL_IN || mode == MODE_ARRAY_IN || mode == MODE_MAP_IN;
}

static inline bool mode_is_atomic(Mode mode) {
  return mode == MODE_ATOMIC || mode == MODE_ATOMIC_ARRAY || mode == MODE_MAP_ATOMIC;
}
