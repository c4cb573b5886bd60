// From a source to kernels, a shader or structs, for lua/enki/kernel.lua, which declares the request.
#include "binding/fields.h"
#include "binding/kernel.h"
#include "binding/raise.h"
#include "binding/shader.h"
#include "binding/type.h"
#include "os/clock.h"

#include <stdlib.h>

// Each of these reads the request, which is the first argument and keeps the strings. They leave values on
// the stack that the result points into.

static void read_defines(lua_State *L, SourceRequest *request) {
  lua_getfield(L, 1, "defines");
  request->define_count = (uint32_t)lua_rawlen(L, -1);
  Define *defines = lua_newuserdatauv(L, request->define_count * sizeof *defines, 0);
  for (uint32_t i = 0; i < request->define_count; i++) {
    lua_rawgeti(L, -2, i + 1);
    defines[i] = (Define){field_text(L, -1, "name", NULL), field_text(L, -1, "body", NULL)};
    lua_pop(L, 1);
  }
  request->defines = defines;
}

static void read_specializations(lua_State *L, SourceRequest *request) {
  lua_getfield(L, 1, "constants");
  request->specialization_count = (uint32_t)lua_rawlen(L, -1);
  Specialization *all = lua_newuserdatauv(L, request->specialization_count * sizeof *all, 0);
  for (uint32_t i = 0; i < request->specialization_count; i++) {
    lua_rawgeti(L, -2, i + 1);
    all[i] = (Specialization){.name = field_text(L, -1, "name", NULL), .id = field_count(L, -1, "id")};
    bool is_flag = lua_getfield(L, -1, "value") == LUA_TBOOLEAN;
    all[i].type = is_flag ? TYPE_BOOL : lua_isinteger(L, -1) ? TYPE_INT64 : TYPE_DOUBLE;
    all[i].value = all[i].type == TYPE_DOUBLE
                       ? (Number){.real = lua_tonumber(L, -1)}
                       : (Number){.integer = is_flag ? lua_toboolean(L, -1) : lua_tointeger(L, -1)};
    lua_pop(L, 2);
  }
  request->specializations = all;
}

static const Type **read_structs(lua_State *L, const char *field, uint32_t *count) {
  lua_getfield(L, 1, field);
  uint32_t listed = (uint32_t)lua_rawlen(L, -1);
  const Type **structs = lua_newuserdatauv(L, listed * sizeof(const Type *), 0);
  for (uint32_t i = 0; i < listed; i++) {
    lua_rawgeti(L, -2, i + 1);
    const Type *type = check_type(L, -1);
    if (type->shape == SHAPE_STRUCT)
      structs[(*count)++] = type;
    lua_pop(L, 1);
  }
  return structs;
}

static SourceRequest read_request(lua_State *L) {
  SourceRequest request = {.path = field_text(L, 1, "path", NULL),
                           .lines_before = field_count(L, 1, "lines_before"),
                           .folder = field_text(L, 1, "folder", NULL),
                           .includes = field_flag(L, 1, "is_embedded") ? INCLUDE_EMBEDDED : INCLUDE_FILES,
                           .is_shader = field_flag(L, 1, "is_shader"),
                           .as_written = field_flag(L, 1, "as_written"),
                           .emulate = field_flag(L, 1, "emulate"),
                           .fast_math = field_flag(L, 1, "fast_math"),
                           .reproducible = field_flag(L, 1, "reproducible")};
  request.text = field_text(L, 1, "text", &request.size);
  request.chain = field_text(L, 1, "chain", NULL);
  read_defines(L, &request);
  read_specializations(L, &request);
  request.structs = read_structs(L, "structs", &request.struct_count);
  request.chain_structs = read_structs(L, "chain_types", &request.chain_struct_count);
  return request;
}

static int give_kernels(lua_State *L) {
  Program *program = lua_touserdata(L, 1);
  uint32_t count = program_kernel_count(program);
  luaL_checkstack(L, (int)count + LUA_MINSTACK, NULL);
  for (uint32_t i = 0; i < count; i++)
    push_kernel(L, program, i);
  return (int)count;
}

static int give_shader(lua_State *L) {
  push_shader(L, lua_touserdata(L, 1));
  return 1;
}

static void release_program(void *program) {
  program_release(program);
}

static int load_kernels(lua_State *L) {
  SourceRequest request = read_request(L);
  push_function(L, request.is_shader ? give_shader : give_kernels);
  Error error;
  Context *context = enter(L);
  double started_at = monotonic_seconds();
  Program *program = program_load(&request, types_of(L), context->device, &error);
  OR_RAISE(L, program != NULL);
  double seconds = monotonic_seconds() - started_at;
  for (uint32_t i = 0, count = program_kernel_count(program); i < count; i++) {
    kernel_charge(context, program, i);
    profile_add_compiling(&context->profiler, seconds / count);
  }
  return call_then_release(L, program, release_program);
}

static int give_structs(lua_State *L) {
  for (const Type *const *next = lua_touserdata(L, 1); *next; next++)
    push_type(L, *next);
  return lua_gettop(L) - 1;
}

static int load_structs(lua_State *L) {
  SourceRequest request = read_request(L);
  push_function(L, give_structs);
  Error error;
  const Type **structs = compiler_read_structs(&request, types_of(L), &error);
  OR_RAISE(L, structs != NULL);
  return call_then_release(L, (void *)structs, free);
}

void open_source(lua_State *L) {
  static const luaL_Reg INTERNAL[] = {
      {"load_kernels", load_kernels}, {"load_structs", load_structs}, {NULL, NULL}};
  add_functions(L, INTERNAL);
  lua_newtable(L);
  for (int limit = 0; limit < LIMIT_COUNT; limit++)
    set_integer(L, LIMIT_INFO[limit].words, LIMIT_INFO[limit].most);
  lua_setfield(L, -2, "limits");
}
