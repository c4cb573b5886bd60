// src/io/png_reader.h, for lua/enki/files/load_image.lua, which describes the decoder.
#include "base/numbers.h"
#include "binding/handle.h"
#include "binding/resource.h"
#include "binding/stream.h"
#include "io/png_reader.h"

#include <stdlib.h>

typedef struct {
  PngReader reader;
  uint8_t *band;
} Image;

static void close_image(void *state) {
  Image *image = state;
  png_reader_close(&image->reader);
  free(image->band);
}

static Image *check_image(lua_State *L);

static int read_band(lua_State *L) {
  Image *image = check_image(L);
  PngReader *reader = &image->reader;
  luaL_argcheck(L, class_of(L, 2) == (Class)RESOURCE_VEC, 2, "not a vec");
  const Resource *vec = lua_touserdata(L, 2);
  uint64_t row_bytes = (uint64_t)reader->width * vec->type->size;
  uint32_t first = reader->next_row,
           rows = (uint32_t)smaller(divide_up(MIB, row_bytes), reader->height - first);
  image->band = image->band ? image->band : malloc(rows * row_bytes);
  Error error;
  if (!(image->band ? png_reader_read(reader, rows, vec->type, image->band, &error)
                    : FAIL_HOST_MEMORY(&error)))
    raise_unreadable(L, &error);
  write_data(L, vec, first * reader->width, &(Data){.length = rows * reader->width, .bytes = image->band});
  lua_pushboolean(L, reader->next_row < reader->height);
  return 1;
}

static int start(lua_State *L) {
  PngReader *reader = &check_image(L)->reader;
  Error error;
  if (!png_reader_open(reader, check_stream(L, 2), (uint64_t)luaL_optinteger(L, 3, 0), &error))
    raise_unreadable(L, &error);
  lua_pushinteger(L, reader->width);
  lua_pushinteger(L, reader->height);
  return 2;
}

static const luaL_Reg METHODS[] = {{"start", start}, {"read_band", read_band}, {NULL, NULL}};
static const HandleKind PNG = {"enki.PngDecoder", sizeof(Image), close_image, METHODS};

static Image *check_image(lua_State *L) {
  return check_handle(L, 1, &PNG);
}

static int new_decoder(lua_State *L) {
  push_handle(L, &PNG);
  return 1;
}

void open_image(lua_State *L) {
  static const luaL_Reg INTERNAL[] = {{"png_decoder", new_decoder}, {NULL, NULL}};
  add_functions(L, INTERNAL);
}
