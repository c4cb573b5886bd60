#pragma once

#include <stdbool.h>
#include <stddef.h>

// Of the part before the file's own name, with its separator.
size_t path_folder_length(const char *path);

// Whether it can follow a folder.
bool path_is_relative(const char *path);
