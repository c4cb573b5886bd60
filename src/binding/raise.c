#include "binding/raise.h"

#include "os/interrupt.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// On Windows, one folder may be followed by either separator.
static bool is_inside(const char *source, const char *home) {
  size_t length = strlen(home);
  return strncmp(source, home, length) == 0 && (source[length] == '/' || source[length] == '\\');
}

bool find_caller(lua_State *L, lua_Debug *frame) {
  const char *home = module_of(L)->home;
  for (int level = 1; lua_getstack(L, level, frame); level++) {
    lua_getinfo(L, "Sl", frame);
    if (frame->currentline > 0 && !(home && is_inside(frame->source, home)))
      return true;
  }
  return false;
}

// The stand-alone interpreter answers Ctrl-C by setting this hook, which raises at the next Lua event. A
// debugger may set the same one.
bool interrupt_pending(void *module) {
  lua_State *main_thread = ((Module *)module)->main_thread;
  const int events = LUA_MASKCALL | LUA_MASKRET | LUA_MASKCOUNT;
  return (lua_gethookmask(main_thread) & events) == events && lua_gethookcount(main_thread) == 1 &&
         interrupt_may_be_pending();
}

void push_error(lua_State *L, const Error *error) {
  lua_Debug caller;
  if (error->place[0])
    lua_pushfstring(L, "%s: ", error->place);
  else if (find_caller(L, &caller))
    lua_pushfstring(L, "%s:%d: ", caller.short_src, caller.currentline);
  else
    lua_pushliteral(L, "");
  lua_pushfstring(L, "enki[%s]: %s", ERROR_KIND_NAMES[error->kind], error->message);
  lua_concat(L, 2);
}

void raise_error(lua_State *L, const Error *error) {
  luaL_checkstack(L, 4, NULL);
  if (error->kind == ERROR_INTERRUPTED) {
    interrupt_note();
    // This error stands for the hook's own, which would never come inside a coroutine. Under `quietly` it
    // will be swallowed, so there the hook stays, and raises afterwards.
    if (module_of(L)->context.quiet_depth == 0)
      lua_sethook(module_of(L)->main_thread, NULL, 0, 0);
    lua_pushstring(L, error->message);
  } else {
    push_error(L, error);
  }
  lua_error(L);
  abort(); // lua_error does not return, though it is not declared so
}

void raise_new(lua_State *L, ErrorKind kind, const char *format, ...) {
  Error error = {.kind = kind};
  va_list values;
  va_start(values, format);
  vsnprintf(error.message, sizeof error.message, format, values);
  va_end(values);
  raise_error(L, &error);
}

Context *enter(lua_State *L) {
  Context *context = &module_of(L)->context;
  Error error;
  OR_RAISE(L, context_enter(context, &error));
  return context;
}

int call_then_release(lua_State *L, void *data, void (*release)(void *data)) {
  int below = lua_gettop(L) - 1;
  lua_pushlightuserdata(L, data);
  int status = lua_pcall(L, 1, LUA_MULTRET, 0);
  release(data);
  return status == LUA_OK ? lua_gettop(L) - below : lua_error(L);
}
