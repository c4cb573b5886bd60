#include "os/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *file_problem(int code) {
  return strerror(code);
}

bool get_file_status(const char *path, FileStatus *status) {
  struct stat found;
  if (stat(path, &found) != 0)
    return false;
  *status = (FileStatus){.is_regular = S_ISREG(found.st_mode),
                         .is_folder = S_ISDIR(found.st_mode),
                         .size = (uint64_t)found.st_size,
                         .volume = (uint64_t)found.st_dev,
                         .number = found.st_ino};
  return true;
}

FILE *open_to_read(const char *path) {
  FileStatus status;
  if (get_file_status(path, &status) && status.is_folder) {
    errno = EISDIR;
    return NULL;
  }
  return fopen(path, "rbe");
}

FILE *open_to_write(const char *path) {
  return fopen(path, "wbe");
}

FILE *open_new(const char *path, const char *model) {
  FILE *stream = fopen(path, "wbxe");
  struct stat old;
  // Some file systems have no permissions to keep.
  if (stream && model && stat(model, &old) == 0)
    fchmod(fileno(stream), old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
  return stream;
}

FILE *open_temporary(void) {
  return tmpfile();
}

bool count_bytes_left(FILE *stream, uint64_t *bytes) {
  off_t here = ftello(stream);
  if (here < 0 || fseeko(stream, 0, SEEK_END) != 0)
    return false;
  off_t end = ftello(stream);
  *bytes = end > here ? (uint64_t)(end - here) : 0;
  return fseeko(stream, here, SEEK_SET) == 0;
}

bool flush_to_disk(FILE *stream) {
  return fflush(stream) == 0 && fsync(fileno(stream)) == 0;
}

char *find_writable(const char *path) {
  return access(path, W_OK) == 0 ? realpath(path, NULL) : NULL;
}

bool move_over(const char *from, const char *to) {
  return rename(from, to) == 0;
}

void remove_file(const char *path) {
  unlink(path);
}
