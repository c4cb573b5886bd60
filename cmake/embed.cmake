# Writes OUTPUT, a C file whose FUNCTION finds every file under FOLDER that has the EXTENSION. Run with `cmake -P`.
file(GLOB_RECURSE paths RELATIVE "${FOLDER}" "${FOLDER}/*.${EXTENSION}")
set(entries "")
foreach(path IN LISTS paths)
  file(READ "${FOLDER}/${path}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND entries "    {\"${path}\", \"${escaped}\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"base/embedded.h\"

#include <string.h>

static const char *const FILES[][2] = {
${entries}};

const char *${FUNCTION}(const char *path) {
  for (size_t i = 0; i < sizeof FILES / sizeof FILES[0]; i++)
    if (strcmp(FILES[i][0], path) == 0)
      return FILES[i][1];
  return NULL;
}
")
