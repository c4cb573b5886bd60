#include "runtime/link.h"

#include "base/numbers.h"
#include "runtime/transfer.h"

#include <stdlib.h>

static void start_reading(Link *link) {
  Storage *storage = link->input.storage;
  link->previous = NULL;
  link->next = storage->readers;
  if (link->next)
    link->next->previous = link;
  storage->readers = link;
  storage->reader_count++;
}

static void stop_reading(Context *context, Link *link) {
  if (!context_is_ours(context))
    return;
  Storage *storage = link->input.storage;
  *(link->previous ? &link->previous->next : &storage->readers) = link->next;
  if (link->next)
    link->next->previous = link->previous;
  storage->reader_count--;
  resource_free(context, &link->input);
}

static Link *new_link(const Type *type, size_t extra_bytes, Error *error) {
  Link *link = malloc(sizeof *link + extra_bytes);
  if (link)
    *link = (Link){.references = 1, .type = type};
  else
    (void)FAIL_HOST_MEMORY(error);
  return link;
}

Link *link_input(const Resource *source, uint32_t length, Error *error) {
  Link *link = new_link(source->type, 0, error);
  if (!link)
    return NULL;
  resource_view(source, 0, source->type, length, &link->input);
  start_reading(link);
  return link;
}

Link *link_term(const Term *term, Link *const *operands, Error *error) {
  size_t text_size = strlen(term->text) + 1;
  Link *link = new_link(term->type, term->operand_count * sizeof(Link *) + sizeof *term + text_size, error);
  if (!link)
    return NULL;
  for (uint32_t i = 0; i < term->operand_count; i++)
    link->operands[i] = link_retain(operands[i]);
  Term *own = memcpy((void *)&link->operands[term->operand_count], term, sizeof *term);
  own->text = memcpy(own + 1, term->text, text_size);
  link->term = own;
  return link;
}

Link *link_retain(Link *link) {
  if (link)
    link->references++;
  return link;
}

void link_release(Context *context, Link *link) {
  if (!link || --link->references > 0)
    return;
  if (!link->term)
    stop_reading(context, link);
  for (uint32_t i = 0; link->term && i < link->term->operand_count; i++)
    link_release(context, link->operands[i]);
  free(link);
}

bool link_spare_readers(Context *context, Storage *storage, Range written, Error *error) {
  Range read = {UINT64_MAX, 0};
  for (const Link *link = storage->readers; link; link = link->next) {
    Range own = resource_range(&link->input);
    if (ranges_overlap(own, written))
      read = (Range){smaller(read.start, own.start), larger(read.end, own.end)};
  }
  if (read.end == 0)
    return true;
  read.start -= read.start % 16; // so that what was aligned stays so
  Storage *copy = storage_create(context, read.end - read.start, false, error);
  bool is_copied = copy && transfer_copy(context, copy, 0, storage, read.start, copy->size, error);
  for (Link *link = storage->readers, *next; is_copied && link; link = next) {
    next = link->next;
    Range own = resource_range(&link->input);
    if (own.start < read.start || own.end > read.end)
      continue;
    stop_reading(context, link);
    copy->owned.references++;
    link->input.storage = copy;
    link->input.offset -= read.start;
    start_reading(link);
  }
  storage_release(context, copy);
  return is_copied;
}

void pending_free(Context *context, Resource *resource) {
  link_release(context, resource->value);
  link_release(context, resource->guard);
  resource->value = resource->guard = NULL;
  resource_free(context, resource);
}
