// The files under shaders/, which the build turns into C.
#pragma once

// `path` is relative to shaders/. Returns static text, or NULL if there is no such file.
const char *embedded_shader(const char *path);
