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

// The first arguments of both functions.
typedef struct {
  const Type *element;
  uint32_t bins;
  Bound low, high;
} Binning;

static Binning read_binning(lua_State *L) {
  const Type *element = check_type(L, 1);
  bool is_unsigned = element == TYPE_UINT64 && is_range(read_bound(L, 3, true), read_bound(L, 4, true));
  Binning binning = {element, check_length(L, 2, "the number of bins"), read_bound(L, 3, is_unsigned),
                     read_bound(L, 4, is_unsigned)};
  if (!is_range(binning.low, binning.high))
    raise_new(L, ERROR_ARGUMENT, "a histogram needs a finite range from low to high, not %s to %s",
              describe_value(L, 3), describe_value(L, 4));
  return binning;
}

// Returns a list. An edge past 2^53 is an integer, which for a uint64_t has its bits.
static int histogram_edges(lua_State *L) {
  Binning binning = read_binning(L);
  lua_newtable(L);
  for (uint32_t i = 0; i <= binning.bins; i++) {
    Bound edge = histogram_edge(binning.element, binning.bins, binning.low, binning.high, i);
    bool fits =
        edge.whole == (binning.element == TYPE_UINT64 ? (Wide)(uint64_t)edge.whole : (int64_t)edge.whole);
    if (edge.is_whole && fits)
      lua_pushinteger(L, (lua_Integer)edge.whole);
    else
      lua_pushnumber(L, edge.is_whole ? (double)edge.whole : edge.real);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

// Returns a vec of the bins' starts, and a table of the Histogram; or nothing, if no element can lie in the
// range.
static int lay_out_histogram(lua_State *L) {
  Binning binning = read_binning(L);
  const Type *word = binning.element->size == sizeof(uint64_t) ? TYPE_UINT64 : TYPE_UINT;
  void *starts = lua_newuserdatauv(L, (size_t)binning.bins * word->size, 0);
  Histogram histogram = histogram_lay_out(binning.element, binning.bins, binning.low, binning.high, starts);
  if (histogram.reached == 0)
    return 0;
  Resource *vec = push_sized_resource(L, RESOURCE_VEC, word, histogram.reached);
  Error error;
  OR_RECOVER(L, resource_allocate(enter(L), vec, starts, &error));
  lua_newtable(L);
  set_integer(L, "least", histogram.least);
  set_integer(L, "greatest", histogram.greatest);
  set_integer(L, "slack", histogram.slack);
  set_real(L, "doubt", histogram.doubt);
  set_real(L, "origin", histogram.origin);
  set_real(L, "scale", histogram.scale);
  set_real(L, "offset", histogram.offset);
  return 2;
}

void open_histogram(lua_State *L) {
  static const luaL_Reg INTERNAL[] = {
      {"lay_out_histogram", lay_out_histogram}, {"histogram_edges", histogram_edges}, {NULL, NULL}};
  add_functions(L, INTERNAL);
}
