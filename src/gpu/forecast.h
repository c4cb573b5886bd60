// When a wait is likely to end. Waking from a sleep takes about 0.1 ms, and programs repeat themselves, so a
// wait stays awake around the times at which the last few ended.
#pragma once

typedef struct {
  double lengths[4]; // of the last waits that outlasted their polling, the latest first; 0 for none
} Forecast;

void forecast_note(Forecast *forecast, double length);

// The seconds from `waited` until the next likely end is near: 0 if it is, and infinity if there is none.
double forecast_lull(const Forecast *forecast, double waited);
