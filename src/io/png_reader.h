// Decodes a PNG, some rows at a time. An error's message is only the cause, with no path.
#pragma once

#include "base/error.h"
#include "model/type.h"

#include <png.h>
#include <stdio.h>

enum { PNG_LONGEST_SIDE = 1000000, PNG_MOST_PIXELS = 1 << 28 };

typedef struct {
  uint32_t width, height;

  FILE *file;
  png_structp png;
  png_infop info;
  Error *error;     // of the call in progress
  uint8_t *decoded; // one row, or all of an interlaced image
  size_t row_bytes;
  uint32_t next_row;
  int passes;
} PngReader;

// Reads the header. `file_bytes` is 0 if it is unknown. `reader` starts as zeros, and needs closing even
// after a failure; the file stays open.
bool png_reader_open(PngReader *reader, FILE *file, uint64_t file_bytes, Error *error);
void png_reader_close(PngReader *reader);

// The next `count` rows from the top. `pixel` has 1 to 4 components: grey, grey and opacity, RGB or RGBA.
// They are uint8_t or uint16_t over their whole range, or floats from 0 to 1. The last row checks the rest of
// the file.
bool png_reader_read(PngReader *reader, uint32_t count, const Type *pixel, uint8_t *pixels, Error *error);
