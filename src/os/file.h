// Files by their paths. A failure gives false or NULL, and sets errno. Streams are binary, and no child
// process inherits them. On Windows a path is UTF-8; any name in it that is not is in the system's code page,
// as those from the interpreter's arguments are.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
  bool is_regular, is_folder;
  uint64_t size;
  uint64_t volume, number; // which tell it from any other file, unless the number is 0
} FileStatus;

// What an errno means, in words.
const char *file_problem(int code);

// Follows links.
bool get_file_status(const char *path, FileStatus *status);

// A folder gives EISDIR.
FILE *open_to_read(const char *path);

FILE *open_to_write(const char *path);

// Gives EEXIST if it is there. It takes the permissions of `model`, unless that is NULL.
FILE *open_new(const char *path, const char *model);

// For writing and reading. It is removed as it closes.
FILE *open_temporary(void);

// From the stream's position to its end. False for a pipe or a terminal, which cannot be read twice.
bool count_bytes_left(FILE *stream, uint64_t *bytes);

bool flush_to_disk(FILE *stream);

// Where a file really is, past any links, if it may be written. Free the result.
char *find_writable(const char *path);

// In one step, so that `to` is always a whole file.
bool move_over(const char *from, const char *to);

void remove_file(const char *path);
