#include "os/clock.h"

#include <windows.h>

double monotonic_seconds(void) {
  LARGE_INTEGER ticks, ticks_a_second;
  QueryPerformanceCounter(&ticks);
  QueryPerformanceFrequency(&ticks_a_second);
  return (double)ticks.QuadPart / (double)ticks_a_second.QuadPart;
}

// Sleep lasts until the system's next tick, which can be 16 ms away.
void nap(double seconds) {
  enum { HIGH_RESOLUTION = 2 }; // from Windows 10, version 1803
  HANDLE timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS);
  LARGE_INTEGER from_now = {.QuadPart = (LONGLONG)(-1e7 * seconds)};
  if (timer && SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE))
    WaitForSingleObject(timer, INFINITE);
  else
    Sleep(1);
  if (timer)
    CloseHandle(timer);
}
