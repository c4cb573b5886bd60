# Writes OUTPUT, a C file that holds every GLSL file under FOLDER. Run with `cmake -P`.
file(GLOB_RECURSE paths RELATIVE "${FOLDER}" "${FOLDER}/*.glsl")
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

const char *embedded_shader(const char *path) {
  for (size_t i = 0; i < sizeof FILES / sizeof FILES[0]; i++)
    if (strcmp(FILES[i][0], path) == 0)
      return FILES[i][1];
  return NULL;
}
")
