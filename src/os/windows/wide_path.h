// Between the paths of os/file.h and those of Windows. Free each result. NULL sets the thread's last error.
#pragma once

#include <stdbool.h>
#include <windows.h>

// A full path, which may be longer than MAX_PATH.
wchar_t *widen_path(const char *path);

char *narrow_path(const wchar_t *path);

// As NUL, CON and \\.\pipe\name are.
bool is_device_path(const char *path);
