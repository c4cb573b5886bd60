// What the compiler tells the runtime about a kernel.
#pragma once

#include "base/error.h"
#include "model/interface.h"
#include "model/limits.h"
#include "model/modes.h"
#include "model/operations.h"
#include "model/proof.h"

// What of an atomic or a queue can be gathered before it is updated: see compiler/analyse/strands.h. All
// zeros if nothing can.
typedef struct {
  uint32_t strands;
  uint32_t feeds;                   // places in the text that update one
  uint32_t slot_bytes, spare_bytes; // of shared memory: for each element, and once
  uint32_t sums, sum_bytes;         // of floats, in each element, and what they take of a ledger
  uint32_t partial_bytes;           // of a ledger, for what is merged with the author's function
  bool is_fixed;                    // each strand is one place, as a scalar or a constant index is
  bool is_complete;                 // no use is left to run as written
  bool only_adds;                   // or it is never used
  bool is_exact;                    // its sums of floats are kept as integers
  bool is_guarded;                  // the kernel skips the updates that would change nothing
  bool splits_updates;              // of a whole value, into those of its fields
  bool counts;                      // it is one 32-bit integer, to which each use adds 1
  bool slots_retry, sums_retry;     // updating a slot takes a loop; or an entry of its ledger does
} Gatherable;

// The integer operations whose results are used; or the pushes to a queue that has a try_push.
typedef struct {
  bool exist;
  uint8_t rank_bytes;    // of shared memory for each element, if a workgroup can rank some of them; or else 0
  bool is_fixed;         // each of those has one place
  uint16_t append_bytes; // of shared memory for each result, if it only says where to store; or else 0
} UsedResults;

typedef struct Parameter Parameter;

struct Parameter {
  const char *name;
  Role role;
  Mode mode;
  const Type *type, *key_type; // `type` is that of an element
  uint8_t axes;                // of a grid, or 0
  uint32_t offset;        // in the argument block: an address, a length and any sides; or a uniform's value
  Family family;          // set if every use accumulates with this one commutative operation
  uint32_t ledger_offset; // of its LedgerArguments in the argument block; 0 if it never has a ledger
  Gatherable gatherable;
  UsedResults used;
  const char *obstacle;            // why not all of an atomic or a queue can be gathered, in words
  bool follows_cells;              // neighbouring cells may well update neighbouring elements
  uint32_t shadow_bytes;           // for each element, under run_debug
  bool per_component, whole_value; // how atomic operations treat a vector
  bool retries;                    // some of them are loops around a compare-and-swap
  bool takes_locks;
  bool is_overwritten; // a per-cell parameter whose old value is never needed

  // In a plain shader.
  const Member *member;
  const Parameter *whole; // of which this is a leaf: see compiler/passes/leaves.c
  uint32_t scalars_each;  // that the leaf has in each element of that
  bool is_written;
  bool is_prefetched; // an array whose element at the cell's index is loaded as a per-cell parameter's is
  bool is_idle;       // no code that can run names it, so it needs no argument
};

// Whether the frame loads each cell's element.
static inline bool is_loaded_by_cell(const Parameter *parameter) {
  return mode_is_per_cell(parameter->mode) || parameter->is_prefetched;
}

typedef struct {
  const char *name;
  uint32_t argument_bytes;
  uint32_t locks_offset, print_offset; // in the argument block; 0 if not needed

  bool is_shader, is_reproducible;
  bool can_rehearse; // what a cell does follows from the call's inputs alone, however it is compiled

  bool tiled;             // it knows its tile, so each invocation runs one cell
  bool whole_tiles;       // cells outside the space run too
  bool strides;           // a loop shares work out among all the cells of a tile or of the grid
  uint8_t in_bounds_axes; // a bit for each axis about which it asks
  uint32_t tile[3];       // zeros unless the source fixes it
  uint32_t shared_bytes;
  uint32_t shared_shadow_bytes, cell_shadow_bytes; // under run_debug; a tile counts as one more cell

  bool names_position; // space.x, space.y or space.z
  bool names_rows;     // y or z, of its position or of anything else in its space
  bool indexes;        // a vec, apart from its atomics
  bool crosses_rows;   // some index takes a long step for each step in x, and a short one for each in y

  const char *obstacle;   // why the combined plan is ruled out, in words, or NULL
  uint32_t width;         // the fewest cells that fill whole 16-byte words in every per-cell argument, or 1
  uint32_t weight;        // the size of the body, with calls inlined
  int64_t iterations;     // of loops, in one cell at most; -1 if unknown
  int64_t own_iterations; // the same, but for those that probe a map
  int64_t updates;        // atomic operations and pushes, in one cell at most; INT32_MAX if unknown

  bool polls;             // some loops look for enki.cancel
  double unpolled_weight; // what a cell runs at most, if each of those takes one turn

  Formula formula;

  uint32_t parameter_count;
  const Parameter *parameters;
} Signature;

// A place in a kernel that can fault or print. In a fault's `text`, these bytes stand for recorded values;
// a print's text is its format.
#define SHOW_INDEX "\1"
#define SHOW_LENGTH "\2"
#define SHOW_CELL "\3"
#define SHOW_OTHER_CELL "\4"
#define SHOW_WANTED "\5"

typedef struct {
  ErrorKind kind;
  const char *text;
} Site;
