#include "os/desktop.h"

#include <stdatomic.h>
#include <windows.h>

bool desktop_names_display(DisplayKind kind) {
  return kind == DISPLAY_NATIVE;
}

// Any thread will do here, if it is always the same one.
bool desktop_is_main_thread(void) {
  static _Atomic DWORD first;
  DWORD seen = 0, current = GetCurrentThreadId();
  return atomic_compare_exchange_strong(&first, &seen, current) || seen == current;
}
