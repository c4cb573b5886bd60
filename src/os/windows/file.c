#include "os/file.h"

#include "os/windows/wide_path.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

const char *file_problem(int code) {
  return code == EBUSY ? "another program has it open" : strerror(code);
}

static bool fail_with_last_error(void) {
  switch (GetLastError()) {
  case ERROR_FILE_NOT_FOUND:
  case ERROR_PATH_NOT_FOUND:
  case ERROR_INVALID_DRIVE:
  case ERROR_BAD_NETPATH:
  case ERROR_BAD_NET_NAME:
    errno = ENOENT;
    break;
  case ERROR_FILE_EXISTS:
  case ERROR_ALREADY_EXISTS:
    errno = EEXIST;
    break;
  case ERROR_ACCESS_DENIED:
  case ERROR_WRITE_PROTECT:
    errno = EACCES;
    break;
  case ERROR_SHARING_VIOLATION:
  case ERROR_LOCK_VIOLATION:
  case ERROR_PIPE_BUSY:
    errno = EBUSY;
    break;
  case ERROR_DISK_FULL:
    errno = ENOSPC;
    break;
  case ERROR_FILENAME_EXCED_RANGE:
    errno = ENAMETOOLONG;
    break;
  case ERROR_NOT_ENOUGH_MEMORY:
    errno = ENOMEM;
    break;
  case ERROR_INVALID_NAME:
  case ERROR_BAD_PATHNAME:
    errno = EINVAL;
    break;
  default:
    errno = EIO;
  }
  return false;
}

// NULL if it fails. As under POSIX, others may still read, write and remove the file.
static HANDLE open_handle(const char *path, DWORD access, DWORD disposition, DWORD flags,
                          PSECURITY_DESCRIPTOR permissions) {
  wchar_t *wide = widen_path(path);
  SECURITY_ATTRIBUTES security = {sizeof security, permissions, FALSE};
  HANDLE handle = wide ? CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                     &security, disposition, flags, NULL)
                       : INVALID_HANDLE_VALUE;
  if (handle == INVALID_HANDLE_VALUE)
    fail_with_last_error();
  free(wide);
  return handle == INVALID_HANDLE_VALUE ? NULL : handle;
}

static FILE *stream_of(HANDLE handle, const char *mode) {
  if (!handle)
    return NULL;
  int descriptor = _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT);
  FILE *stream = descriptor < 0 ? NULL : _fdopen(descriptor, mode);
  if (descriptor < 0)
    CloseHandle(handle);
  else if (!stream)
    _close(descriptor);
  return stream;
}

