// enki.profile.
#include "binding/check.h"
#include "binding/fields.h"
#include "binding/flow.h"
#include "binding/raise.h"
#include "runtime/report.h"

static void push_row(lua_State *L, const Row *row, int level) {
  const Totals totals = row->totals[level];
  lua_newtable(L);
  set_text(L, "name", row->name);
  set_text(L, "kind", ROW_KIND_NAMES[row->kind]);
  set_integer(L, "calls", totals.calls);
  set_real(L, "device_time", totals.device_seconds);
  set_real(L, "compile_time", totals.compile_seconds);
  set_text(L, "place", row->place[0] ? row->place : NULL);
  if (row->kind == ROW_TRANSFER)
    set_integer(L, "bytes", totals.bytes);
  luaL_getsubtable(L, -1, "not_combined");
  for (const Remark *remark = row->remarks; remark; remark = remark->next)
    if (remark->is_in[level])
      set_text(L, remark->parameter, remark->reason);
  lua_pop(L, 1);
}

static void add_line(void *text, const char *line) {
  if (luaL_bufflen((luaL_Buffer *)text) > 0)
    luaL_addstring(text, "\n");
  luaL_addstring(text, line);
}

static int give_text(lua_State *L) {
  lua_pushvalue(L, lua_upvalueindex(1));
  return 1;
}

// Of the profile that has just closed.
static void push_report(lua_State *L, Profiler *profiler) {
  int level = profiler->depth;
  uint32_t count = report_sort(profiler, level);
  lua_newtable(L);
  for (uint32_t i = 0; i < count; i++) {
    push_row(L, profiler->rows[i], level);
    lua_rawseti(L, -2, i + 1);
  }
  lua_newtable(L);
  luaL_Buffer text;
  luaL_buffinit(L, &text);
  report_write(profiler, level, count, add_line, &text);
  luaL_pushresult(&text);
  lua_pushcclosure(L, give_text, 1);
  lua_setfield(L, -2, "__tostring");
  lua_setmetatable(L, -2);
}

static int profile(lua_State *L) {
  if (!lua_isfunction(L, 1))
    raise_new(L, ERROR_ARGUMENT, "enki.profile takes a function, not %s", describe_value(L, 1));
  lua_settop(L, 1);
  Context *context = enter(L);
  if (!context->device->features[FEATURE_TIMESTAMPS])
    raise_new(L, ERROR_LIMIT, "enki.profile needs timestamps, which %s lacks", context->device->name);
  Error error;
  OR_RAISE(L, profile_open(&context->profiler, &error));
  int status = lua_pcall(L, 0, 0, 0);
  bool has_finished = status == LUA_OK && context_enter(context, &error) && context_wait(context, &error);
  profile_close(&context->profiler);
  if (status != LUA_OK && tried_to_yield(L))
    raise_new(L, ERROR_ARGUMENT,
              "cannot yield inside enki.profile\nhint: profile the code that resumes the coroutine");
  if (status != LUA_OK)
    return lua_error(L);
  OR_RAISE(L, has_finished);
  push_report(L, &context->profiler);
  return 1;
}

void open_profile(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"profile", profile}, {NULL, NULL}};
  add_functions(L, FUNCTIONS);
}
