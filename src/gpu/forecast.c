#include "gpu/forecast.h"

#include "base/numbers.h"

#include <math.h>
#include <string.h>

// A longer wait loses 1% at most by waking late, which is not worth the processor's time.
static const double LONGEST = 0.01;
// Covers a late wake in the length that was noted, and the work's own variation.
static const double MARGIN = 250e-6;

void forecast_note(Forecast *forecast, double length) {
  memmove(forecast->lengths + 1, forecast->lengths, sizeof forecast->lengths - sizeof length);
  forecast->lengths[0] = length <= LONGEST ? length : 0;
}

double forecast_lull(const Forecast *forecast, double waited) {
  double lull = INFINITY;
  for (size_t i = 0; i < COUNT_OF(forecast->lengths); i++) {
    double length = forecast->lengths[i];
    if (waited <= length + MARGIN)
      lull = fmin(lull, fmax(0, length - MARGIN - waited));
  }
  return lull;
}