bool get_file_status(const char *path, FileStatus *status) {
  *status = (FileStatus){0};
  // Opening a pipe would take up one of its connections.
  if (is_device_path(path))
    return true;
  HANDLE handle = open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
  if (!handle)
    return false;
  bool is_known = true;
  if (GetFileType(handle) == FILE_TYPE_DISK) {
    BY_HANDLE_FILE_INFORMATION found = {0};
    LARGE_INTEGER size = {0};
    GetFileInformationByHandle(handle, &found); // which some virtual drives refuse
    bool is_folder = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    is_known = is_folder || GetFileSizeEx(handle, &size) || fail_with_last_error();
    *status = (FileStatus){.is_regular = !is_folder,
                           .is_folder = is_folder,
                           .size = (uint64_t)size.QuadPart,
                           .volume = found.dwVolumeSerialNumber,
                           .number = (uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow};
  }
  CloseHandle(handle);
  return is_known;
}

// Windows only denies access to a folder.
static FILE *open_existing(const char *path, DWORD access, const char *mode) {
  FileStatus status;
  if (get_file_status(path, &status) && status.is_folder) {
    errno = EISDIR;
    return NULL;
  }
  return stream_of(open_handle(path, access, OPEN_EXISTING, 0, NULL), mode);
}

FILE *open_to_read(const char *path) {
  return open_existing(path, GENERIC_READ, "rb");
}

FILE *open_to_write(const char *path) {
  return open_existing(path, GENERIC_WRITE, "wb");
}

// NULL on a file system that has none. Free the result.
static PSECURITY_DESCRIPTOR permissions_of(const char *path) {
  wchar_t *wide = widen_path(path);
  DWORD size = 0;
  if (wide)
    GetFileSecurityW(wide, DACL_SECURITY_INFORMATION, NULL, 0, &size);
  PSECURITY_DESCRIPTOR permissions = size ? malloc(size) : NULL;
  if (permissions && !GetFileSecurityW(wide, DACL_SECURITY_INFORMATION, permissions, size, &size)) {
    free(permissions);
    permissions = NULL;
  }
  free(wide);
  return permissions;
}

FILE *open_new(const char *path, const char *model) {
  PSECURITY_DESCRIPTOR permissions = model ? permissions_of(model) : NULL;
  HANDLE handle = open_handle(path, GENERIC_WRITE, CREATE_NEW, 0, permissions);
  free(permissions);
  return stream_of(handle, "wb");
}

// tmpfile would put it at the top of the drive, where users may not write.
FILE *open_temporary(void) {
  wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
  if (GetTempPathW(MAX_PATH + 1, folder) && GetTempFileNameW(folder, L"enk", 0, path))
    return _wfopen(path, L"w+bTDN");
  fail_with_last_error();
  return NULL;
}

// Seeking in a pipe seems to succeed.
bool count_bytes_left(FILE *stream, uint64_t *bytes) {
  HANDLE handle = (HANDLE)_get_osfhandle(_fileno(stream)); // NOLINT(performance-no-int-to-ptr)
  LARGE_INTEGER size;
  fpos_t here;
  if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileSizeEx(handle, &size) || fgetpos(stream, &here) != 0)
    return false;
  *bytes = size.QuadPart > here ? (uint64_t)(size.QuadPart - here) : 0;
  return true;
}

bool flush_to_disk(FILE *stream) {
  return fflush(stream) == 0 && _commit(_fileno(stream)) == 0;
}

// After a failure, whether to try again. A virus scanner may hold a file for a moment, so this waits for a
// second in all.
static bool waits_for_other_program(DWORD *milliseconds) {
  if (errno != EBUSY || *milliseconds > 512)
    return false;
  Sleep(*milliseconds);
  *milliseconds *= 2;
  return true;
}

char *find_writable(const char *path) {
  HANDLE handle;
  DWORD wait = 1;
  do
    handle = open_handle(path, GENERIC_WRITE, OPEN_EXISTING, 0, NULL);
  while (!handle && waits_for_other_program(&wait));
  if (!handle)
    return NULL;
  DWORD size = GetFinalPathNameByHandleW(handle, NULL, 0, 0);
  wchar_t *wide = size ? calloc(size + 1, sizeof *wide) : NULL;
  // Some virtual drives cannot say, and have no links either.
  char *found =
      wide && GetFinalPathNameByHandleW(handle, wide, size + 1, 0) ? narrow_path(wide) : _strdup(path);
  free(wide);
  CloseHandle(handle);
  return found;
}

static bool try_move(const wchar_t *from, const wchar_t *to) {
  if (MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
    return true;
  // That is how it refuses to replace a file that is open.
  if (GetLastError() == ERROR_ACCESS_DENIED)
    SetLastError(ERROR_SHARING_VIOLATION);
  return fail_with_last_error();
}

bool move_over(const char *from, const char *to) {
  wchar_t *wide_from = widen_path(from), *wide_to = widen_path(to);
  bool moved;
  DWORD wait = 1;
  do
    moved = wide_from && wide_to ? try_move(wide_from, wide_to) : fail_with_last_error();
  while (!moved && waits_for_other_program(&wait));
  free(wide_from);
  free(wide_to);
  return moved;
}

void remove_file(const char *path) {
  wchar_t *wide = widen_path(path);
  if (wide)
    DeleteFileW(wide);
  free(wide);
}
