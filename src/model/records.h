// The records and numbers that host and device share. Each is declared here once: the runtime gets a C struct
// or a constant, and support code in shaders/ gets the same under the same name.
#pragma once

#include "model/type.h"

// The start of every argument block. `size` may instead hold the address of an int64_t, for a space sized on
// the device. The origin has three numbers of ten bits: the dispatch's in its batch, then this part's and the
// last part's (see runtime/pace.h). Its top bit is 0. The reciprocals are those of `reciprocal_of`, for the
// first two extents that a flat number is divided by: of tiles if the shape has a tile, and otherwise of
// cells.
#define ArgumentHeader_FIELDS(ONE, MANY, R)                                                                  \
  ONE(R, uint64_t, fault_record)                                                                             \
  ONE(R, uint64_t, shadow)                                                                                   \
  MANY(R, int32_t, size, 3)                                                                                  \
  ONE(R, uint32_t, origin)                                                                                   \
  MANY(R, uint32_t, reciprocals, 2)

// `claim` is the site, or 0. `flag` is the address of a word in the host's memory: see runtime/fault.h. The
// last three are for enki.cancel: see runtime/stop.h.
#define FaultRecord_FIELDS(ONE, MANY, R)                                                                     \
  ONE(R, uint32_t, claim)                                                                                    \
  ONE(R, uint32_t, has_faulted)                                                                              \
  ONE(R, int64_t, index)                                                                                     \
  ONE(R, int32_t, length)                                                                                    \
  MANY(R, int32_t, cell, 3)                                                                                  \
  MANY(R, int32_t, other_cell, 3)                                                                            \
  ONE(R, uint32_t, dropped_low)                                                                              \
  ONE(R, uint32_t, dropped_high)                                                                             \
  ONE(R, uint64_t, flag)                                                                                     \
  MANY(R, uint32_t, groups, 3)                                                                               \
  ONE(R, uint32_t, is_stopped)                                                                               \
  ONE(R, uint32_t, leaving_tile)

// Comes before a queue's items. Between dispatches the count is never above the capacity.
#define QueueHeader_FIELDS(ONE, MANY, R)                                                                     \
  ONE(R, uint32_t, count)                                                                                    \
  MANY(R, uint32_t, padding, 3)

// A map is a MapHeader, a key for each slot, a MapMiddle, and then the values: see runtime/map.h.
#define MapHeader_FIELDS(ONE, MANY, R)                                                                       \
  ONE(R, uint32_t, count)                                                                                    \
  ONE(R, uint32_t, capacity)                                                                                 \
  ONE(R, uint64_t, padding)
#define MapMiddle_FIELDS(ONE, MANY, R)                                                                       \
  ONE(R, uint64_t, extra_key)                                                                                \
  ONE(R, uint32_t, has_room)                                                                                 \
  ONE(R, uint32_t, padding)

// The print buffer is a PrintHeader and PRINT_SLOTS slots of 8 bytes. Each call fills them with a PrintCall,
// and a PrintValue for each value.
#define PrintHeader_FIELDS(ONE, MANY, R)                                                                     \
  ONE(R, uint32_t, used)                                                                                     \
  ONE(R, uint32_t, overflowed)
#define PrintCall_FIELDS(ONE, MANY, R)                                                                       \
  ONE(R, uint32_t, printer)                                                                                  \
  ONE(R, uint32_t, site)
// `scalar` is a Scalar. Each component has the bits of a float, or is an integer extended to 64.
#define PrintValue_FIELDS(ONE, MANY, R)                                                                      \
  ONE(R, uint32_t, scalar)                                                                                   \
  ONE(R, uint32_t, count)                                                                                    \
  MANY(R, uint64_t, components, 4)
// At a signature's `print_offset`.
#define PrintArguments_FIELDS(ONE, MANY, R)                                                                  \
  ONE(R, uint64_t, buffer)                                                                                   \
  ONE(R, uint32_t, printer)

// At a parameter's `ledger_offset`. Only ordered pushes use `cells`.
#define LedgerArguments_FIELDS(ONE, MANY, R)                                                                 \
  ONE(R, uint64_t, address)                                                                                  \
  ONE(R, uint32_t, entries)                                                                                  \
  ONE(R, uint32_t, cells)

// What run_debug keeps for each of the narrowest scalars of an element: see shaders/support/race.glsl.
#define Shadow_FIELDS(ONE, MANY, R)                                                                          \
  ONE(R, uint64_t, writer)                                                                                   \
  ONE(R, uint64_t, reader)                                                                                   \
  ONE(R, uint64_t, other_reader)

#define RECORDS(X)                                                                                           \
  X(ArgumentHeader)                                                                                          \
  X(FaultRecord)                                                                                             \
  X(QueueHeader)                                                                                             \
  X(MapHeader)                                                                                               \
  X(MapMiddle)                                                                                               \
  X(PrintHeader)                                                                                             \
  X(PrintCall)                                                                                               \
  X(PrintValue)                                                                                              \
  X(PrintArguments)                                                                                          \
  X(LedgerArguments)                                                                                         \
  X(Shadow)

// Elements of over 8 bytes share 2^LOCKS_LOG2 locks, by a hash of their address. An invocation settles up to
// SETTLED_EACH entries of a ledger, and a workgroup scans the counts of SCANNED_CELLS cells. A long loop
// runs about POLL_WEIGHT instructions between two looks for enki.cancel.
#define SHARED_NUMBERS(X)                                                                                    \
  X(ORIGIN_PART, 10)                                                                                         \
  X(ORIGIN_LAST_PART, 20)                                                                                    \
  X(POLL_WEIGHT, 32768)                                                                                      \
  X(PRINT_SLOTS, 131072) X(LOCKS_LOG2, 16) X(SETTLING_THREADS, 128) X(SETTLED_EACH, 4) X(SCANNED_CELLS, 4096)

#define RECORD_ONE(record, type, name) type name;
#define RECORD_MANY(record, type, name, count) type name[count];
#define RECORD_STRUCT(record)                                                                                \
  typedef struct {                                                                                           \
    record##_FIELDS(RECORD_ONE, RECORD_MANY, record)                                                         \
  }(record);
RECORDS(RECORD_STRUCT)

#define SHARED_NUMBER(name, value) name = (value),
enum { SHARED_NUMBERS(SHARED_NUMBER) };

// The record of this name as a kernel sees it, with a vector for each array. NULL if there is none, or no
// memory.
const Type *record_type(TypeTable *table, const char *name);

// The shared number of this name, or 0.
uint32_t shared_number(const char *name);

// Division by `divisor` as a multiplication, for numbers below 2^31: see `quotient` in
// shaders/support/space.glsl.
uint32_t reciprocal_of(uint32_t divisor);
