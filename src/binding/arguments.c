#include "binding/arguments.h"

#include "binding/check.h"
#include "binding/raise.h"
#include "binding/resource.h"
#include "binding/value.h"

void read_space(lua_State *L, int index, Call *call) {
  Class class = class_of(L, index);
  const Resource *resource = ANY_RESOURCE >> class & 1 ? lua_touserdata(L, index) : NULL;
  call->space = (Space){.size = {0, 1, 1}, .dimensions = 1};
  call->sized_by = NULL;
  call->same_lengths = false;
  if (resource)
    enter_with(L, resource);
  if (lua_type(L, index) == LUA_TNUMBER)
    call->space.size[0] = check_length(L, index, "the space");
  else if (class == CLASS_SPACE)
    call->space = *(const Space *)lua_touserdata(L, index);
  else if (resource && resource_is_vec(resource))
    call->space.size[0] = resource->length;
  else if (resource && (resource->kind == RESOURCE_QUEUE ||
                        (resource->kind == RESOURCE_ATOMIC && type_is_wide_integer(resource->type))))
    call->sized_by = resource;
  else
    raise_new(L, ERROR_ARGUMENT,
              "%s: the space must be a count, a Space, a vec, a GpuQueue or an integer GpuAtomic, not %s",
              call->signature->name, describe_value(L, index));
}

static _Noreturn void refuse_count(lua_State *L, const Signature *signature, int given, bool after_space) {
  luaL_Buffer names;
  luaL_buffinit(L, &names);
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    luaL_addstring(&names, i > 0 ? ", " : "");
    luaL_addstring(&names, signature->parameters[i].name);
  }
  luaL_pushresult(&names);
  int wanted = (int)signature->parameter_count;
  const char *hint = "";
  if (after_space && given == wanted - 1)
    hint = "\nhint: the space comes first, as in kernel:run(#data, data, ...); or call kernel(...) with none";
  else if (!after_space && given == wanted + 1)
    hint = "\nhint: kernel(...) takes no space; kernel:run(space, ...) does";
  raise_new(L, ERROR_ARGUMENT, "%s takes %d argument%s (%.600s)%s, but got %d%s", signature->name, wanted,
            wanted == 1 ? "" : "s", lua_tostring(L, -1), after_space ? " after the space" : "",
            given < 0 ? 0 : given, hint);
}

void read_arguments(lua_State *L, int first, Call *call) {
  const Signature *signature = call->signature;
  int given = lua_gettop(L) - first + 1;
  if (given != (int)signature->parameter_count)
    refuse_count(L, signature, given, first > 2);
  for (int i = 0; i < given; i++) {
    const Parameter *parameter = &signature->parameters[i];
    int index = first + i;
    call->arguments[i] = ANY_RESOURCE >> class_of(L, index) & 1 ? lua_touserdata(L, index) : NULL;
    if (call->arguments[i])
      continue;
    if (parameter->mode != MODE_UNIFORM)
      raise_new(L, ERROR_ARGUMENT, "%s: '%s' takes %s, not %s%s", signature->name, parameter->name,
                call_expected(parameter), describe_value(L, index),
                lua_istable(L, index) ? "\nhint: put a table on the device with enki.GpuVec.new(type, table)"
                                      : "");
    value_to_bytes(L, index, parameter->type, call->block + parameter->offset, parameter->name);
  }
}
