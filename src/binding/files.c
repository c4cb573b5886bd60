// io/recode.h and io/png.h, for lua/enki/files and lua/enki/pictures.
#include "binding/fields.h"
#include "binding/stream.h"
#include "binding/type.h"
#include "io/png.h"
#include "io/recode.h"

#include <string.h>

// Arguments: a string of records, the size of one, its new size, and a list of moves. Returns the new
// records, or else nil, the index from 0 of a record with a number that does not fit, and the move.
static int recode(lua_State *L) {
  size_t size, from_size = (size_t)luaL_checkinteger(L, 2), to_size = (size_t)luaL_checkinteger(L, 3);
  const uint8_t *from = (const uint8_t *)luaL_checklstring(L, 1, &size);
  size_t records = size / from_size;
  uint8_t *to = memset(lua_newuserdatauv(L, records * to_size, 0), 0, records * to_size);
  for (int index = 1; lua_rawgeti(L, 4, index) != LUA_TNIL; index++, lua_pop(L, 1)) {
    int table = lua_gettop(L);
    Move move = {field_type(L, table, "from"),         field_type(L, table, "to"),
                 field_count(L, table, "from_offset"), field_count(L, table, "to_offset"),
                 field_count(L, table, "count"),       field_flag(L, table, "swapped")};
    size_t misfit = recode_records(&move, records, from, from_size, to, to_size);
    if (misfit < records) {
      lua_pushnil(L);
      lua_pushinteger(L, (lua_Integer)misfit);
      lua_pushvalue(L, table);
      return 3;
    }
  }
  lua_pushlstring(L, (const char *)to, records * to_size);
  return 1;
}

// Arguments: a file, a string of RGBA pixels, the width and the height. Returns nothing, or why it
// failed.
static int write_picture(lua_State *L) {
  size_t size;
  const char *pixels = luaL_checklstring(L, 2, &size);
  uint32_t width = (uint32_t)luaL_checkinteger(L, 3), height = (uint32_t)luaL_checkinteger(L, 4);
  luaL_argcheck(L, size / 4 == (size_t)width * height, 2, "wrong number of pixels");
  Error error;
  if (write_png(check_stream(L, 1), pixels, width, height, &error))
    return 0;
  lua_pushstring(L, error.message);
  return 1;
}

void open_files(lua_State *L) {
  static const luaL_Reg INTERNAL[] = {{"recode", recode}, {"write_png", write_picture}, {NULL, NULL}};
  add_functions(L, INTERNAL);
}
