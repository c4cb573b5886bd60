// Files that the build turns into C. Each function returns static text, or NULL if there is no such file.
#pragma once

// `path` is relative to shaders/.
const char *embedded_shader(const char *path);

// `path` is relative to lua/. Only the static library has these.
const char *embedded_lua(const char *path);
