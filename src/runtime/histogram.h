// Where a histogram's bins start, among the values of the element's own type. So the device needs no
// arithmetic to place an element, and every device gives the same counts.
//
// The edges are numpy.histogram's, rounding and all. Where floats or doubles could not tell them apart, or
// the range is of integers past 2^53, they are exact instead.
#pragma once

#include "model/type.h"
#include "os/extensions.h"

// Holds any 64-bit integer, signed or not, times a number of bins.
typedef Int128 Wide;

// An end of the range. A whole number keeps all its digits.
typedef struct {
  double real;
  bool is_whole;
  Wide whole;
} Bound;

typedef struct {
  uint32_t reached;         // bins that an element can lie in, from the first; nothing else holds if it is 0
  uint64_t least, greatest; // the orders of the elements at the ends of the range
  // distance * scale + offset, for an element's distance from the least, is its bin to within `slack`. That
  // is the number of bins if arithmetic cannot be trusted at all.
  uint32_t slack;
  double doubt; // the same, before it is rounded up: a guess that is further than this from an edge is right
  double origin, scale, offset; // the origin is the least element, if that is a float
} Histogram;

// Writes the order of each bin's least element, as `order_of` in shaders/algorithms/keys.glsl gives it: in 64
// bits for an element of that size, and otherwise in 32. `low` is not above `high`.
Histogram histogram_lay_out(const Type *element, uint32_t bins, Bound low, Bound high, void *starts);

// One of the bins + 1 edges, from 0.
Bound histogram_edge(const Type *element, uint32_t bins, Bound low, Bound high, uint32_t edge);
