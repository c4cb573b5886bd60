// Flow, and the instants that it marks.
#include "binding/flow.h"

#include "binding/check.h"
#include "binding/class.h"
#include "binding/raise.h"
#include "runtime/mark.h"

#include <math.h>
#include <string.h>

typedef struct {
  bool recording;
  uint64_t last_batch; // once it is no longer recording
} Flow;

bool tried_to_yield(lua_State *L) {
  const char *message = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "";
  return strcmp(message, "attempt to yield across a C-call boundary") == 0 ||
         strcmp(message, "attempt to yield from outside a coroutine") == 0;
}

static int flow_run(lua_State *L) {
  if (!lua_isfunction(L, 1))
    raise_new(L, ERROR_ARGUMENT, "enki.flow takes a function, not %s", describe_value(L, 1));
  lua_settop(L, 1);
  Flow *flow = class_new(L, CLASS_FLOW, sizeof *flow, 0);
  Context *context = enter(L);
  flow->recording = true;
  context->flow_depth++;
  lua_pushvalue(L, 1);
  lua_pushvalue(L, 2);
  int status = lua_pcall(L, 1, 0, 0);
  context->flow_depth--;
  flow->recording = false;

  Error error;
  bool submitted = context_enter(context, &error) && context_launch_flow(context, &error);
  flow->last_batch = context->gpu ? gpu_last_batch(context->gpu) : 0;
  if (status != LUA_OK && tried_to_yield(L))
    raise_new(L, ERROR_ARGUMENT,
              "cannot yield inside enki.flow\nhint: yield after it returns, until flow:wait(0) is true");
  if (status != LUA_OK)
    return lua_error(L);
  OR_RAISE(L, submitted);
  return 1;
}

static uint64_t batch_of(const Context *context, const Flow *flow) {
  return flow->recording ? gpu_last_batch(context->gpu) : flow->last_batch;
}

double check_seconds(lua_State *L, int index) {
  double seconds = lua_isnoneornil(L, index)           ? INFINITY
                   : lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index)
                                                       : NAN;
  if (!(seconds >= 0))
    raise_new(L, ERROR_ARGUMENT, "the seconds to wait must be a number from 0 up, not %s",
              describe_value(L, index));
  return seconds;
}

int give_whether_finished(lua_State *L, uint64_t batch, double seconds) {
  Context *context = enter(L);
  Error error;
  OR_RAISE(L, context_wait_for(context, batch, seconds, &error));
  lua_pushboolean(L, context->retired_batch >= batch);
  return 1;
}

static int flow_wait(lua_State *L) {
  const Flow *flow = check_self(L, 1 << CLASS_FLOW);
  double seconds = check_seconds(L, 2);
  return give_whether_finished(L, batch_of(enter(L), flow), seconds);
}

static int flow_to_string(lua_State *L) {
  const Flow *flow = check_self(L, 1 << CLASS_FLOW);
  Context *context = &module_of(L)->context;
  Error error;
  bool known = context_enter(context, &error) && context_poll(context, &error);
  const char *state = !known                                       ? "device lost"
                      : flow->recording                            ? "recording"
                      : context->retired_batch >= flow->last_batch ? "finished"
                                                                   : "running";
  lua_pushfstring(L, "Flow(%s)", state);
  return 1;
}

static int flow_mark(lua_State *L) {
  const Flow *flow = check_self(L, 1 << CLASS_FLOW);
  if (!flow->recording)
    raise_new(L, ERROR_ARGUMENT,
              "this flow has been submitted\nhint: call flow:mark() inside the function given to enki.flow");
  Mark **instant = class_new(L, CLASS_INSTANT, sizeof(Mark *), 0);
  Error error;
  *instant = mark_record(enter(L), &error);
  OR_RAISE(L, *instant != NULL);
  return 1;
}

static const Mark *check_instant(lua_State *L, int index) {
  const Mark *mark = class_of(L, index) == CLASS_INSTANT ? *(Mark **)lua_touserdata(L, index) : NULL;
  if (!mark)
    raise_new(L, ERROR_ARGUMENT, "only two instants can be subtracted, and one side is %s",
              describe_value(L, index));
  return mark;
}

static int instant_subtract(lua_State *L) {
  Context *context = enter(L);
  const Mark *to = check_instant(L, 1), *from = check_instant(L, 2);
  double seconds;
  Error error;
  OR_RAISE(L, mark_seconds(context, from, to, &seconds, &error));
  lua_pushnumber(L, seconds);
  return 1;
}

static int instant_to_string(lua_State *L) {
  lua_pushliteral(L, "Instant(subtract two for seconds)");
  return 1;
}

static int instant_collect(lua_State *L) {
  Mark **instant = check_self(L, 1 << CLASS_INSTANT);
  Context *context = &module_of(L)->context;
  if (*instant && context_is_ours(context))
    owned_release(context, &(*instant)->owned);
  *instant = NULL;
  return 0;
}

void open_flow(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"flow", flow_run}, {NULL, NULL}};
  static const luaL_Reg METHODS[] = {{"wait", flow_wait}, {"mark", flow_mark}, {NULL, NULL}};
  static const luaL_Reg METAMETHODS[] = {{"__tostring", flow_to_string}, {NULL, NULL}};
  static const luaL_Reg INSTANT[] = {{"__sub", instant_subtract},
                                     {"__tostring", instant_to_string},
                                     {"__gc", instant_collect},
                                     {NULL, NULL}};
  add_functions(L, FUNCTIONS);
  class_define(L, &(ClassDefinition){CLASS_FLOW, NULL, FUNCTION_LISTS(METHODS), FUNCTION_LISTS(METAMETHODS)});
  class_define(L, &(ClassDefinition){CLASS_INSTANT, NULL, NULL, FUNCTION_LISTS(INSTANT)});
}
