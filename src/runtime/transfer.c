#include "runtime/transfer.h"

#include "base/numbers.h"
#include "model/limits.h"
#include "os/pages.h"
#include "runtime/hazard.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Large transfers go through two staging blocks in turn: the device copies one while the host copies the
// other.
#define CHUNK (4 * MIB)

// An upload of up to this size is staged whole, and so waits for nothing.
#define LARGEST_SINGLE_STAGE (32 * MIB)

// A small read fetches its surroundings too, so that a loop over v[i] does not make a trip for each element.
enum { WINDOW_SIZE = 4096 };

struct ReadWindow {
  Range range;
  uint64_t last_batch; // of the storage when it was read: any later command makes it stale
  uint8_t bytes[WINDOW_SIZE];
};

// Below this, starting a kernel costs more than it saves.
#define SMALLEST_COPY_BY_KERNEL (4 * MIB)

static void count_as(Context *context, const char *name, uint64_t size) {
  profile_choose(&context->profiler, ROW_TRANSFER, name, NULL);
  profile_count(&context->profiler, size);
}

static bool record_copy(Context *context, Storage *to, uint64_t to_offset, Storage *from,
                        uint64_t from_offset, uint64_t size, Error *error) {
  GpuSpan target = storage_at(to, to_offset), source = storage_at(from, from_offset);
  bool is_large = !target.host && !source.host && size >= SMALLEST_COPY_BY_KERNEL;
  // If the kernel cannot be made, the copy command does the same work.
  const GpuPipeline *copier =
      is_large && (to_offset | from_offset) % 16 == 0 ? builtin_get(context, BUILTIN_COPY, error) : NULL;
  if (!context_prepare(context, 2 + (uint32_t)(size / GPU_LARGEST_TRANSFER), error))
    return false;
  const Access accesses[] = {
      {.storage = to, .range = {to_offset, to_offset + size}, .kind = ACCESS_WRITE},
      {.storage = from, .range = {from_offset, from_offset + size}, .kind = ACCESS_READ}};
  profile_start(context);
  hazard_order(context, accesses, COUNT_OF(accesses));
  uint64_t words = copier ? size - size % 16 : 0;
  for (uint64_t done = 0; done < words; done += GPU_LARGEST_TRANSFER) {
    uint64_t piece = smaller(words - done, GPU_LARGEST_TRANSFER);
    const uint64_t arguments[] = {target.address + done, source.address + done, piece};
    gpu_expect_transfer(context->gpu, piece);
    gpu_record_dispatch(context->gpu, copier, arguments, sizeof arguments,
                        (uint32_t)divide_up(piece, 4 * KIB));
  }
  if (words < size)
    gpu_record_copy(context->gpu, span_at(target, words), span_at(source, words), size - words);
  profile_stop(context);
  return true;
}

static bool take_stages(Context *context, MemoryKind kind, uint64_t size, Storage *stages[2], Error *error) {
  stages[0] = storage_scratch(context, kind, smaller(size, CHUNK), error);
  stages[1] = stages[0] && size > CHUNK ? storage_scratch(context, kind, CHUNK, error) : NULL;
  return stages[size > CHUNK] != NULL;
}

static void release_stages(Context *context, Storage *stages[2]) {
  storage_release(context, stages[0]);
  storage_release(context, stages[1]);
}

static bool start_download(Context *context, Storage *stage, Storage *from, uint64_t offset, uint64_t left,
                           Error *error) {
  return record_copy(context, stage, 0, from, offset, smaller(left, CHUNK), error) &&
         gpu_submit(context->gpu, error);
}

static bool read_staged(Context *context, Storage *from, uint64_t offset, uint64_t size, void *bytes,
                        Error *error) {
  Storage *stages[2];
  bool ok = take_stages(context, MEMORY_DOWNLOAD, size, stages, error) &&
            start_download(context, stages[0], from, offset, size, error);
  for (uint64_t done = 0; ok && done < size; done += CHUNK) {
    uint64_t next = done + CHUNK;
    Storage *stage = stages[done / CHUNK % 2];
    ok = (next >= size ||
          start_download(context, stages[next / CHUNK % 2], from, offset + next, size - next, error)) &&
         context_wait_for(context, stage->owned.last_batch, INFINITY, error) &&
         gpu_refresh(context->gpu, stage->block.span, smaller(size - done, CHUNK), error);
    if (ok)
      pages_copy((uint8_t *)bytes + done, stage->block.span.host, smaller(size - done, CHUNK));
  }
  release_stages(context, stages);
  return ok;
}

