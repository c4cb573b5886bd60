#include "os/path.h"

#include <string.h>

size_t path_folder_length(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? (size_t)(slash + 1 - path) : 0;
}

bool path_is_relative(const char *path) {
  return path[0] != '/';
}
