#include "os/desktop.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __APPLE__
bool desktop_names_display(DisplayKind kind) {
  return kind == DISPLAY_NATIVE;
}

bool desktop_is_main_thread(void) {
  return pthread_main_np();
}
#else
bool desktop_names_display(DisplayKind kind) {
  const char *name = getenv(kind == DISPLAY_X11 ? "DISPLAY" : "WAYLAND_DISPLAY");
  return kind != DISPLAY_NATIVE && name && name[0];
}

bool desktop_is_main_thread(void) {
  return gettid() == getpid();
}
#endif
