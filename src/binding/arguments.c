#include "binding/arguments.h"

#include "binding/chain.h"
#include "binding/check.h"
#include "binding/raise.h"
#include "binding/resource.h"
#include "binding/settle.h"
#include "binding/value.h"

void read_space(lua_State *L, int index, Call *call) {
  Class class = class_of(L, index);
  Resource *resource = ANY_RESOURCE >> class & 1 ? lua_touserdata(L, index) : NULL;
  if (resource && resource->guard)
    settle(L, resource);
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
    call->space = call_space_of(call->signature, resource);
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
  const HeldChain *held = class_of(L, first) == CLASS_CHAIN ? lua_touserdata(L, first) : NULL;
  int chained = held ? (int)chain_parameter_count(&held->chain) : 0, after = held ? first + 1 : first;
  int given = chained + lua_gettop(L) - after + 1;
  if (given != (int)signature->parameter_count)
    refuse_count(L, signature, given, first > 2);
  if (held)
    chain_bind(&held->chain, call);
  for (int i = chained; i < given; i++) {
    const Parameter *parameter = &signature->parameters[i];
    int index = after + i - chained;
    call->arguments[i] = ANY_RESOURCE >> class_of(L, index) & 1 ? lua_touserdata(L, index) : NULL;
    if (call->arguments[i]) {
      settle(L, call->arguments[i]);
      continue;
    }
    if (parameter->mode != MODE_UNIFORM)
      raise_new(L, ERROR_ARGUMENT, "%s: '%s' takes %s, not %s%s", signature->name, parameter->name,
                call_expected(parameter), describe_value(L, index), table_hint(L, index));
    value_to_bytes(L, index, parameter->type, call->block + parameter->offset, parameter->name);
  }
}

bool prepare_writes(lua_State *L, const Call *call, Error *error) {
  for (uint32_t i = 0; i < call->signature->parameter_count; i++) {
    const Resource *argument = call->arguments[i];
    if (argument && argument->storage && argument->storage->readers &&
        !mode_only_reads(call->signature->parameters[i].mode) &&
        !prepare_write(L, argument, 0, argument->length, error))
      return false;
  }
  return true;
}
