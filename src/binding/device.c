// The functions about the device as a whole.
#include "binding/collector.h"
#include "binding/fields.h"
#include "binding/raise.h"
#include "gpu/shader.h"

#include <stdio.h>
#include <stdlib.h>

static void push_device(lua_State *L, const GpuInfo *device) {
  lua_newtable(L);
  set_text(L, "name", device->name);
  set_text(L, "driver", device->driver);
  set_text(L, "kind", device->is_cpu ? "cpu" : "gpu");
  set_integer(L, "index", device->index);
  set_integer(L, "memory", device->memory_bytes);
  set_integer(L, "max_allocation", device->max_allocation);
  set_integer(L, "max_tile_cells", device->max_threads);
  set_integer(L, "shared_memory", device->shared_bytes);
  set_integer(L, "subgroup_size", device->subgroup_size);
  for (int feature = 0; feature < FEATURE_COUNT; feature++)
    set_flag(L, FEATURE_NAMES[feature], device->features[feature]);
}

static int device(lua_State *L) {
  push_device(L, enter(L)->device);
  return 1;
}

// The device, with what only enki's own Lua and its specs need.
static int target(lua_State *L) {
  const GpuInfo *info = enter(L)->device;
  push_device(L, info);
  set_integer(L, "memory_limit", module_of(L)->context.resources.limit);
  set_integer(L, "loop_cap", info->quirks.loop_cap);
  set_flag(L, "destroying_waits", info->quirks.destroying_waits);
  set_flag(L, "steady_subgroups", info->has_steady_subgroups);
  return 1;
}

static int devices(lua_State *L) {
  const GpuInfo *open = module_of(L)->context.gpu ? enter(L)->device : NULL;
  GpuInfo found[GPU_MAX_DEVICES];
  uint32_t count;
  Error error;
  OR_RAISE(L, gpu_list(found, &count, &error));
  lua_newtable(L);
  for (uint32_t i = 0; i < count; i++) {
    push_device(L, open && open->index == found[i].index ? open : &found[i]);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

// Arguments: the device's name or "", and the memory limit or 0.
static int init(lua_State *L) {
  Context *context = &module_of(L)->context;
  const char *wanted = luaL_checkstring(L, 1);
  if (context->gpu)
    raise_new(L, ERROR_ARGUMENT,
              "the device is already open\nhint: call enki.init before the first kernel or resource");
  snprintf(context->wanted_device, sizeof context->wanted_device, "%s", wanted);
  context->memory_limit = (uint64_t)lua_tointeger(L, 2);
  Error error;
  bool opened = context_enter(context, &error);
  context->wanted_device[0] = '\0';
  context->memory_limit = 0;
  OR_RAISE(L, opened);
  return device(L);
}

static int memory(lua_State *L) {
  Context *context = &module_of(L)->context;
  Error error;
  if (context->gpu) {
    enter(L);
    release_orphans(L);
    OR_RAISE(L, context_poll(enter(L), &error));
  }
  uint64_t used = context->used_bytes, reserved = context->resources.reserved;
  lua_newtable(L);
  set_integer(L, "used", used);
  set_integer(L, "reserved", reserved);
  return 1;
}

static int wait_for_all(lua_State *L) {
  Error error;
  if (module_of(L)->context.gpu)
    OR_RAISE(L, context_wait(enter(L), &error));
  return 0;
}

static int cancel(lua_State *L) {
  Error error;
  if (module_of(L)->context.gpu)
    OR_RAISE(L, context_cancel(enter(L), &error));
  return 0;
}

// Like pcall, but a wait inside leaves a pending fault for the next one outside.
static int quietly(lua_State *L) {
  Context *context = &module_of(L)->context;
  luaL_checkany(L, 1);
  context->quiet_depth++;
  int status = lua_pcall(L, lua_gettop(L) - 1, 1, 0);
  context->quiet_depth--;
  lua_pushboolean(L, status == LUA_OK);
  lua_insert(L, -2);
  return 2;
}

// Returns the message of the fault that the next wait will raise, if its work has finished.
static int pending_fault(lua_State *L) {
  Context *context = &module_of(L)->context;
  const FaultLog *log = &context->faults;
  Error unused;
  if (!context->gpu || !context_enter(context, &unused) || !context_poll(context, &unused) ||
      log->pending_count == 0)
    return 0;
  Error fault = log->pending[0].error;
  push_error(L, &fault);
  return 1;
}

// For the specs. Returns nothing for valid GLSL; otherwise the kind of error, and the message or shaderc's
// log.
static int check_glsl(lua_State *L) {
  const char *glsl = luaL_checkstring(L, 1);
  Spirv spirv;
  Error error;
  if (shader_compile(glsl, enter(L)->device, &spirv, &error)) {
    free(spirv.words);
    return 0;
  }
  lua_pushstring(L, ERROR_KIND_NAMES[error.kind]);
  lua_pushstring(L, error.message);
  return 2;
}

void open_device(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"device", device},
                                       {"target", target},
                                       {"devices", devices},
                                       {"init", init},
                                       {"memory", memory},
                                       {"wait", wait_for_all},
                                       {"quietly", quietly},
                                       {"pending_fault", pending_fault},
                                       {"check_glsl", check_glsl},
                                       {"cancel", cancel},
                                       {NULL, NULL}};
  add_functions(L, FUNCTIONS);
}
