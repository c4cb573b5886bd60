// From a failure to a Lua error: `file.lua:12: enki[kind]: what happened`.
#pragma once

#include "binding/binding.h"
#include "os/extensions.h"

// The innermost Lua line that is not enki's own. Allocates nothing.
bool find_caller(lua_State *L, lua_Debug *frame);

// Pushes the message.
void push_error(lua_State *L, const Error *error);

_Noreturn void raise_error(lua_State *L, const Error *error);
PRINTF_LIKE(3, 4) _Noreturn void raise_new(lua_State *L, ErrorKind kind, const char *format, ...);

// `Error error; OR_RAISE(L, operation(..., &error));`
#define OR_RAISE(L, succeeded) ((succeeded) ? (void)0 : raise_error(L, &error))

// The open context.
Context *enter(lua_State *L);

// Whether Ctrl-C is pending. `module` is a Module.
bool interrupt_pending(void *module);

// Turns what C owns into Lua values, and leaks nothing if that raises. Calls the function on top of the stack
// with `data` as a light userdata, and then releases it. Returns the number of results. Push the function
// before acquiring the data.
int call_then_release(lua_State *L, void *data, void (*release)(void *data));
