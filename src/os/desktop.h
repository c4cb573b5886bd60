// The window system. enki reaches it through a table of functions from a module of its own, src/glfw, and so
// builds and runs without one.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { DISPLAY_X11, DISPLAY_WAYLAND, DISPLAY_NATIVE } DisplayKind;

// Whether this process has been given such a display. Connects to nothing.
bool desktop_names_display(DisplayKind kind);

bool desktop_is_main_thread(void);

typedef struct DesktopWindow DesktopWindow;

typedef struct {
  uint32_t width, height;
} PixelSize;

// Only for the main thread. A failure gives its reason, which lasts until the next call.
typedef struct {
  // May be repeated. Returns NULL, or why there is no display.
  const char *(*connect)(void);
  const char *(*create)(PixelSize size, const char *title, DesktopWindow **window);
  // Takes a VkInstance and a VkSurfaceKHR *, and returns a VkResult.
  int (*create_surface)(DesktopWindow *window, void *instance, void *surface);
  void (*hide)(DesktopWindow *window);
  void (*destroy)(DesktopWindow *window);

  // Takes in the events of all windows. If there are none, waits for `seconds` at most.
  void (*poll)(double seconds);
  bool (*is_asked_to_close)(DesktopWindow *window);
  // Whether it was resized or uncovered since the last call.
  bool (*take_damage)(DesktopWindow *window);
  // Of its inside. 0 x 0 while it is minimised.
  PixelSize (*measure)(DesktopWindow *window);
  // In pixels from the top left of its inside.
  void (*find_pointer)(DesktopWindow *window, double *x, double *y);
  // Whether a key or a button is held, or has had a press that no call has reported. The module lists the
  // codes.
  bool (*take_press)(DesktopWindow *window, int code);
  // Forgets the presses that went unreported for a whole frame.
  void (*end_frame)(DesktopWindow *window);
} Desktop;
