// A Lua module that puts made-up devices before enki's planner, and made-up drivers before its quirks.
#include "binding/binding.h"
#include "gpu/internal.h"

static uint32_t field(lua_State *L, const char *name, uint32_t usual) {
  uint32_t value = lua_getfield(L, 1, name) == LUA_TNIL ? usual : (uint32_t)lua_tointeger(L, -1);
  lua_pop(L, 1);
  return value;
}

// made_up.with_gpu(fields, core_function, body) calls `body` while the open device passes for a GPU with
// these fields of GpuInfo. The function is any of enki.core's, which leads to the context.
static int with_gpu(lua_State *L) {
  lua_getupvalue(L, 2, 1);
  Context *context = &((Module *)lua_touserdata(L, -1))->context;
  const GpuInfo *real = context->device;
  // Kernels that are loaded meanwhile keep pointing to it, so it lasts as long as the Lua state.
  GpuInfo *made_up = lua_newuserdatauv(L, sizeof *made_up, 0);
  luaL_ref(L, LUA_REGISTRYINDEX);
  *made_up = *real;
  made_up->is_cpu = false;
  made_up->subgroup_size = field(L, "subgroup_size", real->subgroup_size);
  made_up->max_threads = field(L, "max_threads", real->max_threads);
  made_up->shared_bytes = field(L, "shared_bytes", real->shared_bytes);
  made_up->resident_threads = field(L, "resident_threads", real->resident_threads);
  made_up->quirks.loop_cap = field(L, "loop_cap", real->quirks.loop_cap);
  made_up->has_steady_subgroups = field(L, "has_steady_subgroups", real->has_steady_subgroups);
  made_up->features[FEATURE_FENCES] = field(L, "fences", real->features[FEATURE_FENCES]);
  made_up->features[FEATURE_INT64_ATOMICS] = field(L, "int64_atomics", real->features[FEATURE_INT64_ATOMICS]);
  context->device = made_up;
  lua_settop(L, 3);
  int status = lua_pcall(L, 0, LUA_MULTRET, 0);
  context->device = real;
  return status == LUA_OK ? lua_gettop(L) - 2 : lua_error(L);
}

// made_up.moltenvk(version, macos) returns whether it lacks fences, and whether it takes floats to be finite.
static int moltenvk(lua_State *L) {
  VkPhysicalDeviceProperties device = {.driverVersion = (uint32_t)luaL_checkinteger(L, 1)};
  device.pipelineCacheUUID[4] = (uint8_t)luaL_checkinteger(L, 2);
  GpuQuirks quirks =
      quirks_of(&device, &(VkPhysicalDeviceDriverProperties){.driverID = VK_DRIVER_ID_MOLTENVK});
  lua_pushboolean(L, quirks.lacks_fences);
  lua_pushboolean(L, quirks.assumes_finite);
  return 2;
}

int luaopen_made_up(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"with_gpu", with_gpu}, {"moltenvk", moltenvk}, {NULL, NULL}};
  luaL_newlib(L, FUNCTIONS);
  return 1;
}
