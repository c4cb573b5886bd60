// What pictures need from the system: libpng, and the size of a terminal.
#include "binding/binding.h"

#include <errno.h>
#include <png.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>

static FILE *check_stream(lua_State *L, int index) {
  const luaL_Stream *stream = luaL_checkudata(L, index, LUA_FILEHANDLE);
  luaL_argcheck(L, stream->closef, index, "the file is closed");
  return stream->f;
}

// Arguments: a Lua file, a string of RGBA pixels, the width and the height. Returns nothing, or why it
// failed.
static int write_png(lua_State *L) {
  size_t size;
  const char *pixels = luaL_checklstring(L, 2, &size);
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)luaL_checkinteger(L, 3),
                     .height = (png_uint_32)luaL_checkinteger(L, 4),
                     .format = PNG_FORMAT_RGBA};
  luaL_argcheck(L, size / 4 == (size_t)image.width * image.height, 2, "wrong number of pixels");
  FILE *stream = check_stream(L, 1);
  if (png_image_write_to_stdio(&image, stream, 0, pixels, 0, NULL))
    return 0;
  lua_pushstring(L, ferror(stream) ? strerror(errno) : image.message);
  return 1;
}

// Returns the columns and rows of a Lua file that is a terminal. They are 0 if the terminal does not say.
static int terminal_size(lua_State *L) {
  struct winsize size;
  if (ioctl(fileno(check_stream(L, 1)), TIOCGWINSZ, &size) != 0)
    return 0;
  lua_pushinteger(L, size.ws_col);
  lua_pushinteger(L, size.ws_row);
  return 2;
}

void open_picture(lua_State *L) {
  static const luaL_Reg INTERNAL[] = {
      {"write_png", write_png}, {"terminal_size", terminal_size}, {NULL, NULL}};
  add_functions(L, INTERNAL);
}
