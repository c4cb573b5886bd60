// The edges of a histogram, for lua/enki/algorithms/histogram.lua.
#include "runtime/histogram.h"

#include "binding/check.h"
#include "binding/collector.h"
#include "binding/fields.h"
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

// Arguments: the element type, the type of its orders, the number of bins, and the range. Returns a vec of
// the bins' starts, and a table of the Histogram; or nothing, if no element can lie in the range.
static int lay_out_histogram(lua_State *L) {
  const Type *element = check_type(L, 1), *word = check_type(L, 2);
  uint32_t bins = check_length(L, 3, "the number of bins");
  bool is_unsigned = element->number == NUMBER_UNSIGNED && element->size == sizeof(uint64_t);
  if (is_unsigned && !is_range(read_bound(L, 4, true), read_bound(L, 5, true)))
    is_unsigned = false;
  Bound low = read_bound(L, 4, is_unsigned), high = read_bound(L, 5, is_unsigned);
  if (!is_range(low, high))
    raise_new(L, ERROR_ARGUMENT, "a histogram needs a finite range from low to high, not %s to %s",
              describe_value(L, 4), describe_value(L, 5));
  void *starts = lua_newuserdatauv(L, (size_t)bins * word->size, 0);
  Histogram histogram = histogram_lay_out(element, bins, low, high, starts);
  if (histogram.reached == 0)
    return 0;
  Resource *vec = push_sized_resource(L, RESOURCE_VEC, word, histogram.reached);
  Error error;
  OR_RECOVER(L, resource_allocate(enter(L), vec, starts, &error));
  lua_newtable(L);
  set_integer(L, "least", histogram.least);
  set_integer(L, "greatest", histogram.greatest);
  set_integer(L, "slack", histogram.slack);
  set_real(L, "origin", histogram.origin);
  set_real(L, "scale", histogram.scale);
  set_real(L, "offset", histogram.offset);
  return 2;
}

void open_histogram(lua_State *L) {
  static const luaL_Reg INTERNAL[] = {{"lay_out_histogram", lay_out_histogram}, {NULL, NULL}};
  add_functions(L, INTERNAL);
}
