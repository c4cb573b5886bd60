// Source files, from memory, from the file system or from shaders/.
#pragma once

#include "compiler/compilation.h"
#include "compiler/source.h"

// Copies the text. One that is too long is cut, but stays past the limit.
SourceFile *file_of_text(Compilation *c, const char *text, size_t size);

// The request's own source.
const SourceFile *file_of_request(Compilation *c, const SourceRequest *request);

// The path of what `includer` includes under this name.
const char *include_path(Compilation *c, const SourceRequest *request, const SourceFile *includer,
                         const char *name);

// The same text for every spelling of a path. It does not read the file.
const char *file_identity(Compilation *c, const SourceRequest *request, const char *path);

// Gives NULL, and says why in `problem`, if the file cannot be read.
const SourceFile *file_read(Compilation *c, const SourceRequest *request, const char *path,
                            const char **problem);

// Fails for the formats that are often given in place of UTF-8 text.
void file_check_format(Compilation *c, const SourceFile *file);

static inline Position file_start(const SourceFile *file) {
  return (Position){file, 1, 0};
}
