// Shader. The userdata points to the runtime's shader.
#include "binding/shader.h"

#include "binding/check.h"
#include "binding/class.h"
#include "binding/collector.h"
#include "binding/describe.h"
#include "binding/kernel.h"
#include "binding/names.h"
#include "binding/raise.h"
#include "binding/resource.h"
#include "binding/value.h"
#include "runtime/dispatch.h"
#include "runtime/shader.h"

typedef struct {
  Kernel *kernel;
  Supply supplies[MAX_MEMBERS];
  Resource views[MAX_PARAMETERS];
  Call call;
} ShaderCall;

static Shader *check_shader(lua_State *L) {
  Shader *shader = *(Shader **)check_self(L, 1 << CLASS_SHADER);
  enter(L);
  if (!shader)
    raise_new(L, ERROR_ARGUMENT, "this Shader has been collected");
  return shader;
}

void push_shader(lua_State *L, Program *program) {
  Shader **shader = class_new(L, CLASS_SHADER, sizeof(Shader *), 0);
  Error error;
  *shader = shader_create(enter(L), program, &error);
  OR_RAISE(L, *shader != NULL);
}

static int shader_collect(lua_State *L) {
  Shader **shader = check_self(L, 1 << CLASS_SHADER);
  if (puts_off_collection(L))
    return 0;
  Context *context = &module_of(L)->context;
  if (*shader && context_is_ours(context))
    shader_release(context, *shader);
  *shader = NULL;
  return 0;
}

static void read_groups(lua_State *L, int index, const Interface *interface, Space *space) {
  uint32_t groups[3] = {1, 1, 1};
  lua_Unsigned axes = lua_istable(L, index) ? lua_rawlen(L, index) : 0, keys = 0;
  for (lua_pushnil(L); axes > 0 && keys <= axes && lua_next(L, index); lua_pop(L, 1))
    keys++;
  if (lua_type(L, index) == LUA_TNUMBER)
    groups[0] = check_length(L, index, "the number of workgroups");
  else if (axes < 1 || axes > 3 || keys != axes)
    raise_new(L, ERROR_ARGUMENT, "%s: the workgroups come first, as a number or a list {x, y, z}, not as %s",
              interface->name, lua_istable(L, index) ? "this table" : describe_value(L, index));
  for (lua_Unsigned axis = 0; axis < axes; axis++) {
    lua_rawgeti(L, index, (lua_Integer)axis + 1);
    groups[axis] = check_length(L, lua_gettop(L), "the number of workgroups");
  }
  Error error;
  OR_RAISE(L, shader_space(interface, groups, space, &error));
}

static void read_call(lua_State *L, RunMode mode, ShaderCall *own) {
  lua_settop(L, 3);
  const Interface *interface = check_shader(L)->interface;
  Call *call = &own->call;
  call->mode = mode;
  call->sized_by = NULL;
  call->same_lengths = false;
  read_groups(L, 2, interface, &call->space);
  read_supplies(L, 3, interface, own->supplies);
}

// It runs no Lua unless it raises, so the resources are still as it finds them when the call is recorded.
static void bind_call(lua_State *L, ShaderCall *own) {
  Shader *shader = check_shader(L);
  const Interface *interface = shader->interface;
  Context *context = enter(L);
  Call *call = &own->call;
  for (uint32_t i = 0; i < interface->member_count; i++)
    if (own->supplies[i].resource && !own->supplies[i].resource->storage)
      raise_new(L, ERROR_ARGUMENT, "%s: the %s given for '%s' has been freed", interface->name,
                RESOURCE_NAMES[own->supplies[i].resource->kind], interface->members[i].name);
  Arrangement arrangement;
  Error error;
  OR_RAISE(L, members_arrange(interface, own->supplies, &call->space, &arrangement, &error));
  own->kernel = shader_kernel(context, shader, &arrangement, &error);
  OR_RAISE(L, own->kernel != NULL);
  const Signature *signature = call->signature = own->kernel->signature;
  memset(call->block, 0, signature->argument_bytes);
  OR_RAISE(L, members_bind(interface, own->supplies, own->views, call, &error));
  for (const Parameter *next = signature->parameters;
       next < signature->parameters + signature->parameter_count; next++) {
    const Supply *supply = &own->supplies[next->member - interface->members];
    if (supply->kind == SUPPLY_VALUE)
      value_to_bytes(L, supply->value, next->type, call->block + next->offset, next->name);
  }
  OR_RAISE(L, call_check(context->device, call, &error));
}

