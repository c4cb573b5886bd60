#include "io/png.h"

#include "os/file.h"

#include <errno.h>
#include <png.h>
#include <string.h>

static void give_up(png_structp png, const char *problem) {
  error_set(png_get_error_ptr(png), ERROR_FILE, "%s", problem);
  png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, const char *warning) {
  (void)png, (void)warning;
}

// libpng never touches the stream, because on Windows it may have another C runtime.
static void write_bytes(png_structp png, png_bytep bytes, size_t size) {
  if (fwrite(bytes, 1, size, png_get_io_ptr(png)) < size)
    png_error(png, file_problem(errno));
}

static void skip_flush(png_structp png) {
  (void)png;
}

static bool write_rows(png_structp png, png_infop info, const uint8_t *pixels, uint32_t width,
                       uint32_t height) {
  if (setjmp(png_jmpbuf(png)))
    return false;
  png_set_IHDR(png, info, width, height, 8, PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
  png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
  png_write_info(png, info);
  for (uint32_t row = 0; row < height; row++)
    png_write_row(png, pixels + (size_t)row * width * 4);
  png_write_end(png, info);
  return true;
}

bool write_png(FILE *stream, const void *pixels, uint32_t width, uint32_t height, Error *error) {
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, give_up, ignore_warning);
  png_infop info = png_create_info_struct(png);
  png_set_write_fn(png, stream, write_bytes, skip_flush);
  bool written = info ? write_rows(png, info, pixels, width, height) : FAIL_HOST_MEMORY(error);
  png_destroy_write_struct(&png, &info);
  return written;
}