static bool read_through_window(Context *context, Storage *from, uint64_t offset, uint64_t size, void *bytes,
                                Error *error) {
  if (!from->window)
    from->window = calloc(1, sizeof *from->window);
  ReadWindow *window = from->window;
  if (!window)
    return FAIL_HOST_MEMORY(error);
  if (window->last_batch == from->owned.last_batch && window->range.start <= offset &&
      offset + size <= window->range.end) {
    if (!context_wait(context, error))
      return false;
  } else {
    uint64_t start = offset - offset % (WINDOW_SIZE / 2);
    Range range = {start, smaller(start + WINDOW_SIZE, from->size)};
    window->range = (Range){0};
    if (!read_staged(context, from, start, range.end - start, window->bytes, error))
      return false;
    window->range = range;
    window->last_batch = from->owned.last_batch;
  }
  memcpy(bytes, window->bytes + (offset - window->range.start), size);
  return true;
}

// A load from a GPU's mapped memory crosses the bus, for 1 µs, and memcpy makes two even for four bytes. A
// block is aligned and padded to 64 bytes, so the word around a scalar is its own.
static void read_mapped(const Storage *from, uint64_t offset, uint64_t size, void *bytes) {
  uint64_t word, skipped = offset % sizeof word;
  if (skipped + size > sizeof word) {
    pages_copy(bytes, storage_at(from, offset).host, size);
    return;
  }
  word = *(const volatile uint64_t *)(void *)storage_at(from, offset - skipped).host;
  memcpy(bytes, (const uint8_t *)&word + skipped, size);
}

bool transfer_await_mapped(Context *context, Storage *from, uint64_t offset, uint64_t size, Error *error) {
  if (from->is_snapshot)
    return context_wait_for(context, from->owned.last_batch, INFINITY, error) &&
           (size == 0 || gpu_refresh(context->gpu, storage_at(from, offset), size, error));
  count_as(context, "download", size);
  return context_wait(context, error);
}

bool transfer_read(Context *context, Storage *from, uint64_t offset, uint64_t size, void *bytes,
                   Error *error) {
  if (size > 0 && !from->block.span.host) {
    count_as(context, "download", size);
    return (size <= WINDOW_SIZE / 2 ? read_through_window : read_staged)(context, from, offset, size, bytes,
                                                                         error);
  }
  if (!transfer_await_mapped(context, from, offset, size, error))
    return false;
  if (size > 0)
    read_mapped(from, offset, size, bytes);
  return true;
}

bool transfer_read_quietly(Context *context, Storage *from, uint64_t offset, uint64_t size, void *bytes,
                           Error *error) {
  context->quiet_depth++;
  bool is_read = transfer_read(context, from, offset, size, bytes, error);
  context->quiet_depth--;
  return is_read;
}

bool transfer_snapshot(Context *context, Storage *to, Storage *from, uint64_t offset, Error *error) {
  count_as(context, "download", to->size);
  to->owned.last_batch = gpu_last_batch(context->gpu);
  return to->size == 0 || record_copy(context, to, 0, from, offset, to->size, error);
}

static bool host_may_write(const Context *context, const Storage *storage) {
  return storage->block.span.host && storage->owned.last_batch <= context->retired_batch;
}

static bool write_in_chunks(Context *context, Storage *to, const uint8_t *bytes, Error *error) {
  Storage *stages[2];
  const uint64_t total = to->size;
  bool ok = take_stages(context, MEMORY_HOST, total, stages, error);
  for (uint64_t done = 0; ok && done < total; done += CHUNK) {
    Storage *stage = stages[done / CHUNK % 2];
    uint64_t size = smaller(total - done, CHUNK);
    ok = context_settle(context, stage->owned.last_batch, WAIT_INTERRUPTIBLE, error);
    if (ok)
      pages_copy(stage->block.span.host, bytes + done, size);
    ok = ok && record_copy(context, to, done, stage, 0, size, error) && gpu_submit(context->gpu, error);
  }
  release_stages(context, stages);
  return ok;
}

// Chunks go in several submissions, any of which can fail. So they gather in scratch memory, and one copy
// then replaces the old bytes. Where the device has no room for that, the host's memory is the stage.
static Storage *stage_whole(Context *context, uint64_t size, const void *bytes, Error *error) {
  bool is_large = size > LARGEST_SINGLE_STAGE;
  Storage *stage = is_large ? storage_scratch(context, MEMORY_DEVICE, size, error) : NULL;
  if (!stage && (!is_large || error->kind == ERROR_MEMORY))
    stage = storage_scratch(context, MEMORY_HOST, size, error);
  if (stage && stage->block.span.host)
    pages_copy(stage->block.span.host, bytes, size);
  if (!stage || stage->block.span.host || write_in_chunks(context, stage, bytes, error))
    return stage;
  storage_release(context, stage);
  return NULL;
}

