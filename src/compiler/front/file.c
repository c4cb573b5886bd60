#include "compiler/front/file.h"

#include "base/embedded.h"
#include "base/numbers.h"
#include "os/file.h"
#include "os/path.h"

#include <errno.h>
#include <stdio.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NUMPY_MARK "\x93NUMPY"

// This much is past the limit even if it is a byte-order mark and nothing but "\r\n".
enum { MOST_SAVED_BYTES = 2 * MAX_SOURCE_BYTES + 5 };

static bool starts_with(const char *text, size_t size, const char *start) {
  return size >= strlen(start) && memcmp(text, start, strlen(start)) == 0;
}

SourceFile *file_of_text(Compilation *c, const char *text, size_t size) {
  size = smaller(size, MOST_SAVED_BYTES);
  char *plain = allocate(c, size + 1);
  uint32_t length = 0;
  for (size_t i = starts_with(text, size, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0; i < size; i++) {
    if (text[i] != '\r')
      plain[length++] = text[i];
    else if (i + 1 == size || text[i + 1] != '\n')
      plain[length++] = '\n';
  }
  SourceFile *file = NEW(c, SourceFile);
  *file = (SourceFile){.text = plain, .size = length, .folder = ""};
  return file;
}

static const char *folder_of(Compilation *c, const char *path) {
  return copy_text(c, path, path_folder_length(path));
}

static const SourceFile *unreadable(Compilation *c, const char *path, int code, const char **problem) {
  *problem = format(c, "%s: %s", path, file_problem(code));
  return NULL;
}

// The buffer comes first, because a failure to allocate would jump past the closing of the stream.
static const SourceFile *read_from_disk(Compilation *c, const char *path, const char **problem) {
  FileStatus status;
  if (!get_file_status(path, &status))
    return unreadable(c, path, errno, problem);
  size_t room = status.is_regular ? smaller(status.size, MOST_SAVED_BYTES) : MOST_SAVED_BYTES;
  char *saved = allocate(c, room);
  FILE *stream = open_to_read(path);
  if (!stream)
    return unreadable(c, path, errno, problem);
  size_t size = fread(saved, 1, room, stream);
  int code = ferror(stream) ? errno : 0;
  fclose(stream);
  if (code)
    return unreadable(c, path, code, problem);
  SourceFile *file = file_of_text(c, saved, size);
  file->path = format(c, "%s", path);
  file->folder = folder_of(c, path);
  return file;
}

static const SourceFile *read_embedded(Compilation *c, const SourceRequest *request, const char *path,
                                       const char **problem) {
  const char *text = strcmp(path, "chain") == 0 ? request->chain : embedded_shader(path);
  if (!text)
    return unreadable(c, path, ENOENT, problem);
  SourceFile *file = file_of_text(c, text, strlen(text));
  file->is_placeless = true;
  file->path = format(c, "enki/%s", path);
  return file;
}

const SourceFile *file_read(Compilation *c, const SourceRequest *request, const char *path,
                            const char **problem) {
  if (request->includes == INCLUDE_FILES)
    return read_from_disk(c, path, problem);
  if (request->includes == INCLUDE_EMBEDDED)
    return read_embedded(c, request, path, problem);
  return unreadable(c, path, ENOENT, problem);
}

const SourceFile *file_of_request(Compilation *c, const SourceRequest *request) {
  if (request->text) {
    SourceFile *file = file_of_text(c, request->text, request->size);
    file->path = request->path ? format(c, "%s", request->path) : NULL;
    file->is_placeless = request->is_expression;
    file->lines_before = request->lines_before;
    file->folder = request->folder ? format(c, "%s", request->folder) : "";
    return file;
  }
  const char *problem = NULL;
  const SourceFile *file = file_read(c, request, request->path, &problem);
  if (!file)
    fail_as(c, ERROR_FILE, (Position){0}, NULL, "cannot read %s", problem);
  if (starts_with(file->text, file->size, NUMPY_MARK))
    fail_as(c, ERROR_FILE, (Position){0}, "use enki.GpuVec.load", "%s holds an array, not kernels",
            request->path);
  return file;
}

const char *include_path(Compilation *c, const SourceRequest *request, const SourceFile *includer,
                         const char *name) {
  bool is_relative = request->includes == INCLUDE_FILES && path_is_relative(name);
  return is_relative ? format(c, "%s%s", includer->folder, name) : name;
}

// The folder counts too: through a link from another one, the same file includes other files.
const char *file_identity(Compilation *c, const SourceRequest *request, const char *path) {
  FileStatus file, folder;
  if (request->includes != INCLUDE_FILES || !get_file_status(path, &file) || file.number == 0 ||
      !get_file_status(format(c, "%s.", folder_of(c, path)), &folder))
    return format(c, "path %s", path);
  return format(c, "file %jx %jx %jx", (uintmax_t)file.volume, (uintmax_t)file.number,
                (uintmax_t)folder.number);
}

void file_check_format(Compilation *c, const SourceFile *file) {
  if (starts_with(file->text, file->size, "\xff\xfe") || starts_with(file->text, file->size, "\xfe\xff"))
    fail(c, file_start(file), "save it as UTF-8", "the source is saved as UTF-16");
  if (starts_with(file->text, file->size, NUMPY_MARK))
    fail(c, file_start(file), "data loads with enki.GpuVec.load",
         "this is a NumPy file, not a kernel's source");
}
