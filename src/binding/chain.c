#include "binding/chain.h"

#include "binding/check.h"
#include "binding/class.h"
#include "binding/type.h"

HeldChain *push_chain(lua_State *L) {
  return class_new(L, CLASS_CHAIN, sizeof(HeldChain), 0);
}

int describe_chain(lua_State *L, HeldChain *held, uint32_t cells) {
  for (Output output = 0; output < OUTPUT_COUNT; output++)
    chain_add(&held->chain, held->outputs[output]);
  for (uint32_t i = 0; i < held->chain.count; i++)
    held->chain.links[i]->runs++;
  char usual[2048];
  size_t size = chain_source(&held->chain, held->outputs, usual, sizeof usual);
  char *text = size <= sizeof usual ? usual : lua_newuserdatauv(L, size, 0);
  if (text != usual)
    chain_source(&held->chain, held->outputs, text, size);
  lua_pushlstring(L, text, size);
  if (text != usual)
    lua_remove(L, -2);
  lua_pushinteger(L, cells);
  lua_pushboolean(L, held->outputs[OUTPUT_IS_KEPT] != NULL);
  return 4;
}

// Returns a list of the types that its source names.
static int chain_types(lua_State *L) {
  const HeldChain *held = check_self(L, 1 << CLASS_CHAIN);
  lua_newtable(L);
  for (uint32_t i = 0; i < held->chain.count; i++) {
    push_description(L, held->chain.links[i]->type);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

static int chain_close(lua_State *L) {
  HeldChain *held = check_self(L, 1 << CLASS_CHAIN);
  for (Output output = 0; output < OUTPUT_COUNT; output++) {
    link_release(&module_of(L)->context, held->outputs[output]);
    held->outputs[output] = NULL;
  }
  held->chain.count = 0;
  return 0;
}

void open_chain(lua_State *L) {
  static const luaL_Reg METAMETHODS[] = {{"__gc", chain_close}, {"__close", chain_close}, {NULL, NULL}};
  static const luaL_Reg INTERNAL[] = {{"chain_types", chain_types}, {NULL, NULL}};
  class_define(L, &(ClassDefinition){CLASS_CHAIN, NULL, NULL, FUNCTION_LISTS(METAMETHODS)});
  add_functions(L, INTERNAL);
}
