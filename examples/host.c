// A C program that has a Lua script smooth its samples on the GPU. docs/embedding.md says how to build it.
#include <enki.h>
#include <stdio.h>
#include <stdlib.h>

static const char SCRIPT[] = "local enki = require 'enki'\n"
                             "local smooth = enki.kernel [=[\n"
                             "  kernel void smooth(in float xs[], out float y) {\n"
                             "    int i = space.index, last = xs.length() - 1;\n"
                             "    y = (xs[max(i - 1, 0)] + 2.0 * xs[i] + xs[min(i + 1, last)]) / 4.0;\n"
                             "  }\n"
                             "]=]\n"
                             "return function(samples)\n"
                             "  local smoothed = enki.GpuVec.new('float', #samples)\n"
                             "  smooth(samples, smoothed)\n"
                             "  return smoothed\n"
                             "end\n";

static void check(lua_State *L, int status) {
  if (status == LUA_OK)
    return;
  fprintf(stderr, "%s\n", lua_tostring(L, -1));
  exit(EXIT_FAILURE);
}

int main(void) {
  float samples[] = {0, 0, 8, 0, 0, 4, 4, 4};

  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
#ifdef WITH_STATIC_ENKI
  enki_preload(L);
#endif
  check(L, luaL_dostring(L, SCRIPT));

  check(L, enki_new_vec(L, "float", samples, sizeof samples));
  check(L, lua_pcall(L, 1, 1, 0));
  check(L, enki_read(L, -1, "float", 0, samples, sizeof samples));
  lua_close(L);

  for (size_t i = 0; i < sizeof samples / sizeof *samples; i++)
    printf("%g\n", samples[i]);
  return EXIT_SUCCESS;
}