static bool write_bytes(Context *context, Storage *to, uint64_t offset, uint64_t size, const void *bytes,
                        Error *error) {
  if (size == 0)
    return true;
  if (size > LARGEST_SINGLE_STAGE && !host_may_write(context, to) &&
      !context_settle(context, gpu_last_batch(context->gpu), WAIT_INTERRUPTIBLE, error))
    return false;
  if (host_may_write(context, to)) {
    pages_copy(storage_at(to, offset).host, bytes, size);
    return true;
  }
  Storage *stage = stage_whole(context, size, bytes, error);
  bool ok = stage && record_copy(context, to, offset, stage, 0, size, error);
  storage_release(context, stage);
  return ok;
}

bool transfer_write(Context *context, Storage *to, uint64_t offset, uint64_t size, const void *bytes,
                    Error *error) {
  count_as(context, "upload", size);
  return write_bytes(context, to, offset, size, bytes, error);
}

bool transfer_initialize(Context *context, Storage *to, const void *bytes, Error *error) {
  count_as(context, "upload", to->size);
  if (to->size > LARGEST_SINGLE_STAGE && !host_may_write(context, to))
    return write_in_chunks(context, to, bytes, error);
  return write_bytes(context, to, 0, to->size, bytes, error);
}

static bool fill_words(Context *context, Storage *to, uint64_t offset, uint64_t size, uint32_t word,
                       Error *error) {
  if (host_may_write(context, to) && (word == 0 || size == sizeof word)) {
    memset(storage_at(to, offset).host, 0, size);
    memcpy(storage_at(to, offset).host, &word, sizeof word);
    return true;
  }
  if (!context_prepare(context, 1, error))
    return false;
  profile_start(context);
  hazard_order(context, &(Access){.storage = to, .range = {offset, offset + size}, .kind = ACCESS_WRITE}, 1);
  gpu_record_fill(context->gpu, storage_at(to, offset), size, word);
  profile_stop(context);
  return true;
}

bool transfer_zero(Context *context, Storage *to, Error *error) {
  count_as(context, "fill", to->size);
  // A block is a multiple of 64 bytes, so the last word is its own.
  return to->size == 0 || fill_words(context, to, 0, round_up(to->size, 4), 0, error);
}

static bool repeats_each_word(const uint8_t *pattern, uint32_t size, uint32_t *word) {
  uint8_t bytes[4];
  for (uint32_t i = 0; i < 4; i++)
    bytes[i] = pattern[i % size];
  for (uint32_t i = 0; i < 4 * size; i++)
    if (pattern[i % size] != bytes[i % 4])
      return false;
  memcpy(word, bytes, 4);
  return true;
}

bool transfer_fill(Context *context, Storage *to, uint64_t offset, uint64_t size, const void *pattern,
                   uint32_t pattern_size, Error *error) {
  if (size == 0)
    return true;
  count_as(context, "fill", size);
  uint32_t word;
  if (offset % 4 == 0 && size % 4 == 0 && repeats_each_word(pattern, pattern_size, &word))
    return fill_words(context, to, offset, size, word, error);

  // Vulkan fills only with words, so write a first stretch and double it by copying.
  uint8_t stretch[MAX_TYPE_BYTES];
  uint64_t done = smaller(size, sizeof stretch - sizeof stretch % pattern_size);
  memcpy(stretch, pattern, pattern_size);
  for (uint64_t at = pattern_size; at < done; at += pattern_size)
    memcpy(stretch + at, pattern, pattern_size);
  if ((done < size && !context_prepare(context, TRANSFER_STEPS, error)) ||
      !write_bytes(context, to, offset, done, stretch, error))
    return false;
  for (; done < size; done *= 2)
    if (!record_copy(context, to, offset + done, to, offset, smaller(done, size - done), error))
      return false;
  return true;
}

bool transfer_copy(Context *context, Storage *to, uint64_t to_offset, Storage *from, uint64_t from_offset,
                   uint64_t size, Error *error) {
  if (size == 0)
    return true;
  count_as(context, "copy", size);
  if (to != from ||
      !ranges_overlap((Range){to_offset, to_offset + size}, (Range){from_offset, from_offset + size}))
    return record_copy(context, to, to_offset, from, from_offset, size, error);

  // Vulkan leaves a copy onto itself undefined. So it goes through a buffer, a part at a time, starting from
  // the end at which no part overwrites one that is yet to move.
  uint64_t part = smaller(size, larger(CHUNK, round_up(size / 32 + 1, 16)));
  Storage *between = storage_scratch(context, MEMORY_DEVICE, part, error);
  bool ok = between && context_prepare(context, TRANSFER_STEPS, error);
  for (uint64_t done = 0; ok && done < size; done += part) {
    uint64_t moved = smaller(part, size - done), at = to_offset < from_offset ? done : size - done - moved;
    ok = record_copy(context, between, 0, from, from_offset + at, moved, error) &&
         record_copy(context, to, to_offset + at, between, 0, moved, error);
  }
  storage_release(context, between);
  return ok;
}
