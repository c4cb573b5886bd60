#pragma once

double monotonic_seconds(void);

// Sleeps for less than a second. Windows wakes a thread half a millisecond later at the soonest.
void nap(double seconds);
