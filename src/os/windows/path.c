#include "os/path.h"

#include <string.h>

static size_t drive_length(const char *path) {
  return path[0] && path[1] == ':' ? 2 : 0;
}

size_t path_folder_length(const char *path) {
  size_t length = strlen(path);
  while (length > drive_length(path) && !strchr("/\\", path[length - 1]))
    length--;
  return length;
}

bool path_is_relative(const char *path) {
  return path[0] != '/' && path[0] != '\\' && drive_length(path) == 0;
}
