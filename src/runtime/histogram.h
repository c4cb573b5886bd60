// Where a histogram's bins start, as values of the element's own type. So the device needs no arithmetic to
// place an element, and every device gives the same counts.
//
// The edges are numpy.histogram's, rounding and all. Where floats or doubles could not tell them apart, or the
// range is of integers past 2^53, they are exact instead.
#pragma once

#include "runtime/type.h"

// Holds any 64-bit integer, signed or not, times a number of bins.
__extension__ typedef __int128 Wide;

// An end of the range. A whole number keeps all its digits.
typedef struct {
  double real;
  bool is_whole;
  Wide whole;
} Bound;

// distance * scale + offset, for an element's distance from the first edge, is its bin to within `slack`.
typedef struct {
  double scale, offset;
  uint32_t slack; // the number of bins, if arithmetic cannot be trusted at all
} Guess;

// Writes the least element of each bin that an element can reach, then the greatest of the last such bin.
// Returns how many those bins are. `edges` has room for bins + 1, and `low` is not above `high`.
uint32_t histogram_edges(const Type *element, uint32_t bins, Bound low, Bound high, void *edges, Guess *guess);
