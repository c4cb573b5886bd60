// The C module `enki.glfw`: os/desktop.h on GLFW. It is private, and calls nothing of enki.core.
//
// It never terminates GLFW. A host program may have windows of its own, and a driver may use the connection
// to the display until it is unloaded.
#include "base/numbers.h"
#include "os/desktop.h"
#include "os/extensions.h"
#include "os/library.h"

#define GLFW_INCLUDE_NONE
#define GLFW_INCLUDE_VULKAN
#include <GLFW/glfw3.h>
#include <lauxlib.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

// A key's code is GLFW's own, and the buttons follow.
enum { FIRST_BUTTON = GLFW_KEY_LAST + 1, CODE_COUNT = FIRST_BUTTON + GLFW_MOUSE_BUTTON_LAST + 1 };

// What is left of the frame in which a press came, and the next.
enum { FRAMES_OF_A_PRESS = 2 };

struct DesktopWindow {
  GLFWwindow *handle;
  bool is_damaged;
  bool is_held[CODE_COUNT];
  uint8_t frames_left[CODE_COUNT]; // of a press that has not been reported
};

static const char *last_problem(void) {
  const char *description;
  glfwGetError(&description);
  return description ? description : "GLFW gave no reason";
}

static const char *connect_display(void) {
  // On X11, GLFW switches to the user's locale, which would change what Lua's string functions do.
  char locale[256];
  snprintf(locale, sizeof locale, "%s", setlocale(LC_CTYPE, NULL));
#if GLFW_VERSION_MAJOR * 100 + GLFW_VERSION_MINOR >= 304
  glfwInitVulkanLoader(vkGetInstanceProcAddr); // by its name alone, GLFW would not find Homebrew's
#endif
  bool is_connected = glfwInit();
  setlocale(LC_CTYPE, locale);
  return is_connected ? NULL : last_problem();
}

static void note_input(GLFWwindow *handle, int code, int action) {
  DesktopWindow *window = glfwGetWindowUserPointer(handle);
  window->is_held[code] = action != GLFW_RELEASE;
  if (action == GLFW_PRESS)
    window->frames_left[code] = FRAMES_OF_A_PRESS;
}

static void note_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
  (void)scancode, (void)modifiers;
  if (key != GLFW_KEY_UNKNOWN)
    note_input(handle, key, action);
}

static void note_button(GLFWwindow *handle, int button, int action, int modifiers) {
  (void)modifiers;
  note_input(handle, FIRST_BUTTON + button, action);
}

static void note_damage(GLFWwindow *handle) {
  ((DesktopWindow *)glfwGetWindowUserPointer(handle))->is_damaged = true;
}

static void note_size(GLFWwindow *handle, int width, int height) {
  (void)width, (void)height;
  note_damage(handle);
}

static const char *create(PixelSize size, const char *title, DesktopWindow **made) {
  DesktopWindow *window = calloc(1, sizeof *window);
  if (!window)
    return "out of host memory";
  glfwDefaultWindowHints();
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  window->handle = glfwCreateWindow((int)size.width, (int)size.height, title, NULL, NULL);
  glfwDefaultWindowHints();
  if (!window->handle) {
    free(window);
    return last_problem();
  }
  // Windows widens a small window to fit the buttons of its title bar, unless it has limits of its own.
  glfwSetWindowSizeLimits(window->handle, 1, 1, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwSetWindowSize(window->handle, (int)size.width, (int)size.height);
  glfwSetWindowUserPointer(window->handle, window);
  glfwSetKeyCallback(window->handle, note_key);
  glfwSetMouseButtonCallback(window->handle, note_button);
  glfwSetWindowRefreshCallback(window->handle, note_damage);
  glfwSetFramebufferSizeCallback(window->handle, note_size);
  *made = window;
  return NULL;
}

static int create_surface(DesktopWindow *window, void *instance, void *surface) {
  return glfwCreateWindowSurface(instance, window->handle, NULL, surface);
}

static void hide(DesktopWindow *window) {
  glfwHideWindow(window->handle);
}

static void destroy(DesktopWindow *window) {
  glfwDestroyWindow(window->handle);
  free(window);
}

static void poll_events(double seconds) {
  if (seconds > 0)
    glfwWaitEventsTimeout(seconds);
  else
    glfwPollEvents();
}

static bool is_asked_to_close(DesktopWindow *window) {
  return glfwWindowShouldClose(window->handle);
}

static bool take_damage(DesktopWindow *window) {
  bool was_damaged = window->is_damaged;
  window->is_damaged = false;
  return was_damaged;
}

static PixelSize measure(DesktopWindow *window) {
  int width = 0, height = 0;
  if (!glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED))
    glfwGetFramebufferSize(window->handle, &width, &height);
  return (PixelSize){(uint32_t)width, (uint32_t)height};
}

