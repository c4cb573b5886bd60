// The edges of a histogram, for lua/enki/algorithms/histogram.lua.
#include "runtime/histogram.h"

#include "binding/check.h"
#include "binding/collector.h"
#include "binding/raise.h"
#include "binding/resource.h"
#include "binding/type.h"

#include <math.h>

// A negative integer can stand for the bits of a uint64_t. Anything but a number gives NaN.
static Bound read_bound(lua_State *L, int index, bool is_unsigned) {
  Bound bound = {.real = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : NAN};
  bound.is_whole = bound.real == floor(bound.real) && fabs(bound.real) <= 0x1p64;
  if (lua_isinteger(L, index)) {
    lua_Integer value = lua_tointeger(L, index);
    bound.whole = is_unsigned ? (Wide)(uint64_t)value : value;
    bound.real = (double)bound.whole;
  } else if (bound.is_whole) {
    bound.whole = (Wide)bound.real;
  }
  return bound;
}

static bool is_range(Bound low, Bound high) {
  return isfinite(low.real) && isfinite(high.real) &&
         (low.is_whole && high.is_whole ? low.whole <= high.whole : low.real <= high.real);
}

// Arguments: the element type, the number of bins plus one, and the range. Returns a vec of the edges, and the guess's
// slack, scale and offset; or nothing, if no element can lie in the range.
static int histogram_edges_of(lua_State *L) {
  const Type *element = check_type(L, 1);
  uint32_t bins = check_length(L, 2, "the number of edges") - 1;
  bool is_unsigned = element->number == NUMBER_UNSIGNED && element->size == sizeof(uint64_t);
  if (is_unsigned && !is_range(read_bound(L, 3, true), read_bound(L, 4, true)))
    is_unsigned = false;
  Bound low = read_bound(L, 3, is_unsigned), high = read_bound(L, 4, is_unsigned);
  if (!is_range(low, high))
    raise_new(L, ERROR_ARGUMENT, "a histogram needs a finite range from low to high, not %s to %s",
              describe_value(L, 3), describe_value(L, 4));
  void *edges = lua_newuserdatauv(L, ((size_t)bins + 1) * element->size, 0);
  Guess guess;
  uint32_t reached = histogram_edges(element, bins, low, high, edges, &guess);
  if (reached == 0)
    return 0;
  Resource *vec = push_sized_resource(L, RESOURCE_VEC, element, reached + 1);
  Error error;
  OR_RECOVER(L, resource_allocate(enter(L), vec, edges, &error));
  lua_pushinteger(L, guess.slack);
  lua_pushnumber(L, guess.scale);
  lua_pushnumber(L, guess.offset);
  return 4;
}

void open_histogram(lua_State *L) {
  static const luaL_Reg INTERNAL[] = {{"histogram_edges", histogram_edges_of}, {NULL, NULL}};
  add_functions(L, INTERNAL);
}
