#include "binding/decoder.h"

#include "binding/raise.h"

#include <string.h>

typedef struct {
  const Decoder *decoder; // NULL once closed
  void *state[];
} Holder;

FILE *check_stream(lua_State *L, int index) {
  const luaL_Stream *stream = luaL_checkudata(L, index, LUA_FILEHANDLE);
  luaL_argcheck(L, stream->closef, index, "the file is closed");
  return stream->f;
}

static int close_decoder(lua_State *L) {
  Holder *holder = lua_touserdata(L, 1);
  if (holder->decoder)
    holder->decoder->close(holder->state);
  holder->decoder = NULL;
  return 0;
}

void *push_decoder(lua_State *L, const Decoder *decoder) {
  static const luaL_Reg METAMETHODS[] = {{"__gc", close_decoder}, {"__close", close_decoder}, {NULL, NULL}};
  luaL_checkstring(L, 1);
  size_t size = sizeof(Holder) + decoder->size;
  Holder *holder = memset(lua_newuserdatauv(L, size, 1), 0, size);
  lua_pushvalue(L, 1);
  lua_setiuservalue(L, -2, 1);
  // It is registered only once it is whole, as memory may run out on the way.
  if (luaL_getmetatable(L, decoder->name) == LUA_TNIL) {
    lua_pop(L, 1);
    lua_newtable(L);
    add_functions(L, METAMETHODS);
    lua_newtable(L);
    add_functions(L, decoder->methods);
    lua_setfield(L, -2, "__index");
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, decoder->name);
  }
  lua_setmetatable(L, -2);
  holder->decoder = decoder;
  return holder->state;
}

void *check_decoder(lua_State *L, const Decoder *decoder) {
  Holder *holder = luaL_checkudata(L, 1, decoder->name);
  luaL_argcheck(L, holder->decoder, 1, "the decoder is closed");
  return holder->state;
}

void raise_unreadable(lua_State *L, const Error *error) {
  lua_getiuservalue(L, 1, 1);
  raise_new(L, error->kind, "cannot read %s: %s", lua_tostring(L, -1), error->message);
}
