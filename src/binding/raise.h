// From a failure to a Lua error: `file.lua:12: enki[kind]: what happened`.
#pragma once

#include "binding/binding.h"

// The innermost Lua line that is not enki's own. Allocates nothing.
bool find_caller(lua_State *L, lua_Debug *frame);

_Noreturn void raise_error(lua_State *L, const Error *error);
__attribute__((format(printf, 3, 4))) _Noreturn void raise_new(lua_State *L, ErrorKind kind,
                                                               const char *format, ...);

// `Error error; OR_RAISE(L, operation(..., &error));`
#define OR_RAISE(L, succeeded) ((succeeded) ? (void)0 : raise_error(L, &error))

// The open context.
Context *enter(lua_State *L);

// Whether Ctrl-C is pending. `module` is a Module.
bool interrupt_pending(void *module);

// Device memory is invisible to Lua's collector, so this collects whenever `coming` bytes would double it.
void collect_if_grown(lua_State *L, uint64_t coming);

// After a failure: if memory ran out on the first attempt, frees what it can and returns, for another
// attempt. Otherwise raises. Finalizers run, so the caller checks its resources again.
void recover(lua_State *L, const Error *error, int *attempts);

// For messages: a value's type, or its class. Lives until the function returns.
const char *describe_value(lua_State *L, int index);

// A whole number, given as an integer or a float. `what` names it in errors.
lua_Integer check_whole(lua_State *L, int index, const char *what);

// A whole number from 0 to MAX_LENGTH.
uint32_t check_length(lua_State *L, int index, const char *what);
