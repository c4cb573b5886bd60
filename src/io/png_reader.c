#include "io/png_reader.h"

#include "os/file.h"

#include <errno.h>
#include <stdlib.h>

// Deflate packs no more than this many bytes into one.
enum { BEST_COMPRESSION = 1032, FULL = 65535, SIGNATURE_BYTES = 8 };

static void on_error(png_structp png, const char *message) {
  const PngReader *reader = png_get_error_ptr(png);
  if (reader->error->kind != ERROR_MEMORY)
    error_set(reader->error, ERROR_FILE, "it is damaged: %s", message);
  png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message) {
  (void)png;
  (void)message;
}

static void *allocate(png_structp png, size_t size) {
  void *memory = malloc(size);
  if (!memory)
    (void)FAIL_HOST_MEMORY(((const PngReader *)png_get_mem_ptr(png))->error);
  return memory;
}

static bool read_bytes(const PngReader *reader, uint8_t *bytes, size_t size) {
  return fread(bytes, 1, size, reader->file) == size ||
         FAIL(reader->error, ERROR_FILE, "%s",
              ferror(reader->file) ? file_problem(errno) : "it is truncated");
}

static void on_read(png_structp png, uint8_t *bytes, size_t size) {
  if (!read_bytes(png_get_io_ptr(png), bytes, size))
    png_longjmp(png, 1);
}

static void begin_call(PngReader *reader, Error *error) {
  reader->error = error;
  error->kind = ERROR_FILE;
}

// Any damage is an error. The chunks that describe the pixels, such as gamma, are only checked against their
// CRC.
static void read_header(PngReader *reader) {
  png_structp png = reader->png;
  png_set_read_fn(png, reader, on_read);
  png_set_sig_bytes(png, SIGNATURE_BYTES);
  png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
  png_set_benign_errors(png, 0);
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
  png_set_chunk_malloc_max(png, PNG_UINT_31_MAX);
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_read_info(png, reader->info);
  reader->width = png_get_image_width(png, reader->info);
  reader->height = png_get_image_height(png, reader->info);
}

static bool check_size(const PngReader *reader, uint64_t file_bytes, Error *error) {
  uint64_t pixels = (uint64_t)reader->width * reader->height;
  if (reader->width > PNG_LONGEST_SIDE || reader->height > PNG_LONGEST_SIDE || pixels > PNG_MOST_PIXELS)
    return FAIL(error, ERROR_LIMIT, "it is %u x %u, past the limit of %d pixels, or %d on a side",
                reader->width, reader->height, PNG_MOST_PIXELS, PNG_LONGEST_SIDE);
  uint64_t bits =
      pixels * png_get_channels(reader->png, reader->info) * png_get_bit_depth(reader->png, reader->info);
  return file_bytes == 0 || bits / 8 / BEST_COMPRESSION <= file_bytes ||
         FAIL(error, ERROR_FILE, "it is truncated: %llu bytes cannot hold %u x %u pixels",
              (unsigned long long)file_bytes, reader->width, reader->height);
}

static bool has_palette(const PngReader *reader) {
  return png_get_color_type(reader->png, reader->info) == PNG_COLOR_TYPE_PALETTE;
}

// Rows come as RGBA of 8 or 16 bits, or else as a byte for each index: libpng would paint a bad one black.
static bool prepare_rows(PngReader *reader, Error *error) {
  png_structp png = reader->png;
  if (has_palette(reader)) {
    png_set_packing(png);
  } else {
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, FULL, PNG_FILLER_AFTER);
  }
  reader->passes = png_set_interlace_handling(png);
  png_read_update_info(png, reader->info);
  reader->row_bytes = png_get_rowbytes(png, reader->info);
  reader->decoded = calloc(reader->passes > 1 ? reader->height : 1, reader->row_bytes);
  return reader->decoded || FAIL_HOST_MEMORY(error);
}

bool png_reader_open(PngReader *reader, FILE *file, uint64_t file_bytes, Error *error) {
  reader->file = file;
  begin_call(reader, error);
  uint8_t signature[SIGNATURE_BYTES] = {0x89};
  bool is_whole = read_bytes(reader, signature, sizeof signature);
  if (png_sig_cmp(signature, 0, is_whole ? sizeof signature : 1) != 0)
    return FAIL(error, ERROR_FILE, "it is not a PNG image");
  if (!is_whole)
    return false;
  reader->png =
      png_create_read_struct_2(PNG_LIBPNG_VER_STRING, reader, on_error, on_warning, reader, allocate, NULL);
  reader->info = reader->png ? png_create_info_struct(reader->png) : NULL;
  if (!reader->info)
    return FAIL_HOST_MEMORY(error);
  if (setjmp(png_jmpbuf(reader->png)))
    return false;
  read_header(reader);
  return check_size(reader, file_bytes, error) && prepare_rows(reader, error);
}

