// For C and C++ programs that embed Lua: copies between their own memory and enki's vecs, with no Lua string
// in between. The calls reach enki through the Lua state, so there is nothing to link; but the state must
// have run `require "enki"`. docs/embedding.md has an example.
//
// Each call returns LUA_OK, or else leaves an error message on the stack, as lua_pcall does. A call that
// fails has not changed the vec. `type` names the elements that the program expects, such as "float",
// "u8vec4" or a struct's name, and NULL accepts any. `first` counts elements from 0, and `size` is in bytes.
#ifndef ENKI_H
#define ENKI_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

// Only in the static library. Lets `require "enki"` find all of enki inside the program. The state must have
// its `package` library.
void enki_preload(lua_State *L);

// These pass a call to the module, and are not for programs to use. The key changes if the request does.
#define ENKI_REGISTRY_KEY "enki.host.1"

typedef enum { ENKI_NEW_VEC, ENKI_MEASURE, ENKI_WRITE, ENKI_READ } EnkiAction;

typedef struct {
  EnkiAction action;
  const char *type;
  size_t first;
  const void *from;
  void *to;
  size_t size, length;
} EnkiRequest;

static inline int enki_send(lua_State *L, int vec, EnkiRequest *request) {
  int is_new = request->action == ENKI_NEW_VEC;
  int has_vec = !is_new && !lua_isnone(L, vec);
  vec = has_vec ? lua_absindex(L, vec) : 0;
  if (lua_getfield(L, LUA_REGISTRYINDEX, ENKI_REGISTRY_KEY) != LUA_TFUNCTION) {
    lua_pop(L, 1);
    lua_pushliteral(L, "enki[argument]: this Lua state has not loaded the enki that enki.h is for\n"
                       "hint: run `require \"enki\"` first");
    return LUA_ERRRUN;
  }
  lua_pushlightuserdata(L, request);
  if (has_vec)
    lua_pushvalue(L, vec);
  return lua_pcall(L, 1 + has_vec, is_new, 0);
}

// Pushes a new GpuVec with a copy of the data, or with zeros if that is NULL. `type` is not a struct.
static inline int enki_new_vec(lua_State *L, const char *type, const void *data, size_t size) {
  EnkiRequest request = {ENKI_NEW_VEC, type, 0, data, NULL, size, 0};
  return enki_send(L, 0, &request);
}

// Gives the length, and the bytes in all, of the vec or the snapshot of a vec at the index `vec`. Either
// pointer may be NULL.
static inline int enki_measure(lua_State *L, int vec, const char *type, size_t *length, size_t *size) {
  EnkiRequest request = {ENKI_MEASURE, type, 0, NULL, NULL, 0, 0};
  int status = enki_send(L, vec, &request);
  if (length)
    *length = request.length;
  if (size)
    *size = request.size;
  return status;
}

// Overwrites elements of a vec, in program order. The data may be reused on return.
static inline int enki_write(lua_State *L, int vec, const char *type, size_t first, const void *data,
                             size_t size) {
  EnkiRequest request = {ENKI_WRITE, type, first, data, NULL, size, 0};
  return enki_send(L, vec, &request);
}

// Copies elements out of a vec, or a snapshot of one. It waits for the work before it, and fails with any
// fault of that.
static inline int enki_read(lua_State *L, int vec, const char *type, size_t first, void *data, size_t size) {
  EnkiRequest request = {ENKI_READ, type, first, NULL, data, size, 0};
  return enki_send(L, vec, &request);
}

#ifdef __cplusplus
}
#endif

#endif
