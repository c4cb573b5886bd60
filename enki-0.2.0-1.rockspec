rockspec_format = "3.0"
package = "enki"
version = "0.2.0-1"

-- `luarocks make` builds the checkout that it runs in. To build from elsewhere, put that clone's URL here.
source = { url = "git+file://." }

description = {
  summary = "GPU compute for Lua 5.4 and 5.5, built around atomics",
  detailed = "Write the obvious GLSL kernel. enki checks it, and runs it on Vulkan as fast as a hand-tuned one.",
  license = "MIT",
}

dependencies = { "lua >= 5.4, < 5.6" }

build = {
  type = "cmake",
  variables = {
    CMAKE_BUILD_TYPE = "Release",
    LUA_INCLUDE_DIR = "$(LUA_INCDIR)",
    ENKI_LUA_DIR = "$(LUADIR)",
    ENKI_LIB_DIR = "$(LIBDIR)",
    ENKI_INCLUDE_DIR = "$(PREFIX)/include",
  },
  platforms = { windows = { variables = { LUA_LIBRARY_DIR = "$(LUA_LIBDIR)" } } },
}

test = { type = "command", command = "scripts/test" }
