// The limits on a kernel's source. Each is far above real use, and below what troubles shaderc or a driver.
// docs/safety.md lists them.
#pragma once

#define LIMITS(X)                                                                                            \
  X(SOURCE_BYTES, 1048576, "bytes of source, includes too")                                                  \
  X(INCLUDE_LEVELS, 32, "levels of #include")                                                                \
  X(MACRO_TOKENS, 500000, "tokens from macros")                                                              \
  X(NAME_LENGTH, 100, "characters in a name or number")                                                      \
  X(CHAIN_LENGTH, 1000, "operators in a chain")                                                              \
  X(NESTING, 200, "levels of nesting")                                                                       \
  X(CALL_LEVELS, 64, "levels of calls")                                                                      \
  X(TOTAL_NESTING, 3000, "levels of nesting, through calls and definitions")                                 \
  X(OVERLOADS, 100, "overloads of one name")                                                                 \
  X(PARAMETERS, 128, "parameters")                                                                           \
  X(MEMBERS, 512, "members in a shader's blocks")                                                            \
  X(ARGUMENT_BYTES, 16384, "bytes of arguments")                                                             \
  X(TYPE_BYTES, 65536, "bytes in a type")                                                                    \
  X(LOCAL_BYTES, 131072, "bytes of local variables")                                                         \
  X(CHECKS, 65535, "checks in a kernel")                                                                     \
  X(INLINED_OPERATIONS, 500000, "operations, with calls inlined")                                            \
  X(KERNELS, 200, "kernels in a source")                                                                     \
  X(SOURCE_OPERATIONS, 1000000, "operations in all the kernels of a source")

#define LIMIT_NAME(name, most, words) LIMIT_##name,
#define LIMIT_MOST(name, most, words) MAX_##name = (most),
typedef enum { LIMITS(LIMIT_NAME) LIMIT_COUNT } Limit;
enum { LIMITS(LIMIT_MOST) };

typedef struct {
  unsigned most;
  const char *words;
} LimitInfo;

extern const LimitInfo LIMIT_INFO[LIMIT_COUNT];
