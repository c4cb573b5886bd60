#include "os/replace.h"

#include "os/file.h"
#include "os/path.h"
#include "os/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DRAFTS = 1000, DRAFT_NAME_SIZE = 32 };

static bool open_draft(Replacement *file, const char *model) {
  size_t folder_length = path_folder_length(file->target);
  char *draft = malloc(folder_length + DRAFT_NAME_SIZE);
  if (!draft)
    return false;
  memcpy(draft, file->target, folder_length);
  for (int attempt = 0; attempt <= MOST_DRAFTS; attempt++) {
    snprintf(draft + folder_length, DRAFT_NAME_SIZE, ".enki-%d-%d", process_id(), attempt);
    file->stream = open_new(draft, model);
    if (file->stream) {
      file->draft = draft;
      return true;
    }
    if (errno != EEXIST)
      break;
  }
  free(draft);
  return false;
}

bool replacement_start(Replacement *file, const char *path) {
  *file = (Replacement){0};
  FileStatus old;
  if (!get_file_status(path, &old))
    return errno == ENOENT && (file->target = strdup(path)) && open_draft(file, NULL);
  // A pipe or a device has no old contents, and must stay what it is.
  if (!old.is_regular)
    return (file->stream = open_to_write(path)) != NULL;
  return (file->target = find_writable(path)) && open_draft(file, file->target);
}

bool replacement_finish(Replacement *file) {
  FILE *stream = file->stream;
  if (file->draft && !flush_to_disk(stream))
    return false;
  file->stream = NULL;
  if (fclose(stream) != 0 || (file->draft && !move_over(file->draft, file->target)))
    return false;
  free(file->draft);
  file->draft = NULL;
  return true;
}

void replacement_end(Replacement *file) {
  if (file->stream)
    fclose(file->stream);
  if (file->draft)
    remove_file(file->draft);
  free(file->draft);
  free(file->target);
  *file = (Replacement){0};
}
