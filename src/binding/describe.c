#include "binding/describe.h"

#include "binding/fields.h"
#include "binding/type.h"

static const char *const MODES[] = {[MODE_UNIFORM] = "uniform",           [MODE_CELL_IN] = "cell_in",
                                    [MODE_CELL_OUT] = "cell_out",         [MODE_ARRAY_IN] = "array_in",
                                    [MODE_ARRAY_OUT] = "array_out",       [MODE_ATOMIC] = "atomic",
                                    [MODE_ATOMIC_ARRAY] = "atomic_array", [MODE_MAP_IN] = "map_in",
                                    [MODE_MAP_ATOMIC] = "map_atomic",     [MODE_APPEND] = "append"};
static const char *const PLANS[] = {
    [PLAN_PLAIN] = "plain", [PLAN_COMBINED] = "combined", [PLAN_DEBUG] = "debug"};

static void set_type(lua_State *L, const char *name, const Type *type) {
  if (!type)
    return;
  push_description(L, type);
  lua_setfield(L, -2, name);
}

static void set_tile(lua_State *L, const uint32_t tile[3]) {
  if (!tile[0])
    return;
  lua_createtable(L, 3, 0);
  for (int axis = 0; axis < 3; axis++) {
    lua_pushinteger(L, tile[axis]);
    lua_rawseti(L, -2, axis + 1);
  }
  lua_setfield(L, -2, "tile");
}

void push_signature(lua_State *L, const Signature *signature) {
  lua_newtable(L);
  set_text(L, "name", signature->name);
  set_text(L, "obstacle", signature->obstacle);
  set_flag(L, "is_shader", signature->is_shader);
  set_flag(L, "tiled", signature->tiled);
  set_tile(L, signature->tile);
  luaL_getsubtable(L, -1, "parameters");
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    const Parameter *parameter = &signature->parameters[i];
    lua_newtable(L);
    set_text(L, "name", parameter->name);
    set_text(L, "role", ROLE_INFO[parameter->role].name);
    set_text(L, "mode", MODES[parameter->mode]);
    set_type(L, "type", parameter->type);
    set_type(L, "key_type", parameter->key_type);
    set_integer(L, "axes", parameter->axes);
    set_flag(L, "is_idle", parameter->is_idle);
    set_flag(L, "is_prefetched", parameter->is_prefetched);
    set_flag(L, "is_single",
             parameter->member && parameter->member->kind == MEMBER_ONE && parameter->scalars_each < 2);
    set_flag(L, "is_overwritten", parameter->is_overwritten);
    lua_rawseti(L, -2, i + 1);
  }
  lua_pop(L, 1);
}

void push_plan(lua_State *L, const Signature *signature, const Plan *plan) {
  const Shape *shape = &plan->shape;
  lua_newtable(L);
  set_text(L, "kind", PLANS[shape->kind]);
  set_flag(L, "sized_on_device", shape->sized_on_device);
  set_flag(L, "many_cells", shape->many_cells);
  set_integer(L, "width", shape->width);
  set_integer(L, "unroll", shape->unroll);
  set_integer(L, "threads", shape->threads);
  set_integer(L, "groups", plan->groups);
  set_tile(L, (uint32_t[]){shape->tile[0], shape->tile[1], shape->tile[2]});
  luaL_getsubtable(L, -1, "parameters");
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    const ParameterShape *parameter = &shape->parameters[i];
    lua_newtable(L);
    char line[EXPLANATION_SIZE];
    explain_combining(&signature->parameters[i], parameter, plan->reasons[i], line);
    set_text(L, "combining", line);
    set_text(L, "strategy", strategy_name(parameter->strategy));
    set_text(L, "used_strategy", strategy_name(parameter->used_strategy));
    set_integer(L, "replicas", parameter->slots.replicas);
    set_flag(L, "on_device", parameter->on_device);
    lua_rawseti(L, -2, i + 1);
  }
  lua_pop(L, 1);
}
