// src/io/csv/reader.h, for lua/enki/files/read_csv.lua, which describes the decoder.
#include "binding/fields.h"
#include "binding/handle.h"
#include "binding/raise.h"
#include "binding/resource.h"
#include "binding/stream.h"
#include "binding/type.h"
#include "io/csv/reader.h"

static CsvReader *check_reader(lua_State *L);

static Column *check_column(lua_State *L) {
  CsvReader *reader = check_reader(L);
  lua_Integer number = luaL_checkinteger(L, 2);
  luaL_argcheck(L, number >= 1 && number <= reader->count, 2, "no such column");
  return &reader->columns[number - 1];
}

static int want(lua_State *L) {
  Column *column = check_column(L);
  column->is_wanted = true;
  column->is_typed = !lua_isnoneornil(L, 3);
  column->type = lua_toboolean(L, 3) ? check_type(L, 3) : NULL;
  return 0;
}

static int next_pass(lua_State *L) {
  CsvReader *reader = check_reader(L);
  Error error;
  CsvStep step = csv_next_pass(reader, &error);
  if (step == STEP_FAILED)
    raise_unreadable(L, &error);
  if (step == STEP_END)
    return 0;
  lua_newtable(L);
  for (const Column *column = reader->columns; column < reader->columns + reader->count; column++) {
    if (column->is_due) {
      push_type(L, column_element(column));
      lua_rawseti(L, -2, column->number);
    }
  }
  return 1;
}

static int read_chunk(lua_State *L) {
  CsvReader *reader = check_reader(L);
  uint32_t first = reader->rows, count;
  Error error;
  CsvStep step = csv_next_chunk(reader, &count, &error);
  if (step == STEP_FAILED)
    raise_unreadable(L, &error);
  for (const Column *column = reader->columns; count > 0 && column < reader->columns + reader->count;
       column++) {
    if (column->is_due) {
      lua_rawgeti(L, 2, column->number);
      luaL_argcheck(L, class_of(L, -1) == (Class)RESOURCE_VEC, 2, "a vec is missing");
      write_data(L, lua_touserdata(L, -1), first, &(Data){.length = count, .bytes = column->chunk});
      lua_pop(L, 1);
    }
  }
  lua_pushboolean(L, step == STEP_MADE);
  return 1;
}

static int result(lua_State *L) {
  const Column *column = check_column(L);
  if (!column->is_wanted)
    return 0;
  lua_pushinteger(L, check_reader(L)->rows);
  if (column->type)
    return 1;
  const Table *labels = &column->labels;
  lua_createtable(L, (int)labels->count, 0);
  for (uint32_t i = 0; i < labels->capacity; i++) {
    const TableEntry *entry = &labels->entries[i];
    if (entry->key) {
      lua_pushlstring(L, entry->key, entry->size);
      lua_rawseti(L, -2, ((const Label *)entry->value)->code + 1);
    }
  }
  return 2;
}

static char field_character(lua_State *L, const char *name) {
  const char *text = field_text(L, 3, name, NULL);
  return (char)(text ? *text : 0);
}

static Choice field_choice(lua_State *L, const char *name) {
  Choice choice = lua_getfield(L, 3, name) == LUA_TNIL ? CHOICE_OPEN
                  : lua_toboolean(L, -1)               ? CHOICE_YES
                                                       : CHOICE_NO;
  lua_pop(L, 1);
  return choice;
}

static int64_t field_amount(lua_State *L, const char *name) {
  int64_t amount = lua_getfield(L, 3, name) == LUA_TNIL ? -1 : lua_tointeger(L, -1);
  lua_pop(L, 1);
  return amount;
}

// The list and its strings last as long as the reader.
static const char *const *copy_missing(lua_State *L, CsvReader *reader) {
  size_t count = lua_getfield(L, 3, "missing") == LUA_TTABLE ? lua_rawlen(L, -1) : 0;
  const char **list = count ? arena_allocate(&reader->arena, (count + 1) * sizeof *list) : NULL;
  for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
    size_t size;
    lua_rawgeti(L, -1, (lua_Integer)i + 1);
    const char *text = luaL_checklstring(L, -1, &size);
    char *copy = list ? arena_allocate(&reader->arena, size + 1) : NULL;
    if (!copy)
      raise_new(L, ERROR_MEMORY, "out of host memory");
    list[i] = memcpy(copy, text, size);
  }
  lua_pop(L, 1);
  return list;
}

static int start(lua_State *L) {
  CsvReader *reader = check_reader(L);
  CsvOptions options = {field_character(L, "separator"), field_character(L, "decimal"),
                        field_choice(L, "header"),       field_choice(L, "comments"),
                        field_amount(L, "skip"),         field_amount(L, "rows"),
                        copy_missing(L, reader)};
  Error error;
  if (!csv_open(reader, check_stream(L, 2), &options, &error))
    raise_unreadable(L, &error);
  lua_createtable(L, (int)reader->count, 3);
  for (const Column *column = reader->columns; column < reader->columns + reader->count; column++) {
    if (column->name)
      lua_pushstring(L, column->name);
    else
      lua_pushinteger(L, column->number);
    lua_rawseti(L, -2, column->number);
  }
  set_integer(L, "line", reader->first_line);
  set_integer(L, "most_rows", reader->most_rows);
  return 1;
}

static void close_reader(void *reader) {
  csv_close(reader);
}

static const luaL_Reg METHODS[] = {{"start", start},           {"want", want},     {"next_pass", next_pass},
                                   {"read_chunk", read_chunk}, {"result", result}, {NULL, NULL}};
static const HandleKind CSV = {"enki.CsvDecoder", sizeof(CsvReader), close_reader, METHODS};

static CsvReader *check_reader(lua_State *L) {
  return check_handle(L, 1, &CSV);
}

static int new_decoder(lua_State *L) {
  push_handle(L, &CSV);
  return 1;
}

void open_csv_read(lua_State *L) {
  static const luaL_Reg INTERNAL[] = {{"csv_decoder", new_decoder}, {NULL, NULL}};
  add_functions(L, INTERNAL);
}
