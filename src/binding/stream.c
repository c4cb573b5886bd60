#include "binding/stream.h"

#include "binding/handle.h"
#include "binding/raise.h"
#include "os/file.h"
#include "os/path.h"
#include "os/replace.h"

#include <errno.h>

// A file that is read is a replacement with only its stream.
static void close_file(void *state) {
  replacement_end(state);
}

// Pushes nil and the cause.
static int give_problem(lua_State *L) {
  const char *problem = file_problem(errno);
  lua_pushnil(L);
  lua_pushstring(L, problem);
  return 2;
}

static int read_bytes(lua_State *L) {
  size_t count = (size_t)luaL_checkinteger(L, 2);
  luaL_Buffer bytes;
  char *start = luaL_buffinitsize(L, &bytes, count);
  FILE *stream = check_stream(L, 1);
  count = fread(start, 1, count, stream);
  if (ferror(stream))
    return give_problem(L);
  luaL_pushresultsize(&bytes, count);
  return 1;
}

static int unread_bytes(lua_State *L) {
  fseek(check_stream(L, 1), -(long)luaL_checkinteger(L, 2), SEEK_CUR);
  return 0;
}

static int bytes_left(lua_State *L) {
  uint64_t bytes;
  if (count_bytes_left(check_stream(L, 1), &bytes))
    lua_pushinteger(L, (lua_Integer)bytes);
  else
    lua_pushnil(L);
  return 1;
}

static int write_bytes(lua_State *L) {
  size_t size;
  const char *bytes = luaL_checklstring(L, 2, &size);
  lua_pushstring(L, fwrite(bytes, 1, size, check_stream(L, 1)) < size ? file_problem(errno) : NULL);
  return 1;
}

static const luaL_Reg METHODS[] = {{"read", read_bytes},
                                   {"unread", unread_bytes},
                                   {"bytes_left", bytes_left},
                                   {"write", write_bytes},
                                   {NULL, NULL}};
static const HandleKind OPEN_FILE = {"enki.File", sizeof(Replacement), close_file, METHODS};

FILE *check_stream(lua_State *L, int index) {
  return ((Replacement *)check_handle(L, index, &OPEN_FILE))->stream;
}

// Takes a path. Returns the file, or else nil and the cause.
static int open_file(lua_State *L) {
  Replacement *file = push_handle(L, &OPEN_FILE);
  file->stream = open_to_read(lua_tostring(L, 1));
  return file->stream ? 1 : give_problem(L);
}

// A coroutine that dies closes nothing, so the draft goes before any error.
static _Noreturn void raise_unwritable(lua_State *L, Replacement *file, const char *problem) {
  replacement_end(file);
  raise_new(L, ERROR_FILE, "cannot write %s: %s", lua_tostring(L, 1), problem);
}

// Arguments: a path, and a function that writes to the file it is given. That function returns nothing, or
// why it failed.
static int replace_file(lua_State *L) {
  lua_settop(L, 2);
  Replacement *file = push_handle(L, &OPEN_FILE);
  lua_toclose(L, 3);
  if (!replacement_start(file, lua_tostring(L, 1)))
    raise_unwritable(L, file, file_problem(errno));
  lua_pushvalue(L, 2);
  lua_pushvalue(L, 3);
  if (lua_pcall(L, 1, 1, 0) != LUA_OK) {
    replacement_end(file);
    return lua_error(L);
  }
  if (lua_type(L, -1) == LUA_TSTRING)
    raise_unwritable(L, file, lua_tostring(L, -1));
  if (!replacement_finish(file))
    raise_unwritable(L, file, file_problem(errno));
  return 0;
}

static int folder_of(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  lua_pushlstring(L, path, path_folder_length(path));
  return 1;
}

void open_stream(lua_State *L) {
  static const luaL_Reg INTERNAL[] = {
      {"open_file", open_file}, {"replace_file", replace_file}, {"folder_of", folder_of}, {NULL, NULL}};
  add_functions(L, INTERNAL);
}
