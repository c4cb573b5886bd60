// Kernel. The userdata points to the runtime's kernel, and its user values are the compiler's program and the
// signature.
#include "binding/arguments.h"
#include "binding/check.h"
#include "binding/class.h"
#include "binding/collector.h"
#include "binding/compiler.h"
#include "binding/raise.h"
#include "runtime/dispatch.h"

#include <string.h>

static Kernel *check_kernel(lua_State *L) {
  Kernel *kernel = *(Kernel **)check_self(L, 1 << CLASS_KERNEL);
  enter(L);
  if (!kernel)
    raise_new(L, ERROR_ARGUMENT, "this Kernel has been collected");
  return kernel;
}

// Arguments: a program, and its signature.
static int kernel_new(lua_State *L) {
  const Signature *signature = push_signature(L, 2);
  Kernel **kernel = class_new(L, CLASS_KERNEL, sizeof(Kernel *), 2);
  lua_pushvalue(L, -2);
  lua_setiuservalue(L, -2, 2);
  lua_pushvalue(L, 1);
  lua_setiuservalue(L, -2, 1);
  Error error;
  *kernel = kernel_create(enter(L), signature, &error);
  OR_RAISE(L, *kernel != NULL);
  return 1;
}

static int kernel_collect(lua_State *L) {
  Kernel **kernel = check_self(L, 1 << CLASS_KERNEL);
  Context *context = &module_of(L)->context;
  if (*kernel && context_is_ours(context))
    owned_release(context, &(*kernel)->owned);
  *kernel = NULL;
  return 0;
}

static int program_of(lua_State *L) {
  check_self(L, 1 << CLASS_KERNEL);
  lua_getiuservalue(L, 1, 1);
  return 1;
}

// Runs Lua code, so the call must be checked again afterwards.
static void compile_variant(lua_State *L, const Signature *signature, const Plan *plan) {
  int top = lua_gettop(L);
  lua_getiuservalue(L, 1, 1);
  lua_getfield(L, -1, "generate");
  lua_insert(L, -2);
  push_plan(L, signature, plan);
  lua_call(L, 2, 2);
  uint32_t site_count;
  const Site *sites = push_sites(L, top + 2, &site_count);
  const char *glsl = lua_tostring(L, top + 1);
  Error error;
  OR_RAISE(L, kernel_compile(enter(L), check_kernel(L), &plan->shape, glsl, sites, site_count, &error));
  lua_settop(L, top);
}

static void read_call(lua_State *L, RunMode mode, bool has_space, Call *call) {
  call->signature = check_kernel(L)->signature;
  call->mode = mode;
  read_arguments(L, has_space ? 3 : 2, call);
  Error error;
  if (has_space)
    read_space(L, 2, call);
  else
    OR_RAISE(L, call_infer_space(call, &error));
}

static int run_as(lua_State *L, RunMode mode, bool has_space) {
  Call call;
  read_call(L, mode, has_space, &call);
  Origin origin = {0};
  lua_Debug caller;
  if (find_caller(L, &caller)) {
    _Static_assert(sizeof origin.file <= sizeof caller.short_src, "the copy reads within short_src");
    memcpy(origin.file, caller.short_src, sizeof origin.file - 1);
    origin.line = caller.currentline;
  }
  Context *context = &module_of(L)->context;
  Error error;
  for (int attempts = 0;;) {
    Kernel *kernel = check_kernel(L);
    OR_RAISE(L, call_check(context->device, &call, &error));
    if (call.cells == 0 && !call.sized_by)
      return 0;
    Plan plan;
    plan_choose(context->device, &call, &plan);
    Variant *variant = kernel_find(kernel, &plan.shape);
    if (!variant)
      compile_variant(L, call.signature, &plan);
    else if (dispatch_record(context, kernel, variant, &call, &plan, &origin, &error))
      break;
    else
      recover(L, &error, &attempts);
  }
  OR_RAISE(L, context_launch(context, &error));
  return 0;
}

static int run(lua_State *L) {
  return run_as(L, RUN_SAFE, true);
}

static int run_unchecked(lua_State *L) {
  return run_as(L, RUN_UNCHECKED, true);
}

static int run_debug(lua_State *L) {
  return run_as(L, RUN_DEBUG, true);
}

static int run_over_arguments(lua_State *L) {
  return run_as(L, RUN_SAFE, false);
}

// Returns the shape that run_unchecked would use for these arguments.
static int plan_of(lua_State *L) {
  Call call;
  Plan plan;
  Error error;
  read_call(L, RUN_UNCHECKED, true, &call);
  const GpuInfo *device = enter(L)->device;
  OR_RAISE(L, call_check(device, &call, &error));
  plan_choose(device, &call, &plan);
  push_plan(L, call.signature, &plan);
  return 1;
}

void open_kernel(lua_State *L) {
  static const luaL_Reg INTERNAL[] = {
      {"new_kernel", kernel_new}, {"program_of", program_of}, {"plan_of", plan_of}, {NULL, NULL}};
  static const luaL_Reg METHODS[] = {
      {"run", run}, {"run_unchecked", run_unchecked}, {"run_debug", run_debug}, {NULL, NULL}};
  static const luaL_Reg METAMETHODS[] = {
      {"__call", run_over_arguments}, {"__gc", kernel_collect}, {NULL, NULL}};
  add_functions(L, INTERNAL);
  class_define(L,
               &(ClassDefinition){CLASS_KERNEL, NULL, FUNCTION_LISTS(METHODS), FUNCTION_LISTS(METAMETHODS)});
}
