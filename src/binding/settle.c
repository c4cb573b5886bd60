#include "binding/settle.h"

#include "binding/chain.h"
#include "binding/raise.h"
#include "binding/type.h"

// VALUE_PENDING has each vec that was ever pending as a weak key, until a search finds that it no longer is.

void watch_pending(lua_State *L) {
  ((Resource *)lua_touserdata(L, -1))->made_after = gpu_last_batch(enter(L)->gpu);
  lua_getiuservalue(L, MODULE_INDEX, VALUE_PENDING);
  lua_pushvalue(L, -2);
  lua_pushboolean(L, true);
  lua_rawset(L, -3);
  lua_pop(L, 1);
}

// The argument is the vec, as a light userdata.
static int compute(lua_State *L) {
  Resource *vec = lua_touserdata(L, 1);
  enter(L);
  lua_getiuservalue(L, MODULE_INDEX, VALUE_COMPUTE);
  push_description(L, vec->type);
  HeldChain *held = push_chain(L);
  if (!vec->value)
    return 0;
  held->outputs[OUTPUT_X] = link_retain(vec->value);
  held->outputs[OUTPUT_IS_KEPT] = link_retain(vec->guard);
  lua_call(L, 1 + describe_chain(L, held, vec->length), 1);
  Resource *computed = lua_touserdata(L, -1);
  if (vec->value) {
    pending_free(&module_of(L)->context, vec);
    resource_copy_shape(computed, vec);
    *vec = *computed;
    computed->storage = NULL;
  }
  return 0;
}

// Raises nothing, but leaves the error on the stack if it fails.
static bool try_settling(lua_State *L, Resource *vec) {
  lua_getiuservalue(L, MODULE_INDEX, VALUE_SETTLE);
  lua_pushlightuserdata(L, vec);
  Module *module = module_of(L);
  const Resource *outer = module->settling;
  uint64_t outer_since = module->settling_since;
  module->settling = vec;
  module->settling_since = outer && outer_since < vec->made_after ? outer_since : vec->made_after;
  Profiler *profiler = &module->context.profiler;
  bool is_method = profile_begin_method(profiler, vec->guard ? "filter" : "map");
  int status = lua_pcall(L, 1, 0, 0);
  if (is_method)
    profile_end_method(profiler);
  module->settling = outer;
  module->settling_since = outer_since;
  return status == LUA_OK;
}

void settle(lua_State *L, Resource *vec) {
  if (!vec->value)
    return;
  luaL_checkstack(L, 2, NULL);
  if (!try_settling(L, vec))
    lua_error(L);
}

// Of the memory that only pending vecs keep alive.
static uint64_t orphan_bytes(const Chain *chain) {
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < chain->count; i++)
    bytes += link_is_orphan(chain->links[i]) ? chain->links[i]->input.storage->size : 0;
  return bytes;
}

static bool is_due(const Resource *vec, Settling which, const Storage *written) {
  Chain chain = {0};
  chain_add_vec(&chain, vec);
  for (uint32_t i = 0; i < chain.count; i++)
    if (which == SETTLE_ALL || (!chain.links[i]->term && chain.links[i]->input.storage == written))
      return true;
  return orphan_bytes(&chain) > (which == SETTLE_HOLDERS || vec->guard ? 0 : resource_bytes(vec));
}

// Pushes a list of the vecs that are pending, and returns its length.
static lua_Integer list_pending(lua_State *L) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  lua_newtable(L);
  lua_getiuservalue(L, MODULE_INDEX, VALUE_PENDING);
  lua_Integer count = 0;
  for (lua_pushnil(L); lua_next(L, -2);) {
    lua_pop(L, 1);
    lua_pushvalue(L, -1);
    if (((const Resource *)lua_touserdata(L, -1))->value) {
      lua_rawseti(L, -4, ++count);
    } else {
      lua_pushnil(L);
      lua_rawset(L, -4);
    }
  }
  lua_pop(L, 1);
  return count;
}

static Resource *listed(lua_State *L, lua_Integer position) {
  lua_rawgeti(L, -1, position);
  Resource *vec = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return vec;
}

bool has_orphans(lua_State *L) {
  lua_Integer left = list_pending(L);
  while (left > 0 && !is_due(listed(L, left), SETTLE_HOLDERS, NULL))
    left--;
  lua_pop(L, 1);
  return left > 0;
}

bool settle_pending(lua_State *L, Settling which, const Storage *written) {
  Module *module = module_of(L);
  if (module->is_settling_many)
    return false;
  bool has_settled = false, goes_on = true;
  lua_Integer left = list_pending(L);
  for (module->is_settling_many = true; left > 0 && goes_on; left--) {
    Resource *vec = listed(L, left);
    if (vec == module->settling || !is_due(vec, which, written))
      continue;
    bool is_settled = try_settling(L, vec);
    has_settled |= is_settled;
    // The program meets one of enki's errors when it uses the vec. Any other, such as Ctrl-C, is for now.
    goes_on = is_settled || (lua_type(L, -1) == LUA_TSTRING && strstr(lua_tostring(L, -1), "enki["));
    lua_pop(L, goes_on && !is_settled);
  }
  module->is_settling_many = false;
  if (!goes_on)
    lua_error(L);
  lua_pop(L, 1);
  return has_settled;
}

void open_settle(lua_State *L) {
  push_function(L, compute);
  lua_setiuservalue(L, MODULE_INDEX, VALUE_SETTLE);
  lua_newtable(L);
  lua_newtable(L);
  lua_pushliteral(L, "k");
  lua_setfield(L, -2, "__mode");
  lua_setmetatable(L, -2);
  lua_setiuservalue(L, MODULE_INDEX, VALUE_PENDING);
}