// GLFW gives the pointer in the desktop's units, of which a dense screen has fewer than pixels.
static void find_pointer(DesktopWindow *window, double *x, double *y) {
  int pixels, units;
  glfwGetFramebufferSize(window->handle, &pixels, NULL);
  glfwGetWindowSize(window->handle, &units, NULL);
  glfwGetCursorPos(window->handle, x, y);
  double density = units > 0 ? (double)pixels / units : 1;
  *x *= density;
  *y *= density;
}

static bool take_press(DesktopWindow *window, int code) {
  if (code < 0 || code >= CODE_COUNT)
    return false;
  bool is_down = window->is_held[code] || window->frames_left[code] > 0;
  window->frames_left[code] = 0;
  return is_down;
}

static void end_frame(DesktopWindow *window) {
  for (int code = 0; code < CODE_COUNT; code++)
    window->frames_left[code] -= window->frames_left[code] > 0;
}

// Sets a field of the table on top of the stack.
static void name_code(lua_State *L, const char *name, int code) {
  lua_pushinteger(L, code);
  lua_setfield(L, -2, name);
}

static void push_keys(lua_State *L) {
  // clang-format off
  static const struct { const char *name; int code; } NAMED[] = {
      {"space", GLFW_KEY_SPACE}, {"escape", GLFW_KEY_ESCAPE}, {"enter", GLFW_KEY_ENTER}, {"tab", GLFW_KEY_TAB},
      {"backspace", GLFW_KEY_BACKSPACE}, {"insert", GLFW_KEY_INSERT}, {"delete", GLFW_KEY_DELETE},
      {"left", GLFW_KEY_LEFT}, {"right", GLFW_KEY_RIGHT}, {"up", GLFW_KEY_UP}, {"down", GLFW_KEY_DOWN},
      {"page_up", GLFW_KEY_PAGE_UP}, {"page_down", GLFW_KEY_PAGE_DOWN},
      {"home", GLFW_KEY_HOME}, {"end", GLFW_KEY_END},
      {"left_shift", GLFW_KEY_LEFT_SHIFT}, {"right_shift", GLFW_KEY_RIGHT_SHIFT},
      {"left_control", GLFW_KEY_LEFT_CONTROL}, {"right_control", GLFW_KEY_RIGHT_CONTROL},
      {"left_alt", GLFW_KEY_LEFT_ALT}, {"right_alt", GLFW_KEY_RIGHT_ALT}};
  // clang-format on
  lua_newtable(L);
  for (size_t i = 0; i < COUNT_OF(NAMED); i++)
    name_code(L, NAMED[i].name, NAMED[i].code);
  // The code of a key that prints is its character in ASCII, and a letter's is its capital.
  for (const char *sign = "0123456789',-./;=[\\]`"; *sign; sign++)
    name_code(L, (char[]){*sign, '\0'}, *sign);
  for (int letter = 0; letter < 26; letter++)
    name_code(L, (char[]){(char)('a' + letter), '\0'}, GLFW_KEY_A + letter);
  for (int number = 1; number <= 12; number++) {
    char name[16];
    snprintf(name, sizeof name, "f%d", number);
    name_code(L, name, GLFW_KEY_F1 + number - 1);
  }
}

// Returns a table: `desktop` points to the functions, and `keys` and `buttons` hold the codes by name.
EXPORTED int luaopen_enki_glfw(lua_State *L) {
  static const Desktop DESKTOP = {.connect = connect_display,
                                  .create = create,
                                  .create_surface = create_surface,
                                  .hide = hide,
                                  .destroy = destroy,
                                  .poll = poll_events,
                                  .is_asked_to_close = is_asked_to_close,
                                  .take_damage = take_damage,
                                  .measure = measure,
                                  .find_pointer = find_pointer,
                                  .take_press = take_press,
                                  .end_frame = end_frame};
  luaL_checkversion(L);
  keep_library_loaded(); // as its connection to the display stays open
  lua_newtable(L);
  lua_pushlightuserdata(L, (void *)&DESKTOP);
  lua_setfield(L, -2, "desktop");
  push_keys(L);
  lua_setfield(L, -2, "keys");
  lua_newtable(L);
  name_code(L, "left", FIRST_BUTTON + GLFW_MOUSE_BUTTON_LEFT);
  name_code(L, "right", FIRST_BUTTON + GLFW_MOUSE_BUTTON_RIGHT);
  name_code(L, "middle", FIRST_BUTTON + GLFW_MOUSE_BUTTON_MIDDLE);
  lua_setfield(L, -2, "buttons");
  return 1;
}
