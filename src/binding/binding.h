// What the files of the binding share.
//
// Any Lua allocation can run a finalizer, which can free any resource. So each function makes its Lua values
// first, checks its resources after that, and then calls the runtime with no Lua call in between.
#pragma once

#include "os/extensions.h"
#include "runtime/context.h"
#include "runtime/resource.h"

#include <lauxlib.h>
#include <lua.h>

// The first ones are the resource kinds.
typedef enum {
  CLASS_SPACE = RESOURCE_KINDS,
  CLASS_KERNEL,
  CLASS_SHADER,
  CLASS_FLOW,
  CLASS_INSTANT,
  CLASS_CHAIN,
  CLASS_SNAPSHOT,
  CLASS_WINDOW,
  CLASS_COUNT,
  CLASS_NONE
} Class;

// One for each Lua state, and the first upvalue of every function. It is made before any resource, so it is
// finalized after them all.
typedef struct {
  Context context;
  TypeTable types; // outlives the context, whose kernels and resources point into it
  const void *metatables[CLASS_COUNT];
  lua_State *main_thread;
  const char *home;            // the folder in the chunk names of enki's own Lua files
  uint64_t used_at_collection; // device bytes after the last full collection that enki asked for
  const Resource *settling;    // the pending vec that is being computed, if any
  uint64_t settling_since;     // the least `made_after` of that vec and those that wait for it
  bool is_settling_many;
} Module;

// The module's user values. The metatables follow, by class.
enum {
  VALUE_TYPES = 1,
  VALUE_SHOW_ELEMENT,
  VALUE_HOME,
  VALUE_COMPUTE,
  VALUE_SETTLE,
  VALUE_PENDING,
  VALUE_METATABLES
};

#define MODULE_INDEX lua_upvalueindex(1)

static inline Module *module_of(lua_State *L) {
  return lua_touserdata(L, MODULE_INDEX);
}

// luaL_setfuncs with the module as the upvalue.
static inline void add_functions(lua_State *L, const luaL_Reg *functions) {
  lua_pushvalue(L, MODULE_INDEX);
  luaL_setfuncs(L, functions, 1);
}

static inline void push_function(lua_State *L, lua_CFunction function) {
  lua_pushvalue(L, MODULE_INDEX);
  lua_pushcclosure(L, function, 1);
}

EXPORTED int luaopen_enki_core(lua_State *L);

// Each adds its part to the module's table, which is on top of the stack.
void open_device(lua_State *L);
void open_type(lua_State *L);
void open_atomic(lua_State *L);
void open_vec(lua_State *L);
void open_queue(lua_State *L);
void open_map(lua_State *L);
void open_chain(lua_State *L);
void open_settle(lua_State *L);
void open_pending(lua_State *L);
void open_arithmetic(lua_State *L);
void open_expression(lua_State *L);
void open_space(lua_State *L);
void open_kernel(lua_State *L);
void open_shader(lua_State *L);
void open_source(lua_State *L);
void open_flow(lua_State *L);
void open_snapshot(lua_State *L);
void open_profile(lua_State *L);
void open_host(lua_State *L);
void open_stream(lua_State *L);
void open_files(lua_State *L);
void open_terminal(lua_State *L);
void open_window(lua_State *L);
void open_csv_read(lua_State *L);
void open_csv_write(lua_State *L);
void open_image(lua_State *L);
void open_histogram(lua_State *L);
void open_surplus(lua_State *L);
