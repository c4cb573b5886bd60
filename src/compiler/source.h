// What the compiler is given to read.
#pragma once

#include "model/type.h"

typedef struct {
  const char *name, *body;
} Define;

// A value for one of a shader's specialization constants.
typedef struct {
  const char *name; // or NULL, and then
  int64_t id;
  const Type *type; // bool, int64_t or double
  Number value;
} Specialization;

typedef enum {
  INCLUDE_FILES,    // from the file system
  INCLUDE_EMBEDDED, // from shaders/, shown as "enki/PATH"; "chain" names the request's own
  INCLUDE_NOTHING,
} Includes;

typedef struct {
  const char *text; // as it was saved. If NULL, the source is what `path` names among the includes.
  size_t size;
  const char *path;      // as messages show it, or NULL
  uint32_t lines_before; // in that file
  const char *folder;    // where includes are looked for, if `text` is given; NULL for the current one
  Includes includes;
  bool is_expression; // a user's text, whose place is the Lua line that gave it
  const char *chain;  // see runtime/chain.h; or NULL

  const Define *defines;
  uint32_t define_count;
  const Type *const *structs; // that it may name without declaring them, as it may those inside them
  uint32_t struct_count;
  const Type *const *chain_structs; // the same for those that the chain names: see model/term.h
  uint32_t chain_struct_count;

  bool is_shader; // with layouts, blocks and `main`, in place of kernels
  const Specialization *specializations;
  uint32_t specialization_count;

  bool as_written; // combine = false
  bool emulate, fast_math, reproducible;
} SourceRequest;

// A name that the host gives to an expression. A constant is of bools, int64_ts or doubles, and its numbers
// count as literals with no suffix.
typedef struct {
  const char *name;
  const Type *type;
  bool is_constant;
  Number parts[4];
} FreeName;
