#include "binding/settle.h"

#include "binding/chain.h"
#include "binding/raise.h"
#include "binding/type.h"

// VALUE_PENDING has each vec that was ever pending as a weak key, until a search finds that it no longer is.

void watch_pending(lua_State *L) {
  lua_getiuservalue(L, MODULE_INDEX, VALUE_PENDING);
  lua_pushvalue(L, -2);
  lua_pushboolean(L, true);
  lua_rawset(L, -3);
  lua_pop(L, 1);
}

// The argument is the vec, as a light userdata.
static int compute(lua_State *L) {
  Resource *vec = lua_touserdata(L, 1);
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
    *vec = *computed;
    computed->storage = NULL;
  }
  return 0;
}

// Leaves the error on the stack if it fails.
static bool try_settling(lua_State *L, Resource *vec) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  push_function(L, compute);
  lua_pushlightuserdata(L, vec);
  module_of(L)->settling_depth++;
  int status = lua_pcall(L, 1, 0, 0);
  module_of(L)->settling_depth--;
  return status == LUA_OK;
}

void settle(lua_State *L, Resource *vec) {
  if (vec->value && !try_settling(L, vec))
    lua_error(L);
}

static uint64_t orphan_bytes(const Resource *vec) {
  Chain chain = {0};
  chain_add_vec(&chain, vec);
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < chain.count; i++)
    bytes += link_is_orphan(chain.links[i]) ? chain.links[i]->input.storage->size : 0;
  return bytes;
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
  while (left > 0 && orphan_bytes(listed(L, left)) == 0)
    left--;
  lua_pop(L, 1);
  return left > 0;
}

static bool hoards(const Resource *vec) {
  return orphan_bytes(vec) > (vec->guard ? 0 : resource_bytes(vec));
}

bool settle_pending(lua_State *L, Settling which) {
  if (module_of(L)->settling_depth > 0)
    return false;
  bool has_settled = false;
  for (lua_Integer left = list_pending(L); left > 0; left--) {
    Resource *vec = listed(L, left);
    if (!vec->value || (which == SETTLE_HOARDERS && !hoards(vec)))
      continue;
    if (try_settling(L, vec))
      has_settled = true;
    else if (lua_type(L, -1) == LUA_TSTRING && strstr(lua_tostring(L, -1), "enki["))
      lua_pop(L, 1); // the program meets that error when it uses the vec
    else
      lua_error(L);
  }
  lua_pop(L, 1);
  return has_settled;
}
