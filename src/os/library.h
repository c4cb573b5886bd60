#pragma once

// Keeps the shared library that calls this loaded until the process ends, although lua_close unloads it.
void keep_library_loaded(void);
