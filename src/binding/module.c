// The C module `enki.core`. It is private: lua/enki/init.lua builds the public one from it.
#include "binding/check.h"
#include "binding/class.h"
#include "binding/raise.h"
#include "os/clock.h"
#include "os/library.h"

#include <string.h>

// Arguments: the folder in the chunk names of enki's own files, a function that shows an element, and one
// that computes a chain.
static int connect(lua_State *L) {
  lua_settop(L, 3);
  const char *home = luaL_checkstring(L, 1);
  lua_setiuservalue(L, MODULE_INDEX, VALUE_COMPUTE);
  lua_setiuservalue(L, MODULE_INDEX, VALUE_SHOW_ELEMENT);
  lua_setiuservalue(L, MODULE_INDEX, VALUE_HOME);
  module_of(L)->home = home;
  return 0;
}

// Returns "file.lua:12" for the user's line that called into enki, if there is one.
static int caller(lua_State *L) {
  lua_Debug frame;
  if (!find_caller(L, &frame))
    return 0;
  lua_pushfstring(L, "%s:%d", frame.short_src, frame.currentline);
  return 1;
}

static int class_name_of(lua_State *L) {
  Class class = class_of(L, 1);
  lua_pushstring(L, class == CLASS_NONE ? NULL : class_name(class));
  return 1;
}

// Arguments: a wrong name, and a table. Returns the key that is nearest, if any is near.
static int nearest_key(lua_State *L) {
  Suggestion suggestion;
  suggestion_start(&suggestion, luaL_checkstring(L, 1));
  luaL_checktype(L, 2, LUA_TTABLE);
  offer_keys(L, 2, &suggestion);
  lua_pushstring(L, suggestion.best[0] ? suggestion.best : NULL);
  return 1;
}

static int clock_seconds(lua_State *L) {
  lua_pushnumber(L, monotonic_seconds());
  return 1;
}

static int close_module(lua_State *L) {
  context_close(&module_of(L)->context);
  type_table_free(&module_of(L)->types);
  return 0;
}

// A closure over the module, as the functions that it adds will be.
static int build(lua_State *L) {
  static const luaL_Reg FINALIZER[] = {{"__gc", close_module}, {NULL, NULL}};
  static const luaL_Reg FUNCTIONS[] = {{"connect", connect},        {"caller", caller},
                                       {"class_of", class_name_of}, {"nearest_key", nearest_key},
                                       {"clock", clock_seconds},    {NULL, NULL}};
  lua_newtable(L);
  lua_setiuservalue(L, MODULE_INDEX, VALUE_TYPES);
  lua_newtable(L);
  add_functions(L, FINALIZER);
  lua_setmetatable(L, MODULE_INDEX);

  lua_newtable(L);
  add_functions(L, FUNCTIONS);
  open_device(L);
  open_type(L);
  open_atomic(L);
  open_vec(L);
  open_queue(L);
  open_map(L);
  open_chain(L);
  open_settle(L);
  open_pending(L);
  open_arithmetic(L);
  open_expression(L);
  open_space(L);
  open_kernel(L);
  open_shader(L);
  open_source(L);
  open_flow(L);
  open_snapshot(L);
  open_profile(L);
  open_host(L);
  open_stream(L);
  open_files(L);
  open_terminal(L);
  open_window(L);
  open_csv_read(L);
  open_csv_write(L);
  open_image(L);
  open_histogram(L);
  open_surplus(L);
  return 1;
}

EXPORTED int luaopen_enki_core(lua_State *L) {
  luaL_checkversion(L);
  // Its exit and fork handlers, and shaderc's tables, outlive every state.
  keep_library_loaded();
  Module *module =
      memset(lua_newuserdatauv(L, sizeof *module, VALUE_METATABLES + CLASS_COUNT), 0, sizeof *module);
  lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
  module->main_thread = lua_tothread(L, -1);
  lua_pop(L, 1);
  module->context.interrupted = interrupt_pending;
  module->context.interrupted_data = module;
  lua_pushcclosure(L, build, 1);
  lua_call(L, 0, 1);
  return 1;
}
