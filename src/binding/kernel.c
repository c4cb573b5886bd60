// Kernel. The userdata points to the runtime's kernel.
#include "binding/kernel.h"

#include "binding/arguments.h"
#include "binding/check.h"
#include "binding/class.h"
#include "binding/collector.h"
#include "binding/describe.h"
#include "binding/raise.h"
#include "runtime/dispatch.h"

#include <stdlib.h>
#include <string.h>

static Kernel *check_kernel(lua_State *L) {
  Kernel *kernel = *(Kernel **)check_self(L, 1 << CLASS_KERNEL);
  enter(L);
  if (!kernel)
    raise_new(L, ERROR_ARGUMENT, "this Kernel has been collected");
  return kernel;
}

void push_kernel(lua_State *L, Program *program, uint32_t number) {
  Kernel **kernel = class_new(L, CLASS_KERNEL, sizeof(Kernel *), 0);
  Error error;
  *kernel = kernel_create(enter(L), program, number, &error);
  OR_RAISE(L, *kernel != NULL);
}

// Another finalizer can revive a kernel whose own is still to come. That may then run in the middle of a call
// on the kernel, which is reading the signature.
bool puts_off_collection(lua_State *L) {
  lua_Debug frame;
  if (!lua_getstack(L, 1, &frame) || !lua_getinfo(L, "S", &frame) || strcmp(frame.what, "C") != 0 ||
      !lua_getlocal(L, &frame, 1) || !lua_rawequal(L, 1, -1))
    return false;
  // This has it finalized again, later.
  lua_getmetatable(L, 1);
  lua_setmetatable(L, 1);
  return true;
}

static int kernel_collect(lua_State *L) {
  Kernel **kernel = check_self(L, 1 << CLASS_KERNEL);
  if (puts_off_collection(L))
    return 0;
  Context *context = &module_of(L)->context;
  if (*kernel && context_is_ours(context))
    owned_release(context, &(*kernel)->owned);
  *kernel = NULL;
  return 0;
}

// Works on a lost device too. Returns nothing for a kernel that has been collected.
static int signature_of(lua_State *L) {
  const Kernel *kernel = *(Kernel **)check_self(L, 1 << CLASS_KERNEL);
  if (!kernel || module_of(L)->context.closed)
    return 0;
  push_signature(L, kernel->signature);
  return 1;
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

Origin origin_of_call(lua_State *L) {
  // The program sees a pending vec as computed when it was made, which may be long ago.
  const Module *module = module_of(L);
  Origin origin = {.protected_after = module->settling ? module->settling_since : UINT64_MAX};
  lua_Debug caller;
  if (find_caller(L, &caller)) {
    _Static_assert(sizeof origin.file <= sizeof caller.short_src, "the copy reads within short_src");
    memcpy(origin.file, caller.short_src, sizeof origin.file - 1);
    origin.line = caller.currentline;
  }
  return origin;
}

static int run_as(lua_State *L, RunMode mode, bool has_space) {
  Call call;
  read_call(L, mode, has_space, &call);
  Origin origin = origin_of_call(L);
  Context *context = &module_of(L)->context;
  Error error;
  for (int attempts = 0;;) {
    bool is_prepared = prepare_writes(L, &call, &error);
    Kernel *kernel = check_kernel(L);
    OR_RAISE(L, call_check(context->device, &call, &error));
    if (call.cells == 0 && !call.sized_by)
      return 0;
    if (is_prepared && dispatch_record(context, kernel, &call, &origin, &error))
      break;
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

// The plan that run_unchecked would use for these arguments.
static void read_plan(lua_State *L, Plan *plan) {
  Call call;
  Error error;
  read_call(L, RUN_UNCHECKED, true, &call);
  const GpuInfo *device = enter(L)->device;
  OR_RAISE(L, call_check(device, &call, &error));
  plan_choose(device, &call, plan);
}

static int plan_of(lua_State *L) {
  Plan plan;
  read_plan(L, &plan);
  push_plan(L, check_kernel(L)->signature, &plan);
  push_signature(L, check_kernel(L)->signature);
  return 2;
}

static int give_text(lua_State *L) {
  lua_pushstring(L, ((const Code *)lua_touserdata(L, 1))->text);
  return 1;
}

int give_generated(lua_State *L, const Kernel *kernel, const Shape *shape, const char *dump_after) {
  push_function(L, give_text);
  Error error;
  Code *code = program_generate(kernel->program, kernel->number, shape, dump_after, &error);
  OR_RAISE(L, code != NULL);
  return call_then_release(L, code, free);
}

static int glsl(lua_State *L) {
  Plan plan;
  read_plan(L, &plan);
  return give_generated(L, check_kernel(L), &plan.shape, NULL);
}

// For the specs: the GLSL of a kernel, with no call. Arguments: the kernel, "plain" or "debug", and perhaps
// the name of a pass, for the IR as that leaves it.
static int generate(lua_State *L) {
  static const char *const KINDS[] = {"plain", "debug", NULL};
  Shape shape = simple_shape(check_kernel(L)->signature,
                             luaL_checkoption(L, 2, "plain", KINDS) ? PLAN_DEBUG : PLAN_PLAIN);
  return give_generated(L, check_kernel(L), &shape, luaL_optstring(L, 3, NULL));
}

void open_kernel(lua_State *L) {
  static const luaL_Reg INTERNAL[] = {
      {"signature_of", signature_of}, {"plan_of", plan_of}, {"generate", generate}, {NULL, NULL}};
  static const luaL_Reg METHODS[] = {
      {"run", run}, {"run_unchecked", run_unchecked}, {"run_debug", run_debug}, {"glsl", glsl}, {NULL, NULL}};
  static const luaL_Reg METAMETHODS[] = {
      {"__call", run_over_arguments}, {"__gc", kernel_collect}, {NULL, NULL}};
  add_functions(L, INTERNAL);
  class_define(L,
               &(ClassDefinition){CLASS_KERNEL, NULL, FUNCTION_LISTS(METHODS), FUNCTION_LISTS(METAMETHODS)});
}