void png_reader_close(PngReader *reader) {
  png_destroy_read_struct(&reader->png, &reader->info, NULL);
  free(reader->decoded);
}

typedef struct {
  int count; // 0 if there is no palette
  uint8_t colors[PNG_MAX_PALETTE_LENGTH][4];
} Palette;

static void read_palette(const PngReader *reader, Palette *palette) {
  png_colorp colors = NULL;
  png_bytep opacities = NULL;
  int opacity_count = 0;
  if (!has_palette(reader) || !png_get_PLTE(reader->png, reader->info, &colors, &palette->count))
    return;
  png_get_tRNS(reader->png, reader->info, &opacities, &opacity_count, NULL);
  for (int i = 0; i < palette->count; i++)
    memcpy(
        palette->colors[i],
        (uint8_t[]){colors[i].red, colors[i].green, colors[i].blue, i < opacity_count ? opacities[i] : 255},
        4);
}

// `rgba` has 16 bits for each sample. Grey is ITU-R BT.601's luma.
static void store_pixel(const uint32_t rgba[4], const Type *pixel, uint8_t *to) {
  const Type *scalar = type_component(pixel);
  uint32_t count = type_components(pixel);
  for (uint32_t i = 0; i < count; i++, to += scalar->size) {
    uint32_t thousandths = count > 2 ? 1000 * rgba[i]
                           : i == 1  ? 1000 * rgba[3]
                                     : 299 * rgba[0] + 587 * rgba[1] + 114 * rgba[2];
    if (scalar->number == NUMBER_FLOAT)
      number_store(scalar, (Number){.real = thousandths / (1000.0 * FULL)}, to);
    else if (scalar->size == 1)
      *to = (uint8_t)((thousandths + 257 * 500) / (257 * 1000));
    else
      memcpy(to, &(uint16_t){(uint16_t)((thousandths + 500) / 1000)}, sizeof(uint16_t));
  }
}

static void convert_row(const PngReader *reader, const Palette *palette, const uint8_t *row,
                        const Type *pixel, uint8_t *to) {
  size_t stored_size = reader->row_bytes / reader->width;
  if (stored_size == 4 && pixel == TYPE_VECTOR(UINT8, 4)) {
    memcpy(to, row, reader->row_bytes);
    return;
  }
  for (uint32_t x = 0; x < reader->width; x++, row += stored_size, to += pixel->size) {
    if (stored_size == 1 && *row >= palette->count)
      png_error(reader->png, "a pixel is outside its palette");
    const uint8_t *stored = stored_size == 1 ? palette->colors[*row] : row;
    uint32_t rgba[4];
    for (int i = 0; i < 4; i++)
      rgba[i] = stored_size == 8 ? png_get_uint_16(stored + 2 * i) : 257U * stored[i];
    store_pixel(rgba, pixel, to);
  }
}

static void read_rows(PngReader *reader, uint32_t count, const Type *pixel, uint8_t *pixels) {
  bool is_interlaced = reader->passes > 1;
  for (int pass = 0; is_interlaced && reader->next_row == 0 && pass < reader->passes; pass++)
    for (uint32_t y = 0; y < reader->height; y++)
      png_read_row(reader->png, reader->decoded + y * reader->row_bytes, NULL);
  Palette palette = {0};
  read_palette(reader, &palette);
  for (uint32_t i = 0; i < count; i++, reader->next_row++) {
    uint8_t *row = reader->decoded + (is_interlaced ? reader->next_row * reader->row_bytes : 0);
    if (!is_interlaced)
      png_read_row(reader->png, row, NULL);
    convert_row(reader, &palette, row, pixel, pixels + (size_t)i * reader->width * pixel->size);
  }
  if (reader->next_row == reader->height)
    png_read_end(reader->png, reader->info);
}

bool png_reader_read(PngReader *reader, uint32_t count, const Type *pixel, uint8_t *pixels, Error *error) {
  begin_call(reader, error);
  if (setjmp(png_jmpbuf(reader->png)))
    return false;
  read_rows(reader, count, pixel, pixels);
  return true;
}
