// The fields of src/io/csv, for lua/enki/files/write_csv.lua.
#include "binding/fields.h"
#include "binding/raise.h"
#include "binding/stream.h"
#include "binding/type.h"
#include "io/csv/format.h"
#include "io/csv/label.h"
#include "os/file.h"

#include <errno.h>

// Returns a text as a field.
static int encode_label(lua_State *L) {
  size_t size;
  const char *text = luaL_checklstring(L, 1, &size);
  luaL_Buffer field;
  luaL_pushresultsize(&field, label_encode(text, size, luaL_buffinitsize(L, &field, label_room(size))));
  return 1;
}

typedef struct {
  const Type *type;
  const char *bytes;
  bool has_labels;
} Part;

enum { FILE_INDEX = 1, COLUMNS_INDEX, LABELS_INDEX, FIRST_INDEX, COUNT_INDEX };

static void write_label(lua_State *L, FILE *stream, lua_Integer column, int64_t code, lua_Integer row) {
  lua_rawgeti(L, LABELS_INDEX, column);
  lua_Unsigned count = lua_rawlen(L, -1);
  if ((uint64_t)code >= count) {
    lua_rawgeti(L, COLUMNS_INDEX, column);
    raise_new(L, ERROR_BOUNDS,
              "row %lld of column %s has the code %lld, but there are %llu labels\nhint: codes count from 0",
              row, field_text(L, -1, "shown", NULL), (long long)code, count);
  }
  lua_rawgeti(L, -1, code + 1);
  fputs(lua_tostring(L, -1), stream);
  lua_pop(L, 2);
}

// Arguments: a file, a list of enki.CsvColumn, lists of fields by the same numbers for the columns that
// hold codes, the number of the first row, and the count of rows. Returns nothing, or why it failed.
static int write_rows(lua_State *L) {
  FILE *stream = check_stream(L, FILE_INDEX);
  lua_Integer width = luaL_len(L, COLUMNS_INDEX), first = luaL_checkinteger(L, FIRST_INDEX);
  lua_Integer count = luaL_checkinteger(L, COUNT_INDEX);
  Part *parts = lua_newuserdatauv(L, (size_t)width * sizeof *parts, 0);
  for (lua_Integer i = 0; i < width; i++, lua_pop(L, 2)) {
    lua_rawgeti(L, COLUMNS_INDEX, i + 1);
    int table = lua_gettop(L);
    parts[i] = (Part){field_type(L, table, "type"), field_text(L, table, "bytes", NULL), false};
    parts[i].has_labels = lua_rawgeti(L, LABELS_INDEX, i + 1) != LUA_TNIL;
  }
  for (lua_Integer row = 0; row < count && !ferror(stream); row++) {
    for (lua_Integer i = 0; i < width; i++) {
      const Type *type = parts[i].type;
      Number number = number_load(type, parts[i].bytes + row * type->size);
      char text[CSV_NUMBER_ROOM + 1], *end = text;
      if (parts[i].has_labels)
        write_label(L, stream, i + 1, number.integer, first + row);
      else
        end = csv_put_number(text, type, number);
      *end++ = i + 1 < width ? ',' : '\n';
      fwrite(text, 1, (size_t)(end - text), stream);
    }
  }
  lua_pushstring(L, ferror(stream) ? file_problem(errno) : NULL);
  return 1;
}

void open_csv_write(lua_State *L) {
  static const luaL_Reg INTERNAL[] = {
      {"csv_label", encode_label}, {"write_csv_rows", write_rows}, {NULL, NULL}};
  add_functions(L, INTERNAL);
}
