#include "io/replace.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_DRAFTS = 1000 };

static bool open_draft(Replacement *file, const struct stat *old) {
  const char *slash = strrchr(file->target, '/');
  int folder_length = slash ? (int)(slash - file->target + 1) : 0;
  char draft[PATH_MAX];
  for (int attempt = 0; !file->stream; attempt++) {
    if (snprintf(draft, sizeof draft, "%.*s.enki-%d-%d", folder_length, file->target, (int)getpid(),
                 attempt) >= (int)sizeof draft) {
      errno = ENAMETOOLONG;
      return false;
    }
    file->stream = fopen(draft, "wbxe");
    if (!file->stream && (errno != EEXIST || attempt == MOST_DRAFTS))
      return false;
  }
  memcpy(file->draft, draft, sizeof draft);
  // Some file systems have no permissions to keep.
  if (old)
    fchmod(fileno(file->stream), old->st_mode & ACCESSPERMS);
  return true;
}

bool replacement_start(Replacement *file, const char *path) {
  file->stream = NULL;
  file->draft[0] = '\0';
  struct stat old;
  if (stat(path, &old) != 0) {
    snprintf(file->target, sizeof file->target, "%s", path);
    return errno == ENOENT && open_draft(file, NULL);
  }
  // A pipe or a device has no old contents, and must stay what it is.
  if (!S_ISREG(old.st_mode))
    return (file->stream = fopen(path, "wbe")) != NULL;
  return access(path, W_OK) == 0 && realpath(path, file->target) && open_draft(file, &old);
}

bool replacement_finish(Replacement *file) {
  FILE *stream = file->stream;
  if (fflush(stream) != 0 || (file->draft[0] && fsync(fileno(stream)) != 0))
    return false;
  file->stream = NULL;
  if (fclose(stream) != 0 || (file->draft[0] && rename(file->draft, file->target) != 0))
    return false;
  file->draft[0] = '\0';
  return true;
}

void replacement_end(Replacement *file) {
  if (file->stream)
    fclose(file->stream);
  if (file->draft[0])
    unlink(file->draft);
  file->stream = NULL;
  file->draft[0] = '\0';
}
