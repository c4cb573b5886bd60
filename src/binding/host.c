// The module's side of enki.h. Only the registry holds it, so no script is handed a way to use a pointer.
#include "binding/check.h"
#include "binding/collector.h"
#include "binding/raise.h"
#include "binding/resource.h"
#include "binding/settle.h"
#include "binding/snapshot.h"
#include "binding/type.h"
#include "enki.h"
#include "runtime/transfer.h"

#include <string.h>

static const char *const CALL_NAMES[] = {[ENKI_NEW_VEC] = "enki_new_vec",
                                         [ENKI_MEASURE] = "enki_measure",
                                         [ENKI_WRITE] = "enki_write",
                                         [ENKI_READ] = "enki_read"};

static int new_vec(lua_State *L, const EnkiRequest *request) {
  lua_pushstring(L, request->type);
  const Type *type = check_type(L, -1);
  Resource *vec = push_sized_resource(L, RESOURCE_VEC, type, check_element_count(L, request->size, type));
  Error error;
  OR_RECOVER(L, resource_allocate(enter(L), vec, request->from, &error));
  OR_RAISE(L, context_launch(enter(L), &error));
  return 1;
}

static const Resource *check_vec(lua_State *L, const EnkiRequest *request) {
  const char *call = CALL_NAMES[request->action];
  bool reads = request->action != ENKI_WRITE;
  lua_settop(L, 2);
  if (reads && class_of(L, 2) == CLASS_SNAPSHOT)
    push_copy_in(L, 2);
  if (!(ANY_VEC >> class_of(L, -1) & 1))
    raise_new(L, ERROR_ARGUMENT, "%s takes a vec%s, not %s", call, reads ? " or a snapshot of one" : "",
              describe_value(L, -1));
  Resource *vec = lua_touserdata(L, -1);
  settle(L, vec);
  enter_with(L, vec);
  if (request->type && strcmp(request->type, vec->type->name) != 0 && type_named(request->type) != vec->type)
    raise_new(L, ERROR_ARGUMENT, "%s expects elements of %.100s, and this vec has %s", call, request->type,
              vec->type->name);
  return vec;
}

static uint32_t check_part(lua_State *L, const EnkiRequest *request, const Resource *vec) {
  const char *call = CALL_NAMES[request->action];
  uint32_t count = check_element_count(L, request->size, vec->type);
  if (count > 0 && !request->from && !request->to)
    raise_new(L, ERROR_ARGUMENT, "%s was given NULL for its data", call);
  if (request->first > vec->length || count > vec->length - request->first)
    raise_new(L, ERROR_BOUNDS, "%s: %u elements from element %zu do not fit in a length of %u", call, count,
              request->first, vec->length);
  return count;
}

// Arguments: an EnkiRequest, and any vec.
static int serve(lua_State *L) {
  EnkiRequest *request = lua_touserdata(L, 1);
  if (request->action == ENKI_NEW_VEC)
    return new_vec(L, request);
  const Resource *vec = check_vec(L, request);
  if (request->action == ENKI_MEASURE) {
    request->length = vec->length;
    request->size = resource_bytes(vec);
    return 0;
  }
  uint32_t count = check_part(L, request, vec);
  Error error;
  if (request->action == ENKI_WRITE) {
    write_data(L, vec, (uint32_t)request->first, &(Data){.length = count, .bytes = request->from});
    OR_RAISE(L, context_launch(enter(L), &error));
  } else {
    OR_RECOVER(L, transfer_read(enter_with(L, vec), vec->storage, resource_offset(vec, request->first),
                                request->size, request->to, &error));
  }
  return 0;
}

void open_host(lua_State *L) {
  push_function(L, serve);
  lua_setfield(L, LUA_REGISTRYINDEX, ENKI_REGISTRY_KEY);
}
