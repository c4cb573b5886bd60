// Converts records between a file's layout and enki's: offsets, byte order and the width of numbers.
#include "binding/binding.h"
#include "binding/fields.h"

#include <math.h>
#include <string.h>

// `count` neighbouring scalars of each record. enki.Move in lua/enki/files/dtype.lua describes it.
typedef struct {
  const Type *from, *to;
  uint32_t from_offset, to_offset, count;
  bool swapped;
} Move;

static bool fits(const Type *from, Number value, const Type *to, const void *stored) {
  Number kept = number_load(to, stored);
  if (to->number == NUMBER_FLOAT)
    return !isinf(kept.real) || isinf(value.real);
  return kept.integer == value.integer && (value.integer >= 0 || from->number == to->number);
}

static bool move_scalar(const Move *move, const uint8_t *from, uint8_t *to) {
  uint64_t bits = 0;
  uint32_t size = move->from->size;
  memcpy(&bits, from, size);
  if (move->swapped)
    bits = __builtin_bswap64(bits) >> 8 * (sizeof bits - size);
  if (move->from == move->to) {
    memcpy(to, &bits, size);
    return true;
  }
  Number value = number_load(move->from, &bits);
  if (move->from->number == NUMBER_BOOL || move->to->number == NUMBER_BOOL)
    value.integer = value.integer != 0;
  number_store(move->to, value, to);
  return fits(move->from, value, move->to, to);
}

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
    for (size_t record = 0; record < records; record++)
      for (size_t i = 0; i < move.count; i++)
        if (!move_scalar(&move, from + record * from_size + move.from_offset + i * move.from->size,
                         to + record * to_size + move.to_offset + i * move.to->size)) {
          lua_pushnil(L);
          lua_pushinteger(L, (lua_Integer)record);
          lua_pushvalue(L, table);
          return 3;
        }
  }
  lua_pushlstring(L, (const char *)to, records * to_size);
  return 1;
}

void open_recode(lua_State *L) {
  static const luaL_Reg INTERNAL[] = {{"recode", recode}, {NULL, NULL}};
  add_functions(L, INTERNAL);
}
