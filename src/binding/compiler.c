#include "binding/compiler.h"

#include "binding/fields.h"
#include "binding/raise.h"
#include "binding/type.h"

#include <stdio.h>
#include <string.h>

// Each in the order of its enumeration.
static const char *const MODES[] = {"uniform", "cell_in",      "cell_out", "array_in",   "array_out",
                                    "atomic",  "atomic_array", "map_in",   "map_atomic", "append",
                                    NULL};
static const char *const PLANS[] = {"plain", "combined", "debug"};
static const char *const STRATEGIES[] = {"direct", "register", "bins", "cache", "stage"};
static const char *const REASONS[] = {NULL, "live", "overlaps", "too_large", "too_few_cells"};

static void read_parameter(lua_State *L, int table, Parameter *parameter) {
  snprintf(parameter->name, sizeof parameter->name, "%s", field_text(L, table, "name"));
  parameter->mode = (Mode)field_option(L, table, "mode", MODES);
  parameter->type = field_type(L, table, "type");
  parameter->key_type = field_type(L, table, "key_type");
  parameter->offset = field_count(L, table, "offset");
  parameter->family = field_count(L, table, "family");
  parameter->slot_bytes = field_count(L, table, "slot_bytes");
  parameter->shadow_bytes = field_count(L, table, "shadow_bytes");
  parameter->per_component = field_flag(L, table, "per_component");
  parameter->whole_value = field_flag(L, table, "whole_value");
  parameter->is_result = field_flag(L, table, "is_result");
  parameter->retries = field_flag(L, table, "retries");
}

const Signature *push_signature(lua_State *L, int table) {
  lua_getfield(L, table, "parameters");
  int parameters = lua_gettop(L);
  uint32_t count = (uint32_t)lua_rawlen(L, parameters);
  size_t size = sizeof(Signature) + count * sizeof(Parameter);
  Signature *signature = memset(lua_newuserdatauv(L, size, 0), 0, size);
  snprintf(signature->name, sizeof signature->name, "%s", field_text(L, table, "name"));
  signature->argument_bytes = field_count(L, table, "argument_bytes");
  if (count > MAX_PARAMETERS || signature->argument_bytes > MAX_ARGUMENT_BYTES)
    raise_new(L, ERROR_LIMIT, "%s has more arguments than a call can hold", signature->name);
  signature->locks_offset = field_count(L, table, "locks_offset");
  signature->print_offset = field_count(L, table, "print_offset");
  signature->tiled = field_flag(L, table, "tiled");
  signature->whole_tiles = field_flag(L, table, "whole_tiles");
  signature->asks_in_bounds = field_flag(L, table, "asks_in_bounds");
  signature->tile[0] = field_count(L, table, "tile_x");
  signature->tile[1] = field_count(L, table, "tile_y");
  signature->tile[2] = field_count(L, table, "tile_z");
  signature->shared_bytes = field_count(L, table, "shared_bytes");
  signature->shared_shadow_bytes = field_count(L, table, "shared_shadow_bytes");
  signature->cell_shadow_bytes = field_count(L, table, "cell_shadow_bytes");
  signature->combines = field_flag(L, table, "combines");
  signature->width = field_count(L, table, "width");
  signature->weight = field_count(L, table, "weight");
  signature->iterations = field_integer(L, table, "iterations");
  signature->updates = field_integer(L, table, "updates");
  signature->parameter_count = count;
  for (uint32_t i = 0; i < count; i++) {
    lua_rawgeti(L, parameters, i + 1);
    read_parameter(L, lua_gettop(L), &signature->parameters[i]);
    lua_pop(L, 1);
  }
  return signature;
}

void push_plan(lua_State *L, const Signature *signature, const Plan *plan) {
  const Shape *shape = &plan->shape;
  lua_newtable(L);
  set_text(L, "kind", PLANS[shape->kind]);
  set_integer(L, "dimensions", shape->dimensions);
  set_flag(L, "sized_on_device", shape->sized_on_device);
  set_flag(L, "same_lengths", shape->same_lengths);
  set_flag(L, "many_cells", shape->many_cells);
  set_integer(L, "width", shape->width);
  set_integer(L, "unroll", shape->unroll);
  set_integer(L, "threads", shape->threads);
  set_integer(L, "groups", plan->groups);
  luaL_getsubtable(L, -1, "tile");
  for (int axis = 0; axis < 3; axis++) {
    lua_pushinteger(L, shape->tile[axis]);
    lua_rawseti(L, -2, axis + 1);
  }
  luaL_getsubtable(L, -2, "parameters");
  for (uint32_t i = 0; i < signature->parameter_count; i++) {
    const ParameterShape *parameter = &shape->parameters[i];
    lua_newtable(L);
    set_text(L, "strategy", STRATEGIES[parameter->strategy]);
    set_text(L, "reason", REASONS[plan->reasons[i]]);
    set_integer(L, "slots", (uint64_t)1 << parameter->slots_log2);
    set_integer(L, "replicas", (uint64_t)1 << parameter->replicas_log2);
    set_flag(L, "exact", parameter->exact);
    set_flag(L, "aligned", parameter->aligned);
    set_flag(L, "on_device", parameter->on_device);
    lua_rawseti(L, -2, i + 1);
  }
  lua_pop(L, 2);
}

const Site *push_sites(lua_State *L, int list, uint32_t *count) {
  *count = (uint32_t)lua_rawlen(L, list);
  Site *sites = lua_newuserdatauv(L, *count * sizeof *sites, 0);
  for (uint32_t i = 0; i < *count; i++) {
    lua_rawgeti(L, list, i + 1);
    sites[i] = (Site){(ErrorKind)field_option(L, -1, "kind", ERROR_KIND_NAMES), field_text(L, -1, "text")};
    lua_pop(L, 1);
  }
  return sites;
}
