#include "binding/raise.h"

#include "base/numbers.h"
#include "binding/class.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool find_caller(lua_State *L, lua_Debug *frame) {
  const char *home = module_of(L)->home;
  for (int level = 1; lua_getstack(L, level, frame); level++) {
    lua_getinfo(L, "Sl", frame);
    if (frame->currentline > 0 && !(home && strncmp(frame->source, home, strlen(home)) == 0))
      return true;
  }
  return false;
}

// The stand-alone interpreter answers Ctrl-C by setting this hook, which raises at the next Lua event, and by
// taking its signal handler off. A debugger may set the same hook, but leaves the handler on.
bool interrupt_pending(void *module) {
  lua_State *main_thread = ((Module *)module)->main_thread;
  const int events = LUA_MASKCALL | LUA_MASKRET | LUA_MASKCOUNT;
  struct sigaction action;
  return (lua_gethookmask(main_thread) & events) == events && lua_gethookcount(main_thread) == 1 &&
         sigaction(SIGINT, NULL, &action) == 0 && action.sa_handler == SIG_DFL;
}

void raise_error(lua_State *L, const Error *error) {
  lua_Debug caller;
  luaL_checkstack(L, 4, NULL);
  if (error->kind == ERROR_INTERRUPTED) {
    // This error stands for the hook's own, which would never come inside a coroutine.
    lua_sethook(module_of(L)->main_thread, NULL, 0, 0);
    lua_pushstring(L, error->message);
  } else {
    if (error->place[0])
      lua_pushfstring(L, "%s: ", error->place);
    else if (find_caller(L, &caller))
      lua_pushfstring(L, "%s:%d: ", caller.short_src, caller.currentline);
    else
      lua_pushliteral(L, "");
    lua_pushfstring(L, "enki[%s]: %s", ERROR_KIND_NAMES[error->kind], error->message);
    lua_concat(L, 2);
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

// A full cycle: the interpreter collects generationally, and steps would never reach old objects.
static void collect(lua_State *L, uint64_t coming) {
  Module *module = module_of(L);
  lua_gc(L, LUA_GCCOLLECT);
  module->used_at_collection = module->context.used_bytes + coming;
}

void collect_if_grown(lua_State *L, uint64_t coming) {
  const Module *module = module_of(L);
  bool doubled = module->context.used_bytes + coming > 2 * larger(module->used_at_collection, 32 * MIB);
  if (doubled && lua_gc(L, LUA_GCISRUNNING) == 1)
    collect(L, coming);
}

void recover(lua_State *L, const Error *error, int *attempts) {
  if (error->kind != ERROR_MEMORY || (*attempts)++ > 0)
    raise_error(L, error);
  // Twice: what an object with a finalizer refers to outlives that object by a cycle.
  collect(L, 0);
  collect(L, 0);
  Error again;
  if (!context_reclaim(enter(L), &again))
    raise_error(L, &again);
}

const char *describe_value(lua_State *L, int index) {
  luaL_checkstack(L, 3, NULL);
  Class class = class_of(L, index);
  if (class != CLASS_NONE)
    return lua_pushfstring(L, "a %s", class_name(class));
  switch (lua_type(L, index)) {
  case LUA_TNONE:
  case LUA_TNIL:
    return "nil";
  case LUA_TNUMBER:
  case LUA_TBOOLEAN:
    return luaL_tolstring(L, index, NULL);
  default:
    return lua_pushfstring(L, "a %s", luaL_typename(L, index));
  }
}

lua_Integer check_whole(lua_State *L, int index, const char *what) {
  int is_whole = 0;
  lua_Integer value = lua_type(L, index) == LUA_TNUMBER ? lua_tointegerx(L, index, &is_whole) : 0;
  if (!is_whole)
    raise_new(L, ERROR_ARGUMENT, "%s must be a whole number, not %s", what, describe_value(L, index));
  return value;
}

uint32_t check_length(lua_State *L, int index, const char *what) {
  if (lua_type(L, index) == LUA_TNUMBER && lua_tonumber(L, index) > MAX_LENGTH)
    raise_new(L, ERROR_LIMIT, "%s is %s, and the most is 2^31 - 1", what, describe_value(L, index));
  lua_Integer length = check_whole(L, index, what);
  if (length < 0)
    raise_new(L, ERROR_ARGUMENT, "%s must not be negative, but is %lld", what, (long long)length);
  return (uint32_t)length;
}
