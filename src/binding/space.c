// Space.
#include "base/numbers.h"
#include "binding/check.h"
#include "binding/class.h"
#include "binding/raise.h"
#include "runtime/call.h"

static int create(lua_State *L, int dimensions) {
  static const char *const NAMES[] = {"the width", "the height", "the depth"};
  Space space = {.size = {1, 1, 1}, .dimensions = dimensions};
  for (int axis = 0; axis < dimensions; axis++)
    space.size[axis] = check_length(L, axis + 1, NAMES[axis]);
  if (smaller((uint64_t)space.size[0] * space.size[1], UINT32_MAX) * space.size[2] > MAX_LENGTH)
    raise_new(L, ERROR_LIMIT, "a space of %u x %u x %u has more than 2^31 - 1 cells", space.size[0],
              space.size[1], space.size[2]);
  *(Space *)class_new(L, CLASS_SPACE, sizeof space, 0) = space;
  return 1;
}

static int gpu_x(lua_State *L) {
  return create(L, 1);
}

static int gpu_xy(lua_State *L) {
  return create(L, 2);
}

static int gpu_xyz(lua_State *L) {
  return create(L, 3);
}

static int tile(lua_State *L) {
  Space space = *(const Space *)check_self(L, 1 << CLASS_SPACE);
  for (int axis = 0; axis < 3; axis++) {
    space.tile[axis] =
        axis > 0 && lua_isnoneornil(L, axis + 2) ? 1 : check_length(L, axis + 2, "a tile's size");
    if (space.tile[axis] == 0)
      raise_new(L, ERROR_ARGUMENT, "a tile's size must be at least 1");
  }
  *(Space *)class_new(L, CLASS_SPACE, sizeof space, 0) = space;
  return 1;
}

static void push_extent(lua_State *L, const uint32_t extent[3], int axes) {
  for (int axis = 0; axis < axes; axis++)
    lua_pushfstring(L, "%s%d", axis > 0 ? " x " : "", (int)extent[axis]);
}

static int to_string(lua_State *L) {
  lua_settop(L, 1);
  const Space *space = check_self(L, 1 << CLASS_SPACE);
  lua_pushliteral(L, "Space(");
  push_extent(L, space->size, space->dimensions);
  if (space->tile[0]) {
    lua_pushliteral(L, ", tile ");
    push_extent(L, space->tile, space->tile[2] > 1 ? 3 : space->tile[1] > 1 ? 2 : 1);
  }
  lua_pushliteral(L, ")");
  lua_concat(L, lua_gettop(L) - 1);
  return 1;
}

void open_space(lua_State *L) {
  static const luaL_Reg CONSTRUCTORS[] = {
      {"gpu_x", gpu_x}, {"gpu_xy", gpu_xy}, {"gpu_xyz", gpu_xyz}, {NULL, NULL}};
  static const luaL_Reg METHODS[] = {{"tile", tile}, {NULL, NULL}};
  static const luaL_Reg METAMETHODS[] = {{"__tostring", to_string}, {NULL, NULL}};
  class_define(L, &(ClassDefinition){CLASS_SPACE, FUNCTION_LISTS(CONSTRUCTORS), FUNCTION_LISTS(METHODS),
                                     FUNCTION_LISTS(METAMETHODS)});
}
