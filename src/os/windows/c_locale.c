#include "os/c_locale.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

// The old runtime, msvcrt.dll, has one locale for all threads. There the others see the change meanwhile.
bool run_in_c_locale(void (*work)(void *data), void *data) {
  if (strcmp(setlocale(LC_ALL, NULL), "C") == 0) {
    work(data);
    return true;
  }
  char *usual = _strdup(setlocale(LC_ALL, NULL));
  if (!usual)
    return false;
  int sharing = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
  setlocale(LC_ALL, "C");
  work(data);
  setlocale(LC_ALL, usual);
  _configthreadlocale(sharing);
  free(usual);
  return true;
}
