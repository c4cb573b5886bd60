// The Lua side of the shim.
#include "shim.h"

#include <lauxlib.h>
#include <stdio.h>
#include <vulkan/vulkan.h>

static void set_integer(lua_State *L, const char *key, lua_Integer value) {
  lua_pushinteger(L, value);
  lua_setfield(L, -2, key);
}

// Returns a table from each function's name to the number of calls to it so far. It also counts "signals",
// "submissions of work" and "extensions for windows".
static int calls(lua_State *L) {
  lua_newtable(L);
  for (int i = 0; i < SHIM_MOST_NAMES && shim.calls[i].name; i++)
    set_integer(L, shim.calls[i].name, shim.calls[i].count);
  return 1;
}

// Returns a list of the commands recorded since the last call.
static int take_commands(lua_State *L) {
  lua_newtable(L);
  for (int i = 0; i < shim.command_count; i++) {
    const ShimCommand *command = &shim.commands[i];
    lua_newtable(L);
    lua_pushstring(L, command->name);
    lua_setfield(L, -2, "name");
    set_integer(L, "from_stages", command->from_stages);
    set_integer(L, "to_stages", command->to_stages);
    set_integer(L, "from_accesses", command->from_accesses);
    set_integer(L, "to_accesses", command->to_accesses);
    lua_rawseti(L, -2, i + 1);
  }
  shim.command_count = 0;
  return 1;
}

static int live_objects(lua_State *L) {
  lua_pushinteger(L, shim.live_objects);
  return 1;
}

// shim.fail(how, n [, name]) fails the nth call from now that can fail in that way.
static int fail(lua_State *L) {
  static const char *const FAILURES[] = {"never", "once", "always", "lose", NULL};
  shim.failure = (Failure)luaL_checkoption(L, 1, NULL, FAILURES);
  shim.calls_to_failure = luaL_checkinteger(L, 2);
  snprintf(shim.failing_only, sizeof shim.failing_only, "%s", luaL_optstring(L, 3, ""));
  shim.failed = NULL;
  return 0;
}

// Ends the failures, but for a lost device. Returns the name of the first function that failed, if any did.
static int stop_failing(lua_State *L) {
  shim.failure = FAIL_NEVER;
  lua_pushstring(L, shim.failed);
  return 1;
}

// shim.stall(sleeps [, interrupts]) returns how many sleeps were left of the stall before.
static int stall(lua_State *L) {
  int64_t left = shim.stalled_sleeps;
  shim.stalled_sleeps = luaL_checkinteger(L, 1);
  shim.interrupts = lua_toboolean(L, 2);
  lua_pushinteger(L, left);
  return 1;
}

// shim.answer(name, result, calls) returns how many calls were left of the answer before.
static int answer(lua_State *L) {
  lua_Integer left = shim.answers_left;
  snprintf(shim.answering, sizeof shim.answering, "%s", luaL_checkstring(L, 1));
  shim.answer = (int)luaL_checkinteger(L, 2);
  shim.answers_left = luaL_checkinteger(L, 3);
  lua_pushinteger(L, left);
  return 1;
}

static int hide(lua_State *L) {
  snprintf(shim.hidden_feature, sizeof shim.hidden_feature, "%s", luaL_checkstring(L, 1));
  return 0;
}

static int list_devices(lua_State *L) {
  static const char *const TYPES[] = {[VK_PHYSICAL_DEVICE_TYPE_OTHER] = "other",
                                      [VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU] = "integrated",
                                      [VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU] = "discrete",
                                      [VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU] = "virtual",
                                      [VK_PHYSICAL_DEVICE_TYPE_CPU] = "cpu",
                                      NULL};
  luaL_argcheck(L, lua_gettop(L) <= SHIM_MOST_DEVICES, SHIM_MOST_DEVICES + 1, "too many devices");
  shim.device_count = (uint32_t)lua_gettop(L);
  for (uint32_t i = 0; i < shim.device_count; i++)
    shim.device_types[i] = luaL_checkoption(L, (int)i + 1, NULL, TYPES);
  return 0;
}

static int be_portability_driver(lua_State *L) {
  (void)L;
  shim.is_portability_driver = true;
  return 0;
}

static int spare_recording(lua_State *L) {
  (void)L;
  shim.spares_recording = true;
  return 0;
}

static int fill_bar(lua_State *L) {
  (void)L;
  shim.is_bar_full = true;
  return 0;
}

int luaopen_shim(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"calls", calls},
                                       {"take_commands", take_commands},
                                       {"live_objects", live_objects},
                                       {"fail", fail},
                                       {"stop_failing", stop_failing},
                                       {"stall", stall},
                                       {"spare_recording", spare_recording},
                                       {"answer", answer},
                                       {"hide", hide},
                                       {"fill_bar", fill_bar},
                                       {"list_devices", list_devices},
                                       {"be_portability_driver", be_portability_driver},
                                       {NULL, NULL}};
  stand_in_front(L);
  luaL_newlib(L, FUNCTIONS);
  return 1;
}
