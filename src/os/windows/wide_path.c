#include "os/windows/wide_path.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

// A name at a time, since a script may join its own UTF-8 to a folder from its arguments.
static wchar_t *decode(const char *path) {
  wchar_t *wide = calloc(strlen(path) + 1, sizeof *wide), *end = wide;
  for (int size; wide && *path; path += size) {
    size = (int)strcspn(path, "/\\");
    size += path[size] != '\0';
    int made = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, size, end, size);
    end += made ? made : MultiByteToWideChar(CP_ACP, 0, path, size, end, size);
    *end = L'\0';
  }
  return wide;
}

static bool starts_with(const wchar_t *text, const wchar_t *start) {
  return wcsncmp(text, start, wcslen(start)) == 0;
}

// Replaces the first `dropped` characters. The path has room.
static void prepend(wchar_t *path, size_t dropped, const wchar_t *start) {
  wmemmove(path + wcslen(start), path + dropped, wcslen(path + dropped) + 1);
  wmemcpy(path, start, wcslen(start));
}

wchar_t *widen_path(const char *path) {
  static const wchar_t LONG_LOCAL[] = L"\\\\?\\", LONG_SHARED[] = L"\\\\?\\UNC\\";
  wchar_t *given = decode(path);
  DWORD size = given ? GetFullPathNameW(given, 0, NULL, NULL) : 0;
  wchar_t *full = size ? calloc(size + wcslen(LONG_SHARED), sizeof *full) : NULL;
  if (full && GetFullPathNameW(given, size, full, NULL) >= MAX_PATH && !starts_with(full, LONG_LOCAL)) {
    bool is_shared = starts_with(full, L"\\\\");
    prepend(full, is_shared ? 2 : 0, is_shared ? LONG_SHARED : LONG_LOCAL);
  }
  free(given);
  return full;
}

char *narrow_path(const wchar_t *path) {
  int size = WideCharToMultiByte(CP_UTF8, 0, path, -1, NULL, 0, NULL, NULL);
  char *narrow = size ? malloc((size_t)size) : NULL;
  if (narrow)
    WideCharToMultiByte(CP_UTF8, 0, path, -1, narrow, size, NULL, NULL);
  return narrow;
}

bool is_device_path(const char *path) {
  wchar_t *full = widen_path(path);
  // \\.\C:\name is a file on a drive.
  bool is_device = full && starts_with(full, L"\\\\.\\") && !(full[4] && starts_with(full + 5, L":\\"));
  free(full);
  return is_device;
}
