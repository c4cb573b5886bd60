#include "io/png.h"

#include <errno.h>
#include <png.h>
#include <string.h>

bool write_png(FILE *stream, const void *pixels, uint32_t width, uint32_t height, Error *error) {
  png_image image = {
      .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA};
  return png_image_write_to_stdio(&image, stream, 0, pixels, 0, NULL) ||
         FAIL(error, ERROR_FILE, "%s", ferror(stream) ? strerror(errno) : image.message);
}