static bool prepare_member_writes(lua_State *L, const ShaderCall *own, Error *error) {
  const Interface *interface = check_shader(L)->interface;
  for (uint32_t i = 0; i < interface->member_count; i++) {
    const Resource *given = own->supplies[i].resource;
    if (given && given->storage && given->storage->readers && interface->members[i].is_written &&
        !prepare_write(L, given, 0, given->length, error))
      return false;
  }
  return true;
}

static int dispatch_as(lua_State *L, RunMode mode) {
  ShaderCall own;
  read_call(L, mode, &own);
  Origin origin = origin_of_call(L);
  Context *context = &module_of(L)->context;
  Error error;
  for (int attempts = 0;;) {
    bool is_prepared = prepare_member_writes(L, &own, &error);
    bind_call(L, &own);
    if (own.call.cells == 0)
      return 0;
    if (is_prepared && dispatch_record(context, own.kernel, &own.call, &origin, &error))
      break;
    recover(L, &error, &attempts);
  }
  OR_RAISE(L, context_launch(context, &error));
  return 0;
}

static int dispatch(lua_State *L) {
  return dispatch_as(L, RUN_UNCHECKED);
}

static int dispatch_debug(lua_State *L) {
  return dispatch_as(L, RUN_DEBUG);
}

static const Kernel *read_plan(lua_State *L, Plan *plan) {
  ShaderCall own;
  read_call(L, RUN_UNCHECKED, &own);
  bind_call(L, &own);
  plan_choose(enter(L)->device, &own.call, plan);
  return own.kernel;
}

// Returns the plan that dispatch would use for these arguments, and the signature that they give the shader.
static int shader_plan_of(lua_State *L) {
  Plan plan;
  const Signature *signature = read_plan(L, &plan)->signature;
  push_plan(L, signature, &plan);
  push_signature(L, signature);
  return 2;
}

static int glsl(lua_State *L) {
  Plan plan;
  const Kernel *kernel = read_plan(L, &plan);
  return give_generated(L, kernel, &plan.shape, NULL);
}

// Works on a lost device too.
static int to_string(lua_State *L) {
  const Shader *shader = *(Shader **)check_self(L, 1 << CLASS_SHADER);
  if (!shader || module_of(L)->context.closed) {
    lua_pushliteral(L, "Shader (collected)");
    return 1;
  }
  const Interface *interface = shader->interface;
  lua_pushfstring(L, "Shader of %d x %d x %d (%s)", (int)interface->tile[0], (int)interface->tile[1],
                  (int)interface->tile[2], push_member_names(L, interface->members, interface->member_count));
  return 1;
}

void open_shader(lua_State *L) {
  static const luaL_Reg INTERNAL[] = {{"shader_plan_of", shader_plan_of}, {NULL, NULL}};
  static const luaL_Reg METHODS[] = {
      {"dispatch", dispatch}, {"dispatch_debug", dispatch_debug}, {"glsl", glsl}, {NULL, NULL}};
  static const luaL_Reg METAMETHODS[] = {{"__tostring", to_string}, {"__gc", shader_collect}, {NULL, NULL}};
  add_functions(L, INTERNAL);
  class_define(L,
               &(ClassDefinition){CLASS_SHADER, NULL, FUNCTION_LISTS(METHODS), FUNCTION_LISTS(METAMETHODS)});
}
